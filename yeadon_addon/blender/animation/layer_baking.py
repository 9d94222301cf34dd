"""Bakes a change of motion as an additive layer, on few controls and with few keys if it can."""

from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import bpy
import numpy as np
from bpy.types import Action, Object
from mathutils import Matrix

from ...errors import Finding, Severity, YeadonError
from ...mechanics.arrays import Array, IntArray, length, transposed
from ...mechanics.motion import Motion
from ...mechanics.rotations import continuous_quaternions, to_quaternion
from ...mechanics.transform import Transform
from ...motion.kinetics import center_of_mass
from ...motion.stepped import changes_of
from ...steps import Steps
from ..data import compat
from ..data.matrices import to_transform
from ..data.units import frame_rate
from ..figure.figure import Figure
from .baking import NOTICEABLE, TOO_FAR, evaluate_again, gaps, snapshots
from .channels import IN_PLACE, JITTER, ChannelSolver, RigState, has_stalled, object_of
from .controls import Control, Controls, controls_of, is_control_rig, main_controls
from .key_reduction import few_keys, write_channels
from .layers import add_layer
from .sampling import snapshot_steps

_MOST_ROUNDS, _MOST_DENSE_ROUNDS = 7, 12
_PLAIN_ERROR = 0.003  # m, from which a plain skeleton gets a warning
_LEAST_CHANGE = 2e-4  # m or radians, under which a control gets no keys
_PLACE_ERROR = 4e-4  # m that each control's keys may add
_ACCELERATION_ERROR = 0.03  # m/s² that they may add at the center of mass


class LayerCurve(NamedTuple):
    """The `values` (frames, n) of a channel, and for each of the n the `keys` to write."""

    owner: str  # the object's name
    path: str
    group: str
    values: Array
    keys: list[IntArray]


@dataclass(frozen=True, eq=False)
class Layer:
    """Plain data, which outlives an undo. The rig `plays` this motion with it."""

    curves: tuple[LayerCurve, ...]
    plays: Motion
    is_stepped: bool
    is_loop: bool

    def write(self, figure: Figure, name: str, undo: ExitStack) -> None:
        """The armature always gets a strip, if only an empty one, by which the layer is found."""
        objects = {o.name: o for o in (figure.armature, *map(object_of, controls_of(figure)))}
        owners = [curve.owner for curve in self.curves]
        for owner in dict.fromkeys([figure.armature.name, *owners] if owners else ()):
            target, action = objects[owner], bpy.data.actions.new(name)
            undo.callback(bpy.data.actions.remove, action)
            for curve in (curve for curve in self.curves if curve.owner == owner):
                undo.callback(_restore, target, curve.path, tuple(target.path_resolve(curve.path)))
                self._write(action, curve)
            add_layer(target, action, (self.plays.first_frame, self.plays.last_frame), undo)

    def _write(self, action: Action, curve: LayerCurve) -> None:
        written = [
            compat.new_curve(action, curve.path, index, curve.group)
            for index in range(len(curve.keys))
        ]
        write_channels(written, self.plays.first_frame, curve.values, curve.keys, self.is_stepped)
        if self.is_loop:
            for channel in written:
                channel.modifiers.new("CYCLES")


class Underlay(NamedTuple):
    """What a rig and its controls do without the layer, with their Euler `angles` as keyed."""

    solver: ChannelSolver
    state: RigState
    angles: Array
    animated: Motion


def underlay_steps(figure: Figure, controls: Controls, first: int, last: int) -> Steps[Underlay]:
    solver, count, scene = ChannelSolver(figure, controls), len(controls), bpy.context.scene
    angles: list[Any] = []
    matrices = yield from snapshot_steps(
        figure,
        scene,
        first,
        last,
        take=lambda: np.concatenate([solver.snapshot(), solver.bases()]),
        needed=solver.needed,
        watch=lambda: angles.append([control.rotation_euler[:] for control in controls]),
    )
    state = RigState(matrices[:, :-count], to_transform(matrices[:, -count:], 1.0))
    animated = Motion(solver.link_frames(state.matrices), frame_rate(scene), first)
    return Underlay(solver, state, np.array(angles), animated)


