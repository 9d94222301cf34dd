"""Bakes a plan into copies of the actions, on any rig, and checks what the rig then does.

Only the handles that have to move get new curves, so fingers, faces and switches keep their keys.
"""

from contextlib import ExitStack
from typing import cast

import bpy
import numpy as np
from bpy.types import Action, Context, Object, PoseBone
from mathutils import Matrix

from ...errors import Finding, Severity, YeadonError
from ...mechanics.arrays import Array, IntArray
from ...mechanics.motion import Motion
from ...mechanics.transform import Transform
from ...steps import Steps
from ..data import compat
from ..data.matrices import to_matrices, to_transform
from ..data.storage import check_local
from ..figure.figure import Figure
from ..workflows.flight import Plan
from .controls import Handle, Owner, handles_of
from .curves import use_action, write_curves, write_rotations
from .sampling import sample_motion
from .timeline import keeping_frame

# In meters, or as much for an axis of unit length.
_IN_PLACE = 3e-5
_EQUAL = 2e-3
_TOO_FAR = 0.03
_ROTATIONS = "rotation_quaternion", "rotation_euler", "rotation_axis_angle"


def bake_steps(figure: Figure, plan: Plan) -> Steps[list[Finding]]:
    """If the rig cannot do what the plan says, it raises and nothing is changed."""
    context = bpy.context
    handles, frames = handles_of(figure), plan.motion.frame_numbers
    changed = _gaps(plan.motion.links, plan.animated.links).max(axis=1) > _IN_PLACE
    old, new = yield from _channels(context, figure, plan, handles, changed)
    moved = np.abs(new - old).max(axis=0) > 0
    with ExitStack() as undo:
        undo.callback(context.scene.frame_set, context.scene.frame_current)
        actions: dict[Object, Action] = {}
        for index in np.flatnonzero(moved.any(axis=(1, 2))):
            owner = handles[index].owner
            target = _object_of(owner)
            if target not in actions:
                actions[target] = _own_action(target, undo)
            undo.callback(_restore, owner, _pose_of(owner))
            shifted = np.abs(new - old)[:, index, :3, 3].max() * figure.meters_per_unit > _IN_PLACE
            _write(actions[target], owner, frames, new[:, index], shifted)
        if not actions:
            return [Finding(Severity.NOTE, "The flight is already true, so nothing was changed.")]
        for target, action in actions.items():
            use_action(target, action)
        span = frames[changed]
        findings = _verify(
            figure, plan.motion, sample_motion(figure, context.scene, *span[[0, -1]].tolist())
        )
        undo.pop_all()
    return findings


def _channels(
    context: Context, figure: Figure, plan: Plan, handles: list[Handle], changed: Array
) -> Steps[tuple[Array, Array]]:
    """Each handle's own matrix (frames, handles, 4, 4), as it is and as it has to be."""
    scene, unit, count = context.scene, figure.meters_per_unit, len(plan.motion)
    old, new = np.empty((2, count, len(handles), 4, 4))
    with keeping_frame(scene):
        for index, frame in enumerate(plan.motion.frame_numbers.tolist()):
            scene.frame_set(frame)
            old[index] = new[index] = [handle.owner.matrix_basis for handle in handles]
            if changed[index]:
                animated = plan.animated.links[index]
                if _gaps(figure.link_frames(), animated).max() > _EQUAL:
                    raise YeadonError("The animation has changed since the preview: preview again.")
                moves = to_matrices(plan.motion.links[index] @ animated.inverse(), unit)
                new[index] = _placed(context, handles, moves, unit)
            yield index / count
    return old, new


def _placed(context: Context, handles: list[Handle], moves: Array, unit: float) -> list[Matrix]:
    """The handles' own matrices once each has made its link's move. They are put back after."""
    goals = {owner: moves[link] @ _in_world(owner) for owner, link in handles}

    def is_off(owner: Owner) -> bool:
        now, then = (to_transform(matrix, unit) for matrix in (_in_world(owner), goals[owner]))
        return bool(_gaps(now, then) > _IN_PLACE)

    chained = [
        owner for owner in goals if isinstance(owner, PoseBone) and _shares_chain(owner, goals)
    ]
    with ExitStack() as undo:
        for owner in goals:
            if owner not in chained and is_off(owner):
                undo.callback(_restore, owner, _pose_of(owner))
                now, then = (to_transform(m, 1.0) for m in (_in_world(owner), goals[owner]))
                _move(owner, Matrix((then @ now.inverse()).matrix.tolist()))
                context.view_layer.update()
        for bone in chained if any(map(is_off, chained)) else ():
            undo.callback(_restore, bone, _pose_of(bone))
            _start_at_goal(bone, goals)
        return [owner.matrix_basis.copy() for owner in goals]


