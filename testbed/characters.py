"""Made-up characters in Blender."""

import bpy
import numpy as np
from mathutils import Vector

from testbed.rigs import solids_of, world_mesh
from testbed.skeletons import humanoid
from yeadon_addon.blender.data.selection import select_only
from yeadon_addon.blender.figure.character.bones import read_skeleton


def make_armature(skeleton=None, seed=0):
    """Selected, with random rolls and tails."""
    skeleton, rng = skeleton or humanoid().skeleton(), np.random.default_rng(seed)
    armature = bpy.data.objects.new("Hero", bpy.data.armatures.new("Hero"))
    bpy.context.scene.collection.objects.link(armature)
    bpy.context.view_layer.update()
    select_only(bpy.context, armature)
    bpy.ops.object.mode_set(mode="EDIT")
    bones = armature.data.edit_bones
    for name, parent, head in zip(skeleton.names, skeleton.parents, skeleton.heads, strict=True):
        bone = bones.new(name)
        bone.head = head
        bone.tail = bone.head + Vector(rng.normal(size=3)) * float(np.ptp(skeleton.heads)) / 40
        bone.roll = rng.uniform(-3, 3)
        bone.parent = bones[skeleton.names[parent]] if parent >= 0 else None
    bpy.ops.object.mode_set(mode="OBJECT")
    return armature


def pose_at_random(armature, seed=0):
    rng = np.random.default_rng(seed)
    for bone in armature.pose.bones:
        bone.rotation_mode = "XYZ"
        bone.rotation_euler = rng.uniform(-0.5, 0.5, 3)
    bpy.context.view_layer.update()


def add_box(name, size, location=(0, 0, 0)):
    corners = [np.multiply(size, np.subtract(c, 0.5)) for c in np.ndindex(2, 2, 2)]
    faces = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]
    box = bpy.data.objects.new(name, bpy.data.meshes.new(name))
    box.data.from_pydata(corners, [], faces)
    box.location = location
    bpy.context.scene.collection.objects.link(box)
    bpy.context.view_layer.update()
    return box


def skin_to(mesh, armature, bone):
    mesh.vertex_groups.new(name=bone).add(range(len(mesh.data.vertices)), 1.0, "REPLACE")
    mesh.modifiers.new("Armature", "ARMATURE").object = armature
    return mesh


def skinned_copy(rig):
    """A generated rig as any other character: a bare armature, selected, and one skinned mesh."""
    solids, vertices, faces, members = solids_of(rig).values(), [], [], {}
    for solid in solids:
        mesh, start = world_mesh(solid), len(vertices)
        vertices += mesh.vertices.tolist()
        faces += (mesh.triangles + start).tolist()
        members.setdefault(solid.parent_bone, []).extend(range(start, len(vertices)))
    armature = make_armature(read_skeleton(rig, 1.0))
    skin = bpy.data.objects.new("Skin", bpy.data.meshes.new("Skin"))
    skin.data.from_pydata(vertices, [], faces)
    for bone, indices in members.items():
        skin.vertex_groups.new(name=bone).add(indices, 1.0, "REPLACE")
    skin.modifiers.new("Armature", "ARMATURE").object = armature
    bpy.context.scene.collection.objects.link(skin)
    return armature, skin
