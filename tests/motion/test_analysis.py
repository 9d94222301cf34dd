from dataclasses import replace

import numpy as np
import pytest

from testbed.performances import (
    BODY,
    SUBJECT,
    G,
    clock,
    hop,
    leaning,
    moved,
    on_left_foot,
    performed,
    shifted,
)
from testbed.subjects import typical_subject
from yeadon_addon.body.body import build_body
from yeadon_addon.body.options import BodyOptions
from yeadon_addon.body.regions import FEET, HANDS, REGIONS
from yeadon_addon.body.strength import torque_limits
from yeadon_addon.body.subject import Subject, subject_of
from yeadon_addon.errors import YeadonError
from yeadon_addon.mechanics.inertia import MassProperties, grouped
from yeadon_addon.mechanics.motion import Motion
from yeadon_addon.mechanics.rotations import about_axis
from yeadon_addon.mechanics.transform import Transform
from yeadon_addon.mechanics.tree import Joint, Tree
from yeadon_addon.motion.analysis import AnalysisSettings, analyze, analyze_pose
from yeadon_addon.motion.contacts import ContactOverride, flights

TIME = clock()
STANDING = performed(TIME)
WEIGHT = float(BODY.mass) * G


def problems(motion, **settings):
    return {v.problem for v in analyze(SUBJECT, motion, AnalysisSettings(**settings)).verdicts}


def torque(analysis, hinge):
    return analysis.joints.torques[0, analysis.joints.hinges.index(hinge)]


def remarks(analysis):
    return " ".join(finding.message for finding in analysis.findings)


@pytest.mark.parametrize("segments", [16, 20])
def test_standing_still(segments):
    body = build_body(typical_subject(), BodyOptions(segments))
    analysis = analyze(subject_of(body), performed(TIME, body=body))
    assert analysis.ground.force == pytest.approx(np.tile([0, 0, WEIGHT], (len(TIME), 1)), abs=1e-6)
    assert analysis.ground.zmp == pytest.approx(analysis.kinetics.com[:, :2])
    assert (analysis.contacts.touching == np.isin(REGIONS, REGIONS[FEET])).all()
    assert (analysis.ground.margin > 0.03).all()
    assert not analysis.verdicts
    assert "no animation" in remarks(analysis)


def test_pointed_feet_of_eleven_segments_stand_on_their_tips():
    body = build_body(typical_subject(), BodyOptions(11))
    analysis = analyze(subject_of(body), performed(TIME, body=body))
    assert (analysis.contacts.touching == np.isin(REGIONS, REGIONS[FEET])).all()
    assert "ankle_l" not in analysis.joints.names
    assert np.isfinite(analysis.joints.torques).all()


def test_a_lean_loads_both_calves_by_the_lever_rule():
    analysis = analyze(SUBJECT, leaning(TIME, 0.1))
    above = [name for name in BODY.tree.names if not name.startswith("foot")]
    links = [BODY.tree.index(name) for name in above]
    ankle = analysis.motion.links.translation[0, BODY.tree.index("foot_l"), 1]
    moment = G * BODY.tree.inertias.mass[links] @ (analysis.kinetics.link_coms[0, links, 1] - ankle)
    for side in "lr":
        assert torque(analysis, f"ankle_dorsiflexion_{side}") == pytest.approx(moment / 2, rel=1e-4)
    limit, _ = torque_limits("ankle_dorsiflexion_l", float(BODY.mass), float(BODY.stature))
    load = analysis.joints.loads[0, analysis.joints.names.index("ankle_l")]
    at_this_angle = np.cos(1.391 * (0.1 - 0.408))
    assert load == pytest.approx(moment / 2 / limit / at_this_angle, rel=1e-4)


@pytest.mark.parametrize(("angle", "direction"), [(0.3, "forward"), (-0.15, "backward")])
def test_leaning_past_the_soles_says_how_far_and_which_way(angle, direction):
    motion = moved(leaning(TIME, angle), Transform.of(about_axis((0, 0, 1), 2.0), (5, -3, 0)))
    (verdict,) = analyze(SUBJECT, motion).verdicts
    unturned = analyze(SUBJECT, leaning(TIME, angle))
    soles, com = (
        SUBJECT.contacts[0].corners(unturned.motion.links[0])[:, 1],
        unturned.kinetics.com[0, 1],
    )
    beyond = max(soles.min() - com, com - soles.max())
    assert verdict.title == f"Off balance by {100 * beyond:.0f} cm"
    assert direction in verdict.detail
    assert (verdict.first, verdict.last) == (1, len(TIME))
    held = analyze_pose(SUBJECT, motion.links[0], AnalysisSettings())
    assert held.ground.margin[0] == pytest.approx(-beyond)


