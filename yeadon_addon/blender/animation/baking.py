"""The baker: writes a motion onto any figure as a new action, and checks what the rig then does."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from typing import Any

import bpy
import numpy as np
from bpy.types import Action, Object, PoseBone

from ...errors import Finding, Severity, YeadonError
from ...mechanics.arrays import Array
from ...mechanics.motion import Motion
from ...mechanics.transform import Transform, joined_frames
from ...steps import Steps, finish
from ..data import compat, unkeyed
from ..data.actions import action_of
from ..data.matrices import to_transform
from ..data.overrides import is_own
from ..data.storage import stored_definition
from ..figure.figure import Figure
from ..figure.kinds import update_figure
from ..figure.rig.limits import CONSTRAINT_NAME
from .channels import IN_PLACE, ChannelSolver, RigState, has_stalled, object_of
from .controls import Control, Controls, controls_of, is_control_rig, posing_controls
from .curves import check_takes_action, use_action, write_curves, write_disabled, write_rotations
from .sampling import check_posed, snapshot_steps

NOTICEABLE = 0.002  # m
TOO_FAR = 0.03  # m
_BENT = 0.001  # m, at a joint or a meter from it
_LEVER = 0.1  # m from a link's center of mass, where a wrong turn counts as a distance
_SINGLE_PRECISION = 1e-6  # of a coordinate
_MOST_ROUNDS = 12  # Rigify takes three to six
_ROTATIONS = "rotation_quaternion", "rotation_euler", "rotation_axis_angle"
_TRANSFORM = "location", "scale", *_ROTATIONS
_PLACE = *_TRANSFORM, "delta_location", "delta_rotation_quaternion", "delta_rotation_euler"


def bake_motion(
    figure: Figure,
    motion: Motion,
    name: str,
    keep_other_keys: bool = False,
    other_turns: Mapping[PoseBone, Array] | None = None,
) -> list[Finding]:
    """Make `motion` the figure's whole animation. The object stays where it is now.

    A control rig is posed through its controls. On a plain skeleton, constraints that would bend
    the motion are keyed off.

    Args:
        figure: Its present action is kept in the file.
        motion: The frames of the figure's links in the world, in meters. Props follow their bones.
        name: The name of the new action.
        keep_other_keys: Whether the rest of the present action, such as the fingers, is copied.
        other_turns: The rotations (frames, 3, 3) of bones that move no link.

    Returns:
        Warnings of what was turned off, and of where the rig falls short of the motion.
    """
    check_bakeable(figure)
    controls, resting = posing_controls(figure)
    off = _held_off(figure)
    place = {} if figure.armature in controls else _keyed_place(figure.armature)
    solver = ChannelSolver(figure, controls)
    state, offsets = solver.at_rest()
    motion = replace(motion, links=motion.links[:, : len(figure.bones)])

    def write(channels: Transform, undo: ExitStack) -> None:
        actions = _NewActions(lambda _: name, keep_other_keys, undo)
        for owner in figure.armature, *controls, *resting:
            actions.clear(owner, _TRANSFORM)
        for bone in resting:
            actions.key(bone, motion.first_frame, Transform.of(np.eye(3)[None]), True)
        actions.hold(figure.armature, place, motion.first_frame)
        for index, control in enumerate(controls):
            slides = not (isinstance(control, PoseBone) and control.bone.use_connect)
            actions.key(control, motion.first_frame, channels[:, index], slides)
        for bone, turns in (other_turns or {}).items():
            actions.key(bone, motion.first_frame, Transform.of(turns), False)
        for constraint in off:
            actions.key_off(constraint, motion.first_frame)
        actions.assign()

    goals, findings = solver.goals(motion.links, offsets), []
    constraints = [] if is_control_rig(figure) else enabled_constraints(figure)
    with ExitStack() as undo:
        rounds = 1 if constraints else _MOST_ROUNDS
        played = finish(_settle(solver, motion, state, goals, write, undo, rounds))
        if constraints and gaps(played, motion.links).max() > _BENT:
            undo.close()
            findings += _turn_off_limits(figure)
            off = _held_off(figure) + enabled_constraints(figure)
            played = finish(_settle(solver, motion, state, goals, write, undo))
        undo.pop_all()
    return findings + _keyed_off_warning(figure, off) + _shortfall(figure, motion, played)[1]


def bake_change_steps(
    figure: Figure, animated: Motion, motion: Motion, suffix: str, controls: Controls | None = None
) -> Steps[list[Finding] | None]:
    """Change the figure's `animated` motion into `motion`, in copies of its actions.

    Only the `controls` (by default all) that have to move get new curves, and constraints stay at
    work. The copies' names end in `suffix`. The result is any warnings, or None if there was
    nothing to change.

    Raises:
        YeadonError: If the rig cannot follow. Nothing is changed then.
    """
    changed = np.flatnonzero(gaps(motion.links, animated.links).max(axis=1) > IN_PLACE)
    if not len(changed):
        return None
    solver, first = ChannelSolver(figure, controls or controls_of(figure)), motion.first_frame
    count, part = len(solver.controls), slice(changed[0], changed[-1] + 1)
    matrices = yield from snapshots(
        solver, motion, lambda: np.concatenate([solver.snapshot(), solver.bases()])
    )
    before = to_transform(matrices[:, -count:], 1.0)
    state = RigState(matrices[part, :-count], before[part])
    if gaps(solver.link_frames(state.matrices), animated.links[part]).max() > NOTICEABLE:
        raise YeadonError("The animation has changed since the preview: preview again.")

    def write(channels: Transform, undo: ExitStack) -> None:
        actions = _NewActions(lambda original: f"{original} {suffix}", True, undo)
        whole = joined_frames([before[: part.start], channels, before[part.stop :]])
        turned, shifted = (change > IN_PLACE for change in solver.changes(state, channels))
        for index in np.flatnonzero(turned | shifted):
            actions.key(solver.controls[index], first, whole[:, index], shifted[index])
        actions.assign()

    wanted = Motion(motion.links[part], motion.rate, first + int(part.start))
    goals = solver.goals(wanted.links, solver.offsets(state))
    with ExitStack() as undo:
        played = yield from _settle(solver, wanted, state, goals, write, undo)
        distance, findings = _shortfall(figure, wanted, played)
        if distance > TOO_FAR:
            raise YeadonError(
                f"{findings[0]} Nothing was changed. Bake the rig to plain keys first."
            )
        undo.pop_all()
    return findings


def check_bakeable(figure: Figure) -> None:
    """Raises what `bake_motion` would, for those who must know before they change anything."""
    check_posed(figure.armature)
    for target in {figure.armature, *map(object_of, posing_controls(figure)[0])}:
        check_takes_action(target)


def enabled_constraints(figure: Figure) -> list[Any]:
    return [c for bone in figure.pose_bones for c in bone.constraints if c.enabled]


def _settle(
    solver: ChannelSolver,
    motion: Motion,
    state: RigState,
    goals: Transform,
    write: Callable[[Transform, ExitStack], None],
    undo: ExitStack,
    rounds: int = _MOST_ROUNDS,
) -> Steps[Transform]:
    """Write, play and correct, until the links follow or the channels change no more.

    The last keys stay until `undo` is closed. The result is the links' frames as played.
    """
    tolerance = IN_PLACE + _SINGLE_PRECISION * np.abs(motion.links.translation).max()
    channels, change = solver.step(state, goals), np.inf
    for _ in range(rounds):
        undo.close()
        undo.callback(evaluate_again)
        write(channels, undo)
        state = RigState((yield from snapshots(solver, motion, solver.snapshot)), channels)
        played = solver.link_frames(state.matrices)[:, : motion.links.translation.shape[1]]
        if gaps(played, motion.links).max() < tolerance:
            break
        channels = solver.step(state, goals)
        earlier, change = change, float(np.max(solver.changes(state, channels)))
        if change < tolerance or has_stalled(earlier, change):
            break
    return played


@dataclass
class _NewActions:
    """A new action for each object that gets keys, all of which `undo` takes back."""

    name_after: Callable[[str], str]
    copy: bool
    undo: ExitStack
    _actions: dict[Object, Action] = field(default_factory=dict)

    def clear(self, owner: Control, channels: Iterable[str]) -> None:
        compat.remove_curves(self._action(owner), {owner.path_from_id(name) for name in channels})

    def key(self, owner: Control, first: int, channels: Transform, location: bool) -> None:
        for name in _TRANSFORM:  # where the old action has no keys, the new one's values would stay
            self.undo.callback(setattr, owner, name, tuple(getattr(owner, name)))
        action, frames = self._action(owner), first + np.arange(len(channels.translation))
        self.clear(owner, _ROTATIONS + ("location",) * bool(location))
        if location:
            write_curves(action, owner, "location", frames, channels.translation)
        write_rotations(action, owner, frames, channels.rotation * np.sign(owner.scale[:]))

    def hold(self, target: Object, values: dict[str, Array], first: int) -> None:
        for name, value in values.items():
            self.clear(target, [name])
            write_curves(self._action(target), target, name, np.array([first]), value[None])

    def key_off(self, constraint: Any, first: int) -> None:
        self.undo.callback(setattr, constraint, "enabled", constraint.enabled)
        write_disabled(self._action(constraint), constraint, first)

    def assign(self) -> None:
        for target, action in self._actions.items():
            use_action(target, action)

    def _action(self, owner: Control) -> Action:
        target = object_of(owner)
        if target not in self._actions:
            self._actions[target] = self._new_action(target)
        return self._actions[target]

    def _new_action(self, target: Object) -> Action:
        check_takes_action(target)
        original = action_of(target)
        action = (
            compat.copy_own_action(target) if original and self.copy else bpy.data.actions.new("")
        )
        action.name, action.use_fake_user = self.name_after((original or target).name), False
        self.undo.callback(bpy.data.actions.remove, action)
        self.undo.callback(compat.assign_action, target, original)
        if original is not None:
            self.undo.callback(setattr, original, "use_fake_user", original.use_fake_user)
        return action


def snapshots(solver: ChannelSolver, motion: Motion, take: Callable[[], Array]) -> Steps[Array]:
    frames = motion.first_frame, motion.last_frame
    return snapshot_steps(
        solver.figure, bpy.context.scene, *frames, take=take, needed=solver.needed
    )


def evaluate_again() -> None:
    scene = bpy.context.scene
    scene.frame_set(scene.frame_current, subframe=scene.frame_subframe)


def _keyed_place(target: Object) -> dict[str, Array]:
    """The present values of the object's keyed transform channels, for a new action to hold."""
    action = action_of(target)
    keyed = {curve.data_path for curve in compat.action_curves(action)} if action else set()
    return {name: np.array(getattr(target, name)) for name in _PLACE if name in keyed}


