"""Take the 95 measurements from a scan, character or skeleton. Needs Blender's Python module."""

import argparse
from pathlib import Path

from ...body.body import build_body
from ...body.options import BodyOptions
from ...character.wording import without
from ...errors import Finding, Severity
from ...formats.measurements import write_measurements
from ...formats.output import require_suffix
from ..character_arguments import add_measuring_arguments, request_from
from ..messages import show_findings

_SAME_STATURE = 0.001


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_measuring_arguments(parser)
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        required=True,
        metavar="FILE.txt",
        help="the measurement file to write: .txt, .json, .csv or .tsv",
    )


def run(options: argparse.Namespace) -> None:
    require_suffix(options.output, ".txt", ".json", ".csv", ".tsv")
    request = request_from(options)
    from ...blender.headless.loading import measure_file

    measured = measure_file(request)
    measurements = measured.sizing.scan.measurements
    body = build_body(measurements, BodyOptions(sole_depth=measured.sizing.scan.sole_depth))
    show_findings([*measured.findings, *without(body.findings, measured.shape_warnings)])
    if names := [appendage.root for appendage in measured.appendages if appendage.parts]:
        message = (
            f"The 95 measurements cannot hold what hangs from {', '.join(names)}, so its mass is "
            "not in the file. Attach gives it to those bones."
        )
        show_findings([Finding(Severity.WARNING, message)])
    if abs((filed := build_body(measurements).stature) / body.stature - 1) > _SAME_STATURE:
        message = (
            "The 95 measurements do not hold the ankles' height above the floor, so a body made "
            f"from the file stands {filed:.3f} m tall. Its mass and inertia are the same."
        )
        show_findings([Finding(Severity.NOTE, message)])
    write_measurements(measurements, options.output)
    estimated = len(measurements.estimated)
    print(
        f"Wrote {options.output}: {len(measurements.values) - estimated} values measured and "
        f"{estimated} estimated, {body.stature:.3f} m, {body.mass:.3f} kg"
    )
