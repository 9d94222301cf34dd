import numpy as np
import pytest

from yeadon_addon import build_body, read_subjects
from yeadon_addon.body.estimation import sample_measurements
from yeadon_addon.body.validation import validate
from yeadon_addon.errors import YeadonError


def test_the_seed_decides_and_a_longer_run_begins_alike():
    few = list(sample_measurements("male", 5, seed=1))
    assert few == list(sample_measurements("male", 1500, seed=1))[:5]
    assert few[0].values != next(sample_measurements("male", 1, seed=2)).values


def test_everyone_is_sound_and_has_a_name_of_their_own():
    people = list(sample_measurements(None, 2500))
    assert [finding for person in people for finding in validate(person)] == []
    assert len({person.name for person in people}) == 2500
    assert len({person.as_array().tobytes() for person in people}) == 2500
    assert [person.sex for person in people[:3]] == ["female", "male", "female"]


@pytest.mark.parametrize(("count", "seed"), [(0, 0), (10**7, 0), (1, -1)])
def test_bad_arguments_are_refused_at_once(count, seed):
    with pytest.raises(YeadonError):
        sample_measurements("male", count, seed)


def sizes(people):
    people = list(people)
    statures = [build_body(person).stature for person in people]
    return np.array([statures, [p.mass for p in people], [p.values["Ls1p"] for p in people]]).T


def test_ranges_give_the_people_that_picking_from_a_crowd_would():
    drawn = sizes(sample_measurements("female", 800, stature=(1.65, 1.8), mass=(0, 65)))
    crowd = sizes(person for person in sample_measurements("female", 5000, 1) if person.mass < 65)
    picked = crowd[(crowd[:, 0] > 1.65) & (crowd[:, 0] < 1.8)]
    assert drawn[:, 0].min() > 1.6495
    assert drawn[:, 1].max() <= 65
    assert (np.abs(drawn.mean(axis=0) - picked.mean(axis=0)) < 0.2 * picked.std(axis=0)).all()
    assert drawn.std(axis=0) == pytest.approx(picked.std(axis=0), rel=0.15)


def test_a_rare_range_or_a_single_size_is_met_too():
    drawn = sizes(sample_measurements(None, 20, stature=(2.05, 2.1), mass=(90, 90)))
    assert drawn[:, 0] == pytest.approx(2.075, abs=0.0255)
    assert set(drawn[:, 1]) == {90}
    assert drawn[:, 2].std() > 0.01


@pytest.mark.parametrize(
    ("ranges", "message"),
    [
        ({"stature": (1.8, 1.6)}, "rising range"),
        ({"stature": (160, 180)}, "160 centimeters"),
        ({"mass": (float("nan"), 70)}, "rising range"),
        ({"stature": (1.2, 1.3), "mass": (300, 400)}, "at a stature of"),
    ],
)
def test_ranges_that_nobody_fits_are_refused(ranges, message):
    with pytest.raises(YeadonError, match=message):
        sample_measurements("male", 1, **ranges)


def test_the_command_takes_units_and_open_ends_and_warns_outside_the_survey(cli, tmp_path):
    status, _, errors = cli(
        "sample", "--stature", "205cm:", "--mass", ":250lb", "-o", tmp_path / "a.csv"
    )
    assert status == 0
    assert "outside the survey" in errors
    drawn = sizes(reading.measurements for reading in read_subjects(tmp_path / "a.csv"))
    assert drawn[:, 0].min() > 2.049
    assert drawn[:, 1].max() <= 113.4
