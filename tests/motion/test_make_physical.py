"""The repair's solver, against differences, MuJoCo and our own analysis."""

from dataclasses import replace

import numpy as np
import pytest

from testbed.crude_shots import CRUDE_SHOTS, drop, lean_past_balance, stiff_jump
from testbed.force_plates import clip, true_clip
from testbed.performances import BODY, SUBJECT, G, performed, shifted
from testbed.repairs import missing_force, repaired, root_residual_in_mujoco, slide
from testbed.shots import TIME, Shot, crouched, squats, swinging_from_a_bar
from yeadon_addon.body.body import build_body
from yeadon_addon.body.subject import Prop, subject_of
from yeadon_addon.errors import YeadonError
from yeadon_addon.mechanics.inertia import MassProperties
from yeadon_addon.mechanics.rotations import from_rotation_vector
from yeadon_addon.mechanics.transform import Transform, joined_frames
from yeadon_addon.motion.analysis import analysis_of
from yeadon_addon.motion.analysis.settings import AnalysisSettings
from yeadon_addon.motion.analysis.situation import NO_SET, situation_of
from yeadon_addon.motion.repair.goals import Pin, Wishes, corrections_for, goals_of
from yeadon_addon.motion.repair.solving import Stage
from yeadon_addon.motion.time_series import eased
from yeadon_addon.optimize import boxed
from yeadon_addon.optimize.banded import BandedSystem


def moves(repair):
    return np.linalg.norm(
        repair.motion.links.translation - repair.animated.links.translation, axis=-1
    )


def assert_small(missing):
    assert np.sqrt(np.mean(missing**2)) < 0.01
    assert missing.max() < 0.05


def angles(repair, hinge):
    joints = repair.after.joints
    return np.degrees(joints.angles[:, joints.hinges.index(hinge)])


@pytest.mark.parametrize("is_loop", [False, True])
@pytest.mark.parametrize("frames", [9, 12])
def test_the_banded_step_is_the_dense_one(is_loop, frames):
    rng, size, rows = np.random.default_rng(1), 3, 4
    first = np.arange(frames if is_loop else frames - 2)
    jacobians, y = (
        list(rng.normal(size=(3, len(first), rows, size))),
        rng.normal(size=(len(first), rows)),
    )
    system, dense = BandedSystem(frames, size, is_loop), np.zeros((len(first), rows, frames, size))
    system.add(first, jacobians, jacobians, y)
    for offset, jacobian in enumerate(jacobians):
        dense[first, :, (first + offset) % frames] = jacobian
    dense = dense.reshape(y.size, -1)
    expected = np.linalg.solve(dense.T @ dense + 0.5 * np.eye(frames * size), -dense.T @ y.ravel())
    assert system.step(np.full((frames, size), 0.5)).ravel() == pytest.approx(expected)


@pytest.mark.parametrize(("shot", "is_loop"), [(stiff_jump(), False), (lean_past_balance(), True)])
def test_every_derivative_against_differences(shot, is_loop, monkeypatch):
    monkeypatch.setattr(boxed, "_CENTERED", 1e-7)
    situation, rng = (
        situation_of(SUBJECT, shot.motion, AnalysisSettings(), shot.surroundings),
        np.random.default_rng(0),
    )
    wishes = Wishes(pins=(Pin(3, 6, "hand_l"), Pin(9, 9)))
    corrections = corrections_for(situation, wishes)
    goals = goals_of(situation, analysis_of(situation), corrections, wishes)
    goals = replace(goals, locks=goals.locks.clip(0, 5), keeps=goals.keeps.clip(0, 50))
    frames = np.arange(len(shot.motion))
    stage = Stage(corrections, goals, situation.contacts.scenery, frames, is_loop)
    unknowns = 0.01 * rng.normal(size=(len(frames) - is_loop, corrections.size))
    cost = stage.cost(unknowns, 0.03)
    gradient = 2 * cost.at(unknowns).system().gradient
    for column in range(corrections.size):
        step = 1e-6 * np.outer(rng.normal(size=len(unknowns)), np.eye(corrections.size)[column])
        change = (cost.at(unknowns + step).value - cost.at(unknowns - step).value) / 2
        assert change == pytest.approx((gradient * step).sum(), rel=1e-3, abs=1e-7)


