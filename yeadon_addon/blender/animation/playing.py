"""Makes a simulated motion a figure's animation, clear of whatever would bend it."""

from dataclasses import replace
from typing import Any

import numpy as np
from bpy.types import Action, Context, PoseBone

from ...errors import Finding, Severity, YeadonError
from ...mechanics.motion import Motion
from ..data import compat
from ..data.bulk import read_column
from ..data.storage import check_local, stored_definition
from ..figure.figure import Figure
from ..figure.kinds import update_figure
from ..figure.rig.limits import CONSTRAINT_NAME
from .curves import bake_motion, write_curves, write_rotations
from .sampling import sample_motion

_FAITHFUL = 0.001  # m, at a joint or a meter from it


def check_posable(figure: Figure) -> None:
    """A control rig's bones hang from its controls, and its skin needs more than our bones."""
    armature, bones = figure.armature, _bones(figure)
    check_local(armature)
    for bone, parent in zip(bones[1:], figure.tree.parents[1:], strict=False):
        if bones[parent] not in bone.parent_recursive:
            raise YeadonError(
                f"{armature.name} is moved by controls: {bone.name} does not hang from "
                f"{bones[parent].name}. Use Transfer Motion in the Character panel, and work on "
                "the rig that it adds."
            )


def active_constraints(figure: Figure) -> list[Any]:
    return [c for bone in _bones(figure) for c in bone.constraints if c.enabled]


def play_motion(
    context: Context, figure: Figure, motion: Motion, name: str, keep: Action | None = None
) -> tuple[Action, list[Finding]]:
    """A new action. Constraints that would change the motion are turned off, which is reported.

    It takes over the curves of `keep` for the bones that are not the figure's, such as fingers.
    """
    action = bake_motion(figure, motion, name)
    _hold_at_rest(action, _bones_between(figure), motion)
    if keep is not None:
        _copy_other_curves(keep, action)
    warnings = []
    miss = _miss(context, figure, motion)
    if miss > _FAITHFUL and active_constraints(figure):
        warnings += _lift_constraints(context, figure)
        miss = _miss(context, figure, motion)
    if miss > _FAITHFUL:
        warnings.append(
            f"{figure.armature.name} is up to {1000 * miss:.0f} mm from the motion. Check its "
            "parent, drivers and NLA tracks."
        )
    return action, [Finding(Severity.WARNING, text) for text in warnings]


def _bones_between(figure: Figure) -> set[PoseBone]:
    """Those that carry the figure's bones without being among them, such as a root bone."""
    bones = _bones(figure)
    return {parent for bone in bones for parent in bone.parent_recursive} - set(bones)


def _copy_other_curves(source: Action, target: Action) -> None:
    taken = {curve.data_path.rpartition(".")[0] for curve in compat.action_curves(target)}
    curves = {(curve.data_path, curve.array_index): curve for curve in compat.action_curves(source)}
    for (path, index), curve in curves.items():
        if path.startswith("pose.bones") and path.rpartition(".")[0] not in taken:
            copy = compat.new_curve(target, path, index, curve.group.name if curve.group else "")
            _copy_keys(curve.keyframe_points, copy.keyframe_points)
            copy.update()


def _copy_keys(source: Any, target: Any) -> None:
    target.add(len(source))
    kinds = dict.fromkeys(("interpolation", "handle_left_type", "handle_right_type"), (1, np.int32))
    places = dict.fromkeys(("co", "handle_left", "handle_right"), (2, np.float32))
    for field, (width, dtype) in (kinds | places).items():
        target.foreach_set(field, read_column(source, field, width, dtype).ravel())


def _bones(figure: Figure) -> list[PoseBone]:
    return [figure.armature.pose.bones[name] for name in figure.bones]


def _hold_at_rest(action: Action, bones: set[PoseBone], motion: Motion) -> None:
    for bone in bones:
        write_curves(action, bone, "location", motion.frame_numbers[:1], np.zeros((1, 3)))
        write_rotations(action, bone, motion.frame_numbers[:1], np.eye(3)[None])


def _miss(context: Context, figure: Figure, motion: Motion) -> float:
    played = sample_motion(figure, context.scene, motion.first_frame, motion.last_frame)
    bones = slice(len(figure.bones))
    return float(np.abs(played.links[:, bones].matrix - motion.links[:, bones].matrix).max())


def _lift_constraints(context: Context, figure: Figure) -> list[str]:
    warnings = []
    if any(constraint.name == CONSTRAINT_NAME for constraint in active_constraints(figure)):
        definition = stored_definition(figure.armature)
        update_figure(context, figure.armature, replace(definition, joint_limits=False))
        warnings.append("Joint Limits is now off, since the motion goes past them.")
    others = [(bone, c) for bone in _bones(figure) for c in bone.constraints if c.enabled]
    for _, constraint in others:
        constraint.enabled = False
    if others:
        names = ", ".join(f"{constraint.name} on {bone.name}" for bone, constraint in others)
        warnings.append(f"These constraints are now off, since they bend the motion: {names}.")
    return warnings
