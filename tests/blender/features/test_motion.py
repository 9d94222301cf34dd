"""Exporting and importing motion through the operators."""

import re

import bpy
import mujoco
import numpy as np
import pytest

from testbed.animating import export_motion, joint_path, plain_rig, tumbling_rig
from yeadon_addon.blender.figure.kinds import figure_of
from yeadon_addon.blender.headless.loading import Request, load_figure
from yeadon_addon.blender.workflows.importing import import_motion

LIMBS = [
    f"{kind}_{side}"
    for kind in ("upper_arm", "forearm", "hand", "thigh", "shank", "foot")
    for side in "lr"
]


def export(folder, count):
    return export_motion(bpy.context.object, folder / "human.xml", count)


def reimport(folder):
    return " ".join(map(str, import_motion(bpy.context, str(folder / "human_mjcf.csv"), "AUTO")))


def replayed_misses(armature, folder, count):
    """How far MuJoCo's limbs are from the armature's."""
    model = mujoco.MjModel.from_xml_path(str(folder / "human.xml"))
    data, theirs = mujoco.MjData(model), []
    for row in np.loadtxt(folder / "human_mjcf.csv", delimiter=",", skiprows=1):
        data.qpos = row[1:]
        mujoco.mj_kinematics(model, data)
        theirs.append([data.body(name).xpos[[1, 0, 2]] * (1, -1, 1) for name in LIMBS])
    links = list(map(figure_of(armature, bpy.context.scene).tree.index, LIMBS))
    return np.linalg.norm(joint_path(armature, 1, count)[:, links] - theirs, axis=-1)


def reported(export):
    return [float(mm) / 1000 for mm in re.findall(r"([\d.]+) mm", str(export.findings[0]))]


def test_a_knee_that_bends_sideways_is_fitted_and_reported(scene, tmp_path):
    rig = plain_rig()
    shank = rig.pose.bones["shank.L"]
    shank.rotation_mode = "XYZ"
    for frame, angle in (1, 0.0), (5, 0.3):
        shank.rotation_euler = (0.5, 0, angle)
        shank.keyframe_insert("rotation_euler", frame=frame)
    result = export(tmp_path, 5)
    misses = replayed_misses(rig, tmp_path, 5)
    assert 0.001 < misses.max() < 0.04  # without a fit, the ankle would be 0.1 m off
    assert reported(result)[1] == pytest.approx(misses.max(), abs=1e-4)
    assert result.findings[0].severity == "warning"


@pytest.mark.parametrize("clip", ["cmu", "humanik", "walk.bvh"])
def test_a_clip_replays_with_the_reported_residual_and_comes_back(addon, sample, clip, tmp_path):
    figure, _ = load_figure(Request(sample(clip)))
    armature, count = figure.armature, bpy.context.scene.frame_end
    result = export(tmp_path, count)
    misses = replayed_misses(armature, tmp_path, count)
    assert reported(result) == pytest.approx([np.sqrt(np.mean(misses**2)), misses.max()], abs=1e-4)
    assert misses.max() < 0.02

    assert "mm from the motion" not in reimport(tmp_path)
    assert armature.animation_data.action.name == "human_mjcf"
    assert replayed_misses(armature, tmp_path, count).max() < 0.04


def test_a_rig_that_does_not_move_is_pointed_out(rig, scene, tmp_path):
    assert "does not move in frames 1 to 3" in str(export(tmp_path, 3).findings[1])


@pytest.mark.parametrize("unit", [1.0, 0.01])
def test_a_motion_returns_to_its_place_in_the_world(scene, unit, tmp_path):
    scene.unit_settings.scale_length = unit
    rig = tumbling_rig(12)
    original, path = rig.animation_data.action, joint_path(rig, 1, 12)
    bpy.ops.yeadon.export_model(filepath=str(tmp_path / "human.osim"), use_motion=True)
    rig.location, rig.rotation_euler, scene.frame_start = (3, 2, 1), (0.1, 0.2, 0.3), 101
    bpy.ops.yeadon.import_motion(filepath=str(tmp_path / "human.mot"))
    assert joint_path(rig, 101, 112) == pytest.approx(path, abs=1e-5 / unit)
    assert original.use_fake_user


def test_constraints_are_turned_off_only_if_they_bend_the_motion(scene, tmp_path):
    rig = tumbling_rig(12)
    path = joint_path(rig, 1, 12)
    export(tmp_path, 12)
    reach = rig.pose.bones["shank.L"].constraints.new("IK")
    reach.target, reach.chain_count, reach.influence = bpy.data.objects.new("Goal", None), 2, 0
    reimport(tmp_path)
    assert reach.enabled

    reach.influence, rig.yeadon.joint_limits = 1, True
    text = reimport(tmp_path)
    assert "Joint Limits is now off" in text
    assert "IK on shank.L" in text
    assert not rig.yeadon.joint_limits
    assert joint_path(rig, 1, 12) == pytest.approx(path, abs=1e-5)


def test_a_bad_file_changes_nothing(rig, tmp_path):
    (tmp_path / "notes.csv").write_text("a,b\n1,2\n")
    with pytest.raises(RuntimeError, match="does not name its columns"):
        bpy.ops.yeadon.import_motion(filepath=str(tmp_path / "notes.csv"))
    assert not bpy.data.actions


def test_the_file_menu_offers_the_import(rig):
    assert "draw_import_item" in [
        f.__name__ for f in bpy.types.TOPBAR_MT_file_import.draw._draw_funcs
    ]
