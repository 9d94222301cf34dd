import json

import bpy
import numpy as np
import pytest

from support.blender import properties_from_bones
from support.comparing import assert_near, assert_same_properties
from support.layouts import drawn
from support.rigify import open_rigify
from testbed.characters import add_box, make_armature, pose_at_random, skin_to
from testbed.rigs import solids_of, world_mesh
from testbed.skeletons import humanoid
from yeadon_addon.blender.data import results
from yeadon_addon.blender.data.actions import playing_actions
from yeadon_addon.blender.data.followers import tagged_children
from yeadon_addon.blender.data.selection import select_only
from yeadon_addon.blender.figure.kinds import active_figure, figure_of
from yeadon_addon.blender.headless.blend_files import new_blend, open_blend, save_blend
from yeadon_addon.body.solids import SOLIDS
from yeadon_addon.errors import YeadonError
from yeadon_addon.mechanics.inertia import MassProperties

ops = bpy.ops.yeadon


@pytest.fixture
def hero(scene):
    armature = make_armature()
    ops.attach()
    return armature


@pytest.fixture(params=["male", "a_pose.glb"])
def male(request, opened):
    armature = opened(request.param)
    ops.attach()
    return armature


def figure():
    return active_figure(bpy.context)


def from_shown_solids(armature):
    """By integrating the meshes where Blender has put them."""
    meshes, densities = solids_of(armature), figure().body.densities
    parts = [
        world_mesh(meshes[solid.name]).mass_properties(density)
        for solid, density in zip(SOLIDS, densities, strict=True)
    ]
    columns = zip(*(vars(part).values() for part in parts), strict=True)
    return MassProperties(*map(np.array, columns)).combined()


def everything(armature):
    """What attaching must leave alone, and detaching must restore."""
    bpy.context.view_layer.update()
    owners = [armature, armature.data, *armature.pose.bones, *armature.data.bones]
    return {
        "data": [[d.name for d in getattr(bpy.data, kind)] for kind in KINDS_OF_DATA],
        "keys": [sorted(owner.keys()) for owner in owners],
        "bones": [(b.name, np.array(b.matrix_local).tolist()) for b in armature.data.bones],
        "poses": [(np.array(b.matrix).tolist(), len(b.constraints)) for b in armature.pose.bones],
        "objects": [
            (o.parent, np.array(o.matrix_world).round(6).tolist(), sorted(o.keys()))
            for o in bpy.data.objects
        ],
    }


KINDS_OF_DATA = "objects", "meshes", "curves", "materials", "actions", "collections"


def test_properties_solids_and_figure_agree_in_any_pose_and_roll(hero):
    ops.show_solids()
    assert [c.show_in_front for c in hero.children if c.get("yeadon_solid")] == [True] * 40
    hero.location, hero.rotation_euler = (1, 2, 3), (0.3, 0.2, 0.1)
    pose_at_random(hero)
    from_bones = properties_from_bones(hero)
    assert from_bones.mass == pytest.approx(hero["yeadon_total_mass"], rel=1e-12)
    assert_same_properties(from_bones, figure().mass_properties(), 1e-5)
    assert_same_properties(from_bones, from_shown_solids(hero), 5e-3)


def test_the_body_follows_ik_on_rigify(addon):
    rig = open_rigify()
    ops.attach()
    ops.show_solids()
    standing = figure().mass_properties()
    rig.pose.bones["torso"].location.z -= 0.3
    rig.pose.bones["hand_ik.L"].location.x -= 0.3
    crouching = figure().mass_properties()
    assert 0.2 < standing.com[2] - crouching.com[2] < 0.3
    soles = figure().subject.contacts[0].corners(figure().link_frames())
    np.testing.assert_allclose(soles[:, 2], 0, atol=0.005)
    assert_same_properties(crouching, properties_from_bones(rig), 1e-5)
    # Rigify squashes bent limbs by up to 4%, and the shown solids with them.
    assert_same_properties(crouching, from_shown_solids(rig), 0.02)


@pytest.mark.parametrize("name", ["cartoon", "daz", "tubes.glb", "flip.bvh"])
def test_detaching_leaves_no_trace(opened, name):
    armature = opened(name)
    box = add_box("Box", (0.2, 0.2, 0.2), (0, 0.2, 1))
    before = everything(armature)
    ops.attach()
    attached = everything(armature)
    assert (attached["bones"], attached["poses"]) == (before["bones"], before["poses"])
    assert 1.4 < figure().body.stature < 1.8
    ops.show_solids()
    if name in ("cartoon", "tubes.glb"):
        ops.show_rings()
    box.select_set(True)
    ops.add_prop()
    ops.detach()
    assert everything(armature) == before