def layer_steps(
    figure: Figure, animated: Motion, motion: Motion, is_loop: bool
) -> Steps[tuple[Layer, list[Finding]]]:
    """The layer on the main controls that turns `animated` into `motion`, or nearly."""
    frames = motion.first_frame, motion.last_frame
    below = yield from underlay_steps(figure, main_controls(figure), *frames)
    if gaps(below.animated.links, animated.links).max() > NOTICEABLE:
        raise YeadonError("The animation has changed meanwhile: try again.")
    layer = yield from sparse_layer_steps(below, motion, is_loop)
    return layer, _shortfall(figure, motion, layer.plays.links)


def sparse_layer_steps(below: Underlay, motion: Motion, is_loop: bool = False) -> Steps[Layer]:
    """A layer with few keys, tried on the rig and taken off again."""
    writer = _Writer(below, motion, is_loop)
    with ExitStack() as undo:
        channels = yield from _fitted(writer, undo)
        return writer.layer((yield from writer.tried(channels, undo, few=True)))


def dense_layer_steps(below: Underlay, motion: Motion) -> Steps[Layer]:
    """A layer with a key on every frame, as tweaks need: IK magnifies what fewer keys miss."""
    writer, solver, state = _Writer(below, motion, False), below.solver, below.state
    goals = solver.goals(motion.links, solver.offsets(state))
    channels = solver.step(state, goals)
    with ExitStack() as undo:
        for _ in range(_MOST_DENSE_ROUNDS):
            state = RigState((yield from writer.tried(channels, undo)), channels)
            channels = solver.step(state, goals)
            if np.max(solver.changes(state, channels)) < JITTER:
                break
    return writer.layer(state.matrices)


def _fitted(writer: "_Writer", undo: ExitStack) -> Steps[Transform]:
    """Writes, plays and corrects the channels, until they change no more."""
    solver, motion, state = writer.solver, writer.motion, writer.state
    offsets, aimed, subject = solver.offsets(state), motion.links, solver.figure.subject
    rides = np.array([not str(name).startswith(("foot", "toes")) for name in subject.segments])
    channels = solver.step(state, solver.goals(aimed, offsets))
    path, change = center_of_mass(subject.tree.inertias, motion), np.inf
    for number in range(_MOST_ROUNDS):
        state = RigState((yield from writer.tried(channels, undo)), channels)
        played = replace(motion, links=solver.link_frames(state.matrices))
        if gaps(played.links, motion.links).max() < _LEAST_CHANGE * 2:
            break
        # IK that stretches moves the knees, and so the center of mass, whose errors in flight count
        # as forces. All but the feet are aimed beyond their goals to make up for it.
        if number:
            miss = path - center_of_mass(subject.tree.inertias, played)
            aimed = Transform(aimed.rotation, aimed.translation + miss[:, None] * rides[:, None])
        channels = solver.step(state, solver.goals(aimed, offsets))
        earlier, change = change, float(np.max(solver.changes(state, channels)))
        if number and (change < _LEAST_CHANGE / 2 or has_stalled(earlier, change)):
            break
    return channels


def _shortfall(figure: Figure, motion: Motion, played: Transform) -> list[Finding]:
    """Raises if the rig is far from the motion. A control rig bends in its own way, a little."""
    centers = figure.tree.inertias.com
    distances = length(played.apply(centers) - motion.links.apply(centers))
    index, link = np.unravel_index(distances.argmax(), distances.shape)
    name = figure.link_names[link]
    message = (
        f"On frame {motion.first_frame + index} {name} is {1000 * distances.max():.0f} mm from the "
        "repaired motion: a constraint or a driver holds it back."
    )
    if distances.max() > TOO_FAR:
        raise YeadonError(f"{message} Nothing was changed. Bake the rig to plain keys first.")
    is_plain = not is_control_rig(figure)
    return (
        [Finding(Severity.WARNING, message)] if is_plain and distances.max() > _PLAIN_ERROR else []
    )


