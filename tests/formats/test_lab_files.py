"""C3D, TRC, OpenSim's tables and marker maps, as laboratories save them."""

import re
from dataclasses import replace

import numpy as np
import pytest

from testbed.made_up_trials import (
    BODY,
    Y_UP,
    recorded,
    write_c3d,
    write_mot,
    write_storage,
    write_trc,
)
from yeadon_addon import YeadonError
from yeadon_addon.formats.marker_sets import read_marker_set, write_marker_set
from yeadon_addon.formats.motions.opensim_forces import read_forces
from yeadon_addon.formats.motions.trials import is_trial, load_trial, read_capture
from yeadon_addon.motion.analysis import analyze

CAPTURE = recorded()
CAPTURE.points[10:30, 3] = np.nan


def test_a_c3d_file_gives_its_markers_its_clock_and_its_plates(tmp_path):
    read = read_capture(write_c3d(tmp_path / "squat.C3D", CAPTURE))
    assert (read.labels, read.rate, read.first_frame, read.start) == (CAPTURE.labels, 60, 31, 0.5)
    np.testing.assert_allclose(read.points, CAPTURE.points, atol=1e-6)
    for ours, true in zip(read.plates, CAPTURE.plates, strict=True):
        plate = ours.pushing_up()
        assert plate.force == pytest.approx(true.force, abs=1e-3)
        assert plate.moment == pytest.approx(
            np.cross(true.point - plate.point, true.force), abs=1e-3
        )


def test_a_damaged_c3d_file_is_refused_or_read_in_part(tmp_path):
    content = write_c3d(path := tmp_path / "squat.c3d", CAPTURE).read_bytes()
    path.write_bytes(content[: len(content) // 2])
    assert "cut short" in str(read_capture(path).findings)
    for broken, cause in (content[:700], "damaged"), (b"", "not a C3D"), (b"Frame#", "not a C3D"):
        path.write_bytes(broken)
        with pytest.raises(YeadonError, match=cause):
            read_capture(path)


def test_a_c3d_file_may_have_a_parameter_twice(tmp_path):
    path = write_c3d(tmp_path / "squat.c3d", CAPTURE, BODYMASS=61.0, BODYMASX=61.0)
    path.write_bytes(path.read_bytes().replace(b"BODYMASX", b"BodyMass"))
    assert read_capture(path).mass == 61


def test_a_static_trial_may_spell_its_labels_otherwise(tmp_path):
    labels = tuple(f"Static:{label.lower()}" for label in CAPTURE.labels)
    static = write_trc(tmp_path / "a.trc", replace(CAPTURE.during(slice(0, 5)), labels=labels))
    trial = load_trial(write_trc(tmp_path / "b.trc", CAPTURE), static=static, body=BODY)
    assert trial.fit.labels == CAPTURE.labels
    assert "WARNING" not in str(trial.findings)


SAVED_AS = {
    "plain": lambda text: text,
    "Windows": lambda text: "\ufeff" + text.replace("\n", "\t\r\n"),
    "decimal commas": lambda text: text.replace(".", ","),
    "semicolons": lambda text: text.replace("\t", ";").replace(".", ","),
    "commas": lambda text: text.replace("\t", ","),
    "a title": lambda text: "Squat, Tuesday\n\n" + text,
    "unnamed markers": lambda text: re.sub(r"(\.\d{5})\n", r"\1\t\t\t\t1\t2\t3\n", text),
    "NaN": lambda text: text.replace("\t\t\t\t", "\tNaN\tNaN\tNaN\t"),
    "zeros": lambda text: text.replace("\t\t\t\t", "\t0\t0.0\t0\t"),
}


@pytest.mark.parametrize("change", SAVED_AS)
def test_a_trc_file_reads_the_same_however_it_is_saved(tmp_path, change):
    path = write_trc(tmp_path / "squat.trc", CAPTURE)
    path.write_bytes(SAVED_AS[change](path.read_text()).encode())
    read = read_capture(path)
    assert (read.labels, read.rate, read.start, read.findings) == (CAPTURE.labels, 60, 0.5, ())
    np.testing.assert_allclose(read.points @ Y_UP, CAPTURE.points, atol=1e-7)


def test_a_trc_file_with_skipped_frames_or_a_wrong_rate(tmp_path):
    lines = write_trc(path := tmp_path / "squat.trc", CAPTURE).read_text().splitlines()
    path.write_text(
        "\n".join(lines[:50] + lines[53:]).replace(
            f"\n{CAPTURE.rate}\t{CAPTURE.rate}", "\n100\t100"
        )
    )
    read = read_capture(path)
    assert read.rate == pytest.approx(60, abs=0.01)
    assert np.flatnonzero(~read.seen.any(axis=1)).tolist() == [44, 45, 46]
    assert "does not suit the times" in str(read.findings)


def test_columns_without_a_label_do_not_shift_the_later_ones(tmp_path):
    labels = ("", *CAPTURE.labels[1:])
    read = read_capture(write_trc(tmp_path / "squat.trc", replace(CAPTURE, labels=labels)))
    np.testing.assert_allclose(read.paths(labels[1:]) @ Y_UP, CAPTURE.points[:, 1:], atol=1e-7)


def test_a_small_trc_file_cannot_ask_for_a_huge_table(tmp_path):
    path = tmp_path / "wide.trc"
    rows = "".join(f"{frame}\t{frame / 100}\t1\t2\t3\n" for frame in (1, 2, 3, 190_000))
    path.write_text("Frame#\tTime\t" + "A\t\t\t" * 200 + "\n" + rows)
    with pytest.raises(YeadonError, match="100,000,000 cells"):
        read_capture(path)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("Frame#", "Bild", "not a TRC file"),
        ("\n40\t", "\n40\tlate\t", "Line 16 .* more numbers"),
        ("\t0.65000", "\tlate", "Line 16 .* 'late'"),
    ],
)
def test_a_faulty_trc_file_names_the_cause(tmp_path, old, new, cause):
    path = write_trc(tmp_path / "squat.trc", CAPTURE)
    path.write_text(path.read_text().replace(old, new))
    with pytest.raises(YeadonError, match=cause):
        read_capture(path)


