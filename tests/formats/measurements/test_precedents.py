"""The quick reader of large tables must agree with the careful one on every row."""

import csv

import numpy as np
import pytest

from yeadon_addon.body import validation
from yeadon_addon.body.levels import NAMES
from yeadon_addon.body.measurements import AllValues, Measurements
from yeadon_addon.formats.measurements import read_cohort, read_subjects
from yeadon_addon.formats.sources import load_measurements

PERSON = load_measurements("male").measurements.as_array()
SLIPS = "0", "-1", "nan", "inf", "", "x", "1_0", "1,5", "1.025", "12 cm", "1e300", "66.430"
ODD = {
    "name": ("", "=1+1", "a\tb", "7"),
    "sex": ("", "other", "F"),
    "age": ("", "9", "200"),
    "any_size": ("true", "maybe"),
    "amputation_shank_l": ("10 cm", "9 m"),
    "Ls1L_sd": ("0.01", "-1"),
}


def random_values(random):
    """Some of them out of order, of size or of shape."""
    values = PERSON * random.choice([1, 1, 1, 0.6, 0.25, 1.5, 10]) * random.normal(1, 0.005, 95)
    if random.random() < 0.4:
        values[random.integers(95)] *= random.choice([0.1, 0.3, 0.7, 0.9, 1.1, 1.4, 3.2, 10])
    return values


def write_table(path, random, above, suffix, unit, mass_title, mass):
    titles = [*ODD, mass_title, "shoe", *(name + suffix for name in NAMES)]
    order = random.permutation(len(titles))
    rows = [titles]
    for number in range(150):
        cells = [
            f"p{number}",
            "male",
            "30",
            "",
            "",
            "",
            f"{mass * random.normal(1, 0.1):.3f}",
            "42",
        ]
        cells += (f"{value / unit:.4f}" for value in random_values(random))
        if random.random() < 0.3:
            column = random.integers(len(ODD))
            cells[column] = random.choice(ODD[titles[column]])
        if random.random() < 0.3:
            cells[random.choice([len(ODD), random.integers(8, len(cells))])] = random.choice(SLIPS)
        rows.append(cells)
    with path.open("w", newline="") as stream:
        csv.writer(stream).writerows([*above, *([row[i] for i in order] for row in rows)])
    return path


@pytest.mark.parametrize(
    ("above", "suffix", "unit", "mass_title", "mass", "is_quick"),
    [
        ([], " (m)", 1, "mass", 80, True),
        ([], "_mm", 0.001, "weight (lb)", 170, True),
        ([["Unit: cm"]], "", 0.01, "mass (g)", 80_000, True),
        ([["Unit: in"], ["mass", "80"]], "", 0.0254, "hat", 80, True),
        ([["Unit: cm"], ["mass", "80"]], "", 0.01, "mass", 80, False),
        ([], "", 0.01, "mass", 80, False),
    ],
)
def test_both_readers_agree(tmp_path, above, suffix, unit, mass_title, mass, is_quick):
    random = np.random.default_rng(len(suffix) + mass)
    path = write_table(tmp_path / "t.csv", random, above, suffix, unit, mass_title, mass)
    quick = list(read_cohort(path))
    for one, careful in zip(quick, read_subjects(path), strict=True):
        np.testing.assert_equal(plain(one), plain(careful))
        assert type(careful.measurements.values) is dict
    spared = sum(isinstance(one.measurements.values, AllValues) for one in quick)
    assert spared > 15 or not is_quick


def plain(reading):
    person = vars(reading.measurements) | {"values": dict(reading.measurements.values)}
    return vars(reading) | {"measurements": person}


def test_the_search_finds_nothing_in_plainly_sound_values(monkeypatch):
    random = np.random.default_rng(0)
    people = (random_values(random) for _ in range(1000))
    sound = list(filter(validation.is_plainly_sound, people))
    assert 300 < len(sound) < 700
    monkeypatch.setattr(validation, "is_plainly_sound", lambda values: False)
    assert not any(validation.validate(Measurements(AllValues(values))) for values in sound)
