"""The bones that a body with fewer segments does not need. Those that the user has used stay."""

from dataclasses import replace
from typing import Any

import bpy
from bpy.types import Object

from ....body.body import Body, build_body
from ....body.naming import bone_name
from ....body.options import SEGMENT_COUNTS
from ....body.segments import segmentation
from ...data import keys
from ...data.storage import BONE_PROPERTIES
from .limits import is_plain_limit


def fuller_body(body: Body, segment: str) -> Body | None:
    """The same person with the fewest segments among which `segment` is."""
    for count in SEGMENT_COUNTS:
        if any(each.name == segment for each in segmentation(count)):
            return build_body(body.measurements, replace(body.options, segments=count))
    return None


def unused_bones(armature: Object, spare: dict[str, str], body: Body) -> set[str]:
    """Those among the `spare` bones, by their segments, that can go and come back unchanged."""
    if not spare:
        return set()
    bones, aimed_at = armature.pose.bones, _aimed_at(armature)
    plain = {name for segment, name in spare.items() if _is_plain(bones[name], segment, body)}
    plain -= aimed_at
    return {name for name in plain if plain >= {b.name for b in bones[name].children_recursive}}


def _is_plain(bone: Any, segment: str, body: Body) -> bool:
    if (fuller := fuller_body(body, segment)) is None:
        return False
    index = fuller.tree.index(segment)
    custom = {*bone.keys(), *bone.bone.keys()} - {keys.SEGMENT, *BONE_PROPERTIES}
    locks = *bone.lock_location, *bone.lock_scale, *(not lock for lock in bone.lock_rotation)
    return (
        bone.name == bone_name(fuller.segments[index])
        and bone.rotation_mode == "QUATERNION"
        and all(locks)
        and all(is_plain_limit(constraint, fuller, index) for constraint in bone.constraints)
        and bone.color.palette == bone.bone.color.palette == "DEFAULT"
        and not (custom or bone.custom_shape or bone.bone.collections)
    )


def _aimed_at(armature: Object) -> set[str]:
    """The bones that any constraint has as its target."""
    owners = [o for each in bpy.data.objects for o in (each, *getattr(each.pose, "bones", ()))]
    aims = [aim for o in owners for c in o.constraints for aim in getattr(c, "targets", [c])]
    return {
        getattr(aim, bone, "")
        for aim in aims
        for target, bone in (("target", "subtarget"), ("pole_target", "pole_subtarget"))
        if getattr(aim, target, None) == armature
    }
