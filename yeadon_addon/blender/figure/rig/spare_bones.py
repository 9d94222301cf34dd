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

_POSE_SETTINGS = {
    "ik_stretch": 0.0,
    **{
        f"{name}_{axis}": 0
        for name in ("lock_ik", "use_ik_limit", "ik_stiffness")
        for axis in "xyz"
    },
}
_BONE_SETTINGS = {
    "use_deform": True,
    "use_inherit_rotation": True,
    "inherit_scale": "FULL",
    "bbone_segments": 1,
}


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
    bones = armature.pose.bones
    plain = {name for segment, name in spare.items() if _is_plain(bones[name], segment, body)}
    plain -= _aimed_at(armature) | _skinned_to(armature) | _in_drivers(armature, plain)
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
        and _has_defaults(bone, _POSE_SETTINGS)
        and _has_defaults(bone.bone, _BONE_SETTINGS)
        and not (custom or bone.custom_shape or bone.bone.collections)
    )


def _has_defaults(owner: Any, defaults: dict[str, Any]) -> bool:
    return all(getattr(owner, name) == value for name, value in defaults.items())


def _skinned_to(armature: Object) -> set[str]:
    skins = (o for o in bpy.data.objects if o.vertex_groups and o.find_armature() == armature)
    return {group.name for skin in skins for group in skin.vertex_groups}


def _in_drivers(armature: Object, names: set[str]) -> set[str]:
    """Those of the bones that a driver sets or reads. It would stay off once it had failed."""
    blocks: list[Any] = [armature, *bpy.data.user_map(subset=[armature])[armature]]
    blocks += [block.node_tree for block in blocks if getattr(block, "node_tree", None)]
    animations = [a for block in blocks if (a := getattr(block, "animation_data", None))]
    curves = [curve for animation in animations for curve in animation.drivers]
    inputs = [t for c in curves for v in c.driver.variables for t in v.targets if t.id == armature]
    paths = [c.data_path for c in curves if c.id_data == armature] + [t.data_path for t in inputs]
    in_paths = {name for name in names if any(f'bones["{name}"]' in path for path in paths)}
    return in_paths | {target.bone_target for target in inputs}


def _aimed_at(armature: Object) -> set[str]:
    """The bones that any constraint or modifier has as its target."""
    owners = [o for each in bpy.data.objects for o in (each, *getattr(each.pose, "bones", ()))]
    aims = [aim for o in owners for c in o.constraints for aim in getattr(c, "targets", [c])]
    aims += [modifier for each in bpy.data.objects for modifier in each.modifiers]
    fields = ("target", "subtarget"), ("pole_target", "pole_subtarget"), ("object", "subtarget")
    return {
        getattr(aim, bone, "")
        for aim in aims
        for target, bone in fields
        if getattr(aim, target, None) == armature
    }
