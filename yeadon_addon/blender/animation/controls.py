"""What has to be keyed to move a figure's links: its own bones, or the controls that drive them."""

from collections.abc import Iterator
from typing import Any, NamedTuple, TypeAlias

from bpy.types import Object, PoseBone

from ...motion.ik.limbs import limbs_of
from ..figure.figure import Figure

Owner: TypeAlias = PoseBone | Object

# Each control of a Rigify limb, and the segment that it moves with. Targets come first.
_RIGIFY = {
    "foot_ik": "foot",
    "hand_ik": "hand",
    "thigh_ik_target": "thigh",
    "upper_arm_ik_target": "upper_arm",
    "thigh_ik": "thigh",
    "upper_arm_ik": "upper_arm",
    "thigh_fk": "thigh",
    "shin_fk": "shank",
    "foot_fk": "foot",
    "upper_arm_fk": "upper_arm",
    "forearm_fk": "forearm",
    "hand_fk": "hand",
    # Its IK shortens a limb by a per cent or so as it bends; these take that out again.
    "thigh_tweak": "thigh",
    "shin_tweak": "shank",
    "upper_arm_tweak": "upper_arm",
    "forearm_tweak": "forearm",
}
_COPYING = {"COPY_TRANSFORMS", "COPY_LOCATION", "COPY_ROTATION"}


class Handle(NamedTuple):
    """`owner` has to move as the link does, unless an earlier handle has already taken it along."""

    owner: Owner
    link: int


def handles_of(figure: Figure) -> list[Handle]:
    """In the order in which they must be placed."""
    bones = [figure.armature.pose.bones[name] for name in figure.bones]
    handles = [
        *(Handle(carrier, 0) for carrier in _carriers(figure.armature, bones[0])),
        *(
            Handle(prop, link)
            for link, prop in enumerate(figure.props, start=len(bones))
            if not prop.find_armature() and prop.parent is None and is_free(prop)
        ),
        *(list(_rigify_controls(figure)) or _targets(figure, bones)),
        *(Handle(bone, link) for link, bone in enumerate(bones) if is_free(bone)),
    ]
    # A control that is listed twice keeps its first place and its last link.
    return list({handle.owner: handle for handle in handles}.values())


def is_free(owner: Owner) -> bool:
    """Whether its own channels say where it is."""
    return all(c.type == "IK" or c.type.startswith("LIMIT") for c in _constraints(owner))


def _carriers(armature: Object, pelvis: PoseBone) -> list[PoseBone]:
    """The pelvis if it can be moved, or else the rig's roots, which take every control along."""
    if is_free(pelvis) and not pelvis.bone.use_connect and not _is_rigify(armature):
        return [pelvis]
    return [bone for bone in armature.pose.bones if bone.parent is None and is_free(bone)]


def _rigify_controls(figure: Figure) -> Iterator[Handle]:
    bones, segments = figure.armature.pose.bones, figure.subject.segments
    if not _is_rigify(figure.armature):
        return
    for name, link in (
        ("torso", 0),
        *(
            (f"{control}.{side.upper()}", segments.index(f"{kind}_{side}"))
            for control, kind in _RIGIFY.items()
            for side in "lr"
            if f"{kind}_{side}" in segments
        ),
    ):
        if name in bones:
            yield Handle(bones[name], link)


def _targets(figure: Figure, bones: list[PoseBone]) -> Iterator[Handle]:
    """What the bones copy or reach for, on any other rig."""
    ends = {
        link: (limb.holder, int(limb.upper[0]))
        for limb in limbs_of(figure.subject)
        for link in (int(limb.lower[0]), limb.holder)
    }
    for link, bone in enumerate(bones):
        yield from _followed(bone, link, *ends.get(link, (link, link)), seen={bone})


def _followed(owner: Owner, link: int, end: int, upper: int, seen: set[Owner]) -> Iterator[Handle]:
    for constraint in _constraints(owner):
        aims = [("target", "subtarget", end if constraint.type == "IK" else link)]
        if constraint.type == "IK":
            aims.append(("pole_target", "pole_subtarget", upper))
        for object_field, bone_field, mover in aims:
            target = getattr(constraint, object_field, None)
            if target is not None and target.pose is not None:
                target = target.pose.bones.get(getattr(constraint, bone_field, ""))
            if target is None or target in seen:
                continue
            if constraint.type in _COPYING:
                yield from _followed(target, link, end, upper, seen | {target})
            if is_free(target):
                yield Handle(target, mover)


def _is_rigify(armature: Object) -> bool:
    return armature.data.get("rig_id") is not None


def _constraints(owner: Owner) -> list[Any]:
    return [c for c in owner.constraints if c.enabled and c.influence > 0]
