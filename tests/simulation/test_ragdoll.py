"""The directed ragdoll without Blender, against conservation laws and its own animation."""

import sys
from dataclasses import replace

import numpy as np
import pytest

from testbed.falls import flight_errors, joint_errors, overbending
from testbed.performances import SUBJECT, G, clock, moved, performed, shifted
from testbed.subjects import typical_subject
from yeadon_addon import KnownInertia, YeadonError, build_body
from yeadon_addon.body.subject import subject_of
from yeadon_addon.mechanics.rotations import about_axis
from yeadon_addon.mechanics.transform import Transform
from yeadon_addon.motion.kinetics import center_of_mass
from yeadon_addon.simulation.ragdoll.direction import Actor, Direction, Push, Span, place_of
from yeadon_addon.simulation.ragdoll.doll import doll_of
from yeadon_addon.simulation.ragdoll.parts import FOLLOWERS, PARTS
from yeadon_addon.simulation.ragdoll.shot import continued, simulation_steps
from yeadon_addon.simulation.ragdoll.world import Stage
from yeadon_addon.steps import finish

TIME = clock(1.0, 30)
STANDING = performed(TIME)
MASS, TREE = float(SUBJECT.body.mass), SUBJECT.tree
SPACE = Stage(floor=-100, gravity=(0, 0, 0))
WAVE = (1 - np.cos(2 * np.pi * TIME)) / 2
WAVING = performed(TIME, shoulder_flexion_l=1.5 * WAVE, elbow_flexion_r=2 * WAVE)
PELVIS = frozenset({"pelvis"})


def fall_of(animated, stage=None, first=1, **direction):
    actor = Actor("Ann", SUBJECT, animated, Direction(**direction))
    return finish(simulation_steps([actor], stage or Stage(), first))[0]


def center(motion):
    return center_of_mass(TREE.inertias, motion)


def velocity(motion, index=-1):
    return np.diff(center(motion), axis=0)[index] * motion.rate


def point(motion, region):
    link, offset = place_of(SUBJECT, region)
    return motion.links[:, link].apply(offset)


def tones(tone):
    return dict.fromkeys(PARTS, tone)


@pytest.mark.parametrize("tone", [0, 1])
def test_in_flight_it_falls_at_g_and_keeps_its_momenta(tone):
    turns = about_axis(np.array([0.8, 0, 0.6]), 5 * TIME)
    thrown = moved(WAVING, Transform(turns, np.outer(TIME, (1, -2, 3)) + (0, 0, 20)))
    motion = fall_of(thrown, first=4, tones=tones(tone)).motion
    gravity, momentum = flight_errors(SUBJECT, motion, G)
    assert gravity < 0.01
    assert momentum < 0.03
    np.testing.assert_allclose(motion.links.matrix[0], thrown.links.matrix[3], atol=1e-9)
    wanted = np.gradient(center(thrown), TIME, axis=0)[3]
    np.testing.assert_allclose(velocity(motion)[:2], wanted[:2], atol=0.1)


@pytest.mark.parametrize(("region", "rate"), [("chest", 24), ("thigh_l", 120), ("head", 30)])
def test_a_push_adds_its_impulse_from_its_frame_on(region, rate):
    impulse = np.array([10.0, -20.0, 5.0])
    push = Push(region, 4, tuple(impulse))
    motion = fall_of(performed(clock(0.5, rate)), SPACE, pushes=(push,)).motion
    np.testing.assert_allclose(MASS * velocity(motion, 2), 0, atol=0.05)
    np.testing.assert_allclose(MASS * velocity(motion), impulse, atol=0.5)


def test_a_push_beside_the_middle_turns_the_body():
    headings = []
    for side in -0.15, 0.15:
        push = Push("chest", 1, (0, 5, 0), offset=(side, 0, 0))
        motion = fall_of(STANDING, SPACE, tones=tones(1), pushes=(push,)).motion
        headings.append(motion.links.rotation[-1, 0, 1, 0])
    assert headings[0] < -0.3 < 0.3 < headings[1]