@pytest.mark.parametrize("name", CRUDE_SHOTS)
def test_a_crude_shot_becomes_possible(name):
    shot = CRUDE_SHOTS[name]()
    repair = repaired(SUBJECT, shot)
    assert not repair.failures
    assert {verdict.problem for verdict in repair.after.verdicts} <= {"too_strong"}
    assert_small(missing_force(SUBJECT, repair, shot))
    assert slide(repair) < 0.003
    assert repair.after.contacts.heights.min() > -0.01
    assert (
        -1 < angles(repair, "knee_flexion_l").min() < angles(repair, "knee_flexion_l").max() < 131
    )


MISSED = pytest.mark.xfail(strict=True, reason="a landing at 6 m/s leaves 1.7% RMS at 24 fps")


@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=MISSED if name == "drop" else ()) for name in CRUDE_SHOTS]
)
def test_mujoco_needs_no_more_at_the_root(name, tmp_path):
    assert_small(root_residual_in_mujoco(BODY, repaired(SUBJECT, CRUDE_SHOTS[name]()), tmp_path))


def test_a_stiff_jump_gains_a_crouch_a_lean_and_a_soft_landing():
    repair = repaired(SUBJECT, stiff_jump())
    com, knees = repair.after.kinetics.com, angles(repair, "knee_flexion_l")
    assert min(knees[10:20].max(), knees[36:46].max()) > 45
    assert com[18, 1] < com[0, 1] - 0.1
    assert np.diff(com[:, 2], 2).max() * 24**2 < 4.5 * G


def test_a_second_repair_hardly_changes_the_first():
    shot = Shot(repaired(SUBJECT, stiff_jump()).motion, ())
    again = repaired(SUBJECT, shot)
    assert np.sqrt(np.mean(moves(again) ** 2)) < 0.005
    assert missing_force(SUBJECT, again, shot).max() < 0.05
    assert slide(again) < 0.003


def test_a_foot_that_shuffles_beside_a_standing_one_keeps_its_step():
    motion = crouched(0 * squats())
    leg = BODY.tree.ancestry[:, BODY.tree.index("thigh_l")] > 0
    hip = motion.links.translation[:, BODY.tree.index("thigh_l")]
    turn = from_rotation_vector(np.outer(0.08 * eased((TIME - 0.8) / 0.4), (1, 0, 0)))
    swing = Transform(turn, hip - np.einsum("fij,fj->fi", turn, hip))
    links = [
        (swing[:, None] @ motion.links if moved else motion.links)[:, [link]]
        for link, moved in enumerate(leg)
    ]
    repair = repaired(SUBJECT, Shot(replace(motion, links=joined_frames(links, axis=-1)), ()))
    assert not repair.before.verdicts
    assert moves(repair)[:, BODY.tree.index("foot_l")].max() < 0.015


def test_a_heavy_prop_makes_the_body_lean_away():
    hand, mass = BODY.tree.index("hand_l"), MassProperties(np.asarray(60.0), np.zeros(3), np.eye(3))
    side = Transform.of(translation=(0.25, 0, -0.1))
    subject, motion = SUBJECT.with_props([Prop(mass, hand, side)]), crouched(0.3 * squats())
    links = joined_frames([motion.links, motion.links[:, [hand]] @ side], axis=-1)
    repair = repaired(subject, Shot(replace(motion, links=links), ()))
    assert repair.before.verdicts
    assert not repair.failures
    assert (repair.motion.links.translation[:, BODY.tree.index("head"), 0] < -0.02).all()
    on_hand = repair.motion.links[:, hand].inverse() @ repair.motion.links[:, -1]
    assert on_hand.translation == pytest.approx(np.tile(side.translation, (len(TIME), 1)))


