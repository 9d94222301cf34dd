"""Print how accurate estimated bodies are, and how many seeded mistakes the checks find.

    python -m scripts.validation.estimation DATA

DATA holds ansur2/, measurements/ and tables/.
"""

import argparse
import csv
from itertools import product
from pathlib import Path

import numpy as np

from testbed.seeded_errors import KINDS, is_found, mistakes
from testbed.subjects import subject_from_yaml
from testbed.survey import both_sides, read_survey, translate
from yeadon_addon.body.body import build_body
from yeadon_addon.body.checks import check_measurements
from yeadon_addon.body.estimation import SEXES, estimate_measurements
from yeadon_addon.body.levels import NAMES
from yeadon_addon.body.measurements import Measurements
from yeadon_addon.body.model import inertia_model
from yeadon_addon.body.options import BodyOptions
from yeadon_addon.body.tailor_measures import TAILOR_MEASURES

# The values that the survey took itself, with no proportion and no joint center in them.
SURVEYED = (
    *("Ls0p", "Ls0w", "Ls1p", "Ls1w", "Ls3p", "Ls7p", "Ls8L"),
    *("La4p", "La6p", "La6w", "Lj1p", "Lj4p", "Lj6p", "Lj8p"),
)
TAPED = {"male1": "male", "male4": "male", "female1_corrected": "female"}
# Our segments under de Leva's names, and the stature and mass of his subjects.
GROUPS = {
    "Head": ["head"],
    "Trunk": ["pelvis", "thorax", "chest"],
    "Upper arm": ["upper_arm_l"],
    "Forearm": ["forearm_l"],
    "Hand": ["hand_l"],
    "Thigh": ["thigh_l"],
    "Shank": ["shank_l"],
    "Foot": ["foot_l"],
}
DE_LEVA_SUBJECTS = {"female": (1.735, 61.9), "male": (1.741, 73.0)}


def table(header, rows):
    for row in header, ["---"] * len(header), *rows:
        print("|", " | ".join(map(str, row)), "|")
    print()


def rms(errors):
    return np.sqrt(np.mean(np.square(errors)))


def estimates(sex, people, names, *, weighed=True):
    """For each person: from sex, stature, mass and the named values, as (values, spreads)."""
    bodies = [
        estimate_measurements(
            sex,
            people["stature"][row],
            people["mass"][row] if weighed else None,
            {name: people[TAILOR_MEASURES.get(name, name)][row] for name in names},
        )
        for row in range(len(people["mass"]))
    ]
    spreads = [[body.estimated.get(name, np.nan) for name in NAMES] for body in bodies]
    return np.array([body.as_array() for body in bodies]), np.array(spreads)


def held_out_rows(sex, people):
    own = both_sides(people)
    cases = {
        "Own measurements, by the mapping": own,
        "Stature and the 14 surveyed values": estimates(sex, people, SURVEYED, weighed=False)[0],
        "Stature and mass": estimates(sex, people, ())[0],
        "Stature, mass and tailor's measures": estimates(sex, people, TAILOR_MEASURES)[0],
    }
    truth = inertia_model(own, BodyOptions(), people["mass"]).tree.inertias.mass
    for label, values in cases.items():
        model = inertia_model(values, BodyOptions(), people["mass"])
        error = model.unscaled_mass / people["mass"] - 1
        height = (model.stature - people["stature"]) * 1000
        yield (
            f"{sex} ({len(own)})",
            label,
            *(f"{error.mean():+.1%}", f"{rms(error):.1%}", f"{np.abs(error).max():.1%}"),
            f"{np.abs(height).max():.2f}",
            "" if values is own else f"{rms(model.tree.inertias.mass / truth - 1):.1%}",
        )


def worst_requested_mass(sex, people):
    """Over every pairing of a percentile of stature with one of mass."""
    percentiles = [1, 5, 25, 50, 75, 95, 99]
    sizes = product(*(np.percentile(people[name], percentiles) for name in ("stature", "mass")))
    bodies = (build_body(estimate_measurements(sex, *size)) for size in sizes)
    return max(abs(body.unscaled_mass / body.mass - 1) for body in bodies)


def interval_coverage(sex, people):
    values, spreads = estimates(sex, people, ())
    columns = [NAMES.index(name) for name in SURVEYED]
    return np.mean((np.abs(values - both_sides(people)) < 1.96 * spreads)[:, columns])


def false_alarms(sex, people):
    """Findings per person, on people whose values no tape has blurred."""
    bodies = (
        Measurements(dict(zip(NAMES, row, strict=True)), sex=sex) for row in both_sides(people)
    )
    return np.mean([len(check_measurements(body)) for body in bodies])


def survey_tables(data):
    held_out = {
        sex: translate(read_survey(data / "ansur2", sex, held_out=True), sex) for sex in SEXES
    }
    table(
        ("People", "Built from", "Bias", "RMS", "Worst", "Worst height, mm", "Segments"),
        [row for sex in SEXES for row in held_out_rows(sex, held_out[sex])],
    )
    for sex, people in held_out.items():
        print(
            f"{sex}: worst mass from the 1st to the 99th percentile "
            f"{worst_requested_mass(sex, people):.1%}; surveyed values within 1.96 standard "
            f"deviations {interval_coverage(sex, people):.1%}; findings per person "
            f"{false_alarms(sex, people):.2f}\n"
        )


def taped_table(subjects):
    columns = []
    for name, subject in subjects.items():
        taped = build_body(subject)
        guess = build_body(estimate_measurements(TAPED[name], taped.stature, taped.mass))
        pairs = [
            [b.mass_properties(parts=parts) for b in (guess, taped)] for parts in GROUPS.values()
        ]
        pairs.append([guess.mass_properties(), taped.mass_properties()])
        columns.append(
            [
                f"{ours.mass / own.mass - 1:+z.0%}, {ours.moments[0] / own.moments[0] - 1:+z.0%}"
                for ours, own in pairs
            ]
        )
    table(("Mass, Ixx", *subjects), zip((*GROUPS, "Whole body"), *columns, strict=True))


def de_leva_table(data):
    with (data / "tables" / "de_leva_1996.csv").open(newline="") as file:
        shares = {(row["sex"], row["segment"]): row["mass_pct"] for row in csv.DictReader(file)}
    columns = []
    for sex, size in DE_LEVA_SUBJECTS.items():
        body = build_body(estimate_measurements(sex, *size))
        masses = (body.mass_properties(parts=parts).mass for parts in GROUPS.values())
        columns.append([f"{100 * mass / body.mass:.2f}" for mass in masses])
        columns.append([shares[sex, group] for group in GROUPS])
    table(("% of mass", "Woman", "de Leva", "Man", "de Leva"), zip(GROUPS, *columns, strict=True))


def checks_table(subjects):
    def found(subject, kind):
        results = [is_found(subject, mistake) for mistake in mistakes(subject, kind)]
        return f"{sum(results)} of {len(results)}"

    rows = [
        (name, len(check_measurements(subject)), *(found(subject, kind) for kind in KINDS))
        for name, subject in subjects.items()
    ]
    table(("Subject", "Findings as taken", *KINDS), rows)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    subjects = {name: subject_from_yaml(data / "measurements" / f"{name}.txt") for name in TAPED}
    survey_tables(data)
    taped_table(subjects)
    de_leva_table(data)
    checks_table(subjects)


if __name__ == "__main__":
    main()
