"""The directed ragdoll in Blender: judged by what the baked rig and its skin then do."""

import bpy
import numpy as np
import pytest
from mathutils import Vector

from support.layouts import drawn
from support.rigify import open_rigify
from support.studio import override, publish
from testbed import falls
from testbed.animating import joint_path, plain_rig, tumbling_rig
from testbed.characters import add_box, skin_to, skinned_copy
from testbed.documents import code_with
from testbed.falls import add_block, direct, fall, played, skin_points
from yeadon_addon.blender.animation.timeline import animated_frames
from yeadon_addon.blender.data.compat import action_curves
from yeadon_addon.blender.data.results import FALLS
from yeadon_addon.blender.data.selection import select_only
from yeadon_addon.blender.features.ragdoll import aiming, panels
from yeadon_addon.blender.figure.kinds import active_figure
from yeadon_addon.blender.figure.props import make_prop
from yeadon_addon.blender.headless.blend_files import new_blend, open_blend, save_blend
from yeadon_addon.blender.workflows.ragdoll import directing
from yeadon_addon.blender.workflows.ragdoll.previews import take_steps
from yeadon_addon.motion.analysis import AnalysisSettings
from yeadon_addon.motion.kinetics import center_of_mass
from yeadon_addon.reports.sketching.sketch import Sketch
from yeadon_addon.steps import finish

ops = bpy.ops.yeadon
SHOVE = [("chest", 1, (15, -60, 0))]


def center(armature, first, last):
    subject, motion = played(armature, first, last)
    return center_of_mass(subject.tree.inertias, motion)


def assert_bakes_its_preview(armature, flatten=False, within=0.002):
    ops.simulate_fall()
    preview = FALLS.of(armature).value.falls[0]
    ops.bake_fall(flatten=flatten)
    baked = played(armature, preview.first_frame, preview.last_frame)[1]
    np.testing.assert_allclose(baked.links.translation, preview.links.translation, atol=within)


def slide(item, start, end, frames):
    for frame, place in zip(frames, (start, end), strict=True):
        item.location = place
        item.keyframe_insert("location", frame=frame)


@pytest.mark.parametrize("flatten", [False, True])
def test_a_bake_adds_only_keys_and_leaves_the_animation_before_it(scene, flatten):
    rig = tumbling_rig(24)
    action, objects, before = (
        rig.animation_data.action,
        set(bpy.data.objects),
        joint_path(rig, 1, 8),
    )
    scene.frame_end = 20
    scene.frame_set(8)
    assert_bakes_its_preview(rig, flatten)
    np.testing.assert_allclose(joint_path(rig, 1, 8), before, atol=1e-3)
    assert np.ptp(joint_path(rig, 20, 24), axis=0).max() < 2e-3
    assert set(bpy.data.objects) == objects
    assert scene.rigidbody_world is None
    assert not any(bone.constraints for bone in rig.pose.bones)
    assert action.users
    assert len(rig.animation_data.nla_tracks) == (0 if flatten else 2)
    assert animated_frames(rig, scene) == (1, 24)


@pytest.mark.parametrize("name", ["a_pose.glb", "female", "mannequin"])
def test_a_skin_comes_to_rest_on_the_floor(opened, name):
    armature = opened(name)
    ops.attach()
    direct(armature, 1, 60, SHOVE)
    fall()
    points = skin_points(armature, 60)
    assert abs(points[:, 2].min()) < 0.01
    assert points[:, 2].max() < 0.7