def _shares_chain(bone: PoseBone, goals: dict[Owner, Array]) -> bool:
    neighbors = bone.parent, *bone.children
    return bool(bone.parent and bone.is_in_ik_chain) and any(
        n in goals and n.is_in_ik_chain for n in neighbors
    )


def _start_at_goal(bone: PoseBone, goals: dict[Owner, Array]) -> None:
    """IK would pick a knee of its own, unless its chain starts with nothing left to solve."""
    inward, parent = np.array(_object_of(bone).matrix_world.inverted_safe()), bone.parent
    above = goals[parent] if parent in goals else _in_world(parent)
    basis = bone.bone.convert_local_to_pose(
        Matrix((inward @ goals[bone]).tolist()),
        bone.bone.matrix_local,
        parent_matrix=Matrix((inward @ above).tolist()),
        parent_matrix_local=parent.bone.matrix_local,
        invert=True,
    )
    bone.matrix_basis = Matrix.LocRotScale(bone.location, basis.to_quaternion(), bone.scale)


def _move(owner: Owner, move: Matrix) -> None:
    """By `move` in the world. A bone in an IK chain has its pose before IK moved."""
    if isinstance(owner, PoseBone):
        convert = _object_of(owner).convert_space
        own = convert(
            pose_bone=owner, matrix=owner.matrix_basis, from_space="LOCAL", to_space="WORLD"
        )
        basis = convert(pose_bone=owner, matrix=move @ own, from_space="WORLD", to_space="LOCAL")
    else:
        basis = owner.matrix_basis @ owner.matrix_world.inverted_safe() @ move @ owner.matrix_world
    location, rotation, _ = basis.decompose()
    if isinstance(owner, PoseBone) and owner.bone.use_connect:
        location = owner.location
    owner.matrix_basis = Matrix.LocRotScale(location, rotation, owner.scale)


def _object_of(owner: Owner) -> Object:
    return cast(Object, owner.id_data)


def _in_world(owner: Owner) -> Array:
    if isinstance(owner, PoseBone):
        return np.array(_object_of(owner).matrix_world @ owner.matrix)
    return np.array(owner.matrix_world)


def _pose_of(owner: Owner) -> dict[str, tuple[float, ...]]:
    return {name: tuple(getattr(owner, name)) for name in ("location", "scale", *_ROTATIONS)}


def _restore(owner: Owner, pose: dict[str, tuple[float, ...]]) -> None:
    for name, values in pose.items():
        setattr(owner, name, values)


def _own_action(target: Object, undo: ExitStack) -> Action:
    """A copy of the target's action, or an empty one; not yet assigned."""
    animation = target.animation_data
    check_local(target)
    if animation and animation.use_tweak_mode:
        raise YeadonError(f"{target.name} is in NLA tweak mode, so it cannot take a new action.")
    original = animation.action if animation else None
    action = compat.copy_own_action(target) if original else bpy.data.actions.new("")
    action.name, action.use_fake_user = f"{(original or target).name} flight", False
    undo.callback(bpy.data.actions.remove, action)
    undo.callback(compat.assign_action, target, original)
    if original is not None:
        undo.callback(setattr, original, "use_fake_user", original.use_fake_user)
    return action


def _write(action: Action, owner: Owner, frames: IntArray, bases: Array, shifted: bool) -> None:
    channels = to_transform(bases, 1.0)
    compat.remove_curves(action, {owner.path_from_id(name) for name in _ROTATIONS})
    write_rotations(action, owner, frames, channels.rotation * np.sign(owner.scale[:]))
    if shifted:
        compat.remove_curves(action, {owner.path_from_id("location")})
        write_curves(action, owner, "location", frames, channels.translation)


def _verify(figure: Figure, planned: Motion, baked: Motion) -> list[Finding]:
    wanted = planned.between(baked.first_frame, baked.last_frame).links
    centers = figure.tree.inertias.com
    gaps = np.linalg.norm(baked.links.apply(centers) - wanted.apply(centers), axis=-1)
    index, link = np.unravel_index(gaps.argmax(), gaps.shape)
    name = (*figure.bones, *(prop.name for prop in figure.props))[link]
    message = (
        f"On frame {baked.first_frame + index} {name} is {1000 * gaps.max():.0f} mm from the "
        "preview: a constraint, a driver or a blended action holds it back."
    )
    if gaps.max() > _TOO_FAR:
        raise YeadonError(f"{message} Nothing was changed. Bake the rig to plain keys first.")
    return [Finding(Severity.WARNING, message)] if gaps.max() > _EQUAL else []


def _gaps(first: Transform, second: Transform) -> Array:
    return np.abs(first.matrix - second.matrix).max(axis=(-1, -2))
