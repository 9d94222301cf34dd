"""What is sampled is what is animated, whatever state the scene is in."""

import bpy
import numpy as np
import pytest

from support.studio import into_shot, reopen
from testbed.animating import boxes_in, export_motion, tumbling_rig
from testbed.characters import add_box
from yeadon_addon import YeadonError
from yeadon_addon.blender.animation.sampling import sample_motion
from yeadon_addon.blender.figure.kinds import active_figure, current_figure
from yeadon_addon.blender.figure.props import make_prop

ops = bpy.ops.yeadon


@pytest.fixture
def tumbler(scene):
    scene.frame_end = 12
    return tumbling_rig(12)


def disable(*objects):
    for target in objects:
        target.hide_viewport = True


def key_disabled(*objects):
    for target in objects:
        for frame in 1, 4:
            target.hide_viewport = frame > 1
            target.keyframe_insert("hide_viewport", frame=frame)


def exclude(*objects):
    bpy.context.scene.collection.children.link(away := bpy.data.collections.new("Away"))
    for target in objects:
        for collection in target.users_collection:
            collection.objects.unlink(target)
        away.objects.link(target)
    bpy.context.view_layer.layer_collection.children["Away"].exclude = True


@pytest.mark.parametrize("hide", [disable, key_disabled, exclude])
@pytest.mark.parametrize("hidden", ["prop", "all"])
def test_what_is_hidden_still_moves(scene, tumbler, tmp_path, hide, hidden):
    def sampled():
        figure = current_figure(bpy.context, bpy.data.objects["human"])
        motion = sample_motion(figure, bpy.context.scene, 1, 60)
        return np.append(motion.links.matrix, figure.tree.inertias.inertia)

    ball = add_box("Ball", (0.2, 0.2, 0.2))
    ball.modifiers.new("Row", "ARRAY")
    for frame in 1, 12:
        ball.location.x = frame
        ball.keyframe_insert("location", frame=frame)
    make_prop(bpy.context, active_figure(bpy.context), ball, 5)
    scene.frame_set(6)
    expected = sampled()
    hide(*([ball] if hidden == "prop" else scene.objects))
    reopen(tmp_path)
    before = [(o.name, o.visible_get()) for o in bpy.data.objects]
    assert sampled() == pytest.approx(expected, abs=1e-5)
    assert [(o.name, o.visible_get()) for o in bpy.data.objects] == before


@pytest.mark.parametrize("state", ["Edit Mode", "Rest Position"])
def test_an_armature_that_cannot_move_is_refused(tumbler, tmp_path, state):
    export_motion(tumbler, tmp_path / "human.xml", 12)
    action = tumbler.animation_data.action
    if state == "Edit Mode":
        bpy.ops.object.mode_set(mode="EDIT")
    else:
        tumbler.data.pose_position = "REST"
    for operator in ops.analyze, ops.preview_flight, ops.add_ragdoll:
        with pytest.raises(RuntimeError, match=state):
            operator()
    with pytest.raises(RuntimeError, match=state):
        ops.import_motion(filepath=str(tmp_path / "human_mjcf.csv"))
    assert tumbler.animation_data.action == action


def test_a_delta_scale_is_a_scale(rig):
    mass, rig.delta_scale = rig["yeadon_total_mass"], (2, 2, 2)
    with pytest.raises(YeadonError, match="is scaled"):
        active_figure(bpy.context)
    ops.apply_scale()
    assert active_figure(bpy.context).body.mass == pytest.approx(8 * mass)


def test_a_scale_on_other_frames_is_noticed(scene, tumbler):
    for frame in 6, 5:
        tumbler.scale = [frame - 4] * 3
        tumbler.keyframe_insert("scale", frame=frame)
    with pytest.raises(RuntimeError, match="another scale on frame 6"):
        ops.analyze()


def test_tweak_mode_is_refused_before_anything_is_lost(scene, tumbler, tmp_path):
    export_motion(tumbler, tmp_path / "human.xml", 12)
    animation = tumbler.animation_data
    track = animation.nla_tracks.active = animation.nla_tracks.new()
    track.strips.new("Tumble", 1, animation.action).select = True
    animation.action, animation.use_tweak_mode = None, True
    with pytest.raises(RuntimeError, match="tweak mode"):
        ops.import_motion(filepath=str(tmp_path / "human_mjcf.csv"))
    ops.add_ragdoll()
    with pytest.raises(RuntimeError, match="tweak mode"):
        ops.bake_ragdoll()
    assert boxes_in(scene)
    animation.use_tweak_mode = False
    ops.bake_ragdoll()


@pytest.mark.parametrize("linked", [False, True])
def test_the_analysis_is_in_no_export(tumbler, tmp_path, linked):
    ops.analyze()
    ops.show_analysis_curves()
    if linked:
        into_shot(tmp_path)
        reopen(tmp_path)
    bpy.ops.export_scene.fbx(filepath=str(tmp_path / "shot.fbx"))
    bpy.ops.export_scene.gltf(filepath=str(tmp_path / "shot.glb"))
    for name in "shot.fbx", "shot.glb":
        content = (tmp_path / name).read_bytes()
        assert (b"thigh.L" in content, b"Analysis" in content) == (True, False), name


def test_an_asset_may_bring_the_collection_that_gltf_leaves_out(tumbler, tmp_path):
    shapes = bpy.data.collections.new("glTF_not_exported")  # as the glTF importer makes it
    shapes.objects.link(bpy.data.objects.new("Widget", None))
    bpy.data.collections.new("Asset").children.link(shapes)
    into_shot(tmp_path)
    ops.analyze()
    reopen(tmp_path)
    bpy.ops.export_scene.gltf(filepath=str(tmp_path / "shot.glb"))
    content = (tmp_path / "shot.glb").read_bytes()
    assert [name in content for name in (b"thigh.L", b"Analysis", b"Widget")] == [1, 0, 0]


def test_a_scale_on_the_root_bone_is_noticed_but_a_stretch_may_be(tumbler):
    pelvis = tumbler.pose.bones["pelvis"]
    tumbler.pose.bones["forearm.L"].scale.y = 1.5
    ops.analyze()
    pelvis.scale = (1.2, 1.2, 1.2)
    with pytest.raises(RuntimeError, match=r"1\.2 times the size"):
        ops.analyze()