def test_detaching_removes_the_analysis_and_the_settings(opened):
    armature = opened("tubes.glb")
    before = everything(armature)
    ops.attach()
    ops.analyze()
    armature.yeadon_flight.blend = 0.5
    ops.detach()
    assert everything(armature) == before
    assert not any(o.is_property_set("yeadon_analysis") for o in bpy.data.objects)
    assert armature.yeadon_flight.blend != 0.5


@pytest.mark.parametrize("kept", [results.REPAIRS, results.FALLS], ids=["repair", "fall"])
def test_detaching_puts_any_preview_away(hero, kept):
    kept.keep(hero, "a preview", inputs=None)
    ops.detach()
    assert kept.of(hero) is None


def test_detaching_a_duplicate_leaves_the_original_its_curves(opened):
    original = opened("tubes.glb")
    ops.attach()
    ops.analyze()
    select_only(bpy.context, original)
    bpy.ops.object.duplicate()
    ops.detach()
    assert original.yeadon_analysis.curves.animation_data.action


def test_a_duplicate_keeps_its_size_when_the_original_is_detached(scene):
    original = make_armature(humanoid().skeleton().scaled(100))
    ops.attach(stature=1.8)
    ops.attach(scale=0.9)
    bpy.ops.object.duplicate()
    copy = bpy.context.object
    select_only(bpy.context, original)
    ops.detach()
    assert original.parent is None
    assert figure_of(copy, scene).body.stature == pytest.approx(1.62, abs=0.01)


def test_a_refusal_changes_nothing(scene):
    sketch = humanoid()
    sketch.remove("thigh_r")
    armature = make_armature(sketch.skeleton())
    before = everything(armature)
    with pytest.raises(RuntimeError, match="No bone is mapped to thigh_r, shank_r, foot_r"):
        ops.attach()
    assert everything(armature) == before


@pytest.mark.parametrize("unit", [0.01, 0.3048])
def test_object_scale_and_scene_units(hero, unit):
    expected = properties_from_bones(hero)
    for scaled in "object", "scene":
        scene = new_blend().scene
        armature = make_armature(humanoid().skeleton().scaled(1 / unit))
        if scaled == "object":
            armature.scale = [unit] * 3
        else:
            scene.unit_settings.scale_length = unit
        ops.attach()
        assert armature.parent is None
        found = properties_from_bones(armature, scene.unit_settings.scale_length)
        assert_same_properties(found, expected, 1e-5)


def test_editing_a_measurement_updates_the_bones_and_solids(hero):
    ops.show_solids()
    thigh = hero.pose.bones["thigh_l"]
    before = thigh["yeadon_mass"]
    hero.yeadon.Lj2p *= 1.3
    assert thigh["yeadon_mass"] == thigh.bone["yeadon_mass"] > 1.1 * before
    hero.yeadon.segments = "11"
    assert_same_properties(properties_from_bones(hero), from_shown_solids(hero), 5e-3)


def test_changed_bones_are_noticed(hero):
    bpy.ops.object.mode_set(mode="EDIT")
    hero.data.edit_bones["thigh_l"].roll += 1
    bpy.ops.object.mode_set(mode="OBJECT")
    with pytest.raises(YeadonError, match="Use Rebuild"):
        figure()
    ops.rebuild()
    assert_same_properties(properties_from_bones(hero), figure().mass_properties(), 1e-5)
    hero.scale = (1.1, 1.1, 1.1)
    with pytest.raises(YeadonError, match=r"1\.100 times the size"):
        figure()
    ops.attach()
    hero.scale.x = 2
    with pytest.raises(YeadonError, match="scaled unevenly"):
        figure()


def test_renaming_bones_duplicating_and_reopening(hero, tmp_path):
    expected = figure().mass_properties()
    hero.data.bones["head"].name = "Kopf"
    assert "Kopf" in figure().bones
    assert hero.yeadon_character.head == "Kopf"
    bpy.ops.object.duplicate()
    ops.detach()
    save_blend(tmp_path / "hero.blend")
    context = open_blend(tmp_path / "hero.blend")
    reopened = figure_of(bpy.data.objects["Hero"], context.scene)
    assert_same_properties(reopened.mass_properties(), expected, 1e-6)


@pytest.mark.parametrize("suffix", [".glb", ".fbx"])
def test_properties_survive_export(male, tmp_path, suffix):
    expected, path = properties_from_bones(male), str(tmp_path / f"male{suffix}")
    if suffix == ".glb":
        bpy.ops.export_scene.gltf(filepath=path, export_extras=True)
    else:
        bpy.ops.export_scene.fbx(filepath=path, use_custom_props=True, add_leaf_bones=False)
    new_blend()
    (bpy.ops.import_scene.gltf if suffix == ".glb" else bpy.ops.import_scene.fbx)(filepath=path)
    armature = next(o for o in bpy.data.objects if o.type == "ARMATURE")
    assert_same_properties(properties_from_bones(armature), expected, 1e-4)
    assert_same_properties(figure_of(armature, bpy.context.scene).mass_properties(), expected, 1e-4)


