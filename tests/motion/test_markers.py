"""A body fitted to markers, and the forces of its plates, against a motion that is known."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view

from testbed.lab_trials import (
    HELD_OUT,
    TRIALS,
    force_errors,
    lab_analysis,
    lab_trial,
    opensim_moment_errors,
    plug_in_gait_errors,
)
from testbed.made_up_trials import BODY, Y_UP, recorded, squat
from testbed.performances import clock, performed
from yeadon_addon import BodyOptions, Transform, YeadonError, build_body
from yeadon_addon.body.subject import subject_of
from yeadon_addon.formats.marker_sets import known_sets, load_marker_set
from yeadon_addon.formats.motions.trials import labeling_for
from yeadon_addon.mechanics.rotations import about_axis, angle_between
from yeadon_addon.motion.analysis import AnalysisSettings, analyze
from yeadon_addon.motion.markers.labeling import labeling_of, with_distinct_labels
from yeadon_addon.motion.markers.preparing import upright_turn, without_stalled_ends
from yeadon_addon.motion.markers.trial import Wishes, trial_of

CAPTURE = recorded()
BARE = replace(CAPTURE, plates=())
ARM_HINGES = "shoulder_flexion", "elbow_flexion"
LEGS = [
    BODY.tree.index(name + side) for name in ("thigh", "shank", "foot") for side in ("_l", "_r")
]


def fitted(capture, static=None, **wishes):
    capture = with_distinct_labels(capture)
    return trial_of(capture, labeling_for(capture, static), Wishes(**wishes), static)


def test_a_squats_forces_are_late_only_if_they_are():
    capture = recorded(squat(3))
    late = tuple(replace(plate, times=plate.times + 0.15) for plate in capture.plates)
    assert "forces seem" not in said(fitted(capture))
    assert "0.15 s late" in said(fitted(replace(capture, plates=late)))


def joint_error(trial, links=slice(None), truth=None):
    truth = (truth or squat()).between(trial.motion.first_frame, trial.motion.last_frame)
    return np.abs(trial.motion.links.translation - truth.links.translation)[:, links].max()


def said(trial):
    return "\n".join(f"{finding.severity}: {finding}" for finding in trial.findings)


def without(capture, starts):
    kept = [n for n, label in enumerate(capture.labels) if not label[1:].startswith(starts)]
    labels = tuple(capture.labels[n] for n in kept)
    return replace(capture, labels=labels, points=capture.points[:, kept])


@pytest.mark.parametrize("markers", known_sets(), ids=lambda markers: markers.name)
def test_every_set_gives_back_the_legs_of_a_taped_body(markers):
    trial = fitted(replace(recorded(marker_set=markers.name), plates=()), body=BODY)
    assert trial.fit.rms_error < 0.005
    assert "unknown" not in said(trial)
    assert joint_error(trial, LEGS) < 0.02


def test_an_estimate_has_the_markers_lengths_and_the_plates_mass():
    trial = fitted(CAPTURE)
    body = trial.subject.body
    assert body.segment_lengths[LEGS[:4]] == pytest.approx(BODY.segment_lengths[LEGS[:4]], abs=0.01)
    assert body.mass == pytest.approx(61, abs=0.5)
    assert joint_error(trial, LEGS) < 0.015
    assert "warning" not in said(trial)


def test_a_mass_that_is_guessed_or_belied_by_the_plates_is_a_warning():
    assert "warning: The body is estimated" in said(fitted(BARE))
    assert "warning: The plates carry about 61 kg" in said(fitted(CAPTURE, mass=80))


@pytest.mark.parametrize("segments", [11, 20])
def test_any_segmentation_is_fitted_with_ankles(segments):
    trial = fitted(CAPTURE, body=build_body(BODY.measurements, BodyOptions(segments)))
    assert len(trial.subject.tree.names) == max(segments, 16)
    assert trial.fit.rms_error < 0.005
    assert trial.recording.forces.known.all()
    assert ("16 segments, not 11" in said(trial)) == (segments == 11)


def test_a_somersault_with_circling_arms_is_followed():
    time = clock(1.0, 60)
    root = Transform.of(about_axis((1, 0, 0), 2 * np.pi * time), (0, 0, 1.5))
    arms = {"shoulder_abduction_l": 3 * time, "shoulder_flexion_r": 3 * time}
    bends = {"elbow_flexion_l": 0.8, "elbow_flexion_r": 0.8, "knee_flexion_l": 2 * time}
    motion = performed(time, root, BODY, **arms, **bends, hip_flexion_l=2 * time)
    trial = fitted(replace(recorded(motion), plates=()), body=BODY, up="Z")
    assert joint_error(trial, truth=motion) < 0.02
    assert angle_between(trial.motion.links.rotation, motion.links.rotation).max() < np.radians(12)


@pytest.mark.parametrize(("scale", "up"), [(1000, 0), (0.1, 1), (1 / 0.0254, 2)])
def test_any_unit_and_up_axis_is_found(scale, up):
    turn = np.roll(np.eye(3), up + 1, axis=0)
    trial = fitted(replace(BARE, points=scale * BARE.points @ turn.T), body=BODY)
    heights = trial.motion.links.translation[..., 2]
    assert heights == pytest.approx(squat().links.translation[..., 2], abs=0.015)
    assert "multiplied by" in said(trial)


def test_gaps_cause_no_jumps_and_empty_ends_are_cut():
    points = BARE.points.copy()
    points[:5] = np.nan
    points[40:43] = np.nan
    for label, frames in ("LASI", slice(20, 60)), ("RKNE", slice(30, 70)), ("LTOE", slice(50, 80)):
        points[frames, BARE.labels.index(label)] = np.nan
    arm = [label[:2] in ("LE", "LM", "LF", "LW", "LU") for label in BARE.labels]
    points[35:55, arm] = np.nan
    trial, whole = fitted(replace(BARE, points=points), body=BODY), fitted(BARE, body=BODY)
    assert "Only frames 36 to 121" in said(trial)
    assert "have gaps" in said(trial)
    assert joint_error(trial, LEGS, whole.motion) < 0.006
    assert np.abs(np.diff(trial.motion.links.translation, 2, axis=0)).max() < 0.012


def test_one_marker_has_a_gap():
    points = BARE.points.copy()
    points[40, BARE.labels.index("LASI")] = np.nan
    assert "LASI is lost on 1 frame." in said(fitted(replace(BARE, points=points), body=BODY))


def test_a_set_without_head_and_arms_says_what_it_assumes():
    upper = "FHD", "BHD", "UPA", "EL", "MEP", "FR", "WR", "FIN"
    trial = fitted(without(BARE, upper), body=BODY)
    assert "the head is held straight on the chest; the left arm hangs" in said(trial)
    assert joint_error(trial, LEGS) < 0.015


def test_swapped_markers_are_named_and_left_out():
    swap = {"LHEE": "RHEE", "RHEE": "LHEE", "LFIN": "LBHD", "LBHD": "LFIN"}
    labels = tuple(swap.get(label, label) for label in BARE.labels)
    trial = fitted(replace(BARE, labels=labels), body=BODY)
    assert not set(swap) & set(trial.fit.labels)
    assert "warning: Left out" in said(trial)
    assert joint_error(trial, LEGS) < 0.015


def test_a_marker_that_leaps_is_a_gap_and_a_mirrored_body_is_refused():
    points = BARE.points.copy()
    points[40:44, BARE.labels.index("RANK")] += 0.3
    trial = fitted(replace(BARE, points=points), body=BODY)
    assert "count as gaps: RANK." in said(trial)
    assert joint_error(trial, LEGS, fitted(BARE, body=BODY).motion) < 0.003
    with pytest.raises(YeadonError, match="left and right"):
        fitted(replace(BARE, points=BARE.points * (-1, 1, 1)), body=BODY)


def test_a_static_trial_finds_the_knees_of_a_trial_with_clusters_alone():
    still = squat().between(31, 45)
    standing, moving = recorded(still), without(recorded(still), ("KN", "MKN", "AN", "ME", "MM"))
    errors = [
        joint_error(fitted(replace(moving, plates=()), static, stature=1.68), LEGS)
        for static in (standing, None)
    ]
    assert errors[0] < 0.012 < errors[1]


def test_a_static_trial_of_another_person_or_set_is_told():
    still = recorded(squat().between(31, 45))
    assert "static" not in said(fitted(BARE, still, body=BODY))
    taller = replace(still, points=1.15 * still.points)
    assert "warning: The spans between markers differ" in said(fitted(BARE, taller, body=BODY))
    with pytest.raises(YeadonError, match="must have the moving one's markers"):
        fitted(BARE, recorded(marker_set="qualisys"))


def test_an_end_that_a_filter_has_braked_is_cut():
    time = np.arange(len(BARE.points)) / BARE.rate
    carried = replace(BARE, points=BARE.points + 2 * time[:, None, None] * (0, -1, 0))
    assert without_stalled_ends(carried) is carried
    padded = np.pad(carried.points, ((3, 3), (0, 0), (0, 0)), "reflect")
    filtered = sliding_window_view(padded, 7, axis=0).mean(axis=-1)
    trial = fitted(replace(carried, points=filtered), body=BODY)
    assert "slow abruptly" in said(trial)
    assert -np.diff(trial.motion.links.translation[:, LEGS[4], 1]) == pytest.approx(2 / 60, rel=0.1)


def test_the_floor_tells_the_up_axis_of_a_body_in_a_sprint_start():
    time = clock(0.3, 60)
    bends = {"hip_flexion": 0.9, "knee_flexion": 0.6}
    both = {name + side: angle for name, angle in bends.items() for side in ("_l", "_r")}
    root = Transform.of(about_axis((1, 0, 0), np.pi / 2 + 0 * time), (0, 0, 0.48))
    motion = performed(time, root, BODY, **both)
    trial = fitted(replace(recorded(motion), plates=(), up="Y"), body=BODY)
    assert joint_error(trial, LEGS, motion) < 0.02


@pytest.mark.parametrize("heading", [0, 90, 180])
@pytest.mark.parametrize(
    ("tilt", "height"), [(1.42, 0.26), (-np.pi / 2, 0.1)], ids=["plank", "back"]
)
@pytest.mark.parametrize(("usual", "axes"), [("Y", np.eye(3)), ("Y", Y_UP), ("Z", np.eye(3))])
def test_a_body_that_lies_on_the_floor_is_not_stood_up(usual, axes, tilt, height, heading):
    time = clock(0.3, 60)
    lying = about_axis((0, 0, 1), np.radians(heading)) @ about_axis((1, 0, 0), tilt + 0 * time)
    arms = {joint + side: 1.4 * (tilt > 0) for joint in ARM_HINGES for side in ("_l", "_r")}
    root = Transform.of(axes) @ Transform.of(lying, (2, 1.7, height))
    motion = performed(time, root, BODY, **arms)
    turn, (warning,) = upright_turn(subject_of(BODY), motion, usual, None)
    assert turn[2] == pytest.approx(axes[:, 2])
    assert warning.severity == "warning"
    assert "lies on the floor" in warning.message


@pytest.mark.parametrize(("y", "may_lie"), [(0, False), (0.1, True), (0.3, False)])
def test_someone_who_stands_beside_the_origin_is_left_standing(y, may_lie):
    motion = performed(clock(0.3, 60), Transform.of(np.eye(3), (0.25, y, 0.92)), BODY)
    turn, findings = upright_turn(subject_of(BODY), motion, "Z", None)
    assert turn == pytest.approx(np.eye(3))
    assert ["may lie" in finding.message for finding in findings] == [True] * may_lie


def test_two_people_and_labels_that_stand_twice():
    labels = tuple(f"{name}:{label}" for name in ("Ann", "Bo") for label in BARE.labels)
    points = np.hstack([BARE.points, BARE.points + (2, 0, 0)])
    both = replace(BARE, labels=(*labels, "Ann:LASI"), points=np.hstack([points, points[:, -1:]]))
    assert "Those of Ann are used" in said(trial := fitted(both, body=BODY))
    assert "Ann:LASI (2)" in said(trial)
    pelvis = fitted(both, body=BODY, subject="Bo").motion.links.translation[:, 0, 0]
    assert pelvis == pytest.approx(2, abs=0.01)
    with pytest.raises(YeadonError, match="only Ann, Bo"):
        fitted(both, subject="Cy")


def test_a_label_means_what_its_own_set_says():
    def place(label, *others, own=None):
        return labeling_of([label, *others], known_sets(), own).places.get(label)

    assert place("RKnee", "RHip", "RBigToe") == "knee_center_r"
    assert place("R.Knee", "R.ASIS", "R.TH1") == "knee_lateral_r"
    assert place("Subject 1:right_knee", "R.ASIS", "R.TH1") == "knee_lateral_r"
    assert place("RKNE", own=load_marker_set({"?KNE": "knee_medial"})) == "knee_medial_r"
    assert place("RKNE", own=load_marker_set({"RKNE": None})) is None


def analyzed(trial, **settings):
    return analyze(trial.subject, trial.motion, AnalysisSettings(**settings), trial.surroundings)


def test_measured_forces_give_the_moment_of_statics_and_no_residual():
    analysis = analyzed(trial := fitted(CAPTURE, body=BODY))
    left = CAPTURE.plates[0]
    assert analysis.forces.regions[5:-5, 0] == pytest.approx(left.force[5:-5], abs=1)
    assert analysis.forces.centers[5:-5, 0] == pytest.approx(left.point[5:-5], abs=1e-3)
    ankle = trial.motion.links.translation[45, LEGS[4]]
    expected = np.cross(left.point[45] - ankle, left.force[45])[0] + 9.81 * 0.9 * 0.08
    torque = analysis.joints.torques[45, analysis.joints.hinges.index("ankle_dorsiflexion_l")]
    assert torque == pytest.approx(expected, abs=0.5)
    assert np.abs(analysis.comparison.residual_force[8:-8]).max() < 12
    heavier = analyzed(fitted(CAPTURE, body=BODY, mass=66)).comparison
    assert heavier.residual_force[8:-8, 2].mean() == pytest.approx(5 * 9.81, abs=4)


def test_a_foot_without_a_plate_gets_what_the_other_leaves():
    analysis = analyzed(fitted(replace(CAPTURE, plates=CAPTURE.plates[:1]), body=BODY))
    assert analysis.comparison.measured.known.all(axis=0).tolist() == [True, False]
    assert not analysis.comparison.complete.any()
    right = CAPTURE.plates[1].force[8:-8, 2]
    assert analysis.forces.regions[8:-8, 1, 2] == pytest.approx(right, abs=25)


def test_a_plate_is_not_used_under_two_feet_half_a_foot_or_none():
    left, right = CAPTURE.plates
    middle = (0.0, 1.0, 1.0)
    shared = replace(left, force=left.force + right.force, point=left.point * middle)
    plates = {
        "both feet are on it": replace(shared, corners=left.corners - (0.2, 0, 0)),
        "partly beside it": replace(left, corners=left.corners - (0, 0.33, 0)),
        "cm from the nearest foot": replace(left, point=left.point + (1, 0, 0), corners=None),
        "The forces are from 10.50": replace(left, times=left.times + 10),
    }
    for reason, plate in plates.items():
        trial = fitted(replace(CAPTURE, plates=(plate,)), body=BODY)
        assert trial.recording.forces is None
        assert reason in said(trial)


def test_a_load_that_passes_from_foot_to_foot_on_one_belt_is_never_all_on_one():
    """As where a foot crosses the middle of a split treadmill."""
    left, right = CAPTURE.plates
    share = np.clip((np.arange(len(left.times))[:, None] - 40) / 12, 0, 1)
    point, corners = left.point + share * (right.point - left.point), left.corners - (0.2, 0, 0)
    belt = np.outer(left.times - left.times[0], (0, 0.4, 0))
    plate = replace(left, point=point + belt, corners=corners * (1, 5, 1))
    capture = replace(CAPTURE, points=CAPTURE.points + belt[:, None], plates=(plate,))
    loaded = fitted(capture, body=BODY, up="Z").recording.forces.forces.any(axis=-1)
    assert not loaded[41:52].any()
    assert loaded[:25, 0].all()
    assert loaded[65:, 1].all()


def test_a_recorded_person_is_not_called_inhuman_without_a_word():
    trial = fitted(CAPTURE, body=BODY)
    for strength, is_told in (1, False), (0.1, True):
        findings = analyzed(trial, strength=strength).findings
        assert any("was recorded" in finding.message for finding in findings) == is_told


def test_one_plate_under_both_feet_weighs_the_person():
    left, right = CAPTURE.plates
    middle, corners = left.point * (0, 1, 1), left.corners - (0.2, 0, 0)
    plate = replace(left, force=left.force + right.force, point=middle, corners=corners)
    trial = fitted(replace(CAPTURE, plates=(plate,)))
    assert trial.subject.body.mass == pytest.approx(61, abs=0.5)
    assert "The forces are from" not in said(trial)


def test_a_load_that_is_under_a_foot_only_now_and_then_is_not_used():
    left = CAPTURE.plates[0]
    frames = np.arange(len(left.times))[:, None]
    steps = replace(left, force=left.force * (frames % 30 < 25), corners=None)
    plate = replace(steps, point=left.point + (frames >= 30) * (0, 0.5, 0))
    assert fitted(replace(CAPTURE, plates=(plate,)), body=BODY).recording.forces is None


@pytest.fixture
def markers(shared):
    return shared / "data" / "markers"


@pytest.mark.parametrize("name", [name for name in TRIALS if name != "sit_to_stand"])
def test_real_markers_are_followed_within_two_centimeters(markers, name):
    trial = lab_trial(markers, name)
    assert trial.fit.rms_error < 0.02
    assert "Left out" not in said(trial)
    assert "is not used" not in said(trial)
    assert "forces seem to be" not in said(trial)


@pytest.mark.parametrize(("lag", "words"), [(0.1, "0.10 s late"), (-0.05, "0.05 s early")])
def test_forces_on_another_clock_are_told(markers, lag, words):
    whole = lab_trial(markers, "qualisys_walk").capture
    plates = tuple(replace(plate, times=plate.times + lag) for plate in whole.plates)
    assert words in said(fitted(replace(whole, plates=plates)))


def test_an_empty_plate_that_reads_a_little_is_on_no_foot(markers):
    whole = lab_trial(markers, "qualisys_walk")
    plates = [plate.pushing_up() for plate in whole.capture.plates]
    plates = tuple(replace(plate, force=plate.force + (0, 0, 20)) for plate in plates)
    known = fitted(replace(whole.capture, plates=plates)).recording.forces.known
    assert (known & ~whole.recording.forces.known).mean() < 0.15


@pytest.mark.parametrize(("measured", "limit"), [(True, 0.15), (False, 0.25)])
def test_a_walks_moments_are_those_of_opensim(markers, measured, limit):
    analysis = lab_analysis(markers, "rajagopal_walk", measured)
    assert opensim_moment_errors(markers, "rajagopal_walk", analysis).max() < limit


def test_moments_on_stairs_are_the_labs_about_the_same_axes_and_centers(markers):
    analysis = lab_analysis(markers, "pig_stairs_down")
    errors = plug_in_gait_errors(markers, "pig_stairs_down", analysis)
    assert errors["about our centers"].max() < 0.15
    assert analysis.clean.all()


@pytest.mark.parametrize("name", [name for name in HELD_OUT if "walk" in name])
def test_a_walk_with_markers_on_the_legs_alone_keeps_its_trunk_upright(markers, name):
    whole = lab_trial(markers, name)
    legs = tuple(m.label for m in whole.subject.markers if m.segment[:3] in "pel thi sha foo")
    trial = fitted(replace(whole.capture, labels=legs, points=whole.capture.paths(legs)))
    assert trial.motion.links.rotation[:, 2, 2, 2].min() > np.cos(np.radians(5))
    assert analyzed(trial).clean.mean() > 0.9


@pytest.mark.parametrize("name", [name for name in HELD_OUT if "walk" in name])
def test_a_walks_forces_follow_from_its_markers(markers, name):
    assert force_errors(markers, name).max() < 9
