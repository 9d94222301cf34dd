"""Print how often an estimated body's 95% intervals hold the person's own segment masses.

    python -m scripts.validation.intervals DATA

DATA holds ansur2/ and measurements/.
"""

import argparse
from pathlib import Path

import numpy as np

from scripts.validation.estimation import TAPED
from testbed.survey import both_sides, read_survey, translate
from yeadon_addon.body.body import build_body
from yeadon_addon.body.estimation import SEXES, estimate_measurements
from yeadon_addon.body.model import inertia_model
from yeadon_addon.body.options import BodyOptions
from yeadon_addon.body.uncertainty import ErrorModel, uncertainty
from yeadon_addon.formats.measurements import read_measurements

PEOPLE_PER_SEX = 100


def coverage(sex, values):
    """Per segment: whether the interval holds the person's mass, and its relative half width."""
    person = inertia_model(values, BodyOptions())
    body = build_body(estimate_measurements(sex, float(person.stature), float(person.mass)))
    found = uncertainty(body, ErrorModel(0, 0, 0), samples=1000).mass[:-1]
    masses = person.tree.inertias.mass
    return (found.low <= masses) & (masses <= found.high), (
        found.high - found.low
    ) / 2 / found.value


def surveyed(data):
    rng = np.random.default_rng(0)
    for sex in SEXES:
        people = translate(read_survey(data / "ansur2", sex, held_out=True), sex, rng)
        yield from ((sex, values) for values in both_sides(people)[:PEOPLE_PER_SEX])


def taped(data):
    for name, sex in TAPED.items():
        yield sex, read_measurements(data / "measurements" / f"{name}.txt").measurements.as_array()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    print("| People | Segment masses inside | Median half width |\n|---|---|---|")
    for label, people in ("left out of the survey fit", surveyed), ("taped", taped):
        inside, widths = zip(*(coverage(*person) for person in people(data)), strict=True)
        print(f"| {len(inside)} {label} | {np.mean(inside):.0%} | {np.median(widths):.0%} |")


if __name__ == "__main__":
    main()
