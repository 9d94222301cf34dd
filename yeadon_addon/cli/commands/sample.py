"""Write a table of random people with the survey's correlations, one per row."""

import argparse

from ...body.estimation import SEXES, sample_measurements
from ...body.estimation.size_ranges import range_warnings
from ...formats.measurements import write_subjects
from ..messages import show_findings
from ..progress import with_progress
from ..quantities import kilograms, meters, ranges_of


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--sex", type=str.lower, choices=SEXES, help="default: both, in turn")
    parser.add_argument(
        "--count", type=int, default=100, help="how many people (default: %(default)s)"
    )
    parser.add_argument(
        "--seed", type=int, default=0, help="the same seed gives the same people (default: 0)"
    )
    parser.add_argument(
        "--stature", type=ranges_of(meters), metavar="A:B", help="such as 1.6:1.8 or 170cm:"
    )
    parser.add_argument("--mass", type=ranges_of(kilograms), metavar="A:B", help="such as 50:70")
    parser.add_argument("-o", "--output", required=True, metavar="FILE", help="a .csv or .tsv file")


def run(options: argparse.Namespace) -> None:
    sizes = {"stature": options.stature, "mass": options.mass}
    people = sample_measurements(options.sex, options.count, options.seed, **sizes)
    show_findings(range_warnings(options.sex, **sizes))
    shown = with_progress(people, "people", lambda count, _: count / options.count)
    path = write_subjects(shown, options.output)
    print(f"Wrote {options.count:,} {'person' if options.count == 1 else 'people'} to {path}.")
