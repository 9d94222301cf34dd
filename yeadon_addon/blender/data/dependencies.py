"""What Blender must evaluate to place some bones and objects."""

import re
from collections.abc import Collection, Iterable, Iterator
from typing import Any, TypeAlias

import bpy
from bpy.types import ID, Object, PoseBone

Source: TypeAlias = ID | PoseBone

_BONE_PATH = re.compile(r'(?:pose\.)?bones\["((?:[^"\\]|\\.)*)"\]')
_AIMS = (
    ("target", "subtarget"),
    ("pole_target", "pole_subtarget"),
    ("space_object", "space_subtarget"),
)


def sources_of(wanted: Iterable[Source]) -> set[Source] | None:
    """They, and all that they depend on. None if a modifier or a script could read anything."""
    found = _traced(wanted)
    return None if any(map(_is_opaque, found)) else found


def with_sources(objects: Collection[Object]) -> list[Object]:
    """They, and the objects that move them or their bones by parents, constraints and drivers."""
    bones = (bone for member in objects if member.pose for bone in member.pose.bones)
    found = (source for source in _traced([*objects, *bones]) if isinstance(source, Object))
    return sorted(found, key=lambda source: source.name)


def _traced(wanted: Iterable[Source]) -> set[Source]:
    waiting = list(wanted)
    found = set(waiting)
    for source in waiting:
        new = set(filter(None, _read_by(source))) - found
        found |= new
        waiting += new
    return found


def _is_opaque(source: Any) -> bool:
    if isinstance(source, Object) and source.modifiers:
        return True
    return any(d.type == "SCRIPTED" and not d.is_simple_expression for d in _drivers(source))


def _read_by(source: Any) -> Iterator[Any]:
    """Every driver of an armature counts, whichever bone it drives."""
    if isinstance(source, PoseBone):
        yield from (source.id_data, source.parent, *_handles(source))
        if source.is_in_ik_chain:  # a bone beyond it turns it
            yield from (child for child in source.children if child.is_in_ik_chain)
    elif isinstance(source, Object):
        yield from (source.data, *_aimed_at(source.parent, source.parent_bone))
    yield getattr(source, "shape_keys", None)
    for constraint in getattr(source, "constraints", ()):
        for aim in constraint, *getattr(constraint, "targets", ()):
            for target, bone in _AIMS:
                yield from _aimed_at(getattr(aim, target, None), getattr(aim, bone, ""))
    for driver in _drivers(source):
        for aim in (aim for variable in driver.variables for aim in variable.targets):
            yield from _aimed_at(aim.id, aim.bone_target)
            if "bones[" in aim.data_path and getattr(aim.id, "pose", None):
                named = _BONE_PATH.match(aim.data_path)
                bones = aim.id.pose.bones
                yield from [bones.get(bpy.utils.unescape_identifier(named[1]))] if named else bones


def _handles(bone: Any) -> Iterator[PoseBone | None]:
    """The bones that bend a B-Bone, along which another may ride."""
    if bone.bone.bbone_segments > 1:
        yield from (bone.bbone_custom_handle_start, bone.bbone_custom_handle_end, bone.child)


def _aimed_at(target: Any, bone: str) -> Iterator[Source | None]:
    yield target
    if bone and getattr(target, "pose", None):
        yield target.pose.bones.get(bone)


def _drivers(source: Any) -> list[Any]:
    animation = getattr(source, "animation_data", None)
    return [curve.driver for curve in animation.drivers] if animation else []
