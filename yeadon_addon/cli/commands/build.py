"""Build a body's rig and save it as a .blend file. Needs Blender's Python module."""

import argparse
from pathlib import Path

from ...formats.output import require_suffix
from ...formats.saved.definition import Definition
from ..body_arguments import add_body_arguments, body_from
from ..needs_blender import require_blender


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_body_arguments(parser)
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="FILE.blend")
    parser.add_argument(
        "--render",
        type=Path,
        metavar="FILE.png",
        help="also render labeled front, side and exploded views",
    )


def run(options: argparse.Namespace) -> None:
    require_suffix(options.output, ".blend")
    if options.render:
        require_suffix(options.render, ".png")
    body = body_from(options)
    require_blender("Building a rig")
    from ...blender.figure.rig.build import create_rig
    from ...blender.headless.blend_files import new_blend, save_blend
    from ...blender.headless.sheet import render_sheet

    create_rig(new_blend(), Definition(body.measurements, body.options))
    save_blend(options.output)
    print(f"Wrote {options.output}: {len(body.segments)} bones, {body.mass:.3f} kg")
    if options.render:
        render_sheet(body, options.render)
        print(f"Wrote {options.render}")