def test_a_body_whose_head_is_part_of_its_chest_leans_under_a_pack():
    body = build_body(BODY.measurements, replace(BODY.options, segments=11))
    chest, mass = body.tree.index("chest"), MassProperties(np.asarray(25.0), np.zeros(3), np.eye(3))
    behind = Transform.of(translation=(0, 0.25, 0))
    subject = subject_of(body).with_props([Prop(mass, chest, behind)])
    motion = performed(TIME[:12], body=body)
    links = joined_frames([motion.links, motion.links[:, [chest]] @ behind], axis=-1)
    repair = repaired(subject, Shot(replace(motion, links=links), ()))
    assert not repair.failures
    assert (repair.motion.links.rotation[:, chest, 1, 2] < -np.sin(np.radians(4))).all()


def test_foot_skate_is_removed():
    repair = repaired(SUBJECT, Shot(shifted(crouched(squats()), x=0.2 * eased(TIME / 2)), ()))
    assert {verdict.problem for verdict in repair.before.verdicts} == {"skates"}
    assert not repair.after.verdicts
    assert slide(repair) < 0.003


def test_a_swing_that_is_too_slow_keeps_its_grip():
    motion, bar = swinging_from_a_bar()
    repair = repaired(SUBJECT, Shot(replace(motion, rate=10.0), bar))
    assert repair.before.verdicts
    assert not repair.after.verdicts
    palms = repair.after.contacts.near.centers[:, repair.after.contacts.probes.palms]
    assert np.ptp(palms, axis=0).max() < 0.003


def test_a_loop_has_no_seam():
    lean = lean_past_balance().motion
    order = np.roll(np.arange(len(lean) - 1), -20)
    repair = repaired(
        SUBJECT, Shot(replace(lean, links=lean.links[np.append(order, order[0])]), ())
    )
    path = repair.motion.links.translation
    assert repair.is_loop
    assert path[-1] == pytest.approx(path[0], abs=1e-9)
    bends = np.abs(np.diff(np.vstack([path, path[1:2]]), 2, axis=0)).max(axis=(1, 2))
    assert bends[-1] <= bends[:-1].max()


def test_a_pinned_hand_stays_and_a_stiff_part_moves_less():
    shot, hand = lean_past_balance(angle=0.22), BODY.tree.index("hand_r")
    pinned = repaired(SUBJECT, shot, Wishes(pins=(Pin(1, 99, "hand_r"),)))
    assert not pinned.failures
    assert (
        moves(pinned)[:, hand].max() < 0.001 < 0.03 < moves(repaired(SUBJECT, shot))[:, hand].max()
    )
    free, stiff = (repaired(SUBJECT, stiff_jump(), Wishes(stiffness={"arm_l": k})) for k in (1, 20))
    assert (
        np.ptp(angles(stiff, "shoulder_flexion_l")) < np.ptp(angles(free, "shoulder_flexion_l")) / 3
    )


def test_a_weakling_is_told_what_strength_it_would_take():
    repair = repaired(SUBJECT, stiff_jump(), settings=AnalysisSettings(strength=0.2))
    assert any("It would take a Strength of 0." in finding.message for finding in repair.findings)