@pytest.mark.parametrize(
    "titles",
    [
        ("ground_force_v", "ground_force_p", "ground_torque_"),
        ("{n}_ground_force_v", "{n}_ground_force_p", "{n}_ground_torque_"),
        ("ground_force_{n}_v", "ground_force_{n}_p", "ground_force_{n}_m"),
        ("ground_force{n}_v", "ground_force{n}_p", "ground_moment{n}_m"),
        ("FP{n}_F", "FP{n}_P", "FP{n}_M"),
    ],
)
def test_forces_are_read_under_any_usual_titles(tmp_path, titles):
    plates = [replace(plate, moment=plate.force / 100) for plate in CAPTURE.plates]
    for read, true in zip(
        read_forces(write_mot(tmp_path / "f.mot", plates, titles)), plates, strict=True
    ):
        for part in "force", "moment", "point":
            assert getattr(read, part) @ Y_UP == pytest.approx(getattr(true, part), abs=1e-5)


@pytest.mark.parametrize(("points", "torques"), [(1000, 1), (1, 1000), (1000, 1000)])
def test_points_and_torques_may_each_be_in_millimeters(tmp_path, points, torques):
    left = CAPTURE.plates[0]
    true = replace(left, moment=left.force / 100, point=left.point + left.force / 10_000)
    saved = replace(true, point=points * true.point, moment=torques * true.moment)
    [read] = read_forces(write_mot(tmp_path / "f.mot", [saved]))
    assert read.point @ Y_UP == pytest.approx(true.point, abs=1e-5)
    assert read.moment @ Y_UP == pytest.approx(true.moment, abs=1e-5)
    trc = write_trc(tmp_path / "squat.trc", CAPTURE)
    assert "By their size" in str(load_trial(trc, forces=tmp_path / "f.mot").findings)


