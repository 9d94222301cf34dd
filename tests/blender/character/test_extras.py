"""What is measured as the body, among the meshes that a character carries."""

import bpy
import pytest
from mathutils import Matrix

from testbed.characters import add_box, skin_to, skinned_copy
from yeadon_addon.blender.data.selection import select_only
from yeadon_addon.blender.data.storage import stored_definition
from yeadon_addon.blender.figure.character.bones import stored_standing
from yeadon_addon.blender.figure.character.setups import stored_setup
from yeadon_addon.blender.workflows.characters import attach
from yeadon_addon.character.sizing import Person


@pytest.fixture
def hero(rig):
    return skinned_copy(rig)


def attached(armature, **person):
    findings = attach(bpy.context, armature, Person(**person), None)
    return stored_definition(armature).body, " ".join(finding.message for finding in findings)


def hang_from(mesh, armature, bone):
    mesh.parent, mesh.parent_type, mesh.parent_bone = armature, "BONE", bone
    bpy.context.view_layer.update()
    mesh.matrix_world = Matrix()
    bpy.context.view_layer.update()


def test_gear_on_bones_of_its_own_is_left_out(hero):
    armature, _ = hero
    before = attached(armature)[0].mass
    bpy.ops.yeadon.detach()
    bpy.ops.object.mode_set(mode="EDIT")
    bones = armature.data.edit_bones
    pack = bones.new("pack")
    pack.head, pack.tail, pack.parent = (0, 0.2, 1.2), (0, 0.3, 1.2), bones[0]
    bpy.ops.object.mode_set(mode="OBJECT")
    skin_to(add_box("Pack", (0.3, 0.3, 0.5), (0, 0.25, 1.2)), armature, "pack")
    assert attached(armature)[0].mass == pytest.approx(before)
    assert stored_setup(armature).left_out == ("Pack",)


def test_a_rigid_head_is_measured_but_a_hat_is_not(hero):
    armature, skin = hero
    stature = attached(armature)[0].stature
    bone = stored_setup(armature).mapping["head"]
    head = bpy.data.objects.new("Face", skin.data.copy())
    bpy.context.scene.collection.objects.link(head)
    hang_from(head, armature, bone)
    bpy.ops.yeadon.detach()
    attached(armature)
    assert stored_setup(armature).left_out == ("Face",)

    bpy.ops.yeadon.detach()
    neck = armature.data.bones[bone].head_local.z
    for lower, upper in zip(skin.data.vertices, head.data.vertices, strict=True):
        lower.co.z, upper.co = (
            min(lower.co.z, neck),
            upper.co if upper.co.z >= neck else (0, 0, neck),
        )
    assert attached(armature)[0].stature == pytest.approx(stature, abs=0.01)
    assert stored_setup(armature).left_out == ()


def test_a_mesh_that_is_far_too_bulky_gets_a_warning(hero):
    armature, skin = hero
    assert "As flesh" not in attached(armature)[1]
    for vertex in skin.data.vertices:
        vertex.co.y *= 2.2
    assert "As flesh the mesh weighs" in attached(armature)[1]
    assert "As flesh" not in attached(armature, mass=80)[1]


def test_a_skin_that_was_bound_in_mid_stride_is_stood_up(hero):
    armature, skin = hero
    upright = attached(armature)[0]
    name = stored_setup(armature).mapping["thigh_l"]
    bpy.ops.yeadon.detach()
    thigh = armature.pose.bones[name]
    standing, hip = thigh.matrix.copy(), Matrix.Translation(thigh.head)
    thigh.matrix = hip @ Matrix.Rotation(0.5, 4, "X") @ hip.inverted() @ standing
    select_only(bpy.context, skin)
    bpy.ops.object.modifier_apply(modifier="Armature")
    skin.modifiers.new("Armature", "ARMATURE").object = armature
    select_only(bpy.context, armature)
    bpy.ops.object.mode_set(mode="POSE")
    bpy.ops.pose.armature_apply()
    bpy.ops.object.mode_set(mode="OBJECT")
    thigh.matrix = standing
    for frame in 1, 30:
        thigh.keyframe_insert("rotation_quaternion", frame=frame)
    body = attached(armature)[0]
    assert stored_standing(armature).moves
    assert body.stature == pytest.approx(upright.stature, abs=0.01)
    assert body.mass == pytest.approx(upright.mass, rel=0.03)