def test_more_tone_follows_more_closely():
    falls = (fall_of(WAVING, following=PELVIS, tones=tones(tone)) for tone in (0, 0.2, 1))
    limp, slack, full = (joint_errors(SUBJECT, fall.motion, WAVING).max() for fall in falls)
    assert limp > 60 > slack > 5 > 3 > full


def test_tone_is_by_part_and_by_frame():
    raised = performed(TIME, shoulder_abduction_l=1.5, shoulder_abduction_r=1.5)
    own = tones(1) | {"arm_l": (TIME < 0.4) * 1.0}
    motion = fall_of(raised, following=PELVIS, tones=own).motion
    left, right = (
        point(raised, hand)[:, 2] - point(motion, hand)[:, 2] for hand in ("hand_l", "hand_r")
    )
    assert max(left[:11].max(), right.max()) < 0.02
    assert left.max() > 0.4


def test_a_tone_that_is_keyed_out_of_range_is_named():
    with pytest.raises(YeadonError, match=r"tone is -0\.2;"):
        Direction(tones={"spine": np.array([0.5, -0.2, 0.3])})


def test_muscles_are_no_stronger_than_the_body():
    raised = performed(TIME, shoulder_abduction_l=np.pi / 2)
    arm = TREE.ancestry[:, (shoulder := TREE.index("upper_arm_l"))] * TREE.inertias.mass
    levers = TREE.inertias.transformed(raised.links[0]).com - raised.links.translation[0, shoulder]
    needed = G * arm @ levers[:, 0] / SUBJECT.torque_limits("shoulder_abduction_l")[1]
    drops = []
    for strength in 0.6 * needed, 1.8 * needed:
        fall = fall_of(
            raised, following=frozenset(FOLLOWERS) - {"arm_l"}, tones=tones(1), strength=strength
        )
        drops.append(np.ptp(point(fall.motion, "hand_l")[:, 2]))
    assert drops[0] > 0.3 > 0.1 > drops[1]


def test_parts_that_follow_are_exact_and_the_others_lag_behind_them():
    dash = shifted(WAVING, y=-5 * np.maximum(TIME - 0.2, 0) ** 2)
    motion = fall_of(dash, following=frozenset(FOLLOWERS) - {"arm_r"}).motion
    exact = TREE.ancestry[:, TREE.index("upper_arm_r")] == 0
    np.testing.assert_allclose(
        motion.links.matrix[:, exact], dash.links.matrix[:, exact], atol=1e-9
    )
    # A pendulum under an acceleration of one g swings about 45°, up to 90°.
    behind = point(motion, "hand_r")[:, 1] - motion.links.translation[:, 0, 1]
    assert 0.4 < behind.max() < 0.75


def test_a_hand_holds_until_its_frame():
    hanging = shifted(performed(clock(2, 30), shoulder_flexion_l=2.8), z=3)
    motion = fall_of(hanging, holds=(Span("hand_l", 1, 45),)).motion
    strayed = np.linalg.norm(point(motion, "hand_l") - point(hanging, "hand_l"), axis=1)
    assert strayed[:45].max() < 0.01
    assert velocity(motion)[2] == pytest.approx(-G * 15.5 / 30, abs=0.4)


def test_blending_back_ends_in_the_animation_above_the_floor():
    animated, push = performed(clock(2, 30)), Push("chest", 1, (0, 80, 0))
    limp, back = (fall_of(animated, pushes=(push,), blend_from=f).motion for f in (None, 36))
    np.testing.assert_allclose(back.links.matrix[:36], limp.links.matrix[:36], atol=1e-9)
    np.testing.assert_allclose(back.links.matrix[-1], animated.links.matrix[-1], atol=1e-9)
    assert center(limp)[-1, 2] < 0.25
    assert back.links.translation[..., 2].min() > 0
    assert np.abs(np.diff(back.links.translation[36:], axis=0)).max() < 0.25


def test_in_a_blend_back_the_feet_take_the_straight_way():
    animated, push = performed(clock(2, 30)), Push("chest", 1, (0, 80, 0))
    back = fall_of(animated, pushes=(push,), blend_from=36).motion
    feet = (point(back, "foot_l") + point(back, "foot_r"))[40:, :2] / 2
    way = np.linalg.norm(np.diff(feet, axis=0), axis=1).sum()
    assert way < np.linalg.norm(feet[-1] - feet[0]) + 0.02


