import numpy as np
import pytest

from scripts.dev.make_body_presets import body_presets
from yeadon_addon.body.checks import check_measurements
from yeadon_addon.formats.sources import load_body, load_pose

POSES = "standing", "t", "a", "sitting", "tuck", "pike", "layout"


@pytest.mark.parametrize("fresh", body_presets(), ids=lambda preset: preset.name)
def test_bodies_are_current_and_sound(fresh):
    body = load_body(fresh.name)
    np.testing.assert_allclose(body.measurements.as_array(), fresh.as_array(), atol=2e-5)
    assert body.findings == ()
    assert check_measurements(body.measurements) == []


@pytest.mark.parametrize("sex", ["female", "male"])
def test_percentiles_are_the_surveys(shared, sex):
    survey = np.genfromtxt(shared / f"data/ansur2/ansur2_{sex}.csv", delimiter=",", names=True)
    for suffix, percentile in ("_5th", 5), ("", 50), ("_95th", 95):
        body = load_body(sex + suffix)
        stature, mass = (
            np.percentile(survey[name], percentile) for name in ("stature", "weightkg")
        )
        assert body.stature == pytest.approx(stature / 1000, abs=0.006)
        assert body.mass == pytest.approx(mass / 10, rel=0.015)


@pytest.mark.parametrize("name", POSES)
def test_poses_are_symmetric_and_within_range(name):
    body, pose = load_body("male"), load_pose(name)
    assert pose.findings(body.tree) == []
    assert body.mass_properties(pose).com[0] == pytest.approx(0, abs=1e-12)


def test_standing_is_the_zero_pose():
    assert load_pose("standing").angles == {}


def test_a_tuck_somersaults_most_easily():
    body = load_body("male")
    tuck, pike, layout = (body.mass_properties(load_pose(n)).moments[0] for n in POSES[4:])
    assert tuck < pike < 0.6 * layout
