"""Trajectories, the ragdoll and lifts on rigs that are moved by controls."""

from contextlib import ExitStack

import bpy
import numpy as np
import pytest
from mathutils import Matrix

from support.rigify import rigify_file
from testbed.animating import joint_path, tumbling
from testbed.characters import add_box
from yeadon_addon.blender.animation.baking import bake_motion
from yeadon_addon.blender.animation.controls import main_controls
from yeadon_addon.blender.animation.layers import add_layer
from yeadon_addon.blender.animation.sampling import sample_motion
from yeadon_addon.blender.data import compat
from yeadon_addon.blender.data.modes import editing_bones
from yeadon_addon.blender.figure.kinds import figure_of
from yeadon_addon.blender.headless.loading import Request, load_figure
from yeadon_addon.blender.workflows.lifting.fingers import gripping
from yeadon_addon.blender.workflows.lifting.prediction import lift_off_frame
from yeadon_addon.formats.motions.trajectory_export import plan_motion_export
from yeadon_addon.mechanics.motion import Motion
from yeadon_addon.motion.ik.retargeting import links_on_segments
from yeadon_addon.simulation.options import ExportOptions

# Bones that move the skin and are no links, each with the link's bone that it must stay with.
RIDERS = {
    "DEF-thigh.L.001": "DEF-thigh.L",
    "DEF-forearm.R.001": "DEF-forearm.R",
    "DEF-thumb.03.L": "DEF-hand.L",
    "DEF-nose": "DEF-spine.006",
    "DEF-breast.L": "DEF-spine.003",
}


@pytest.fixture
def rigify(addon):
    return load_figure(Request(rigify_file()))[0]


def set_limbs(armature, mode):
    for limb in "thigh", "upper_arm":
        for side in "LR":
            switches = armature.pose.bones[f"{limb}_parent.{side}"]
            switches["IK_FK"], switches["pole_vector"] = float(mode == "FK"), mode == "POLE"
    armature.update_tag()
    bpy.context.view_layer.update()


def keyed_bones(armature):
    curves = compat.action_curves(armature.animation_data.action)
    return {curve.data_path.split('"')[1] for curve in curves}


def assert_skin_holds_together(armature, frames):
    bones = armature.pose.bones
    for frame in frames:
        bpy.context.scene.frame_set(frame)
        for rider, carrier in ((bones[a], bones[b]) for a, b in RIDERS.items()):
            moved = carrier.matrix.normalized() @ carrier.bone.matrix_local.inverted()
            assert (moved @ rider.bone.head_local - rider.head).length < 0.005, rider.name


def tumble_on(figure, count=12):
    return Motion(links_on_segments(figure.subject, tumbling(figure.body, count).links), 24)


@pytest.mark.parametrize("mode", ["IK", "POLE", "FK"])
def test_any_motion_is_baked_onto_rigify_s_controls(rigify, mode):
    armature, motion = rigify.armature, tumble_on(rigify)
    set_limbs(armature, mode)
    for name in "root", "chest", "thigh_tweak.L.001", "foot_heel_ik.R":  # left over from posing
        armature.pose.bones[name].matrix_basis = Matrix.Translation(
            (0.05, 0, 0.02)
        ) @ Matrix.Rotation(0.3, 4, "X")
    enabled = [c.enabled for bone in armature.pose.bones for c in bone.constraints]

    assert bake_motion(rigify, motion, "Tumble") == []
    played = sample_motion(rigify, bpy.context.scene, 1, 12)
    assert np.abs(played.links.matrix - motion.links.matrix).max() < 1e-3
    assert_skin_holds_together(armature, (1, 6, 12))
    assert not [name for name in keyed_bones(armature) if name.startswith(("DEF", "MCH", "ORG"))]
    assert [c.enabled for bone in armature.pose.bones for c in bone.constraints] == enabled
    assert armature.pose.bones["root"].matrix_basis == Matrix.Identity(4)
    assert len(bpy.data.actions) == 1


def test_a_trajectory_imports_onto_rigify(rigify, tmp_path):
    source = tumbling(rigify.body, 12)
    plan_motion_export(rigify.subject, tmp_path / "human.xml", ExportOptions(), source).write()
    assert bpy.ops.yeadon.import_motion(filepath=str(tmp_path / "human_mjcf.csv")) == {"FINISHED"}
    heads = joint_path(rigify.armature, 1, 12)
    for upper, lower in ("thigh_l", "shank_l"), ("forearm_r", "hand_r"):
        ours, theirs = (
            points[:, tree.index(lower)] - points[:, tree.index(upper)]
            for points, tree in ((heads, rigify.tree), (source.links.translation, rigify.body.tree))
        )
        cosines = (ours * theirs).sum(axis=1) / np.linalg.norm([ours, theirs], axis=-1).prod(axis=0)
        assert np.degrees(np.arccos(cosines.clip(-1, 1))).max() < 0.5