def test_lifting_a_foot_without_shifting_the_weight():
    motion = on_left_foot(performed(TIME, hip_abduction_r=0.6))
    (verdict,) = analyze(SUBJECT, motion).verdicts
    assert "to its right" in verdict.detail
    assert not problems(motion, contacts=(ContactOverride("foot_r", 1, 99),))


def test_a_handstand_is_borne_by_the_hands():
    arms_up = performed(TIME, shoulder_flexion_l=np.pi, shoulder_flexion_r=np.pi)
    inverted = moved(arms_up, Transform.of(about_axis((1, 0, 0), np.pi)))
    tips = SUBJECT.contacts[2].corners(inverted.links)[..., 2].min()
    analysis = analyze(SUBJECT, shifted(inverted, z=-tips))
    assert (analysis.contacts.touching == np.isin(REGIONS, REGIONS[HANDS])).all()
    assert not analysis.verdicts


def test_slipping_depends_on_friction():
    motion = shifted(STANDING, y=0.5 * G * TIME**2 / 2)
    assert "slips" in problems(motion, friction=0.2)
    assert "slips" not in problems(motion, friction=0.6)


def test_crouching_faster_than_falling():
    bend = 1.2 * np.clip((TIME - 0.4) / 0.25, 0, 1) ** 2
    time = TIME[TIME <= 0.65]
    angles = {"hip_flexion": 2, "knee_flexion": 2, "ankle_dorsiflexion": 1}
    legs = {f"{n}_{s}": k * bend[: len(time)] for n, k in angles.items() for s in "lr"}
    motion = on_left_foot(performed(time, **legs))
    assert "floor_pulls" in problems(motion)
    assert "floor_pulls" not in problems(replace(motion, rate=motion.rate / 4))


def test_hovering():
    hovering = shifted(STANDING, z=0.4)
    analysis = analyze(SUBJECT, hovering)
    assert [verdict.title for verdict in analysis.verdicts] == ["Hangs in the air"]
    assert np.isnan(analysis.ground.zmp).all()
    assert "0.40 m" in remarks(analysis)
    assert not problems(hovering, floor=0.4)
    assert not problems(hovering, gravity=(0, 0, 0))
    assert not problems(hovering, contacts=tuple(ContactOverride(f"foot_{s}", 1, 99) for s in "lr"))


def test_a_floor_below_zero_is_found():
    analysis = analyze(SUBJECT, shifted(STANDING, z=-0.9))
    assert analysis.contacts.floor == pytest.approx(-0.9)
    assert "-0.90 m" in remarks(analysis)
    assert "sinks up to 0.90 m" in remarks(analyze(SUBJECT, STANDING, AnalysisSettings(floor=0.9)))
    assert not analysis.verdicts


@pytest.mark.parametrize("rate", [24, 60, 240])
def test_a_true_flight_needs_no_force(rate):
    time = clock(1.2, rate)
    analysis = analyze(SUBJECT, shifted(performed(time), z=hop(time)), AnalysisSettings(cutoff=0))
    ((first, last),) = flights(analysis.contacts, analysis.motion)
    assert time[[first - 1, last - 1]] == pytest.approx([0.3, 0.8], abs=0.015 + 1 / rate)
    assert np.abs(analysis.ground.force[first : last - 1]).max() < 1e-6
    assert not {"hangs_in_air", "spin_changes"} & {v.problem for v in analysis.verdicts}
    assert not analysis.findings


@pytest.mark.parametrize(("gravity", "title"), [(0.4, "Hangs in the air"), (1.7, "Falls too fast")])
def test_a_flight_under_the_wrong_gravity(gravity, title):
    analysis = analyze(SUBJECT, shifted(STANDING, z=hop(TIME, gravity=gravity * G)))
    assert title in [verdict.title for verdict in analysis.verdicts]


