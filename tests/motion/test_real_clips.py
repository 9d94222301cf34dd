from dataclasses import replace

import numpy as np
import pytest

from testbed.force_plates import TRIALS, clip, sped_up, tilted, trial
from testbed.performances import shifted
from yeadon_addon.motion.analysis import analyze
from yeadon_addon.motion.contacts import detect_contacts, flights
from yeadon_addon.motion.time_series import stretches


@pytest.fixture
def plates(shared):
    return shared / "data" / "forceplate"


@pytest.fixture
def captured(shared):
    return lambda name: clip(shared / "data" / "motion" / f"{name}.bvh")


@pytest.mark.parametrize("name", TRIALS)
def test_vertical_force_against_the_plates(plates, name):
    result = trial(plates, name)
    assert result.force_error <= result.opensim_error + 1


@pytest.mark.parametrize("name", ["walk_overground", "squats"])
def test_zero_moment_point_against_the_center_of_pressure(plates, name):
    result = trial(plates, name)
    assert np.isfinite(result.analysis.ground.zmp[result.valid]).all()
    assert result.point_error < 3


@pytest.mark.parametrize("name", TRIALS)
def test_flight_is_where_the_plates_feel_nothing(plates, name):
    result = trial(plates, name)
    share = result.force / result.analysis.ground.weight
    airborne = result.analysis.contacts.airborne[result.valid]
    assert not airborne[share > 0.3].any()
    assert np.mean(airborne == (share < 0.03)) > 0.8


@pytest.mark.parametrize(
    ("name", "clean"),
    [("asf_02_01_walk", 95), ("asf_02_03_run", 95), ("asf_02_04_jump", 95), ("mb_05_20_dance", 80)],
)
def test_captured_motion_is_mostly_clean(captured, name, clean):
    analysis = analyze(*captured(name))
    assert analysis.clean_percent >= clean
    assert not any("frame rate" in finding.message for finding in analysis.findings)


def test_the_walk_at_triple_speed_is_not(captured):
    subject, motion = captured("asf_02_01_walk")
    analysis = analyze(subject, sped_up(motion, 3))
    assert analysis.clean_percent < 20
    assert {"off_balance", "too_strong"} <= {verdict.problem for verdict in analysis.verdicts}


@pytest.mark.parametrize("axis", [(1, 0, 0), (-1, 0, 0), (0, 1, 0)])
def test_the_tilted_walk_is_not(captured, axis):
    subject, motion = captured("asf_02_01_walk")
    analysis = analyze(subject, tilted(motion, axis, 15))
    assert analysis.clean_percent < 40
    assert "off_balance" in {verdict.problem for verdict in analysis.verdicts}


def test_a_walk_in_place_has_the_same_contacts(captured):
    subject, motion = captured("asf_02_01_walk")
    x, y, _ = np.outer(np.polyfit(motion.times, motion.links.translation[:, 0], 1)[0], motion.times)
    in_place = detect_contacts(subject, shifted(motion, -x, -y)).touching[:, :2]
    walking = detect_contacts(subject, motion).touching[:, :2]
    assert np.mean(in_place == walking) > 0.98
    swings = [run.stop - run.start for foot in ~walking.T for run in stretches(foot)]
    assert np.median(swings) / motion.rate == pytest.approx(0.42, abs=0.06)  # as people walk


def test_the_jumps_flight(captured):
    subject, motion = captured("asf_02_04_jump")
    (flight,) = flights(detect_contacts(subject, motion), motion)
    assert flight == pytest.approx((112, 174), abs=2)


def test_the_impossible_backflip(captured):
    subject, motion = captured("daz_88_01_backflip")
    as_stated = " ".join(finding.message for finding in analyze(subject, motion).findings)
    assert "T-pose" in as_stated
    assert "frame rate is at odds with gravity" in as_stated
    verdicts = analyze(subject, replace(motion, rate=60)).verdicts
    in_flight = {
        verdict.title for verdict in verdicts if verdict.first >= 49 and verdict.last <= 81
    }
    assert in_flight == {"Falls too fast", "Spin changes in flight"}