def test_rigify_falls_as_a_ragdoll_and_keeps_its_other_keys(rigify):
    armature, scene = rigify.armature, bpy.context.scene
    torso, jaw = (armature.pose.bones[name] for name in ("torso", "jaw_master"))
    for frame, drop in (1, 0.0), (5, 0.1):
        torso.location.z = jaw.location.z = -drop
        for bone in torso, jaw:
            bone.keyframe_insert("location", frame=frame)
    armature.pose.bones["root"].location.x = 2
    constraints = [len(bone.constraints) for bone in armature.pose.bones]
    animated, scene.frame_end = joint_path(armature, 1, 5), 36
    scene.frame_set(5)

    assert bpy.ops.yeadon.add_ragdoll() == {"FINISHED"}
    live = joint_path(armature, 1, 36)
    assert live[:5] == pytest.approx(animated, abs=1e-4)
    assert live[-1, 0, 2] < 0.5
    assert_skin_holds_together(armature, [36])

    bpy.ops.yeadon.bake_ragdoll()
    assert joint_path(armature, 1, 36) == pytest.approx(live, abs=1e-3)
    assert_skin_holds_together(armature, [36])
    assert "jaw_master" in keyed_bones(armature)
    assert armature.pose.bones["root"].head[:] == (2, 0, 0)
    assert [len(bone.constraints) for bone in armature.pose.bones] == constraints


def test_rigify_lifts_a_box(rigify):
    scene, armature = bpy.context.scene, rigify.armature
    bpy.ops.yeadon.add_scenario(preset="solo-table")
    lift = scene.yeadon_lift
    lift.a.rig, lift.table, scene.render.fps = armature, None, 8
    assert bpy.ops.yeadon.predict_lift() == {"FINISHED"}

    knuckles, soles, lift_off = [], [], lift_off_frame(scene)
    for frame in range(lift_off, lift_off + 21, 2):
        scene.frame_set(frame)
        links, palm = rigify.link_frames(), rigify.body.measurements.values["La6L"]
        hand = links[rigify.tree.index("hand_l")].apply((0, 0, -palm))
        knuckles.append(hand - lift.box.matrix_world.translation)
        soles.append(rigify.subject.contacts[0].corners(links))
    assert np.ptp(knuckles, axis=0).max() < 0.01
    assert np.ptp(soles, axis=0).max() < 0.001
    assert np.abs(np.array(soles)[..., 2]).max() < 0.001


def test_a_home_made_rig_is_posed_through_its_targets(scene, rig):
    """Its left foot is a control of its own, and its right leg reaches for an object."""
    with editing_bones(bpy.context, rig) as bones:
        bones["foot.L"].use_connect, bones["foot.L"].parent = False, None
    bones = rig.pose.bones
    goal = add_box("Goal", (0.1, 0.1, 0.1), bones["foot.R"].head)
    for shank, target, bone in ("shank.L", rig, "foot.L"), ("shank.R", goal, ""):
        reach = bones[shank].constraints.new("IK")
        reach.target, reach.subtarget, reach.chain_count = target, bone, 2
    bpy.context.view_layer.update()
    figure = figure_of(rig, scene)
    motion = tumbling(figure.body, 60)

    assert bake_motion(figure, motion, "Tumble") == []
    assert (
        np.abs(sample_motion(figure, scene, 1, 60).links.matrix - motion.links.matrix).max() < 2e-3
    )
    assert bones["shank.R"].constraints[0].enabled
    assert goal.animation_data.action


def test_a_control_that_is_held_back_is_reported(rigify):
    limit = rigify.armature.pose.bones["head"].constraints.new("LIMIT_ROTATION")
    limit.use_limit_x = limit.use_limit_y = limit.use_limit_z = True
    (warning,) = bake_motion(rigify, tumble_on(rigify, 4), "Tumble")
    assert "DEF-spine.006" in warning.message
    assert limit.enabled


@pytest.mark.parametrize("is_flat", [False, True])
def test_all_of_rigify_s_fingers_close_or_lie_flat(rigify, is_flat):
    links, turns = gripping(rigify, rigify.link_frames()[None], np.ones(1), is_flat)
    assert bake_motion(rigify, Motion(links, 24), "Grip", other_turns=turns) == []
    bones = rigify.armature.pose.bones
    for side in "LR":
        hand = rigify.link_frames()[rigify.tree.index(f"hand_{side.lower()}")].inverse()
        for digit in "f_index", "f_middle", "f_ring", "f_pinky", *["thumb"] * is_flat:
            knuckle = hand.apply(bones[f"DEF-{digit}.01.{side}"].head)
            _, backward, upward = hand.apply(bones[f"DEF-{digit}.03.{side}"].tail) - knuckle
            if is_flat:
                assert abs(backward) < 0.002, digit
            else:
                assert backward < -0.01, digit
                assert upward > 0, digit


def test_a_keyed_switch_between_ik_and_fk_counts_under_a_layer_too(rigify):
    switches = rigify.armature.pose.bones["thigh_parent.L"]
    for frame, value in (9, 1.0), (1, 0.0):
        switches["IK_FK"] = value
        switches.keyframe_insert('["IK_FK"]', frame=frame)
    add_layer(rigify.armature, bpy.data.actions.new("Layer"), (1, 9), ExitStack())
    names = {control.name for control in main_controls(rigify)}
    assert names & {"thigh_fk.L", "foot_ik.L", "thigh_fk.R"} == {"thigh_fk.L", "foot_ik.L"}