def test_an_in_place_cycle_travels_the_way_it_faces():
    facing_x = moved(STANDING, Transform.of(about_axis((0, 0, 1), np.pi / 2)))
    np.testing.assert_allclose(
        velocity(fall_of(facing_x, SPACE, speed=3).motion), (3, 0, 0), atol=0.02
    )


def test_keys_on_twos_give_the_speed_between_them():
    stepped = shifted(STANDING, x=2 * TIME[np.arange(len(TIME)) // 2 * 2])
    for first in 15, 16:
        motion = fall_of(stepped, SPACE, first).motion
        np.testing.assert_allclose(velocity(motion), (2, 0, 0), atol=0.05)
        np.testing.assert_allclose(
            motion.links.matrix[0], stepped.links.matrix[first - 1], atol=1e-6
        )


def test_a_pose_glued_before_a_take_gives_it_no_speed():
    fall = fall_of(shifted(STANDING, x=(1 + TIME) * (TIME > 0)), SPACE, first=3)
    np.testing.assert_allclose(velocity(fall.motion), (1, 0, 0), atol=0.01)
    assert not fall.findings


def test_a_pose_that_jumps_starts_at_rest_with_a_warning():
    fall = fall_of(shifted(STANDING, x=TIME + 9 * (STANDING.frame_numbers > 20)), SPACE, 21)
    assert "starts at rest" in fall.findings[0].message
    np.testing.assert_allclose(velocity(fall.motion), 0, atol=0.01)


def test_a_body_that_starts_in_the_floor_is_not_thrown():
    sunk = shifted(STANDING, z=-0.12)
    fall = fall_of(sunk, tones=tones(1))
    assert "12 cm in the floor" in fall.findings[0].message
    np.testing.assert_allclose(fall.motion.links.matrix[0], sunk.links.matrix[0], atol=1e-9)
    assert center(fall.motion)[:, 2].max() < center(STANDING)[0, 2] + 0.01


def test_friction_stops_a_slide_as_coulomb_says():
    lying = moved(STANDING, Transform.of(about_axis((1, 0, 0), -np.pi / 2), (0, 0, 0.13)))
    for friction in 0.0, 0.2:
        motion = fall_of(shifted(lying, y=4 * TIME), Stage(friction=friction)).motion
        assert velocity(motion)[1] == pytest.approx(4 - friction * G, abs=0.15)


def test_a_limb_does_not_pass_through_the_body():
    through = performed(TIME, hip_abduction_l=-0.5 * WAVE)
    following = frozenset(FOLLOWERS) - {"leg_l"}
    motion = fall_of(through, SPACE, following=following, tones=tones(0.2)).motion
    apart = [
        np.linalg.norm(point(m, "shank_l") - point(m, "shank_r"), axis=1).min()
        for m in (through, motion)
    ]
    assert apart[0] < 0.04 < 0.07 < apart[1]


def test_two_figures_collide_and_share_their_momentum():
    actors = (
        Actor("Ann", SUBJECT, shifted(STANDING, y=1 - 3 * TIME)),
        Actor("Bo", SUBJECT, STANDING),
    )
    ann, bo = (velocity(fall.motion)[1] for fall in finish(simulation_steps(actors, SPACE, 1)))
    assert ann + bo == pytest.approx(-3, abs=0.06)
    assert bo < -1.2


def test_a_violent_fall_repeats_and_bends_no_joint_the_wrong_way():
    pushes = Push("shank_l", 1, (0, -120, 0)), Push("hand_r", 5, (0, 60, 0))
    first, second = (fall_of(shifted(STANDING, z=1), pushes=pushes).motion for _ in range(2))
    assert np.array_equal(first.links.matrix, second.links.matrix)
    assert overbending(SUBJECT, first) < 5


def test_after_the_fall_the_body_lies_still_while_its_animation_goes_on():
    actor = Actor("Ann", SUBJECT, WAVING.between(1, 20))
    fall = finish(simulation_steps([actor], Stage(), 10))[0].motion
    whole = continued(actor, fall, WAVING).links.matrix
    np.testing.assert_allclose(whole[:10], WAVING.links.matrix[:10], atol=1e-9)
    np.testing.assert_allclose(whole[19:] - fall.links.matrix[-1], 0, atol=1e-9)


def test_what_does_nothing_is_named():
    pushes = Push("head", 99, (1, 0, 0)), Push("pelvis", 2, (1, 0, 0))
    late, driven = fall_of(STANDING.between(1, 5), pushes=pushes, following=PELVIS).findings
    assert "not between the frames 1 and 5" in late.message
    assert "follows the animation" in driven.message


def test_a_push_from_before_the_first_frame_does_nothing_as_its_warning_says():
    fall = fall_of(performed(clock(0.1, 240)), SPACE, 4, pushes=(Push("chest", 3, (0, 50, 0)),))
    assert "does nothing" in fall.findings[0].message
    np.testing.assert_allclose(MASS * velocity(fall.motion), 0, atol=0.05)


def amputee(direction, **alterations):
    body = build_body(replace(typical_subject(), mass=None, **alterations))
    return Actor("Ann", subject_of(body), performed(TIME, body=body), direction)


def test_without_feet_it_lands_on_its_stumps():
    lost = {"shank_l": 0.4, "shank_r": 0.4}
    actor = amputee(Direction(tones(1)), amputations=lost)
    links = finish(simulation_steps([actor], Stage(), 1))[0].motion.links
    assert links.translation[8, TREE.index("shank_l"), 2] == pytest.approx(0.4, abs=0.01)
    assert TREE.index("foot_l") not in {freedom.link for freedom in doll_of(actor, 1).freedoms}


def test_a_lost_part_is_neither_pushed_nor_held():
    asked = Direction(pushes=(Push("foot_l", 2, (0, 50, 0)),), holds=(Span("hand_r", 1, 20),))
    lost = {"shank_l": 0.15, "forearm_r": 0.0}
    fall, plain = (
        finish(simulation_steps([amputee(direction, amputations=lost)], Stage(), 1))[0]
        for direction in (asked, Direction())
    )
    assert ["that part is lost" in finding.message for finding in fall.findings] == [True, True]
    np.testing.assert_array_equal(fall.motion.links.matrix, plain.motion.links.matrix)


def test_a_prosthesis_takes_a_push():
    actor = amputee(
        Direction(pushes=(Push("foot_l", 2, (0, 2, 0)),)),
        amputations={"shank_l": 0.15},
        prostheses={"shank_l": KnownInertia(1.2), "foot_l": KnownInertia(0.7)},
    )
    motion, inertias = (
        finish(simulation_steps([actor], SPACE, 1))[0].motion,
        actor.subject.tree.inertias,
    )
    speed = np.diff(center_of_mass(inertias, motion), axis=0)[-1] * motion.rate
    np.testing.assert_allclose(inertias.mass.sum() * speed, (0, 2, 0), atol=0.1)


@pytest.mark.parametrize("depth", [0, 0.04])
def test_a_held_foot_does_not_turn_into_the_floor(depth):
    animated = shifted(STANDING, z=-depth)
    asked = Direction(
        tones(0.15), pushes=(Push("pelvis", 1, (0, -80, 0)),), holds=(Span("foot_l", 1, 12),)
    )
    actor = Actor("Ann", SUBJECT, animated, asked)
    motion = finish(simulation_steps([actor], Stage(), 1))[0].motion
    assert doll_of(actor, 1).lowest(motion.links).min() > -depth - 0.015
    assert center(motion)[:, 2].max() < center(animated)[0, 2] + depth + 0.02


def test_a_blow_up_is_refused_and_leaves_no_log(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(YeadonError, match="blows up on frame"):
        fall_of(STANDING, pushes=(Push("hand_l", 2, (9000, 0, 0)),) * 20)
    assert not list(tmp_path.iterdir())


def test_without_mujoco_the_other_ragdoll_is_offered(monkeypatch):
    monkeypatch.setitem(sys.modules, "mujoco", None)
    with pytest.raises(YeadonError, match="Rigid Bodies"):
        fall_of(STANDING)
