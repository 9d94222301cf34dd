"""A character that is linked into a shot, with a library override."""

import bpy
import numpy as np
import pytest

from support.blender import properties_from_bones
from support.layouts import drawn
from support.studio import into_shot, override, publish, reopen
from testbed.animating import boxes_in, joint_path, tumbling_rig
from testbed.characters import add_box, make_armature
from testbed.skeletons import humanoid
from yeadon_addon.blender.data.followers import tagged_children
from yeadon_addon.blender.data.selection import has_body
from yeadon_addon.blender.figure.kinds import active_figure, current_figure
from yeadon_addon.blender.headless.blend_files import new_blend, open_blend

ops = bpy.ops.yeadon


def assert_mass(armature, mass):
    assert current_figure(bpy.context, armature).body.mass == pytest.approx(mass)
    assert properties_from_bones(armature).mass == pytest.approx(mass)


@pytest.mark.parametrize("editable", [True, False])
@pytest.mark.parametrize("size", [1, 100])
def test_attaching_and_detaching_in_a_shot_last(scene, tmp_path, size, editable):
    make_armature(humanoid().skeleton().scaled(size))
    into_shot(tmp_path, editable)
    ops.attach(mass=66)
    ops.show_solids()
    other = override(tmp_path / "asset.blend").name
    for _ in range(2):
        reopen(tmp_path)
        assert_mass(hero := bpy.data.objects["Hero", None], 66)
        assert len(tagged_children(hero, "yeadon_solid")) == 40
        assert not has_body(bpy.data.objects[other, None])
    bpy.context.view_layer.objects.active = hero
    ops.detach()
    assert not has_body(reopen(tmp_path))
    assert (len(bpy.context.scene.objects), len(bpy.data.texts)) == (2, 0)


def test_a_shot_changes_or_removes_the_assets_body_for_itself_alone(scene, tmp_path):
    make_armature()
    ops.attach(mass=70)
    ops.show_solids()
    names = [into_shot(tmp_path).name]
    ops.attach(mass=110)
    names.append(override(tmp_path / "asset.blend").name)
    ops.detach()
    names.append(override(tmp_path / "asset.blend").name)
    reopen(tmp_path)
    open_blend(tmp_path / "asset.blend").object.yeadon.weighed_mass = 75
    publish(tmp_path / "asset.blend")
    open_blend(tmp_path / "shot.blend")
    for _ in "opened", "reloaded":
        heavy, bare, untouched = (bpy.data.objects[name, None] for name in names)
        assert_mass(heavy, 110)
        assert_mass(untouched, 75)
        assert not has_body(bare)
        assert not any(solid.visible_get() for solid in bare.children)
        bpy.data.libraries[0].reload()
        bpy.context.view_layer.update()


def test_a_body_returns_when_the_add_on_is_enabled_in_an_open_shot(scene, addon, tmp_path):
    make_armature()
    into_shot(tmp_path)
    ops.attach(mass=66)
    reopen(tmp_path)
    addon.unregister()
    try:
        bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "shot.blend"))
        hero = bpy.context.object
        bpy.context.view_layer.update()
        assert not has_body(hero)
    finally:
        addon.register()
    bpy.context.view_layer.update()
    assert has_body(hero)
    assert_mass(hero, 66)


def test_a_shot_saved_while_its_asset_is_missing_keeps_its_body(scene, tmp_path):
    make_armature()
    into_shot(tmp_path)
    ops.attach(mass=66)
    reopen(tmp_path)
    (tmp_path / "asset.blend").rename(tmp_path / "away.blend")
    open_blend(tmp_path / "shot.blend")
    reopen(tmp_path)
    (tmp_path / "away.blend").rename(tmp_path / "asset.blend")
    assert_mass(open_blend(tmp_path / "shot.blend").object, 66)


def test_the_assets_props_count_in_each_override(rig, tmp_path):
    add_box("Bag", (0.2, 0.2, 0.2), (0, 0.2, 1)).select_set(True)
    ops.add_prop(mass=9)
    mass = active_figure(bpy.context).mass_properties().mass
    into_shot(tmp_path)
    override(tmp_path / "asset.blend")
    reopen(tmp_path)
    assert active_figure(bpy.context).mass_properties().mass == pytest.approx(mass)
    ops.remove_prop(name="Bag.001")
    reopen(tmp_path)
    assert active_figure(bpy.context).mass_properties().mass == pytest.approx(mass - 9)
    assert current_figure(bpy.context, bpy.data.objects["human", None]).props


def test_a_layers_influence_and_the_mass_to_attach_can_be_set_in_a_shot(scene, tmp_path):
    make_armature()
    hero = into_shot(tmp_path)
    assert "mass" in drawn("YEADON_PT_character").properties
    ops.attach()
    for frame in 1, 12:
        hero.keyframe_insert("location", frame=frame)
    bpy.context.scene.frame_end = 12
    ops.simulate_fall()
    ops.bake_fall()
    assert hero.is_property_overridable_library("yeadon_repair_influence")
    hero.yeadon_repair_influence = 0.25
    path = joint_path(hero, 1, 12)
    for _ in range(2):
        hero = reopen(tmp_path)
        assert hero.yeadon_repair_influence == 0.25
        assert joint_path(hero, 1, 12) == pytest.approx(path, abs=1e-5)


