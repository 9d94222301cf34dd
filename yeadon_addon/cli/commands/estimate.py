"""Estimate all 95 measurements from sex, age, stature, mass and whatever else is known."""

import argparse
from dataclasses import replace
from itertools import chain
from pathlib import Path

from ...body.body import build_body
from ...body.estimation import SEXES, Estimate
from ...body.estimation.constraints import stature_of
from ...body.estimation.refinement import KnownValues, known_values
from ...body.levels import NAMES, QUANTITIES
from ...body.measurements import Measurements
from ...body.tailor_measures import TAILOR_INSTRUCTIONS, TAILOR_MEASURES
from ...body.validation import TYPICAL_STATURE
from ...errors import Finding, Severity, YeadonError, has_errors
from ...formats.measurements import (
    Reading,
    read_with_extras,
    text_form,
    write_measurements,
    write_subjects,
)
from ...formats.sources import measurements_path
from ..alteration_arguments import add_alteration_options, alterations_from
from ..messages import show_findings
from ..quantities import kilograms, meters, years
from ..subjects import Subjects

_REFINING = "Values marked as estimated are estimated anew; to keep one, delete its mark."
_TYPED = "sex", "age", "stature", "mass", "any_size"
_TYPICAL_INSEAM = 0.8
# The further lengths that a file of known values may hold; typical values help to infer its unit.
_EXTRA_LENGTHS = {"stature": TYPICAL_STATURE, "height": TYPICAL_STATURE} | {
    name: QUANTITIES[level].typical if level in QUANTITIES else _TYPICAL_INSEAM
    for name, level in TAILOR_MEASURES.items()
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--sex", type=str.lower, choices=SEXES, help="default: either")
    parser.add_argument("--age", type=years, metavar="YEARS", help="from 2 up (default: adult)")
    parser.add_argument("--stature", type=meters, metavar="M", help="standing height, barefoot")
    parser.add_argument("--mass", type=kilograms, metavar="KG", help="weighed mass")
    parser.add_argument(
        "--any-size",
        action="store_true",
        default=None,
        help="a giant or a doll of 0.1 to 30 m, with the median person's proportions",
    )
    for name, how in TAILOR_INSTRUCTIONS.items():
        parser.add_argument(f"--{name}", type=meters, metavar="M", help=how.lower())
    parser.add_argument(
        "--known",
        metavar="FILE",
        help="any of the 95 measurements and of the values above, for one subject or a table",
    )
    add_alteration_options(parser)
    parser.add_argument(
        "-o", "--output", metavar="FILE", help="a .txt, .json, .csv or .tsv file (default: print)"
    )


def run(options: argparse.Namespace) -> int:
    reading = Reading(Measurements({}, name=_default_name(options)), ())
    if options.known:
        path = measurements_path(options.known)
        subjects = Subjects(path, read_with_extras(path, _EXTRA_LENGTHS, partial=True))
        if subjects.is_table:
            return _run_table(subjects, options)
        reading = subjects.first
    result = _estimate(reading, options)
    show_findings(result.findings)
    if options.output is None:
        print(text_form.to_text(result.measurements), end="")
    else:
        path = write_measurements(result.measurements, options.output)
        body = build_body(result.measurements)
        mass = f"{body.mass:.1f}" if body.mass >= 1 else f"{body.mass:.3g}"
        print(
            f"Wrote {path}: {body.stature:.3f} m and {mass} kg, with "
            f"{len(result.measurements.estimated)} of the {len(NAMES)} values estimated."
        )
    return 0


def _run_table(subjects: Subjects, options: argparse.Namespace) -> int:
    if options.output is None:
        raise YeadonError(f"{options.known} holds several subjects; name a table with -o FILE.csv.")

    def complete(reading: Reading) -> Measurements:
        result = _estimate(reading, options)
        subjects.show(reading, result.findings)
        return result.measurements

    people = subjects.map(complete)
    if first := next(people, None):
        print(f"Wrote {write_subjects(chain([first], people), options.output)}.")
    return subjects.finish()


def _estimate(reading: Reading, options: argparse.Namespace) -> Estimate:
    """Estimate from a file's values and the arguments, which take precedence."""
    person = reading.measurements
    findings = [f for f in reading.findings if f.message != person.extrapolation]  # found anew
    if has_errors(findings):
        raise YeadonError(f"The known values in {options.known} cannot be used:", findings)
    extras = dict(reading.extras)
    stature = extras.pop("stature", extras.pop("height", None))
    known = KnownValues(person.sex, stature, person.mass, person.values)
    known = replace(known, age=person.age, any_size=person.any_size)
    if person.estimated and len(person.values) == len(NAMES):  # an earlier estimate, to be refined
        known = known_values(person, stature or float(stature_of(person.as_array())))
        findings.append(Finding(Severity.NOTE, _REFINING))
    given = {**known.given, **extras}
    for name, level in TAILOR_MEASURES.items():
        if (girth := getattr(options, name)) is not None:
            given.pop(level, None)
            given[name] = girth
        elif name in extras and name in known.given:  # the file has it twice: both must agree
            given[level] = known.given[name]
    typed = {k: v for k in _TYPED if (v := getattr(options, k)) is not None}
    alterations = person.alterations.updated(alterations_from(options))
    result = replace(known, given=given, alterations=alterations, **typed).estimate(person.name)
    return replace(result, findings=(*findings, *result.findings))


def _default_name(options: argparse.Namespace) -> str:
    return Path(options.output).stem if options.output else options.sex or "human"