class _Writer:
    """Turns channels into what a layer must add to those of the `state`."""

    def __init__(self, below: Underlay, motion: Motion, is_loop: bool) -> None:
        self.solver, self.state, self.angles = below.solver, below.state, below.angles
        self.links, self.motion, self.is_loop = below.solver.links, motion, is_loop
        self.poses = np.flatnonzero([True, *changes_of(motion)])
        self.is_stepped = bool(len(self.poses) > 2 and np.median(np.diff(self.poses)) > 1)
        self.curves: tuple[LayerCurve, ...] = ()

    def tried(self, channels: Transform, undo: ExitStack, few: bool = False) -> Steps[Array]:
        """The rig's matrices under a layer that gives `channels`, and stays until `undo` is closed.

        It has a key on every frame, or with `few` only those that are needed.
        """
        undo.close()
        undo.callback(evaluate_again)
        self.curves = tuple(self._curves(channels, few))
        layer = Layer(self.curves, self.motion, self.is_stepped, self.is_loop)
        layer.write(self.solver.figure, "Trial", undo)
        return snapshots(self.solver, self.motion, self.solver.snapshot)

    def layer(self, matrices: Array) -> Layer:
        """The one last tried, under which the rig had these `matrices`."""
        plays = replace(self.motion, links=self.solver.link_frames(matrices))
        return Layer(self.curves, plays, self.is_stepped, self.is_loop)

    def _curves(self, channels: Transform, few: bool) -> Iterator[LayerCurve]:
        turns, shifts = self.solver.changes(self.state, channels)
        for number, control in enumerate(self.solver.controls):
            before, after = self.state.channels[:, number], channels[:, number]
            name, group = object_of(control).name, control.name
            if shifts[number] > _LEAST_CHANGE:
                values = after.translation - before.translation
                lever = shifts[number] / np.abs(values).max()  # meters to a unit of the channel
                keys = self._keys(values, number, lever, few)
                yield LayerCurve(name, control.path_from_id("location"), group, values, keys)
            if turns[number] > _LEAST_CHANGE:
                channel, values = _added_turn(control, self.angles[:, number], before, after)
                lever = self._reach(number) * (2 if channel.endswith("quaternion") else 1)
                keys = self._keys(values, number, lever, few)
                yield LayerCurve(name, control.path_from_id(channel), group, values, keys)

    def _keys(self, values: Array, number: int, lever: float, few: bool) -> list[IntArray]:
        if self.is_stepped or not few:
            return [self.poses if self.is_stepped else np.arange(len(values))] * values.shape[1]
        tree = self.solver.figure.tree
        share = tree.ancestry[:, self.links[number]] @ tree.inertias.mass / tree.inertias.mass.sum()
        bend = _ACCELERATION_ERROR / max(share, 0.02) / self.motion.rate**2
        return few_keys(values, _PLACE_ERROR / lever, max(2 * bend / lever, IN_PLACE / 10))

    def _reach(self, number: int) -> float:
        """How far from the control's link the body goes on."""
        tree, origins = self.solver.figure.tree, self.motion.links.translation[0]
        beyond = tree.ancestry[:, self.links[number]] > 0
        return float(length(origins[beyond] - origins[self.links[number]]).max()) + 0.2


def _added_turn(
    control: Control, keyed: Array, before: Transform, after: Transform
) -> tuple[str, Array]:
    """Blender multiplies a layer's quaternion onto what is below, and adds other channels."""
    signs = np.sign(control.scale[:])
    old, new, mode = before.rotation * signs, after.rotation * signs, control.rotation_mode
    if mode == "QUATERNION":
        return "rotation_quaternion", continuous_quaternions(to_quaternion(transposed(old) @ new))
    if mode == "AXIS_ANGLE":
        raise YeadonError(
            f"{control.name} turns by an axis and an angle, which do not add up in a layer. "
            "Give it a quaternion or Euler rotation."
        )
    nearest: Any = control.rotation_euler.copy()
    added = np.zeros((len(keyed) + 1, 3))
    for index, rotation in enumerate(new.tolist()):
        # The angles nearest to the keyed ones would jump once the motion is far from those.
        nearest[:] = keyed[index] + added[index]
        added[index + 1] = Matrix(rotation).to_euler(nearest.order, nearest)[:] - keyed[index]
    return "rotation_euler", added[1:]


def _restore(target: Object, path: str, values: tuple[float, ...]) -> None:
    owner, _, name = path.rpartition(".")
    holder: Any = target.path_resolve(owner) if owner else target
    setattr(holder, name, values)
