"""What has to be keyed to move a figure's links: its own bones, or the controls that drive them."""

import re
from collections.abc import Iterator
from typing import Any, TypeAlias

from bpy.types import Object, PoseBone

from ...motion.ik.limbs import limbs_of
from ..data.actions import playing_curves
from ..figure.figure import Figure

Control: TypeAlias = PoseBone | Object
# Each control, and the link that it has to move with.
Controls: TypeAlias = dict[Control, int]

# Rigify names a bone's controls after it, with the side and the number last. The tweaks take out
# what the others leave: its IK shortens a bending limb, and its spine bends along a curve.
_RIGIFY_NAME = re.compile(r"DEF-(.*?)((?:[._-][LlRr])?(?:\.\d+)?)")
_RIGIFY_FORMS = "{}", "{}_fk", "{}_ik", "{}_ik_target", "{}_tweak", "tweak_{}"
_RIGIFY_LIMB = re.compile(
    r"(?P<bone>upper_arm|forearm|hand|thigh|shin|foot|toe)_(?P<kind>ik|fk)(?P<side>[._-][LR].*)"
)
_RIGIFY_TRUNK = {"torso": "pelvis", "neck": "neck_1", "head": "head"}
_RIGIFY_MECHANISM = "DEF-", "MCH-", "ORG-", "VIS_"
_COPYING = {"COPY_TRANSFORMS", "COPY_LOCATION", "COPY_ROTATION"}


def is_control_rig(figure: Figure) -> bool:
    """Whether its bones hang from controls, and not from one another as the links do."""
    bones = figure.pose_bones
    pairs = zip(bones[1:], figure.tree.parents[1:], strict=False)
    return not all(bones[parent] in bone.parent_recursive for bone, parent in pairs)


def controls_of(figure: Figure) -> Controls:
    """The controls that change the figure's present animation, with its constraints at work."""
    bones, is_rigify = figure.pose_bones, _is_rigify(figure.armature)
    roots = [bone for bone in figure.armature.pose.bones if bone.parent is None and is_free(bone)]
    moves_itself = is_free(bones[0]) and not (bones[0].bone.use_connect or is_rigify)
    controls: Controls = {} if moves_itself else dict.fromkeys(roots, 0)
    for link, prop in enumerate(figure.props, start=len(bones)):
        if not prop.find_armature() and prop.parent is None and is_free(prop):
            controls[prop] = link
    if is_rigify:
        return controls | dict(_rigify_controls(figure))
    own = {bone: link for link, bone in enumerate(bones) if is_free(bone)}
    return controls | dict(_targets(figure)) | own


def main_controls(figure: Figure) -> Controls:
    """Those that an animator works with: on Rigify the torso, and the IK or FK that is in use."""
    controls, armature = controls_of(figure), figure.armature
    if not _is_rigify(armature):
        return controls
    trunk = {name for name, link in _RIGIFY_TRUNK.items() if link in figure.tree.names}
    chosen = trunk | {name for name, is_used in _limb_controls(armature) if is_used}
    return {c: link for c, link in controls.items() if isinstance(c, Object) or c.name in chosen}


def fine_controls(figure: Figure) -> Controls:
    """Those that can give any pose: on Rigify the spine's and the tweaks too, but not the root."""
    controls, armature = controls_of(figure), figure.armature
    if not _is_rigify(armature):
        return controls
    unused = {name for name, is_used in _limb_controls(armature) if not is_used}
    chosen = {control.name for control, _ in _rigify_controls(figure)} - unused
    return {c: link for c, link in controls.items() if isinstance(c, Object) or c.name in chosen}


def _limb_controls(armature: Object) -> Iterator[tuple[str, bool]]:
    """The names of Rigify's IK and FK controls, and whether a switch ever gives each a say."""
    bones = armature.pose.bones
    switches = [curve for curve in playing_curves(armature) if curve.data_path.endswith('"IK_FK"]')]
    for parts in filter(None, map(_RIGIFY_LIMB.fullmatch, bones.keys())):
        limb = "upper_arm" if parts["bone"] in {"upper_arm", "forearm", "hand"} else "thigh"
        holder: Any = bones.get(f"{limb}_parent{parts['side']}")
        if holder is None or "IK_FK" not in holder:
            yield parts[0], True
            continue
        path, unused = f'{holder.path_from_id()}["IK_FK"]', 1.0 if parts["kind"] == "ik" else 0.0
        values = [k.co[1] for c in switches if c.data_path == path for k in c.keyframe_points]
        yield parts[0], any(value != unused for value in values or [holder["IK_FK"]])


def posing_controls(figure: Figure) -> tuple[Controls, set[PoseBone]]:
    """The controls that pose the figure from rest, and the other bones that must stay at rest."""
    bones, armature = figure.pose_bones, figure.armature
    if not is_control_rig(figure):
        between = {parent for bone in bones for parent in bone.parent_recursive} - set(bones)
        return {bone: link for link, bone in enumerate(bones)}, between
    sources = {bone for bone in _sources(bones) if is_free(bone)}
    if _is_rigify(armature):
        controls = dict(_rigify_controls(figure))
        sources = {bone for bone in sources if not bone.name.startswith(_RIGIFY_MECHANISM)}
    else:
        controls = {owner: link for owner, link in controls_of(figure).items() if link < len(bones)}
    return controls, {bone for bone in sources if bone not in controls}


def is_free(owner: Control) -> bool:
    """Whether its own channels say where it is."""
    return all(c.type == "IK" or c.type.startswith("LIMIT") for c in acting_constraints(owner))


def acting_constraints(owner: Control) -> list[Any]:
    return [c for c in owner.constraints if c.enabled and c.influence > 0]


def _is_rigify(armature: Object) -> bool:
    return armature.data.get("rig_id") is not None


def _rigify_controls(figure: Figure) -> Iterator[tuple[Control, int]]:
    bones, links = figure.armature.pose.bones, figure.tree.names
    names = {name: links.index(link) for name, link in _RIGIFY_TRUNK.items() if link in links}
    for link, bone in enumerate(figure.bones):
        if parts := _RIGIFY_NAME.fullmatch(bone):
            names |= {form.format(parts[1]) + parts[2]: link for form in _RIGIFY_FORMS}
    return ((bones[name], link) for name, link in names.items() if name in bones)


def _targets(figure: Figure) -> Iterator[tuple[Control, int]]:
    """What the bones copy or reach for, on any other rig."""
    ends = {
        link: (limb.holder, int(limb.upper[0]))
        for limb in limbs_of(figure.subject)
        for link in (int(limb.lower[0]), limb.holder)
    }
    for link, bone in enumerate(figure.pose_bones):
        yield from _followed(bone, link, *ends.get(link, (link, link)), seen={bone})


def _followed(
    owner: Control, link: int, end: int, upper: int, seen: set[Control]
) -> Iterator[tuple[Control, int]]:
    """An IK target moves with the `end` of its limb, and a pole with the `upper` link."""
    for constraint in acting_constraints(owner):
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
                yield target, mover


def _sources(bones: list[PoseBone]) -> set[PoseBone]:
    """The bones, and all of their armature's that they depend on by parents or constraints."""
    armature: Any = bones[0].id_data
    found, waiting = set(bones), list(bones)
    for bone in waiting:
        aims = [aim for c in bone.constraints for aim in getattr(c, "targets", [c])]
        names = [aim.subtarget for aim in aims if getattr(aim, "target", None) == armature]
        new = {bone.parent, *map(armature.pose.bones.get, names)} - found - {None}
        found |= new
        waiting += new
    return found