def test_settings_contacts_and_curves_are_saved_with_the_shot(scene, cli, tmp_path):
    tumbling_rig(12)
    ops.add_contact()
    rig = into_shot(tmp_path)
    for group in rig.yeadon_analysis, rig.yeadon_flight, rig.yeadon_analysis.contacts[0]:
        fields = set(group.bl_rna.properties.keys()) - {"rna_type", "name"}
        assert all(group.is_property_overridable_library(field) for field in fields)
    rig.yeadon_analysis.friction, rig.yeadon_flight.landing = 0.25, 9
    for frame in 2, 3, 4:
        bpy.context.scene.frame_set(frame)
        ops.add_contact()
    ops.analyze()
    count, rig = len(bpy.data.objects), reopen(tmp_path)
    assert rig.yeadon_analysis.curves.animation_data.action
    ops.remove_contact(index=2)
    with pytest.raises(RuntimeError, match="comes from the file"):
        ops.remove_contact(index=0)
    ops.analyze()
    rig = reopen(tmp_path)
    assert len(bpy.data.objects) == count
    assert cli("analyze", tmp_path / "shot.blend", "-o", tmp_path / "a.csv")[0] == 0
    settings = bpy.context.object.yeadon_analysis
    assert [contact.frame_start for contact in settings.contacts] == [1, 2, 4]
    assert (settings.friction, settings.id_data.yeadon_flight.landing) == (0.25, 9)


@pytest.mark.parametrize("resaved", [False, True])
def test_settings_that_the_asset_never_had_last_even_without_the_addon(
    addon, rig, tmp_path, resaved
):
    rig = into_shot(tmp_path)
    rig.yeadon_analysis.friction, rig.yeadon_flight.velocity = 0.25, (1, 2, 3)
    for limb in "hand_l", "foot_r":
        ops.add_contact()
        rig.yeadon_analysis.contacts[-1].limb = limb
    reopen(tmp_path)
    if resaved:
        addon.unregister()
        reopen(tmp_path)
        reopen(tmp_path)
        addon.register()
    rig = open_blend(tmp_path / "shot.blend").object
    assert (rig.yeadon_analysis.friction, rig.yeadon_flight.velocity[:]) == (0.25, (1, 2, 3))
    assert [contact.limb for contact in rig.yeadon_analysis.contacts] == ["hand_l", "foot_r"]


def test_a_directed_fall_and_its_settings_outlast_reopening(rig, tmp_path):
    into_shot(tmp_path)
    ops.use_fall_preset(preset="TRIP")
    rig = reopen(tmp_path)
    assert [len(rig.yeadon_simulation.pushes), len(rig.yeadon_simulation.holds)] == [2, 1]
    ops.simulate_fall()
    ops.bake_fall()
    assert joint_path(reopen(tmp_path), 60, 60)[0, 0, 2] < 0.4


@pytest.mark.parametrize("ending", ["bake_ragdoll", "remove_ragdoll"])
def test_a_ragdoll_outlasts_reopening(scene, tmp_path, ending):
    tumbling_rig(12).yeadon.joint_limits = True
    rig = into_shot(tmp_path)
    animated = joint_path(rig, 1, 10)
    bpy.context.scene.frame_end = 10
    bpy.context.scene.frame_set(5)
    ops.add_ragdoll()
    fall = joint_path(rig, 1, 10)
    assert np.abs(fall - animated).max() > 0.1
    assert joint_path(reopen(tmp_path), 1, 10) == pytest.approx(fall, abs=1e-3)
    getattr(ops, ending)()
    rig = reopen(tmp_path)
    assert not boxes_in(bpy.context.scene)
    assert not rig.get("yeadon_ragdoll")
    expected = fall if ending == "bake_ragdoll" else animated
    assert joint_path(rig, 1, 10) == pytest.approx(expected, abs=0.01)


def test_a_linked_rigs_measurements_are_changed_in_its_own_file(rig, tmp_path):
    rig = into_shot(tmp_path)
    with pytest.raises(RuntimeError, match="change its body there"):
        ops.copy_side()
    assert "yeadon_draft" not in rig


@pytest.mark.parametrize("link", [False, True])
def test_a_shots_body_goes_with_its_scene_to_another_file(scene, tmp_path, link):
    make_armature()
    into_shot(tmp_path)
    ops.attach(mass=66)
    bpy.context.scene.name = "Shot"
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "animation.blend"))
    new_blend()
    with bpy.data.libraries.load(str(tmp_path / "animation.blend"), link=link) as (_, brought):
        brought.scenes = ["Shot"]
    for _ in range(2):
        reopen(tmp_path)
        hero = bpy.data.scenes["Shot"].objects["Hero"]
        assert sum(bone.get("yeadon_mass", 0) for bone in hero.pose.bones) == pytest.approx(66)


def test_making_it_local_puts_the_shots_masses_on_the_bones(scene, tmp_path):
    make_armature()
    ops.attach(mass=70)
    into_shot(tmp_path)
    ops.attach(mass=110)
    bpy.ops.object.make_local(type="ALL")
    hero = reopen(tmp_path)
    assert sum(bone.get("yeadon_mass", 0) for bone in hero.data.bones) == pytest.approx(110)
    assert not bpy.data.texts
    assert not bpy.context.scene.get("yeadon_overrides")


def test_a_users_own_property_does_not_part_a_shot_from_the_assets_body(scene, tmp_path):
    make_armature()["character"] = "hero"
    ops.attach(mass=70)
    into_shot(tmp_path)["character"] = "double"
    reopen(tmp_path)
    open_blend(tmp_path / "asset.blend").object.yeadon.weighed_mass = 75
    publish(tmp_path / "asset.blend")
    assert_mass(open_blend(tmp_path / "shot.blend").object, 75)
