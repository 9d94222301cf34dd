import io

import numpy as np
import pytest

from testbed.animating import tumbling
from testbed.subjects import random_subject
from yeadon_addon.body.body import build_body
from yeadon_addon.body.subject import subject_of
from yeadon_addon.formats.models.registry import FORMATS
from yeadon_addon.formats.motions.trajectory_export import plan_motion_export
from yeadon_addon.mechanics.motion import Motion
from yeadon_addon.mechanics.rotations import about_axis
from yeadon_addon.mechanics.transform import Transform
from yeadon_addon.simulation.articulation import articulate
from yeadon_addon.simulation.options import ExportOptions

BODY = build_body(random_subject(3))


def joints_of(name, joints="auto"):
    return articulate(subject_of(BODY), FORMATS[name].conventions, ExportOptions(joints=joints))


def moving(articulation, **angles):
    """The coordinates of a standing body but for `angles`, in degrees."""
    count = max(map(np.size, angles.values()))
    values = np.tile(articulation.coordinates(BODY.segment_frames()), (count, 1))
    for name, degrees in angles.items():
        values[:, articulation.names.index(name)] = np.radians(degrees)
    return values


def warnings_on(frames, file="human.urdf", **options):
    lifted = Transform.of(translation=(0, 0, 2)) @ frames
    export = plan_motion_export(
        subject_of(BODY), file, ExportOptions(**options), Motion(lifted, 24)
    )
    return " ".join(map(str, export.findings))


@pytest.mark.parametrize("joints", ["hinge", "ball"])
@pytest.mark.parametrize("name", ["mjcf", "osim", "biomod"])
def test_somersaults_leave_no_jumps(name, joints):
    articulation, frames = joints_of(name, joints), tumbling(BODY, 400).links
    assert np.abs(np.diff(articulation.coordinates(frames), axis=0)).max() > 1
    values = articulation.continuous_coordinates(frames)
    # OpenSim's balls are Euler angles, which this motion takes near their lock.
    steepest = np.pi / 2 if (name, joints) == ("osim", "ball") else 0.2
    assert np.abs(np.diff(values, axis=0)).max() < steepest
    assert articulation.segment_frames(values).matrix == pytest.approx(frames.matrix, abs=1e-9)


@pytest.mark.parametrize("count", [73, 70], ids=["on the lock", "across it"])
def test_a_cartwheel_carries_on_through_gimbal_lock(count):
    articulation = joints_of("osim")
    turn = np.linspace(0, 720, count)
    values = moving(articulation, pelvis_heading=30, pelvis_roll=turn, pelvis_pitch=turn / 20)
    frames = articulation.segment_frames(values)
    single = Transform(frames.rotation.astype(np.float32).astype(float), frames.translation)
    assert articulation.continuous_coordinates(single) == pytest.approx(values, abs=1e-4)


@pytest.mark.parametrize("side", "lr")
def test_a_engine_joint_carries_on_through_its_lock(side):
    articulation = joints_of("urdf")
    angles = {"first": 40, "second": np.linspace(0, 150, 30), "third": -20}
    values = moving(articulation, **{f"shoulder_{key}_{side}": v for key, v in angles.items()})
    frames = articulation.segment_frames(values)
    assert articulation.continuous_coordinates(frames) == pytest.approx(values, abs=1e-9)


def test_lying_in_the_lock_throughout_keeps_still():
    articulation = joints_of("biomod")
    frames = articulation.segment_frames(moving(articulation, pelvis_roll=[90] * 9))
    jitter = about_axis((0, 0, 1), np.random.default_rng(0).normal(0, 1e-7, 9))
    shaken = Transform(frames.rotation @ jitter[:, None], frames.translation)
    assert np.ptp(articulation.continuous_coordinates(shaken), axis=0).max() < 1e-5


def test_the_table_starts_in_the_initial_state_and_counts_seconds():
    export = plan_motion_export(
        subject_of(BODY), "a.b.xml", ExportOptions(), tumbling(BODY, rate=50)
    )
    rows = np.loadtxt(io.StringIO(export.contents["a.b_mjcf.csv"]), delimiter=",", skiprows=1)
    assert rows[:, 0] == pytest.approx(np.arange(48) / 50)
    assert rows[0, 1:] == pytest.approx(export.description.initial, abs=1e-8)
    assert "a.b_mjcf.csv" in export.summary


def test_a_single_frame_is_a_motion():
    export = plan_motion_export(subject_of(BODY), "human.osim", ExportOptions(), tumbling(BODY, 1))
    assert "nRows=1\n" in export.contents["human.mot"]


@pytest.mark.parametrize(
    ("angles", "expected"),
    [
        ({"knee_flexion_l": [0, 50, 100]}, ""),
        ({"knee_flexion_l": [0, 70, 140]}, "most of all knee_flexion_l (10°)"),
        ({"knee_flexion_l": [0, 0, 120]}, "jumps by over 90°: knee_l into frame 3"),
        ({"hip_abduction_r": 88, "hip_flexion_r": [0, 60], "hip_rotation_r": [0, 60]}, "gimbal"),
    ],
)
def test_warnings(angles, expected):
    articulation = joints_of("urdf")
    text = warnings_on(articulation.segment_frames(moving(articulation, **angles)))
    assert expected in text if expected else not text


def test_a_fixed_base_reports_the_travel_that_is_lost():
    frames = Transform.of(translation=[[(0, 0, 0)], [(0.3, 0.4, 0)]]) @ BODY.segment_frames()
    assert "up to 500 mm" in warnings_on(frames, base="fixed")