def _held_off(figure: Figure) -> list[Any]:
    """The constraints that are off only because an earlier bake keyed them so."""
    covered = unkeyed.covered_values(figure.armature)
    constraints = [c for bone in figure.pose_bones for c in bone.constraints if not c.enabled]
    return [c for c in constraints if covered.get((c.path_from_id("enabled"), 0))]


def _turn_off_limits(figure: Figure) -> list[Finding]:
    has_limits = any(c.name == CONSTRAINT_NAME for c in enabled_constraints(figure))
    if not (has_limits and is_own(figure.armature) and is_own(figure.armature.data)):
        return []
    definition = stored_definition(figure.armature)
    update_figure(bpy.context, figure.armature, replace(definition, joint_limits=False))
    return [Finding(Severity.WARNING, "Joint Limits is now off, since the motion goes past them.")]


def _keyed_off_warning(figure: Figure, off: list[Any]) -> list[Finding]:
    names = [f"{c.name} on {b.name}" for b in figure.pose_bones for c in b.constraints if c in off]
    text = "These constraints are now off in the new action, since they bend the motion"
    return [Finding(Severity.WARNING, f"{text}: {', '.join(names)}.")] if names else []


def _shortfall(figure: Figure, motion: Motion, played: Transform) -> tuple[float, list[Finding]]:
    """The farthest that a link is from the motion, in meters, and a warning if that would show."""
    points = figure.tree.inertias.com[: played.translation.shape[1], None] + _LEVER * np.eye(3)
    apart = played[..., None].apply(points) - motion.links[..., None].apply(points)
    distances = np.linalg.norm(apart, axis=-1).max(axis=-1)
    index, link = np.unravel_index(distances.argmax(), distances.shape)
    name = figure.link_names[link]
    message = (
        f"On frame {motion.first_frame + index} {name} is {1000 * distances.max():.0f} mm from the "
        "motion: a constraint, a driver or a blended action holds it back."
    )
    worst = float(distances.max())
    return worst, [Finding(Severity.WARNING, message)] if worst > NOTICEABLE else []


def gaps(first: Transform, second: Transform) -> Array:
    """The largest difference in any coordinate of the origins, or of the unit axes."""
    turns = np.abs(first.rotation - second.rotation).max(axis=(-1, -2))
    return np.maximum(turns, np.abs(first.translation - second.translation).max(axis=-1))
