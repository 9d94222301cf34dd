import bpy
import numpy as np
import pytest

from testbed.subjects import random_pose
from yeadon_addon.blender.animation.baking import bake_motion
from yeadon_addon.blender.animation.sampling import sample_motion, sampling_steps
from yeadon_addon.blender.data.compat import action_curves
from yeadon_addon.blender.figure.kinds import figure_of
from yeadon_addon.mechanics import kinematics
from yeadon_addon.mechanics.motion import Motion
from yeadon_addon.mechanics.rotations import about_axis
from yeadon_addon.mechanics.transform import Transform


def somersault(tree):
    progress = np.linspace(0, 1, 30)[:, None]
    rotations = kinematics.joint_rotations(tree, progress * random_pose(1).joint_angles(tree))
    root = Transform.of(about_axis((1, 0, 0), 9 * progress[:, 0]), progress * (0.5, 1, 2))
    return Motion(kinematics.link_frames(tree, rotations, root), rate=24.0, first_frame=5)


@pytest.mark.parametrize("mode", ["QUATERNION", "XZY", "AXIS_ANGLE"])
def test_a_baked_motion_samples_back(scene, rig, mode):
    rig.location, rig.rotation_euler = (1, 2, 3), (0.1, 0.2, 0.3)
    for bone in rig.pose.bones:
        bone.rotation_mode = mode
    bpy.context.view_layer.update()
    figure = figure_of(rig, scene)
    motion = somersault(figure.tree)
    assert bake_motion(figure, motion, "somersault") == []
    action = rig.animation_data.action

    sampled = sample_motion(figure, scene, 5, 34)
    assert (sampled.rate, sampled.first_frame, scene.frame_current) == (24, 5, 1)
    assert sampled.links.matrix == pytest.approx(motion.links.matrix, abs=2e-5)
    if mode != "AXIS_ANGLE":  # a quaternion's flip is a jump of up to 2, an angle's wrap of 2π
        keys = [[key.co.y for key in curve.keyframe_points] for curve in action_curves(action)]
        assert np.abs(np.diff(keys)).max() < (0.5 if mode == "QUATERNION" else np.pi / 2)


def test_baking_keeps_the_action_that_it_replaces(scene, rig):
    figure = figure_of(rig, scene)
    bake_motion(figure, somersault(figure.tree), "first")
    first = rig.animation_data.action
    bake_motion(figure, somersault(figure.tree), "second")
    assert first.use_fake_user


def test_cancelled_sampling_returns_to_the_users_frame(scene, rig):
    scene.frame_set(7)
    steps = sampling_steps(figure_of(rig, scene), scene, 20, 40)
    next(steps)
    assert scene.frame_current == 20
    steps.close()
    assert scene.frame_current == 7