def test_blocking_is_refused():
    motion = crouched(squats())
    with pytest.raises(YeadonError, match="Spline them first"):
        repaired(SUBJECT, Shot(replace(motion, links=motion.links[np.arange(61) // 12 * 12]), ()))


@pytest.mark.parametrize("name", ["asf_02_01_walk", "asf_02_03_run", "asf_02_04_jump"])
def test_a_sound_capture_hardly_moves(shared, name):
    subject, motion = clip(shared / "data" / "motion" / f"{name}.bvh")
    repair = repaired(subject, Shot(motion, ()))
    assert not repair.failures
    assert np.sqrt(np.mean(moves(repair) ** 2)) < 0.01


@pytest.mark.parametrize("name", ["daz_88_01_backflip", "hik_backflip"])
def test_a_backflip_ends_with_no_verdict_but_of_strength(shared, name):
    subject, motion = true_clip(shared / "data" / "motion" / f"{name}.bvh")
    repair = repaired(subject, shot := Shot(motion, ()))
    assert not repair.failures
    assert missing_force(subject, repair, shot).max() < 0.05
    assert {verdict.problem for verdict in repair.after.verdicts} <= {"too_strong"}


def test_a_range_is_repaired_alike_however_long_the_clip_around_it():
    shot, wishes = stiff_jump(), Wishes(frames=(5, 55))
    longer = replace(shot.motion, links=shot.motion.links[np.arange(400).clip(0, 58)])
    short, long = (repaired(SUBJECT, Shot(motion, ()), wishes) for motion in (shot.motion, longer))
    assert not long.failures
    assert not moves(long)[55:].any()
    assert long.motion.links.translation[:55] == pytest.approx(
        short.motion.links.translation[:55], abs=0.01
    )


def test_the_repair_does_not_depend_on_the_heading():
    shot, turn = lean_past_balance(), Transform.of(from_rotation_vector(np.array([0, 0, 0.7])))
    here = repaired(SUBJECT, shot).motion.links
    there = repaired(SUBJECT, Shot(replace(shot.motion, links=turn @ shot.motion.links), ()))
    assert there.motion.links.matrix == pytest.approx((turn @ here).matrix, abs=1e-3)


def test_a_body_that_stands_on_an_unseen_ledge_is_not_thrown_off_it():
    repair = repaired(SUBJECT, Shot(drop(height=0.5).motion, ()))
    assert not repair.failures
    assert "a surface under" in repair.findings[0].message
    assert moves(repair)[:8, BODY.tree.index("foot_l")].max() < 0.03


def test_a_capture_is_told_from_keys_by_its_restless_feet():
    motion, rng = crouched(squats()), np.random.default_rng(0)
    captured = shifted(motion, x=2e-4 * rng.normal(size=len(motion)))
    kinds = [situation_of(SUBJECT, m, AnalysisSettings(), NO_SET) for m in (motion, captured)]
    assert [kind.is_keyed for kind in kinds] == [True, False]


def test_a_giant_is_repaired_as_the_adult_that_it_copies():
    motion, paths = stiff_jump().motion, []
    for stature in 1.9, 7.6:
        scale = stature / SUBJECT.stature
        body = build_body(replace(BODY.measurements.scaled(scale), any_size=True))
        links = Transform(motion.links.rotation, scale * motion.links.translation)
        slowed = replace(motion, links=links, rate=motion.rate / np.sqrt(stature / 1.9))
        paths.append(
            repaired(subject_of(body), Shot(slowed, ())).motion.links.translation / stature
        )
    assert paths[1] == pytest.approx(paths[0], abs=0.005)


def test_a_jump_onto_an_unseen_box_ends_on_it():
    repair = repaired(SUBJECT, Shot(CRUDE_SHOTS["jump_onto_a_box"]().motion, ()))
    assert not repair.failures
    assert "a surface under" in repair.findings[0].message
    assert moves(repair)[-1].max() < 0.1


def test_a_jump_that_would_fly_out_of_the_shot_is_refused():
    assert "m higher. Retime" in repaired(SUBJECT, stiff_jump(air=1.6)).failures[0].message


def test_a_hop_that_repeats_has_no_seam_although_it_rests_there():
    motion = stiff_jump(air=0.55).motion.between(10, 45)
    repair = repaired(SUBJECT, Shot(motion, ()), Wishes(repeats=True))
    travel = [m.links.translation[-1] - m.links.translation[0] for m in (repair.motion, motion)]
    assert travel[0] == pytest.approx(travel[1], abs=1e-6)
