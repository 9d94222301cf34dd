from xml.etree import ElementTree

import numpy as np
import pytest

from testbed.subjects import random_pose, random_subject
from yeadon_addon.body.body import build_body
from yeadon_addon.body.options import BodyOptions
from yeadon_addon.body.pose import Pose
from yeadon_addon.body.strength import STRENGTHS
from yeadon_addon.body.subject import subject_of
from yeadon_addon.errors import YeadonError
from yeadon_addon.formats.models.export import export_body
from yeadon_addon.formats.models.registry import FORMATS
from yeadon_addon.formats.sources import load_body
from yeadon_addon.geometry.shapes import BoxCollider
from yeadon_addon.mechanics import kinematics
from yeadon_addon.mechanics.rotations import about_axis
from yeadon_addon.mechanics.transform import Transform
from yeadon_addon.simulation.description import describe
from yeadon_addon.simulation.options import ExportOptions

BODY = build_body(random_subject(4), BodyOptions(20, symmetric=False))


def described(pose=None, name="mjcf", body=BODY, **options):
    return describe(subject_of(body), FORMATS[name].conventions, ExportOptions(**options), pose)


def messages(description):
    return [finding.message for finding in description.findings]


@pytest.mark.parametrize("joints", ["auto", "ball", "hinge"])
@pytest.mark.parametrize("name", FORMATS)
def test_coordinates_give_the_frames_back_in_batches(name, joints):
    articulation = described(name=name, joints=joints).articulation
    poses = [BODY.segment_frames(random_pose(seed)).matrix for seed in range(6)]
    matrices = np.reshape(poses, (2, 3, -1, 4, 4))
    frames = Transform(matrices[..., :3, :3], matrices[..., :3, 3] + (1, 2, 3))
    coordinates = articulation.coordinates(frames)
    assert coordinates.shape == (2, 3, len(set(articulation.names)))
    np.testing.assert_allclose(
        articulation.segment_frames(coordinates).matrix, frames.matrix, atol=1e-9
    )


@pytest.mark.parametrize("name", FORMATS)
def test_a_hinge_has_the_angle_of_the_pose(name):
    pose = random_pose(1)
    values = described(pose, name).initial_values
    for hinge in BODY.tree.hinges:
        if not hinge.name.startswith("shoulder"):
            assert values[hinge.name] == pytest.approx(pose[hinge.name])


def test_turning_around_and_somersaults_do_not_lock_the_pelvis_angles():
    articulation = described(name="osim").articulation
    turned = Transform.of(about_axis((0, 0, 1), np.pi / 2) @ about_axis((1, 0, 0), 2.0))
    angles = articulation.coordinates(turned @ BODY.segment_frames())[3:6]
    assert angles == pytest.approx([np.pi / 2, 0, 2.0])


def test_a_pose_is_set_down_on_the_floor():
    handstand = Pose({"somersault": np.pi, "shoulder_flexion_l": np.pi})
    description = described(handstand)
    heights = [
        description.initial_frames[link.name].apply(mesh.surface.vertices)[:, 2].min()
        for link in description.links
        for mesh in link.meshes
    ]
    assert min(heights) == pytest.approx(0, abs=1e-12)
    assert messages(description) == []


def test_limits_are_widened_to_hold_the_initial_pose():
    description = described(Pose({"knee_flexion_l": -0.3}))
    knees = {link.joint.name: link.joint.hinges[0] for link in description.links[1:]}
    assert (knees["knee_l"].lower, knees["knee_r"].lower) == pytest.approx((-0.3, 0))
    assert messages(description) == ["The limits of knee_l are widened to hold the initial pose."]


def test_a_turn_that_no_joint_can_make_and_a_sunken_start_are_reported():
    turns = np.tile(np.eye(3), (20, 1, 1))
    turns[BODY.tree.index("shank_r")] = about_axis((0, 0, 1), np.radians(12))
    root = Transform.of(translation=(0, 0, BODY.root_height - 0.1))
    twist, sunk = messages(described(kinematics.link_frames(BODY.tree, turns, root)))
    assert twist.endswith("knee_r 12.0°.")
    assert "10.0 cm below the floor" in sunk


@pytest.mark.parametrize("origins", [np.zeros((16, 3)), np.full((20, 3), np.nan)])
def test_frames_that_are_no_pose_are_refused(origins):
    with pytest.raises(YeadonError, match="one finite frame for each of the 20"):
        described(Transform.of(translation=origins))


@pytest.mark.parametrize("colliders", ["mesh", "primitive"])
@pytest.mark.parametrize("preset", ["male", "female"])
def test_limbs_that_start_apart_still_collide(preset, colliders):
    excluded = set(described(body=load_body(preset), colliders=colliders).exclusions)
    assert {("pelvis", "thorax"), ("pelvis", "chest"), ("thorax", "upper_arm_l")} <= excluded
    assert excluded.isdisjoint({("thigh_l", "thigh_r"), ("hand_l", "thigh_l")})
    assert excluded.isdisjoint({("shank_l", "shank_r"), ("chest", "forearm_l"), ("head", "hand_r")})


def test_a_box_has_the_volume_of_its_solids():
    subject = subject_of(BODY)
    for link in range(len(BODY.segments)):
        if isinstance(box := next(subject.primitive_colliders(link)), BoxCollider):
            volume = sum(m.surface.mass_properties().mass for m in subject.mesh_colliders(link))
            assert box.surface.mass_properties().mass == pytest.approx(volume, rel=0.005)


def test_primitives_are_as_long_as_their_solids():
    for link in described(body=load_body("male", BodyOptions(11)), colliders="primitive").links:
        ends = np.array([[0, 0, 1.0], [0, 0, -1]])
        reaches = [
            np.max([s.reach(ends) for s in group], axis=0)
            for group in (link.meshes, link.colliders)
        ]
        np.testing.assert_allclose(*reaches, atol=1e-12)


def test_exported_torque_limits_are_the_strength_tables(tmp_path):
    urdf = ElementTree.parse(export_body(BODY, tmp_path / "human.urdf").path)
    efforts = {j.get("name"): float(j.find("limit").get("effort")) for j in urdf.iter("joint")}
    scale = BODY.mass * BODY.stature / (69.6 * 1.732)
    for name, effort in efforts.items():
        if name.startswith("shoulder"):  # tilted axes
            assert 50.5 * 0.995 < effort / scale < 128.5 * 1.005
        else:
            row = STRENGTHS[name.removesuffix("_l").removesuffix("_r")]
            assert effort == pytest.approx(scale * max(row.negative, row.positive), rel=0.005)
    assert efforts["elbow_pronation_l"] == pytest.approx(13.5 * scale, rel=0.005)