@pytest.mark.parametrize(("power", "expected"), [(1, set()), (3, {"spin_changes"})])
def test_a_somersault_must_keep_its_spin(power, expected):
    com = analyze(SUBJECT, STANDING).kinetics.com[0]
    turn = Transform.of(about_axis((1, 0, 0), 2 * np.pi * TIME**power))
    spinning = moved(STANDING, turn @ Transform.of(translation=-com))
    assert problems(shifted(spinning, z=3 + hop(TIME, 0, 1))) == expected


def with_load_in_the_left_hand(motion, mass):
    tree, hand = BODY.tree, BODY.tree.index("hand_l")
    links = [*range(len(tree.names)), hand]
    inertias = tree.inertias[links]
    loaded = Tree(
        (*tree.names, "load"),
        (*tree.parents, hand),
        (*tree.joints, Joint("load")),
        tree.rest[links],
        MassProperties(np.append(tree.inertias.mass, mass), inertias.com, inertias.inertia),
    )
    subject = replace(SUBJECT, tree=loaded, segments=(*SUBJECT.segments, None))
    return subject, Motion(motion.links[:, links], motion.rate)


def test_a_prop_loads_the_arm_that_holds_it_and_strength_scales():
    motion = performed(TIME, shoulder_flexion_l=np.pi / 2)
    bare, holding = analyze(SUBJECT, motion), analyze(*with_load_in_the_left_hand(motion, 50))
    shoulder = motion.links.translation[0, BODY.tree.index("upper_arm_l"), 1]
    extra = 50 * G * (shoulder - holding.kinetics.link_coms[0, -1, 1])
    hinge = "shoulder_flexion_l"
    assert torque(holding, hinge) - torque(bare, hinge) == pytest.approx(extra)
    assert holding.ground.force[0, 2] == pytest.approx(WEIGHT + 50 * G)
    assert any("left shoulder" in verdict.detail for verdict in holding.verdicts)
    giant = analyze(*with_load_in_the_left_hand(motion, 50), AnalysisSettings(strength=3))
    assert "too_strong" not in {verdict.problem for verdict in giant.verdicts}


def test_a_glued_on_t_pose_is_named_and_left_out():
    raised = np.where(TIME == 0, np.pi / 2, 0.1 * TIME)
    arms = performed(TIME, shoulder_abduction_l=raised, shoulder_abduction_r=raised)
    analysis = analyze(SUBJECT, arms)
    assert "Frame 1 looks like a T-pose" in remarks(analysis)
    assert analysis.motion.first_frame == 2
    assert np.abs(analysis.ground.force[:, 2] / WEIGHT - 1).max() < 0.01


@pytest.mark.parametrize("stated", [30, 120])
def test_a_frame_rate_at_odds_with_gravity(stated):
    wavering = np.random.default_rng(0).normal(0, 3e-4, len(TIME))  # as captured feet do
    motion = replace(shifted(STANDING, z=hop(TIME) + wavering), rate=stated)
    assert "About 60 fps would fit" in remarks(analyze(SUBJECT, motion))


@pytest.mark.parametrize(("rate", "gain", "timing"), [(30, 1, "floaty"), (60, 3, "rushed")])
def test_a_keyed_jump_is_told_of_its_timing(rate, gain, timing):
    said = remarks(analyze(SUBJECT, replace(shifted(STANDING, z=gain * hop(TIME)), rate=rate)))
    assert f"The timing is {timing}" in said
    assert "Retime" in said
    assert "at odds" not in said


def test_refusals():
    with pytest.raises(YeadonError, match="Too few frames: 4"):
        analyze(SUBJECT, STANDING.between(3, 6))
    with pytest.raises(YeadonError, match="frame 7 is not a number"):
        analyze(SUBJECT, shifted(STANDING, z=np.where(np.arange(len(TIME)) == 6, np.nan, 0)))
    with pytest.raises(YeadonError, match="no contact named 'foot'"):
        problems(STANDING, contacts=(ContactOverride("foot", 1, 2),))


@pytest.mark.parametrize(
    "bad",
    [
        {"cutoff": -1},
        {"floor": np.nan},
        {"gravity": (0, 0, 1)},
        {"friction": np.inf},
        {"strength": 0},
    ],
)
def test_bad_settings(bad):
    with pytest.raises(YeadonError, match="expected"):
        AnalysisSettings(**bad)