@pytest.mark.parametrize(("rate", "unit"), [(24, 1.0), (60, 0.01)])
def test_baked_flight_is_ballistic_under_a_turned_and_scaled_parent(scene, rate, unit):
    armature, skin = skinned_copy(plain_rig())
    scene.render.fps, scene.unit_settings.scale_length = rate, unit
    parent = armature.parent = skin.parent = add_box("Parent", (0.1, 0.1, 0.1))
    parent.scale, parent.rotation_euler.z = [1.1 / unit] * 3, 1.0
    ops.attach()
    for frame in range(1, 6):
        parent.location.z, parent.rotation_euler.x = (9 + 2 * frame / rate) / unit, 4 * frame / rate
        for path in "location", "rotation_euler":
            parent.keyframe_insert(path, frame=frame)
    direct(armature, 5, 5 + rate // 2)
    fall()
    gravity, momentum = falls.flight_errors(*played(armature, 5, 5 + rate // 2))
    assert gravity < 0.01
    assert momentum < 0.03


def test_euler_angles_do_not_spin_between_frames(rig, scene):
    for bone in rig.pose.bones:
        bone.rotation_mode = "XYZ"
    falls.toss(rig, 3, (0, 0, 3), (9, 0, 0), height=9)
    direct(rig, 3, 24)
    fall()
    heads = []
    for half in range(6, 48):
        scene.frame_set(half // 2, subframe=half % 2 / 2)
        heads.append(active_figure(bpy.context).link_frames().translation)
    assert np.abs(np.diff(heads, 2, axis=0)).max() < 0.06


def key_rigify(rig):
    """Its turned root travels, its chest and jaw move, and its right arm goes from IK to FK."""
    bones = rig.pose.bones
    bones["hand_ik.R"].location = 0.1, -0.2, 0.2
    bones["root"].rotation_quaternion = 0.96, 0, 0, 0.28
    for frame, share in (1, 0), (22, 1):
        bones["root"].location = 2, 1 - 0.1 * share, 0
        bones["torso"].location.z = bones["jaw_master"].location.z = -0.03 - 0.03 * share
        bones["chest"].location.y = 0.02 * share
        bones["upper_arm_parent.R"]["IK_FK"] = float(share)
        bones["upper_arm_parent.R"].keyframe_insert('["IK_FK"]', frame=frame)
        for name in "root", "torso", "jaw_master", "chest":
            bones[name].keyframe_insert("location", frame=frame)


def keys_of(action):
    curves = action_curves(action)
    return [(c.data_path, c.mute, [key.co[:] for key in c.keyframe_points]) for c in curves]


def poses(armature, frames):
    """The matrices of all its bones."""
    matrices = []
    for frame in frames:
        bpy.context.scene.frame_set(frame)
        matrices.append([np.array(bone.matrix) for bone in armature.pose.bones])
    return np.array(matrices)


def test_a_linked_rigify_falls_in_a_layer_that_can_be_muted_or_removed(addon, tmp_path):
    open_rigify()
    ops.attach()
    bpy.data.objects.remove(bpy.data.objects["metarig"])
    publish(tmp_path / "asset.blend")
    new_blend()
    rig = override(tmp_path / "asset.blend")
    key_rigify(rig)
    action, frames = rig.animation_data.action, (1, 3, 12, 22)
    keys, before = keys_of(action), poses(rig, frames)
    direct(rig, 3, 22, [("chest", 3, (0, -120, 0))])
    assert_bakes_its_preview(rig, within=0.001)
    assert center(rig, 22, 22)[0, 2] < 0.6

    save_blend(tmp_path / "shot.blend")
    rig = open_blend(tmp_path / "shot.blend").view_layer.objects.active
    *_, below, layer = rig.animation_data.nla_tracks
    assert keys_of(below.strips[0].action) == keys
    after, root = poses(rig, frames), rig.pose.bones.find("root")
    np.testing.assert_allclose(after[:, root], before[:, root], atol=1e-6)
    np.testing.assert_allclose(after[:2], before[:2], atol=1e-3)
    assert rig.pose.bones["DEF-nose"].head.z < 0.6
    layer.mute = True
    np.testing.assert_allclose(poses(rig, frames), before, atol=1e-4)
    layer.mute = False
    np.testing.assert_allclose(poses(rig, frames), after, atol=1e-4)
    rig.animation_data.nla_tracks.remove(layer)
    np.testing.assert_allclose(poses(rig, frames), before, atol=1e-4)


@pytest.mark.parametrize("order", [(-1, -2), (-2, -1)])
def test_of_two_layers_each_can_be_muted_without_a_trace(rig, scene, order):
    before = poses(rig, [16])
    direct(rig, 1, 16, SHOVE, follow_pelvis=True, follow_arm_l=True)
    fall()
    first = poses(rig, [16])
    direct(rig, 4, 16, follow_pelvis=False, follow_arm_l=False)
    fall()
    scene.frame_set(16)
    tracks = rig.animation_data.nla_tracks
    tracks[order[0]].mute = True
    assert (np.abs(poses(rig, [16]) - first).max() < 1e-5) == (order[0] == -1)
    tracks[order[1]].mute = True
    np.testing.assert_allclose(poses(rig, [16]), before, atol=1e-5)


def test_a_flattened_fall_keeps_the_keys_of_rigify_s_root(addon):
    rig = open_rigify()
    ops.attach()
    key_rigify(rig)
    before, root = poses(rig, (1, 22)), rig.pose.bones.find("root")
    direct(rig, 14, 22, [("chest", 14, (0, -120, 0))])
    assert_bakes_its_preview(rig, flatten=True, within=0.001)
    after = poses(rig, (1, 22))
    np.testing.assert_allclose(after[:, root], before[:, root], atol=1e-6)
    np.testing.assert_allclose(after[0], before[0], atol=1e-4)
    assert not rig.animation_data.nla_tracks


def test_tone_1_follows_a_captured_walk(opened):
    armature = opened("cmu")
    ops.attach()
    subject, wanted = played(armature, 10, 90)
    direct(armature, 10, 90, tone=1, follow_pelvis=True)
    fall()
    errors = falls.joint_errors(subject, played(armature, 10, 90)[1], wanted)
    assert 0.1 < np.sqrt((errors**2).mean()) < 5


def test_keyed_tone_lets_go_and_keeps_the_preview_while_scrubbing(rig, scene):
    fields = rig.yeadon_simulation
    direct(rig, 1, 36, [("head", 14, (0, -2, 0))], follow_pelvis=True)
    for frame, fields.tone in (12, 1), (13, 0):
        fields.keyframe_insert("tone", frame=frame)
    ops.simulate_fall()
    scene.frame_set(30)
    ops.bake_fall()
    moves = np.abs(joint_path(rig, 1, 36) - joint_path(rig, 1, 1)).max(axis=(1, 2))
    assert moves[:12].max() < 0.02 < 0.15 < moves.max()


@pytest.mark.parametrize("as_sheet", [False, True])
def test_it_tumbles_down_stairs_and_not_through_them(rig, as_sheet):
    falls.add_stairs(rig, as_sheet)
    direct(rig, 1, 48, [("pelvis", 1, (0, -170, 0))])
    fall()
    assert max(falls.depth_in_stairs(skin_points(rig, f)) for f in range(3, 49, 5)) < 0.025
    assert center(rig, 48, 48)[0, 2] < -0.3


@pytest.mark.parametrize("as_sheet", [False, True])
def test_a_blend_back_climbs_the_stairs_without_floating_or_sinking(scene, as_sheet):
    rig, _ = skinned_copy(plain_rig())
    ops.attach()
    falls.add_stairs(rig, as_sheet)
    direct(rig, 1, 54, [("pelvis", 1, (0, -170, 0))], use_blend=True, blend_start=40)
    ops.simulate_fall()
    assert "slides" in FALLS.of(rig).value.findings[-1].message
    ops.bake_fall()
    assert center(rig, 40, 40)[0, 2] < -0.3
    for frame in range(41, 55):
        points = skin_points(rig, frame)
        assert max(falls.depth_in_stairs(points), falls.height_over_stairs(points)) < 0.025


def test_a_blend_back_under_a_roof_and_beside_a_wall_stays_on_the_floor(scene):
    rig, _ = skinned_copy(plain_rig())
    ops.attach()
    add_block(rig, (0, 0, 2.3), (4, 4, 0.05))
    add_block(rig, (0, 0.5, 1), (4, 0.1, 1))
    direct(rig, 1, 44, SHOVE, use_blend=True, blend_start=32)
    fall()
    assert max(abs(skin_points(rig, frame)[:, 2].min()) for frame in range(32, 45)) < 0.015


def test_a_room_is_hollow_and_a_hole_is_open(rig):
    add_block(rig, (0, 0, 0), (4, 4, 4))
    corners = [
        (x * size, y * size, 0) for size in (1, 4) for x, y in ((1, 1), (-1, 1), (-1, -1), (1, -1))
    ]
    falls.add_to_set(
        rig, "Ring", corners, [(n, (n + 1) % 4, (n + 1) % 4 + 4, n + 4) for n in range(4)]
    )
    rig.yeadon_analysis.use_floor, rig.yeadon_analysis.floor = True, -9
    direct(rig, 1, 60)
    fall()
    assert skin_points(rig, 60)[:, 2].min() == pytest.approx(-4, abs=0.015)


def test_a_large_terrain_is_there_however_far_the_body_slides(rig):
    x, y = np.mgrid[-2:2:21j, -30:2:161j].reshape(2, -1)
    cells = np.arange(21 * 161).reshape(21, 161)[:-1, :-1].ravel()
    falls.add_to_set(
        rig, "Slope", np.column_stack([x, y, y / 2]), cells[:, None] + (0, 161, 162, 1)
    )
    rig.yeadon_analysis.friction = 0.05
    direct(rig, 1, 54)
    fall()
    points = skin_points(rig, 54)
    assert points[:, 1].max() < -6
    assert (points[:, 2] - points[:, 1] / 2).min() == pytest.approx(0, abs=0.02)


def test_a_moving_platform_carries_the_body(rig):
    slide(add_block(rig, (0, 0, -0.1), (3, 3, 0.1)), (0, 0, -0.1), (2, 0, 0.9), (36, 84))
    direct(rig, 1, 84, SHOVE)
    fall()
    np.testing.assert_allclose(center(rig, 84, 84) - center(rig, 36, 36), [(2, 0, 1)], atol=0.1)


def test_a_keyed_character_pushes_the_body(rig, scene):
    other, skin = skinned_copy(plain_rig())
    skin.parent = other
    slide(other, (0, 1, 0), (0, -1, 0), (1, 24))
    add_block(rig, (9, 9, 9), (1, 1, 1)).users_collection[0].objects.link(skin)
    select_only(bpy.context, rig)
    scene.use_gravity = False
    direct(rig, 1, 24)
    fall()
    assert center(rig, 24, 24)[0, 1] < -1.2


def test_selected_figures_fall_together_even_if_one_is_in_the_set(rig):
    other = plain_rig()
    other.location.y = -0.8
    collection = add_block(rig, (9, 9, 9), (1, 1, 1)).users_collection[0]
    for solid in other.children:
        collection.objects.link(solid)
    select_only(bpy.context, rig)
    other.select_set(True)
    other.yeadon_simulation.tone = 1
    direct(rig, 1, 20, [("pelvis", 1, (0, -250, 0))])
    fall()
    assert center(other, 20, 20)[0, 1] < -1.3


def test_a_carried_prop_collides_and_a_keyed_one_keeps_its_keys(rig, scene):
    pack, ball = add_box("Pack", (0.5, 0.4, 0.6), (0, 0.32, 1.2)), add_box("Ball", (0.1,) * 3)
    slide(ball, (2, 0, 0), (3, 0, 0), (1, 48))
    for prop in pack, ball:
        make_prop(bpy.context, active_figure(bpy.context), prop, 15)
    direct(rig, 1, 48, [("chest", 1, (0, 60, 0))])
    ops.simulate_fall()
    assert "No bone" in drawn("YEADON_PT_ragdoll").text
    ops.bake_fall()
    scene.frame_set(48)
    assert min((pack.matrix_world @ v.co).z for v in pack.data.vertices) == pytest.approx(
        0, abs=0.01
    )
    assert ball.matrix_world.translation[:] == (3, 0, 0)


def test_a_selected_armature_without_a_body_is_named(rig):
    other, _ = skinned_copy(plain_rig())
    select_only(bpy.context, rig)
    other.select_set(True)
    direct(rig, 1, 4)
    ops.simulate_fall()
    (finding,) = FALLS.of(rig).value.findings
    assert finding.message.startswith(f"{other.name} does not fall")


def test_a_tail_has_a_hull_of_its_own_even_beside_a_keyed_prop(opened):
    armature = opened("a_pose.glb")
    bpy.ops.object.mode_set(mode="EDIT")
    bones = armature.data.edit_bones
    bone = bones.new("tail")
    bone.head, bone.tail, bone.parent = (0, 0.1, 0.97), (0, 0.9, 0.97), bones["pelvis"]
    bpy.ops.object.mode_set(mode="OBJECT")
    skin_to(add_box("Tail", (0.08, 0.8, 0.08), (0, 0.5, 0.97)), armature, "tail")
    ops.attach()
    ball = add_box("Ball", (0.1,) * 3)
    slide(ball, (2, 0, 0), (3, 0, 0), (1, 48))
    make_prop(bpy.context, active_figure(bpy.context), ball, 1)
    direct(armature, 1, 48, [("chest", 1, (0, 80, 0))], tone=1)
    ops.simulate_fall()
    take = FALLS.of(armature).value
    assert "such as tail" in take.findings[-1].message
    assert np.ptp(take.actors[0].skin[0], axis=0).max() < 0.5  # the pelvis's
    ops.bake_fall()
    assert skin_points(armature, 48)[:, 2].min() == pytest.approx(0, abs=0.02)


@pytest.mark.parametrize(
    ("preset", "is_down", "recovers"),
    [
        ("COLLAPSE", True, False),
        ("TRIP", True, False),
        ("HIT", False, True),
        ("HANG", False, False),
        ("FOLLOW_THROUGH", False, True),
    ],
)
def test_presets(rig, scene, preset, is_down, recovers):
    for name in "upper_arm.L", "upper_arm.R":
        rig.pose.bones[name].rotation_mode = "XYZ"
        rig.pose.bones[name].rotation_euler.x = 2.6
    scene.frame_end = 30
    scene.frame_set(5)
    ops.use_fall_preset(preset="TRIP")
    ops.use_fall_preset(preset=preset)
    fall()
    path = joint_path(rig, 5, rig.yeadon_simulation.frame_end)
    assert (path[-1, 0, 2] < 0.4) == is_down
    assert (np.abs(path[-1] - path[0]).max() < 0.002) == recovers
    assert np.abs(path - path[0]).max() > 0.02


@pytest.mark.parametrize("change", ["tone", "push", "place", "set"])
def test_a_stale_preview_is_not_baked(rig, change):
    block = add_block(rig, (3, 0, 0), (1, 1, 1))
    direct(rig, 1, 5, SHOVE)
    ops.simulate_fall()
    fields = rig.yeadon_simulation
    owner, name, value = {
        "tone": (fields, "tone", 0.5),
        "push": (fields.pushes[0], "frame", 2),
        "place": (rig, "location", (1, 0, 0)),
        "set": (block, "location", (2, 0, 0)),
    }[change]
    setattr(owner, name, value)
    with pytest.raises(RuntimeError, match="simulate again"):
        ops.bake_fall()
    assert rig.animation_data is None


def test_the_panel_and_the_overlay_show_the_preview(rig, scene):
    scene.frame_end = 12
    scene.frame_set(3)
    ops.add_push()
    ops.add_hold()
    assert not ops.bake_fall.poll()
    ops.simulate_fall()
    panels.paint_overlay(bpy.context, sketch := Sketch())
    assert sketch.surfaces
    assert sketch.labels[0].text == "Push, 60 N·s"
    scene.frame_set(7)
    panel = drawn("YEADON_PT_ragdoll")
    assert {"Again from Frame 3", "Add Layer"} <= set(panel.texts)
    assert {"impulse", "tone_arm_l", "follow_pelvis"} <= set(panel.properties)
    ops.remove_push()
    ops.remove_hold()
    ops.simulate_fall(again=True)
    assert FALLS.of(rig).value.falls[0].first_frame == 3
    ops.discard_fall()
    assert not ops.bake_fall.poll()


def test_a_push_is_placed_and_aimed_by_its_handles(rig):
    bpy.context.window_manager.yeadon_page = "MOTION"
    ops.add_push()
    figure, push = active_figure(bpy.context), rig.yeadon_simulation.pushes[0]
    sight = Vector((0, 1, 0))
    assert directing.point_seen(figure, Vector((2, -5, 0.7)), sight) is None
    point = directing.point_seen(figure, Vector((0.1, -5, 0.7)), sight)
    aiming.move_handle(0, False, point.tolist())
    aiming.move_handle(0, True, (point + (0, 0, 0.5)).tolist())
    assert push.part == "thigh_l"
    np.testing.assert_allclose(aiming.handle_place(0, False), point, atol=1e-5)
    np.testing.assert_allclose(push.impulse, (0, 0, 50), atol=1e-2)


def test_bad_ranges_and_a_live_ragdoll_are_refused(rig, scene):
    scene.frame_end = 6
    scene.frame_set(6)
    with pytest.raises(RuntimeError, match="Frames 6 to 6 cannot be simulated"):
        ops.simulate_fall()
    scene.frame_set(1)
    ops.add_ragdoll()
    with pytest.raises(RuntimeError, match="Bake or remove that first"):
        ops.simulate_fall()
    ops.remove_ragdoll()


def test_the_documented_lines(rig):
    exec(code_with("ragdoll.md", "simulate_fall"), {})
    assert center(rig, 77, 77)[0, 2] < 0.4


def test_a_set_is_said_to_stand_in_for_guessed_supports(rig):
    rig.yeadon_analysis.set_collection = bpy.data.collections.new("Set")
    rig.yeadon_analysis.set_collection.objects.link(add_box("Box", (1, 1, 1), (3, 0, 0.5)))
    settings = AnalysisSettings(guess_supports=True)
    take = finish(take_steps(bpy.context.scene, [rig], (1, 3), settings))
    assert "No supports are guessed, since there is a set." in map(str, take.findings)
