from dataclasses import replace

import numpy as np
import pytest

from testbed.force_plates import (
    TRIALS,
    clip,
    foot_force_errors,
    lab_columns,
    moment_errors,
    sped_up,
    tilted,
    trial,
    true_clip,
)
from testbed.performances import shifted
from yeadon_addon.motion.analysis import AnalysisSettings, analyze
from yeadon_addon.motion.contacts import flights
from yeadon_addon.motion.time_series import stretches

GUESSING = AnalysisSettings(guess_supports=True)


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
    in_place = analyze(subject, shifted(motion, -x, -y)).contacts.touching[:, :2]
    walking = analyze(subject, motion).contacts.touching[:, :2]
    assert np.mean(in_place == walking) > 0.98
    swings = [run.stop - run.start for foot in ~walking.T for run in stretches(foot)]
    assert np.median(swings) / motion.rate == pytest.approx(0.42, abs=0.06)  # as people walk


def test_the_jumps_flight(captured):
    subject, motion = captured("asf_02_04_jump")
    (flight,) = flights(analyze(subject, motion).contacts, motion)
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


@pytest.mark.parametrize("name", TRIALS)
def test_the_contacts_supply_a_truer_force_than_opensims_center_of_mass(plates, name):
    result = trial(plates, name)
    assert result.contact_error < (12 if name == "run_treadmill" else result.opensim_error)
    supplied = result.analysis.forces.total
    assert not supplied[result.analysis.contacts.airborne].any()
    assert supplied[:, 2].min() >= 0


def test_the_walks_torques_and_foot_forces_against_the_laboratorys(plates):
    analysis, lab = (
        trial(plates, "walk_overground").analysis,
        plates.parent / "markers/rajagopal_walk",
    )
    assert max(moment_errors(analysis, lab / "id_walk.sto", 0.5, 1.8).values()) < 0.13
    assert foot_force_errors(analysis, lab / "grf_walk.mot", 0.5, 1.8).max() < 6
    theirs, frames = lab_columns(lab / "id_walk.sto", analysis, 0.5, 1.8)
    for hinge in "hip_flexion_l", "hip_flexion_r":  # no jump at heel strike
        ours = analysis.joints.torques[frames, analysis.joints.hinges.index(hinge)]
        assert np.abs(np.diff(ours)).max() < 1.5 * np.abs(np.diff(theirs[f"{hinge}_moment"])).max()


@pytest.mark.parametrize(
    "name",
    [
        "daz_14_21_stairs",
        "daz_14_31_stool",
        "daz_88_07_cartwheel",
        "asf_03_01_uneven_ground",
        "asf_01_10_playground",
        "accad_lie_to_crouch",
        "accad_crawl",
        "accad_pick_up_box",
        "accad_lift_box_overhead",
    ],
)
def test_people_on_unrecorded_sets_are_clean_with_guessed_supports(shared, name):
    analysis = analyze(*true_clip(shared / "data" / "contacts" / f"{name}.bvh"), GUESSING)
    assert analysis.clean_percent >= (80 if "playground" in name else 90)


def test_the_three_steps_are_found(shared):
    guessed = analyze(*clip(shared / "data/contacts/daz_14_21_stairs.bvh"), GUESSING).guessed
    assert {round(support.outline[0, 2] / 0.2) for support in guessed.supports} == {1, 2, 3}
    assert all(support.region.startswith("foot") for support in guessed.supports)


def test_guessing_excuses_no_false_walk(captured):
    subject, motion = captured("asf_02_01_walk")
    for false in sped_up(motion, 3), tilted(motion, (1, 0, 0), 15), tilted(motion, (0, 1, 0), 15):
        assert analyze(subject, false, GUESSING).clean_percent < 50


@pytest.mark.parametrize(("lost", "expected"), [(0, set()), (0.25, {"skates"}), (1, set())])
def test_a_walk_skates_unless_it_travels_fully_or_not_at_all(captured, lost, expected):
    subject, motion = captured("asf_02_01_walk")
    x, y, _ = np.outer(np.polyfit(motion.times, motion.links.translation[:, 0], 1)[0], motion.times)
    analysis = analyze(subject, shifted(motion, -lost * x, -lost * y), GUESSING)
    assert {verdict.problem for verdict in analysis.verdicts} == expected


@pytest.mark.parametrize("frames", [2, 4, 8])
def test_a_walk_on_stepped_keys_is_clean(captured, frames):
    subject, motion = captured("asf_02_01_walk")
    poses = np.arange(len(motion) // 5) // frames * frames * 5
    analysis = analyze(subject, replace(motion, links=motion.links[poses], rate=24))
    assert not analysis.verdicts
    assert any("stepped" in finding.message for finding in analysis.findings)


@pytest.mark.parametrize("floor", [None, 0])
def test_a_foot_that_misses_its_floor_is_planted_all_the_same(shared, floor):
    analysis = analyze(*clip(shared / "cases/one_foot_higher.bvh"), AnalysisSettings(floor=floor))
    assert analysis.contacts.touching[:, :2].all()
    assert not analysis.verdicts