def test_the_mapping_is_shown_edited_saved_and_loaded(scene, tmp_path):
    armature, path = make_armature(), tmp_path / "bones.json"
    ops.recognize_bones()
    assert {"spine_4", "thigh_r"} <= set(drawn("YEADON_PT_character").properties)
    armature.yeadon_character.spine_2 = ""
    armature.yeadon_character.hand_l = "nothing"
    assert "no bone named 'nothing'" in drawn("YEADON_PT_character").text
    armature.yeadon_character.hand_l = "hand_l"
    ops.export_mapping(filepath=str(path))
    assert json.loads(path.read_text())["bones"]["spine"] == ["spine_1", "spine_3"]
    other = make_armature()
    ops.attach()
    assert "yeadon_mass" in other.pose.bones["spine_2"]
    ops.import_mapping(filepath=str(path))
    assert "Attach again" in drawn("YEADON_PT_character").text
    ops.attach()
    assert "yeadon_mass" not in other.pose.bones["spine_2"]


def test_a_moved_ring_changes_its_own_level_and_keeps_typed_values(male):
    ops.show_rings()
    rings, before = tagged_children(male, "yeadon_ring"), figure().body.measurements.values
    assert len(rings) == 43
    male.yeadon.La1p = 0.4
    bpy.context.view_layer.update()
    height = rings["Ls1"].matrix_world.translation.z
    rings["Ls1"].location.z = -0.06
    assert "Moved: waist." in drawn("YEADON_PT_character").text
    ops.measure_rings()
    after = figure().body.measurements.values
    assert {n for n in after if after[n] != before[n]} == {"La1p", "Ls1L", "Ls1p", "Ls1w"}
    assert after["Ls1L"] == pytest.approx(before["Ls1L"] - 0.06)
    assert after["Ls1p"] > before["Ls1p"] + 0.03
    assert rings["Ls1"].matrix_world.translation.z == pytest.approx(height - 0.06, abs=1e-5)
    rings["Ls2"].location.z = 0.3
    with pytest.raises(RuntimeError, match=r"ribs and the chest \(Ls2 and Ls3\) have passed"):
        ops.measure_rings()
    ops.measure_rings(reset=True)
    assert figure().body.measurements.values == pytest.approx({**before, "La1p": 0.4})


def test_leaving_out_a_mesh_with_the_skin_selected(male):
    bare = figure().body.mass
    skin_to(add_box("Pack", (0.3, 0.2, 0.4), (0, 0.2, 1.2)), male, "spine_03")
    select_only(bpy.context, bpy.data.objects["Body"])
    ops.attach()
    assert figure().body.mass > bare + 5
    assert "Pack" in drawn("YEADON_PT_character").texts
    ops.leave_out(part="Pack")
    ops.attach()
    assert figure().body.mass == pytest.approx(bare)
    with pytest.raises(RuntimeError, match="Did you mean Pack"):
        ops.leave_out(part="Pak")


@pytest.mark.parametrize("name", ["opensim", "walk.bvh"])
def test_transferred_motion_follows_the_characters_joints(opened, name):
    character = opened(name)
    action = character.animation_data.action
    ops.attach(mass=66.0)
    ops.transfer_motion()
    rig = bpy.context.object
    assert rig["yeadon_kind"] == "rig"
    assert character.animation_data.action == action != rig.animation_data.action
    pairs = {"foot.L": "LeftFoot", "shank.R": "RightLeg", "hand.R": "RightHand"}
    for frame in 1, 40, 104:
        bpy.context.scene.frame_set(frame)
        for ours, theirs in pairs.items():
            gap = (rig.pose.bones[ours].head - character.pose.bones[theirs].head).length
            assert gap < (0.002 if ours == "foot.L" else 0.01)
        wholes = properties_from_bones(rig), properties_from_bones(character)
        assert np.linalg.norm(wholes[0].com - wholes[1].com) < 0.025
        assert_near(wholes[0].inertia, wholes[1].inertia, 0.05)


def test_an_imported_character_does_not_take_an_action_of_the_scenes(sample, addon):
    path = sample("a_pose.glb")
    new_blend()
    bpy.ops.yeadon.import_character(filepath=str(path))
    for frame in 1, 10, 20:
        bpy.context.object.pose.bones[0].keyframe_insert("location", frame=frame)
    (first,) = playing_actions(bpy.context.object)
    bpy.ops.yeadon.import_character(filepath=str(path))
    assert first not in playing_actions(bpy.context.object)
