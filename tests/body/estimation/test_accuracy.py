"""The fit against survey rows that it has not seen."""

import json
from itertools import product

import numpy as np
import pytest

from scripts.dev.fit_survey import fit
from testbed.survey import both_sides, read_survey, translate
from yeadon_addon.body.body import build_body
from yeadon_addon.body.estimation import SEXES, estimate_measurements, sample_measurements
from yeadon_addon.body.estimation.limits import SURVEYED_STATURES
from yeadon_addon.body.estimation.population import FIT_FILE
from yeadon_addon.body.model import inertia_model
from yeadon_addon.body.options import BodyOptions

pytestmark = pytest.mark.parametrize("sex", SEXES)


@pytest.fixture
def folder(shared):
    return shared / "data" / "ansur2"


@pytest.fixture
def people(folder, sex):
    return read_survey(folder, sex, held_out=True)


def test_the_shipped_fit_is_the_scripts(folder, sex):
    shipped = json.loads(FIT_FILE.read_text())[sex]
    for name, row in fit(folder, sex).items():
        np.testing.assert_allclose(shipped[name], row, atol=2e-5)


def test_mass_and_height_from_own_measurements(people, sex):
    model = inertia_model(both_sides(translate(people, sex)), BodyOptions())
    error = model.mass / people.weightkg - 1
    assert abs(error.mean()) < 0.015
    assert np.sqrt(np.mean(error**2)) < 0.03
    assert np.abs(model.stature - people.stature).max() < 0.01


def test_mass_from_a_tailors_values_without_the_scales(people, sex):
    girths = {
        "chest": people.chestcircumference,
        "waist": people.waistcircumference,
        "hips": people.buttockcircumference,
        "inseam": people.crotchheight,
        "Lj1p": people.thighcircumference,
        "Lj4p": people.calfcircumference,
    }
    values = [
        estimate_measurements(sex, stature, None, {n: v[row] for n, v in girths.items()}).as_array()
        for row, stature in enumerate(people.stature[:150])
    ]
    error = inertia_model(values, BodyOptions()).mass / people.weightkg[:150] - 1
    assert abs(error.mean()) < 0.015
    assert np.sqrt(np.mean(error**2)) < 0.03


def test_mass_from_stature_and_mass_alone(people, sex):
    ranges = (np.percentile(column, [1, 50, 99]) for column in (people.stature, people.weightkg))
    for stature, mass in product(*ranges):
        body = build_body(estimate_measurements(sex, stature, mass))
        assert body.unscaled_mass == pytest.approx(mass, rel=0.03)


def test_the_stated_spread_covers_real_people(people, sex):
    scores = []
    for stature, mass, waist in list(
        zip(people.stature, people.weightkg, people.waistcircumference, strict=True)
    )[:200]:
        body = estimate_measurements(sex, stature, mass)
        scores.append((waist - body.values["Ls1p"]) / body.estimated["Ls1p"])
    assert 0.8 < np.std(scores) < 1.15


def test_the_survey_lies_within_the_stated_cover(people, sex):
    shortest, tallest = SURVEYED_STATURES[sex]
    assert np.mean((shortest <= people.stature) & (people.stature <= tallest)) > 0.99


def test_samples_have_the_surveys_spread_and_correlations(folder, sex):
    people = read_survey(folder, sex, held_out=False)  # the others are too few for correlations
    drawn = list(sample_measurements(sex, 2000, seed=3))
    values = np.array([person.as_array() for person in drawn])
    model = inertia_model(values, BodyOptions())
    ours = [
        model.stature,
        [person.mass for person in drawn],
        *([person.values[name] for person in drawn] for name in ("Ls1p", "Ls0p", "Lj4p", "La4p")),
    ]
    theirs = [
        *(people.stature, people.weightkg, people.waistcircumference),
        *(people.buttockcircumference, people.calfcircumference, people.wristcircumference),
    ]
    np.testing.assert_allclose(np.mean(ours, axis=1), np.mean(theirs, axis=1), rtol=0.02)
    np.testing.assert_allclose(np.std(ours, axis=1), np.std(theirs, axis=1), rtol=0.06)
    np.testing.assert_allclose(np.corrcoef(ours), np.corrcoef(theirs), atol=0.06)
    assert np.std(model.mass / ours[1]) < 0.03