@pytest.mark.parametrize("rate", [24, 30, 60])
def test_a_jump_with_a_level_top_hangs_there(rate):
    time = clock(1.8, rate)
    rising = np.interp(time, [0.46, 0.67, 1.0, 1.21], [0, 1, 1, 0])
    analysis = analyze(SUBJECT, shifted(performed(time), z=0.4 * rising**2 * (3 - 2 * rising)))
    (verdict,) = [v for v in analysis.verdicts if v.problem == "hangs_in_air"]
    assert verdict.title == "Hangs in the air"
    assert rising[verdict.worst - 1] == 1


def test_a_swerve_in_flight_changes_course():
    swerve = G * np.clip(TIME - 0.2, 0, 0.6) ** 2 / 2
    analysis = analyze(SUBJECT, shifted(STANDING, x=swerve, z=3 + hop(TIME, 0, 1)))
    assert [verdict.title for verdict in analysis.verdicts] == ["Changes course in the air"]


def test_the_way_of_tipping_is_that_of_the_greatest_moment():
    # Gentle braking throws the point farther ahead than the hard push throws it behind.
    pushing, rate = TIME < 0.7, STANDING.rate
    forward, upward = np.where(pushing, 1.1, -0.8), np.where(pushing, 2.0, 0)
    y, z = (np.cumsum(np.cumsum(part)) * G / rate**2 for part in (-forward, upward))
    feet = tuple(ContactOverride(f"foot_{side}", 1, 99) for side in "lr")
    motion = shifted(STANDING, y=y, z=z)
    analysis = analyze(SUBJECT, motion, AnalysisSettings(cutoff=0, contacts=feet))
    (verdict,) = [v for v in analysis.verdicts if v.problem == "off_balance"]
    assert verdict.last == len(TIME)
    assert "backward" in verdict.detail
    assert pushing[verdict.worst - 1]


@pytest.mark.parametrize("kept", [(), ("thorax",), ("chest",)])
def test_a_skeleton_with_few_spine_bones_has_the_same_back_torques(kept):
    """The trunk is straight here, so that one bone can stand for several."""
    bowing = on_left_foot(performed(TIME, hip_flexion_l=0.5 * TIME, hip_flexion_r=0.5 * TIME))
    tree, frames = BODY.tree, bowing.links[0]
    links = [
        n for n, name in enumerate(tree.names) if name in kept or name not in ("thorax", "chest")
    ]
    owners = np.searchsorted(links, np.arange(len(tree.names)), "right") - 1
    carried = frames[np.array(links)[owners]].inverse() @ frames
    solid_links = owners[SUBJECT.solid_links]
    solids = carried[SUBJECT.solid_links] @ SUBJECT.solids_in_links
    names, parents = [tree.names[n] for n in links], [tree.parents[n] for n in links]
    short = Tree(
        tuple(names),
        (-1, *owners[parents[1:]].tolist()),
        tuple(tree.joints[n] for n in links),
        carried[np.maximum(parents, 0)] @ tree.rest[links],
        grouped(BODY.solids.transformed(solids), solid_links, len(links)),
    )
    subject = Subject(BODY, short, short.names, solid_links, solids, SUBJECT.footprints)
    found = (
        analyze(subject, replace(bowing, links=bowing.links[:, links])),
        analyze(SUBJECT, bowing),
    )
    assert found[0].back.compression == pytest.approx(found[1].back.compression, abs=0.01)
    ours, whole = (analysis.joints for analysis in found)
    assert ours.hinges == whole.hinges
    assert np.abs(whole.torques[:, 0]).max() > 20
    assert ours.torques == pytest.approx(whole.torques, abs=1e-4)


def test_frames_that_swing_out_of_a_glued_pose_are_not_judged():
    raised = 0.1 * TIME + np.pad([1.5, -0.6, 0.4, -0.25, 0.1], (0, len(TIME) - 5))
    arms = performed(TIME, shoulder_abduction_l=raised, shoulder_abduction_r=raised)
    analysis = analyze(SUBJECT, arms)
    assert analysis.motion.first_frame == 2
    assert "The next 4 frames still swing" in remarks(analysis)
    assert np.abs(analysis.ground.force[:, 2] / WEIGHT - 1).max() < 0.01
