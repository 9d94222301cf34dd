"""What an animator does in a production scene."""

import bpy

from yeadon_addon.blender.data.modes import editing_bones
from yeadon_addon.blender.data.selection import select_only
from yeadon_addon.blender.headless.blend_files import new_blend


def publish(path):
    """Saves all objects as the collection Asset."""
    asset = bpy.data.collections.get("Asset") or bpy.data.collections.new("Asset")
    asset.use_fake_user = True
    for member in set(bpy.context.scene.objects) - set(asset.objects):
        asset.objects.link(member)
    bpy.ops.wm.save_as_mainfile(filepath=str(path), copy=True)


def override(path, editable=True):
    """The armature of a new override of a published file, selected."""
    with bpy.data.libraries.load(str(path), link=True) as (_, linked):
        linked.collections = ["Asset"]
    local = linked.collections[0].override_hierarchy_create(
        bpy.context.scene, bpy.context.view_layer, do_fully_editable=editable
    )
    armatures = (member for member in local.all_objects if member.type == "ARMATURE")
    armature = max(armatures, key=lambda member: len(member.data.bones))  # not a metarig
    bpy.context.view_layer.update()
    select_only(bpy.context, armature)
    return armature


def into_shot(folder, editable=True):
    """Publishes the open file, and overrides it in a new one."""
    publish(folder / "asset.blend")
    new_blend()
    return override(folder / "asset.blend", editable)


def reopen(folder):
    """Saves and opens as the File menu does, and gives the active object."""
    bpy.ops.wm.save_as_mainfile(filepath=str(folder / "shot.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(folder / "shot.blend"))
    return bpy.context.view_layer.objects.active


def duplicate(original, name, linked=False):
    """As Shift-D or Alt-D does. What was active stays so."""
    active = bpy.context.view_layer.objects.active
    select_only(bpy.context, original)
    bpy.ops.object.duplicate(linked=linked)
    copy = bpy.context.object
    copy.name = name
    select_only(bpy.context, active)
    return copy


def duplicate_bone(armature, original, name):
    """As an unparented control."""
    with editing_bones(bpy.context, armature) as bones:
        for bone in bones:
            bone.select = bone.select_head = bone.select_tail = False
        bones[original].select = bones[original].select_head = bones[original].select_tail = True
        (bones[original].parent or bones[original]).select_tail = True
        before = set(bones.keys())
        bpy.ops.armature.duplicate()
        (copy,) = (bone for bone in bones if bone.name not in before)
        copy.name, copy.parent = name, None


def add_empty(name, location=(0, 0, 0), data=None):
    added = bpy.data.objects.new(name, data)
    added.location = location
    bpy.context.scene.collection.objects.link(added)
    bpy.context.view_layer.update()
    return added


def place_of(target):
    bpy.context.view_layer.update()
    return tuple(target.matrix_world.translation)
