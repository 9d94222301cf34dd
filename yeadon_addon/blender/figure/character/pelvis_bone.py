"""A bone for hips that an importer made into the armature's object. It rides on the object."""

from typing import Any

import bpy
from bpy.types import Context, Object

from ....character.mapping import BoneMapping
from ....errors import Finding, Severity
from ...data import compat, keys
from ...data.modes import editing_bones
from .bones import mapped_skeleton


def add_pelvis_bone(context: Context, armature: Object, mapping: BoneMapping) -> list[Finding]:
    """Adds the bone if the mapping names the object. Nothing moves, since it stays at rest."""
    bones: Any = armature.data.bones
    name = mapping["pelvis"]
    if name in bones:
        return []
    tail = mapped_skeleton(armature, mapping, 1.0).tails[0]
    with editing_bones(context, armature) as edited:
        roots = [bone for bone in edited if bone.parent is None]
        pelvis = edited.new(name)
        pelvis.tail = tail
        for root in roots:
            root.parent = pelvis
    bones[name][keys.ADDED] = True
    message = f"The hips are the armature's object, so the pelvis gets a new bone, {name}, on that."
    return [Finding(Severity.NOTE, message)]


def remove_pelvis_bone(context: Context, armature: Object) -> None:
    """The bone stays if a baked action moves it."""
    for bone in [bone for bone in armature.pose.bones if bone.bone.pop(keys.ADDED, False)]:
        name, path = bone.name, bone.path_from_id()
        curves = (curve for action in bpy.data.actions for curve in compat.action_curves(action))
        if not any(curve.data_path.startswith(path) for curve in curves):
            with editing_bones(context, armature) as edited:
                edited.remove(edited[name])