@pytest.mark.parametrize(("knee", "degrees"), [(1, False), (-1, True)])
def test_opensims_angles_become_ours_with_their_signs(tmp_path, knee, degrees):
    time, unit = np.linspace(2, 2.5, 31), 180 / np.pi if degrees else 1
    theirs = {"hip_flexion": 0.3, "hip_adduction": 0.1, "knee_angle": 0.5 * knee, "arm_add": -0.4}
    columns = [
        ("time", time),
        ("pelvis_tilt", 0 * time),
        ("pelvis_tx", time),
        ("pelvis_ty", 0.93 + 0 * time),
    ]
    columns += [(n + side, unit * x + 0 * time) for n, x in theirs.items() for side in ("_l", "_r")]
    path = write_storage(tmp_path / "ik.mot", columns, f"inDegrees={'yes' if degrees else 'no'}")
    assert is_trial(path)
    trial = load_trial(path, body=BODY)
    joints = analyze(trial.subject, trial.motion).joints
    ours = {
        "hip_flexion": 0.3,
        "hip_abduction": -0.1,
        "knee_flexion": 0.5,
        "shoulder_abduction": 0.4,
    }
    for name, angle in ours.items():
        hinges = [joints.hinges.index(name + side) for side in ("_l", "_r")]
        assert joints.angles[:, hinges] == pytest.approx(angle, abs=1e-5)
    assert trial.motion.links.rotation[0, 0] @ (0, -1, 0) == pytest.approx((1, 0, 0))
    assert trial.recording.frame_at_zero == pytest.approx(-119)


def test_discs_add_up_and_what_is_unknown_or_missing_is_told(tmp_path):
    time = np.linspace(0, 0.3, 19)
    still = {"pelvis_tilt": 0, "pelvis_ty": 0.93, "knee_angle_l": 0, "knee_angle_r": 1.5}
    still |= {"L5_S1_Flex_Ext": -0.1, "L1_L2_Flex_Ext": -0.2, "neck_flexion": -0.25, "locked": 1}
    columns = [("time", time), ("hip_flexion_l", 0.15 - time), ("hip_flexion_r", 0 * time)]
    columns += [(name, value + 0 * time) for name, value in still.items()]
    columns += [("tail_wag", time), ("knee_angle_r_beta", time)]
    trial = load_trial(write_storage(tmp_path / "ik.mot", columns), body=BODY)
    links, index = trial.motion.links, trial.subject.tree.index
    for name, lean in ("chest", 0.3), ("head", 0.55):
        assert links.rotation[0, index(name), :, 2] == pytest.approx(
            (np.sin(lean), 0, np.cos(lean))
        )
    assert "left out: tail_wag." in str(trial.findings)
    assert "steady speed" in str(trial.findings)
    assert np.ptp(links.translation[:, 0, 0]) > 0.24
    assert np.ptp(links.translation[:, index("foot_l"), 0]) < 0.03


def test_a_walks_angles_put_the_joints_where_opensim_has_them(shared):
    folder = shared / "data"
    trial = load_trial(folder / "markers/rajagopal_walk/coordinates.sto", stature=1.829)
    table = np.genfromtxt(
        folder / "forceplate/walk_overground_source_joints.csv", delimiter=",", names=True
    )[50:175]
    frames = (table["time"] * trial.motion.rate + trial.recording.frame_at_zero).round().astype(int)
    for ours, theirs in ("thigh_l", "LeftUpLeg"), ("shank_r", "RightLeg"), ("foot_l", "LeftFoot"):
        path = trial.motion.links.translation[frames - 1, trial.subject.tree.index(ours)]
        expected = np.column_stack([table[f"{theirs}_{axis}"] for axis in "zxy"])
        assert np.sqrt(np.mean((path - expected) ** 2)) < 0.03


def test_a_file_of_the_wrong_kind_is_told_so(tmp_path):
    forces = write_mot(tmp_path / "forces.mot", CAPTURE.plates)
    assert not is_trial(forces)
    with pytest.raises(YeadonError, match="goes with a motion, as --forces"):
        load_trial(forces)
    with pytest.raises(YeadonError, match="holds no forces"):
        read_forces(write_storage(tmp_path / "a.sto", [("time", [0, 1]), ("knee", [0, 1])]))


def test_a_marker_map_is_read_back_and_its_faults_are_listed(tmp_path):
    places = {"Knie außen = L": "knee_lateral_l", "T3": "thigh_r", "Box": None}
    assert read_marker_set(write_marker_set(tmp_path / "map.txt", places)).places == places
    (tmp_path / "map.txt").write_text("A = knee_latral_l\nB\nC = c7\nC = t10\n")
    with pytest.raises(YeadonError, match=r"(?s)line 1.*knee_lateral_l\?.*line 2.*line 4.*twice"):
        read_marker_set(tmp_path / "map.txt")


def test_a_marker_maps_comments_may_hold_anything(tmp_path):
    (tmp_path / "map.txt").write_text("M #1 = c7  # was T1 = t10\nB = t10 # 2\n")
    assert read_marker_set(tmp_path / "map.txt").places == {"M #1": "c7", "B": "t10"}
