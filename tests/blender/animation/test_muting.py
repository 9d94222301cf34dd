"""Sampling freezes the bones that do not matter. It must give what plain playback gives."""

import bpy
import numpy as np
import pytest

from testbed.animating import plain_rig
from testbed.characters import add_box, skin_to
from yeadon_addon.blender.animation.muting import only_the_pose
from yeadon_addon.blender.animation.sampling import sample_motion
from yeadon_addon.blender.data.compat import action_curves
from yeadon_addon.blender.data.modes import editing_bones
from yeadon_addon.blender.figure.kinds import figure_of
from yeadon_addon.blender.headless.clip_files import save_clip

LAST = 60


@pytest.fixture
def spared(scene):
    """A rig with two more bones, `spare` and `idle`, which rise."""
    rig = plain_rig()
    with editing_bones(bpy.context, rig) as bones:
        for name in "spare", "idle":
            bone = bones.new(name)
            bone.tail, bone.parent = (0, 1, 0), bones["pelvis"] if name == "idle" else None
    for frame, height in (1, 0.0), (LAST, 0.5):
        for name in "spare", "idle":
            rig.pose.bones[name].location.z = height
            rig.pose.bones[name].keyframe_insert("location", frame=frame)
    return rig


def follow(rig, target, bone=""):
    constraint = rig.pose.bones["pelvis"].constraints.new("COPY_LOCATION")
    constraint.target, constraint.subtarget = target, bone


def by_a_pole(rig):
    reach = rig.pose.bones["shank.L"].constraints.new("IK")
    reach.target, reach.chain_count = add_box("Goal", (0.1,) * 3, (0.3, -0.2, 0.4)), 2
    reach.pole_target, reach.pole_subtarget = rig, "spare"


def by_an_armature_constraint(rig):
    aim = rig.pose.bones["pelvis"].constraints.new("ARMATURE").targets.new()
    aim.target, aim.subtarget = rig, "spare"


def by_a_child(rig):
    box = add_box("Child", (0.1,) * 3)
    box.parent, box.parent_type, box.parent_bone = rig, "BONE", "spare"
    follow(rig, box)


def by_a_skin(rig):
    follow(rig, skin_to(add_box("Skin", (0.1,) * 3), rig, "spare"), "spare")


def add_driver(rig):
    driver = rig.pose.bones["pelvis"].driver_add("location", 0).driver
    driver.type, variable = "SUM", driver.variables.new()
    return variable, variable.targets[0]


def by_a_driver_s_path(rig):
    _, aim = add_driver(rig)
    aim.id, aim.data_path = rig, 'pose.bones["spare"].location[2]'


def by_a_driver_s_bone(rig):
    variable, aim = add_driver(rig)
    variable.type = "TRANSFORMS"
    aim.id, aim.bone_target, aim.transform_type = rig, "spare", "LOC_Z"


def by_a_shared_action(rig):
    twin = rig.copy()
    bpy.context.scene.collection.objects.link(twin)
    follow(rig, twin, "idle")


@pytest.mark.parametrize(
    ("steer", "may_freeze"),
    [
        (by_a_pole, True),
        (by_an_armature_constraint, True),
        (by_a_child, True),
        (by_a_driver_s_path, True),
        (by_a_driver_s_bone, True),
        (by_a_skin, False),
        (by_a_shared_action, False),
    ],
)
def test_a_bone_that_steers_goes_on_moving(spared, scene, steer, may_freeze):
    steer(spared)
    figure = figure_of(spared, scene)
    sampled = sample_motion(figure, scene, 1, LAST).links
    assert np.ptp(sampled.matrix, axis=0).max() > 0.02
    scene.frame_set(LAST)
    np.testing.assert_allclose(sampled[-1].matrix, figure.link_frames().matrix, atol=1e-6)
    with only_the_pose(figure, scene, ()):
        muted = {c.data_path for c in action_curves(spared.animation_data.action) if c.mute}
    assert muted == ({'pose.bones["idle"].location'} if may_freeze else set())


def test_a_long_bvh_has_the_motion_of_bones_without_mass(spared, scene, tmp_path):
    save_clip(figure_of(spared, scene), (1, LAST), tmp_path / "clip.bvh")
    rows = np.loadtxt((tmp_path / "clip.bvh").read_text().splitlines()[-LAST:])
    assert np.ptp(rows, axis=0).max() > 0.4
