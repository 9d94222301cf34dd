"""What happens to a rig in a real file: undo, copies, renaming, saving and damage."""

import bpy
import pytest

from support.blender import properties_from_bones
from support.comparing import assert_same_properties
from support.layouts import drawn
from testbed.rigs import make_rig, solids_of, world_mesh
from testbed.subjects import random_subject
from yeadon_addon import YeadonError
from yeadon_addon.blender.data.selection import select_only
from yeadon_addon.blender.data.storage import stored_definition
from yeadon_addon.blender.figure.kinds import figure_of
from yeadon_addon.blender.headless.blend_files import new_blend, open_blend, save_blend


def volume(rig, solid):
    return float(world_mesh(solids_of(rig)[solid]).mass_properties().mass)


def test_saving_and_reopening_keeps_every_double(rig, tmp_path):
    definition = stored_definition(rig)
    save_blend(tmp_path / "rig.blend")
    new_blend()
    reopened = open_blend(tmp_path / "rig.blend").scene.objects["human"]
    assert stored_definition(reopened).measurements == random_subject(seed=1)
    assert stored_definition(reopened) == definition
    reopened.yeadon.Lj3L = 0.43
    assert reopened.data.bones["thigh.L"].length == pytest.approx(0.43)


def test_an_appended_rig_works_beside_one_of_the_same_name(rig, tmp_path):
    mass = rig["yeadon_total_mass"]
    save_blend(tmp_path / "rig.blend")
    context = new_blend()
    first = make_rig(random_subject(2))
    before = volume(first, "s1")
    bpy.ops.wm.append(directory=str(tmp_path / "rig.blend" / "Collection"), filename="human")
    appended = context.scene.objects["human.001"]
    assert figure_of(appended, context.scene).body.mass == mass
    appended.yeadon.Ls1L = 0.15
    assert appended["yeadon_total_mass"] != mass
    assert volume(first, "s1") == before


@pytest.mark.parametrize("linked", [False, True])
def test_a_duplicate_is_independent(rig, linked):
    before = properties_from_bones(rig), volume(rig, "j2")
    bpy.ops.object.select_all(action="SELECT")
    bpy.ops.object.duplicate(linked=linked)
    copy = bpy.context.view_layer.objects.active
    copy.yeadon.Lj3L = 0.35
    assert volume(copy, "j2") != before[1]
    assert volume(rig, "j2") == before[1]
    assert_same_properties(properties_from_bones(rig), before[0], 1e-12)


def test_renaming_anything_is_harmless(scene, rig):
    rig.name, rig.data.bones["thigh.L"].name, solids_of(rig)["j1"].name = "Ada", "femur", "top"
    rig.yeadon.Lj3L = 0.43
    assert rig.data.bones["femur"].length == pytest.approx(0.43)
    assert (len(rig.data.bones), len(solids_of(rig))) == (16, 40)
    assert solids_of(rig)["j1"].name == "top"
    assert "femur" in figure_of(rig, scene).bones


def test_undo_returns_fields_bones_and_meshes(rig):
    before = rig.yeadon.Lj3L, rig["yeadon_total_mass"], volume(rig, "j2")
    bpy.ops.ed.undo_push(message="before")
    rig.yeadon.Lj3L = 0.3
    bpy.ops.ed.undo_push(message="after")
    bpy.ops.ed.undo()
    rig = bpy.data.objects["human"]
    assert (rig.yeadon.Lj3L, rig["yeadon_total_mass"], volume(rig, "j2")) == before
    assert rig.data.bones["thigh.L"].length == pytest.approx(before[0])


def test_disabling_and_enabling_the_addon_loses_nothing(addon, rig):
    length = rig.yeadon.Lj3L
    addon.unregister()
    assert not hasattr(rig, "yeadon")
    assert not hasattr(bpy.types, "YEADON_PT_body")
    addon.register()
    assert rig.yeadon.Lj3L == length


def test_a_scaled_rig_is_refused_until_the_scale_is_applied_to_the_body(scene, rig):
    mass, moments = rig["yeadon_total_mass"], properties_from_bones(rig).moments
    rig.scale = (2, 2, 2)
    with pytest.raises(YeadonError, match="is scaled"):
        figure_of(rig, scene)
    assert "yeadon.apply_scale" in drawn("YEADON_PT_body").operators
    bpy.ops.yeadon.apply_scale()
    assert figure_of(rig, scene).body.mass == pytest.approx(8 * mass)
    assert properties_from_bones(rig).moments == pytest.approx(32 * moments, rel=1e-5)


def delete_a_bone(rig):
    bpy.ops.object.mode_set(mode="EDIT")
    rig.data.edit_bones.remove(rig.data.edit_bones["shank.L"])
    bpy.ops.object.mode_set(mode="OBJECT")


def apply_a_scale(rig):
    rig.scale = (2, 2, 2)
    bpy.ops.object.transform_apply()


def delete_a_solid(rig):
    bpy.data.objects.remove(solids_of(rig)["a3"])


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (delete_a_bone, "lost bones: shank.L"),
        (apply_a_scale, "no longer match"),
        (delete_a_solid, "missing: a3"),
    ],
)
def test_damage_is_named_and_rebuild_repairs_it(rig, damage, message):
    whole = properties_from_bones(rig)
    solids = {name: world_mesh(target).vertices for name, target in solids_of(rig).items()}
    damage(rig)
    assert message in drawn("YEADON_PT_body").text
    bpy.ops.yeadon.rebuild()
    assert "yeadon.rebuild" not in drawn("YEADON_PT_body").operators
    assert_same_properties(properties_from_bones(rig), whole, 1e-6)
    for name, vertices in solids.items():
        assert world_mesh(solids_of(rig)[name]).vertices == pytest.approx(vertices, abs=1e-5)


def test_a_rig_from_a_newer_release_is_left_untouched(rig):
    rig["yeadon_format_version"] += 1
    assert rig.yeadon.Lj3L == 0
    before = {key: str(value) for key, value in rig.items()}
    with pytest.raises(RuntimeError, match="newer Yeadon Rig"):
        bpy.ops.yeadon.rebuild()
    assert "newer Yeadon Rig" in drawn("YEADON_PT_body").text
    assert {key: str(value) for key, value in rig.items()} == before


def test_editing_gives_back_the_users_mode_and_selection(scene, rig):
    other = make_rig(random_subject(2))
    rig.hide_set(True)
    bpy.ops.object.mode_set(mode="EDIT")
    rig.yeadon.Lj3L = 0.43
    assert rig.data.bones["thigh.L"].length == pytest.approx(0.43)
    assert (bpy.context.view_layer.objects.active, other.mode) == (other, "EDIT")
    assert rig.hide_get()
    bpy.ops.object.mode_set(mode="OBJECT")
    rig.hide_set(False)
    select_only(bpy.context, rig)
    bpy.ops.object.mode_set(mode="POSE")
    rig.yeadon.Lj3L = 0.41
    assert rig.mode == "POSE"
