"""Finds the location and rotation channels that put a rig's controls at their goals in the world.

Only Blender can evaluate a rig, so this is a fixed-point iteration over all frames at once. Each
step takes a control to be carried by the nearest control above it. That is exact on a plain
skeleton; on a control rig, the next evaluation shows what the constraints made of it.
"""

from typing import Any, NamedTuple, cast

import numpy as np
from bpy.types import Object, PoseBone

from ...mechanics.arrays import Array, multiply, transposed
from ...mechanics.rotations import orthonormal
from ...mechanics.transform import Transform, joined_frames
from ..data.bulk import read_matrices
from ..data.matrices import to_transform
from ..figure.figure import Figure
from .controls import Control, Controls, acting_constraints

IN_PLACE = 3e-5  # m, or as much for an axis of unit length: a few steps of single precision
JITTER = 0.002  # m or radians, within which the IK of a straight limb never comes to rest
_PLACING, _TURNING = {"COPY_TRANSFORMS"}, {"COPY_TRANSFORMS", "COPY_ROTATION"}


class RigState(NamedTuple):
    """Blender's matrices (frames, rows, 4, 4) from `snapshot`, and the channels behind them."""

    matrices: Array
    channels: Transform  # (frames, controls)


class ChannelSolver:
    """Finds the channels of `controls` (in Blender's units) that bring links to goals (in m)."""

    def __init__(self, figure: Figure, controls: Controls) -> None:
        self.figure, self.controls = figure, list(controls)
        self.objects = list(dict.fromkeys([figure.armature, *map(object_of, controls)]))
        self.links = list(controls.values())
        self._own_rows = len(figure.snapshot())
        self._rows, self._parent_rows = np.array([self._rows_of(c) for c in controls]).T
        self._offsets = np.array([_rest_offset(control) for control in controls])
        self._above = [self._control_above(control, _PLACING) for control in controls]
        self._turners = [self._control_above(control, _TURNING) for control in controls]
        bones = [control if isinstance(control, PoseBone) else None for control in controls]
        in_ik = np.array([bool(bone and bone.parent and bone.is_in_ik_chain) for bone in bones])
        neighbors = [(bone.parent, *bone.children) if bone else () for bone in bones]
        self._in_chain = in_ik & [
            any(near in controls and near.is_in_ik_chain for near in group) for group in neighbors
        ]
        self._constrained = in_ik | [bool(acting_constraints(control)) for control in controls]
        self._connected = np.array([bool(bone and bone.bone.use_connect) for bone in bones])
        local = np.array([not bone or bone.bone.use_local_location for bone in bones])
        self._location_axes = _pick(local, self._offsets[:, :3, :3], np.eye(3))

    @property
    def needed(self) -> list[Control]:
        """What its snapshots read, besides the figure."""
        return [*self.objects[1:], *self.controls]

    def snapshot(self) -> Array:
        """The figure's snapshot, then for each of the `objects` these matrices in the world.

        They are the object, the space that its channels act in, and its bones if it is an armature
        other than the figure's.
        """
        parts = [self.figure.snapshot()]
        for target in self.objects:
            world = target.matrix_world
            parts.append(np.array([world, world @ target.matrix_basis.inverted_safe()]))
            if target.pose and target != self.figure.armature:
                parts.append(np.array(world) @ read_matrices(target.pose.bones, "matrix"))
        return np.concatenate(parts)

    def bases(self) -> Array:
        """The controls' channels as they are now (controls, 4, 4)."""
        return np.array([control.matrix_basis for control in self.controls])

    def link_frames(self, matrices: Array) -> Transform:
        return self.figure.frames_from(matrices[:, : self._own_rows])

    def at_rest(self) -> tuple[RigState, Transform]:
        """One frame with the armature's bones at rest, and the `offsets` from that.

        Other objects have no rest pose, so they keep their present place beside their links.
        """
        armature, now = self.figure.armature, self.snapshot()[None]
        rests = [np.array(bone.bone.matrix_local) for bone in armature.pose.bones]
        matrices = now.copy()
        matrices[0, : len(rests)] = np.array(armature.matrix_world) @ rests
        own = np.array([object_of(control) == armature for control in self.controls])
        state = RigState(matrices, to_transform(_pick(own, np.eye(4), self.bases())[None], 1.0))
        offsets = (self.offsets(state._replace(matrices=m)).matrix for m in (matrices, now))
        return state, to_transform(_pick(own, *offsets), 1.0)

    def offsets(self, state: RigState) -> Transform:
        """Each control's frame (frames, controls) in its link's."""
        links = self.link_frames(state.matrices)[:, self.links]
        rigid = Transform(orthonormal(links.rotation), links.translation)
        return rigid.inverse() @ self._own(state)

    def goals(self, links: Transform, offsets: Transform) -> Transform:
        return links[:, self.links] @ offsets

    def step(self, state: RigState, goals: Transform) -> Transform:
        """The channels (frames, controls) that should reach `goals`, judging by `state`."""
        own, channels = self._own(state), state.channels
        moves = self._moves(own, goals)
        back = transposed(moves.rotation[:, self._turners])
        wanted = back @ goals.rotation
        slides = self._slides(state)
        unshifted = own.translation - multiply(slides, channels.translation)
        offset = multiply(back, goals.translation - moves[:, self._above].apply(unshifted))
        # Where no constraint is in the way, what the channels did tells their axes best.
        shown = own.rotation @ transposed(channels.rotation)
        rotation = transposed(_pick(self._constrained, self._axes(state), shown)) @ wanted
        # IK would pick a knee of its own, unless its chain starts with nothing left to solve.
        # A chain that is already where it should be may go on as it was.
        arrived = np.abs(wanted - own.rotation).max(axis=(-1, -2)) < IN_PLACE
        rotation = _pick(self._in_chain & arrived, channels.rotation, rotation)
        shift = multiply(np.linalg.inv(slides), offset) - channels.translation
        return Transform(rotation, channels.translation + shift * ~self._connected[:, None])

    def changes(self, state: RigState, channels: Transform) -> tuple[Array, Array]:
        """How far `channels` turn and shift each control (controls) from `state`, at most."""
        turns = np.abs(channels.rotation - state.channels.rotation).max(axis=(0, 2, 3))
        shifts = multiply(self._slides(state), channels.translation - state.channels.translation)
        return turns, np.abs(shifts).max(axis=(0, 2))

    def _moves(self, own: Transform, goals: Transform) -> Transform:
        """What takes each control from its `own` frame to its goal, and last what moves nothing.

        A connected bone only gets to where the control above takes it.
        """
        unmoved = Transform.of(translation=np.zeros((len(goals.translation), 1, 3)))
        moves = joined_frames([goals @ own.inverse(), unmoved], axis=-1)
        for index in sorted(np.flatnonzero(self._connected), key=self._depth):
            head = moves[:, self._above[index]].apply(own.translation[:, index])
            moves.translation[:, index] += head - goals.translation[:, index]
        return moves

    def _depth(self, index: int) -> int:
        bone: Any = self.controls[index]
        return len(bone.parent_recursive)

    def _own(self, state: RigState) -> Transform:
        """The controls in the world, before a limit or the IK of a bone beyond turns them."""
        world = to_transform(state.matrices[:, self._rows], self.figure.meters_per_unit)
        unconstrained = self._axes(state) @ state.channels.rotation
        axes = _pick(self._constrained & ~self._in_chain, unconstrained, world.rotation)
        return Transform(orthonormal(axes), world.translation)

    def _axes(self, state: RigState) -> Array:
        """The axes that each control would have with its rotation at rest."""
        parents = to_transform(state.matrices[:, self._parent_rows], 1.0)
        return parents.rotation @ self._offsets[:, :3, :3]

    def _slides(self, state: RigState) -> Array:
        """The meters in the world that a unit of each location channel moves its control."""
        parents = state.matrices[:, self._parent_rows, :3, :3]
        return parents @ self._location_axes * self.figure.meters_per_unit

    def _rows_of(self, control: Control) -> tuple[int, int]:
        """Where the control and its parent are in a `snapshot`."""
        armature, target = self.figure.armature, object_of(control)
        earlier = self.objects[: self.objects.index(target)]
        row = self._own_rows + 2 * len(earlier)
        row += sum(len(other.pose.bones) for other in earlier[1:] if other.pose)
        if not isinstance(control, PoseBone):
            return row, row + 1
        first, find = 0 if target == armature else row + 2, target.pose.bones.find
        parent_row = first + find(control.parent.name) if control.parent else row
        return first + find(control.name), parent_row

    def _control_above(self, control: Control, copying: set[str]) -> int:
        """The nearest by way of parents, and of constraints of the `copying` types."""
        above: Any = control.parent
        seen = {control}
        while above is not None and above not in self.controls:
            seen.add(above)
            copied = _copied(above, copying)
            above = above.parent if copied is None or copied in seen else copied
        return -1 if above in (None, control) else self.controls.index(above)


def _copied(owner: Control, copying: set[str]) -> PoseBone | None:
    """The bone that it copies outright."""
    for constraint in reversed(acting_constraints(owner)):
        spaces = constraint.owner_space, constraint.target_space
        if constraint.type in copying and constraint.influence == 1 and spaces == ("WORLD",) * 2:
            pose = constraint.target and constraint.target.pose
            return pose.bones.get(constraint.subtarget) if pose else None
    return None


def has_stalled(earlier: float, change: float) -> bool:
    """Whether the largest changes of two successive steps are no more than the IK's jitter."""
    return earlier / 2 < change < JITTER


def object_of(control: Control) -> Object:
    return cast(Object, control.id_data)


def _rest_offset(control: Control) -> Array:
    if not isinstance(control, PoseBone):
        return np.eye(4)
    bone = control.bone
    rest = (
        bone.parent.matrix_local.inverted() @ bone.matrix_local
        if bone.parent
        else bone.matrix_local
    )
    return np.array(rest)


def _pick(mask: Array, chosen: Array, other: Array) -> Array:
    """The `chosen` matrices where the `mask` is true, and elsewhere the `other`."""
    return np.where(mask[..., None, None], chosen, other)
