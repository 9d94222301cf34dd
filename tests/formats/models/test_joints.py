from itertools import product

import numpy as np
import pytest

from yeadon_addon.body.segments import segmentation
from yeadon_addon.mechanics.rotations import to_rotation_vector
from yeadon_addon.simulation.joints import centered_angles, cone_angle, engine_joint

SEGMENTS = {segment.name: segment for segment in segmentation(20)}
ALONG_ARM = np.array([0.0, 0.0, -1.0])


@pytest.fixture(params=["upper_arm_l", "upper_arm_r"])
def arm(request):
    return SEGMENTS[request.param]


def anatomical_range(arm):
    """Past the T-pose, abduction means what its name says only without flexion."""
    flexion, abduction, rotation = (np.linspace(h.lower, h.upper, 25) for h in arm.joint.hinges)
    up_to_t_pose = np.linspace(abduction[0], np.pi / 2, 25)
    twists = rotation[[0, -1]]
    return np.array([*product(flexion, up_to_t_pose, twists), *product([0], abduction, twists)])


def degrees_from_lock(arm, angles):
    direction = arm.joint.rotation(np.array(angles)) @ ALONG_ARM
    return np.degrees(np.arccos(np.abs(direction @ engine_joint(arm.joint).axes[0])))


def test_common_poses_are_far_from_gimbal_lock(arm):
    hanging, t_pose, forward, overhead = np.radians(
        [(0, 0, 0), (0, 90, 0), (90, 0, 0), (180, 0, 0)]
    )
    margins = degrees_from_lock(arm, [hanging, t_pose, forward, overhead])
    assert margins == pytest.approx([73, 35, 60, 73], abs=0.5)
    assert degrees_from_lock(arm, anatomical_range(arm)).min() > 9.9


def test_the_limits_hold_every_way_into_the_anatomical_range(arm):
    joint = engine_joint(arm.joint)
    turns = arm.joint.rotation(np.linspace(0, 1, 30)[:, None, None] * anatomical_range(arm))
    paths = np.unwrap(joint.angles(turns), axis=0)
    np.testing.assert_allclose(paths[0], 0, atol=1e-12)
    np.testing.assert_allclose(joint.rotation(paths), turns, atol=1e-9)
    lower, upper = np.array([(hinge.lower, hinge.upper) for hinge in joint.hinges]).T
    for angles in paths.reshape(-1, 3), centered_angles(joint, turns[-1]):
        assert (lower <= angles.min(axis=0)).all()
        assert (angles.max(axis=0) <= upper).all()
    assert np.degrees(paths.min(axis=(0, 1)) - lower).max() < 5
    assert np.degrees(upper - paths.max(axis=(0, 1))).max() < 15


def test_the_limits_keep_the_hinges_from_locking(arm):
    joint = engine_joint(arm.joint)
    second = np.linspace(joint.hinges[1].lower, joint.hinges[1].upper, 200)
    directions = joint.rotation(second[:, None] * (0, 1, 0)) @ ALONG_ARM
    assert np.degrees(np.arccos(np.abs(directions @ joint.axes[0]))).min() > 9


def test_equal_angles_move_the_arms_as_mirror_images():
    left, right = (engine_joint(SEGMENTS[f"upper_arm_{side}"].joint) for side in "lr")
    mirror, angles = np.diag([-1, 1, 1]), np.array([0.3, 0.9, -1.1])
    np.testing.assert_allclose(mirror @ left.rotation(angles) @ mirror, right.rotation(angles))


@pytest.mark.parametrize("name", ["thorax", "head", "thigh_l", "foot_r"])
def test_a_cone_just_holds_the_hinges_ranges(name):
    joint = SEGMENTS[name].joint
    lower, upper = np.array([(hinge.lower, hinge.upper) for hinge in joint.hinges]).T
    angles = np.random.default_rng(0).uniform(lower, upper, (20_000, 3))
    largest = np.linalg.norm(to_rotation_vector(joint.rotation(angles)), axis=-1).max()
    assert 0.95 * cone_angle(joint) < largest <= cone_angle(joint)


def test_a_ball_shoulder_has_no_limit(arm):
    assert cone_angle(engine_joint(arm.joint)) is None
