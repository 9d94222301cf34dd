"""Brings a character to its true size under an empty, which leaves its own transforms alone."""

from typing import Any

import bpy
from bpy.types import Context, Object

from ...data import keys
from ...data.selection import props_of
from .meshes import character_meshes


def scale_character(context: Context, armature: Object, factor: float) -> None:
    """Scales the character about the world's origin, so that the floor stays where it is."""
    if factor == 1.0:
        return
    holder = bpy.data.objects.new(f"{armature.name} scale", None)
    holder[keys.SCALER] = True
    armature.users_collection[0].objects.link(holder)
    if earlier := _root(armature).parent:
        holder.matrix_basis = earlier.matrix_basis
        unscale_character(context, armature)
    holder.scale = holder.scale * factor
    for root in set(map(_root, _members(context, armature))):
        root.parent = holder
        root.matrix_parent_inverse.identity()
    context.view_layer.update()


def unscale_character(context: Context, armature: Object) -> None:
    """The empty stays if it holds something else, such as a duplicate of the character."""
    holder = _root(armature).parent
    if holder is None:
        return
    for root in set(map(_root, _members(context, armature))):
        if root.parent == holder:
            root.parent = None
    if not holder.children:
        bpy.data.objects.remove(holder)


def _root(member: Object) -> Object:
    """The topmost of the user's objects above `member`."""
    while member.parent is not None and not member.parent.get(keys.SCALER):
        member = member.parent
    return member


def _members(context: Context, armature: Object) -> list[Object]:
    """The armature, its meshes and props, and the objects that its constraints aim at."""
    constraints: list[Any] = [
        constraint for owner in (armature, *armature.pose.bones) for constraint in owner.constraints
    ]
    targets = [getattr(c, name, None) for c in constraints for name in ("target", "pole_target")]
    props = props_of(armature, context.scene)
    return [armature, *character_meshes(armature, context.scene), *props, *filter(None, targets)]
