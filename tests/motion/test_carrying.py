import re
from dataclasses import replace

import numpy as np
import pytest

from testbed.performances import BODY, SUBJECT, G, clock, moved, performed
from testbed.shots import PROBES, block, both
from yeadon_addon.body.subject import Prop
from yeadon_addon.mechanics.inertia import MassProperties
from yeadon_addon.mechanics.rotations import about_axis
from yeadon_addon.mechanics.transform import Transform, joined_frames
from yeadon_addon.motion.analysis import analyze
from yeadon_addon.motion.analysis.situation import Surroundings
from yeadon_addon.motion.carrying import Partner
from yeadon_addon.motion.time_series import eased

TIME = clock(6, 30)
WEIGHT, MASS = float(BODY.mass) * G, 8.0
HAND = BODY.tree.index("hand_l")


def with_box(motion, centers, half_size, com=(0, 0, 0)):
    inertia = MassProperties(np.asarray(MASS), np.array(com, dtype=float), 0.01 * np.eye(3))
    bounds = np.outer((-1, 1), half_size)
    subject = SUBJECT.with_props([Prop(inertia, HAND, Transform.of(), "Box", bounds, False)])
    links = joined_frames([motion.links, Transform.of(translation=centers[:, None])], axis=-1)
    return subject, replace(motion, links=links)


def palms_of(motion):
    return PROBES.placed(motion.links)[:, PROBES.palms]


def borne(analysis):
    return (analysis.forces.total[:, 2] - WEIGHT) / (MASS * G)


def reaction(analysis, joint):
    return analysis.joints.reactions[:, analysis.joints.names.index(joint), 2]


def test_a_box_loads_both_arms_only_between_picking_it_up_and_putting_it_down():
    lifted = 0.5 * eased((TIME - 1.5) / 1.2) * eased((4.5 - TIME) / 1.2)
    apart = 0.5 * (eased(1 - TIME) + eased(TIME - 5))
    motion = performed(TIME, **both(elbow_flexion=1 + lifted, shoulder_abduction=apart))
    palms = palms_of(motion)[np.clip(np.arange(len(TIME)), 35, 145)]
    analysis = analyze(*with_box(motion, palms.mean(axis=1), (palms[0, 0, 0] - 0.02, 0.1, 0.1)))
    assert borne(analysis)[[10, 40, 90, 140, 170]] == pytest.approx([0, 0, 1, 0, 0], abs=0.06)
    extra = reaction(analysis, "wrist_r") - reaction(analyze(SUBJECT, motion), "wrist_r")
    assert extra[90] == pytest.approx(MASS * G / 2, rel=0.02)
    assert analysis.kinetics.mass == pytest.approx(BODY.mass)
    assert "Box is carried in frames 49 to 133" in analysis.findings[0].message


def test_a_box_that_overhangs_its_stand_rests_on_it_though_the_hands_stay():
    motion = performed(TIME, **both(elbow_flexion=1 + 0.5 * eased(TIME - 2) * eased(5 - TIME)))
    palms = palms_of(motion)
    centers = palms.mean(axis=1)
    stand = Surroundings((block("Stand", centers[0] - (0, 0, 0.1), (0.03, 0.03, 0.02)),))
    carrying = with_box(motion, centers, (palms[0, 0, 0] - 0.02, 0.1, 0.1))
    assert borne(analyze(*carrying, surroundings=stand))[[20, 105, 170]] == pytest.approx(
        [0, 1, 0], abs=0.06
    )


def test_a_nudge_as_the_hands_let_go_is_no_second_lift():
    elbows = both(elbow_flexion=1 + 0.5 * eased(TIME - 1) * eased(4 - TIME))
    palms = palms_of(performed(TIME, **elbows))
    centers = palms.mean(axis=1) + np.outer(TIME > 4.1, (0.004, 0, 0))
    apart = both(shoulder_abduction=0.5 * (eased(1 - TIME) + eased(TIME - 4.4)))
    motion = performed(TIME, **elbows, **apart)
    table = Surroundings((block("Table", centers[0] - (0, 0, 0.1), (1, 0.3, 0.02)),))
    subject, motion = with_box(motion, centers, (palms[0, 0, 0] - 0.02, 0.1, 0.1))
    analysis = analyze(subject, motion, surroundings=table)
    assert re.match(r"Box is carried in frames \d+ to \d+\.", analysis.findings[0].message)


def test_a_ball_loads_nobody_while_it_flies():
    motion = performed(TIME, elbow_flexion_l=1.5 + 0.1 * np.sin(TIME))
    since = np.clip(TIME - 2, 0, 0.8)
    centers = palms_of(motion)[:, 0] + np.outer(G * since * (0.8 - since) / 2, (0, 0, 1))
    assert borne(analyze(*with_box(motion, centers, [0.1] * 3)))[[30, 72, 150]] == pytest.approx(
        [1, 0, 1], abs=0.06
    )


def test_a_prop_that_nothing_holds_is_named():
    motion = performed(TIME, elbow_flexion_l=np.sin(TIME) ** 2)
    analysis = analyze(*with_box(motion, np.tile([2.0, 0, 0.1], (len(TIME), 1)), [0.1] * 3))
    assert np.abs(borne(analysis)).max() < 0.06
    assert "Box loads the body on no frame" in analysis.findings[0].message
    assert not analysis.verdicts


@pytest.mark.parametrize("offset", [0, 0.4])
def test_two_figures_share_a_beam_by_the_lever_rule(offset):
    near = performed(TIME, **both(elbow_flexion=1.2 + 0.05 * np.sin(TIME)))
    palms = palms_of(near).mean(axis=1)
    middle = palms[0, 1] - 1
    far = moved(near, Transform.of(about_axis((0, 0, 1), np.pi), (0, 2 * middle, 0)))
    centers, half_size = palms * (1, 0, 1) + (0, middle, 0), (0.2, 1.0, 0.05)
    shares = []
    for own, other in (near, far), (far, near):
        around = Surroundings(partners=(Partner("Box", SUBJECT, other),))
        analysis = analyze(*with_box(own, centers, half_size, (0, offset, 0)), None, around)
        shares.append(borne(analysis)[0])
        assert "together with another figure" in analysis.findings[0].message
    assert shares == pytest.approx([(1 + offset) / 2, (1 - offset) / 2], abs=0.02)
