"""Moves the user's own keys, in copies of their actions, so that jumps keep their heights."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import bpy
import numpy as np
from bpy.types import Action, Context, Object, Scene

from ...errors import YeadonError
from ...mechanics.motion import Motion
from ...motion.repair.retiming import Retiming, retiming_of
from ...steps import Steps, part_of
from ..animation.baking import evaluate_again
from ..animation.channels import object_of
from ..animation.controls import controls_of
from ..animation.curves import check_takes_action, use_action
from ..animation.sampling import sampling_steps
from ..animation.timeline import animated_frames
from ..data import compat
from ..data.actions import action_of, strips_of
from ..data.bulk import read_column
from ..data.dependencies import with_sources
from ..data.selection import HAS_SURFACE, has_body, holders_of, owning_armature, set_members
from ..data.settings import analysis, flight, repair, simulation
from ..figure.figure import Figure
from ..figure.kinds import active_figure
from .analysis import analysis_steps, settings_of

_STILL = 0.01  # statures


def retime_active(context: Context) -> Steps[Retiming]:
    """Raises, and changes nothing, unless the figure is seen to play the new timing."""
    figure, scene = active_figure(context), context.scene
    armature = figure.armature
    movers, left = _movers(figure, scene)
    frames, settings = animated_frames(armature, scene), settings_of(armature, scene)
    before = yield from part_of(analysis_steps(figure, scene, frames, settings), 0, 0.6)
    retiming = retiming_of(before)
    if not len(retiming.old):
        raise YeadonError("No jump needs another duration to keep its height.")
    with ExitStack() as undo:
        copies = {mover: _retimed(mover, retiming) for mover in movers}
        undo.callback(evaluate_again)
        undo.callback(bpy.data.batch_remove, list(copies.values()))
        with _playing(copies):
            yield from part_of(_check_alone(figure, scene, before.motion, copies, left), 0.6, 0.8)
            yield from part_of(_check_heights(figure, scene, before.motion, retiming), 0.8, 1)
        undo.pop_all()
    last = max(round(mover.animation_data.action.frame_range[1]) for mover in movers)
    for mover, copy in copies.items():
        use_action(mover, copy)
    _retime_settings(armature, retiming)
    _retime_end(scene, last, retiming)
    evaluate_again()
    return retiming


def _movers(figure: Figure, scene: Scene) -> tuple[list[Object], list[str]]:
    """The objects whose actions are to be retimed, and why others that may move it are not."""
    armature, scenery = figure.armature, set_members(figure.armature)
    targets = [
        target
        for target in map(object_of, controls_of(figure))
        if not (target.type in {"CAMERA", "LIGHT"} or has_body(target) or target in scenery)
    ]
    own = dict.fromkeys([armature, *targets, *figure.props])
    for mover in own:
        check_takes_action(mover)
        if strips_of(mover):
            raise YeadonError(
                f"{mover.name} plays NLA strips, whose keys cannot be retimed. Retime first, and "
                "add layers after."
            )
        if len(holders_of(mover)) > 1:
            raise YeadonError(
                f"{mover.name} is shared with another figure, which Retime would put out of step. "
                "Move the keys of both by hand."
            )
    sources = with_sources(own)
    others = [
        member
        for member in scene.objects
        if (member.type in HAS_SURFACE or member.is_instancer or has_body(member))
        and member not in own
        and owning_armature(member) != armature
    ]
    carried = {source: other for other in others for source in with_sources([other])}
    left = {s: why for s in sources if s not in own and (why := _hindrance(s, carried.get(s)))}
    movers = [source for source in sources if action_of(source) and source not in left]
    for mover in movers:
        check_takes_action(mover)
    left |= dict.fromkeys(filter(_is_driven_by_time, sources), "has a driver that reads the frame")
    return movers, [f"{source.name} {why}" for source, why in left.items()]


def _hindrance(source: Object, rider: Object | None) -> str | None:
    """Why something that moves the figure, and perhaps a `rider` too, must keep its timing."""
    if source.type not in {"EMPTY", "ARMATURE"} or has_body(source):
        moves = source.animation_data or getattr(source.data, "animation_data", None)
        return "is no part of the figure" if moves or source.rigid_body else None
    if strips_of(source):
        return "plays NLA strips"
    if not action_of(source):
        return None
    if source.library:
        return "is linked from another file"
    return f"also moves {rider.name}" if rider else None


def _is_driven_by_time(source: Object) -> bool:
    curves = source.animation_data.drivers if source.animation_data else ()
    return any("frame" in curve.driver.expression for curve in curves)


@contextmanager
def _playing(actions: dict[Object, Action]) -> Iterator[None]:
    with ExitStack() as undo:
        for mover, action in actions.items():
            undo.callback(compat.assign_action, mover, action_of(mover))
            compat.assign_action(mover, action)
        yield


def _check_alone(
    figure: Figure, scene: Scene, before: Motion, actions: dict[Object, Action], left: list[str]
) -> Steps[None]:
    """Without those `actions` the figure must stand still, or the rest would fall out of step."""
    with ExitStack() as undo:
        for curve in (c for action in actions.values() for c in compat.action_curves(action)):
            undo.callback(setattr, curve, "mute", curve.mute)
            curve.mute = True
        rest = yield from sampling_steps(figure, scene, before.first_frame, before.last_frame)
    if np.ptp(rest.links.translation, axis=0).max() > _STILL * figure.subject.stature:
        raise YeadonError(
            f"{figure.armature.name} is moved by something that cannot be retimed with it: "
            f"{'; '.join(left) or 'a constraint or a simulation'}. Nothing was changed. Bake its "
            "motion to its own keys first (Object > Animation > Bake Action)."
        )


def _check_heights(figure: Figure, scene: Scene, before: Motion, retiming: Retiming) -> Steps[None]:
    """Between keys a curve only comes near the new timing, but it must be nearer than it was."""
    after = yield from sampling_steps(
        figure, scene, before.first_frame, retiming.frame(before.last_frame)
    )
    frames, old = 1.0 * before.frame_numbers, before.links.translation[:, 0, 2]
    wanted = np.interp(after.frame_numbers, retiming.of(frames), old)
    missed = np.abs(after.links.translation[:, 0, 2] - wanted)
    change = np.abs(np.interp(after.frame_numbers, frames, old) - wanted).max()
    if missed.max() > max(change / 2, _STILL * figure.subject.stature):
        raise YeadonError(
            f"Moving the keys would leave the hips {100 * missed.max():.0f} cm from the new timing "
            f"on frame {after.frame_numbers[missed.argmax()]}, so nothing was changed. Key the "
            "take-off and the landing, and bake any F-curve modifiers to keys."
        )


def _retime_settings(armature: Object, retiming: Retiming) -> None:
    judged, kept, shot, flown = (
        settings.fields_of(armature) for settings in (analysis, repair, simulation, flight)
    )
    for row in judged, *judged.contacts, kept, *kept.pins, shot, *shot.holds:
        row.frame_start, row.frame_end = map(retiming.frame, (row.frame_start, row.frame_end))
    for push in shot.pushes:
        push.frame = retiming.frame(push.frame)
    shot.blend_start = retiming.frame(shot.blend_start)
    flown.take_off, flown.landing = map(retiming.frame, (flown.take_off, flown.landing))
    # These are the frames in the air, which stay next to the take-off and the landing.
    flown.frame_start = retiming.frame(flown.frame_start - 1) + 1
    flown.frame_end = retiming.frame(flown.frame_end + 1) - 1


def _retime_end(scene: Scene, last: int, retiming: Retiming) -> None:
    """A scene that goes on after the clip's `last` frame has other reasons to, and only grows."""
    end = scene.frame_end
    scene.frame_end = retiming.frame(end) if end <= last else max(end, retiming.frame(last))


def _retimed(mover: Object, retiming: Retiming) -> Action:
    action: Any = compat.copy_own_action(mover)
    action.name = f"{mover.animation_data.action.name} retimed"
    for curve in compat.action_curves(action):
        for name in "co", "handle_left", "handle_right":
            places = read_column(curve.keyframe_points, name, 2)
            places[:, 0] = retiming.of(places[:, 0])
            curve.keyframe_points.foreach_set(name, places.astype(np.float32).ravel())
        curve.update()
    if action.use_frame_range:
        action.frame_range = retiming.of(np.array(action.frame_range[:])).tolist()
    return action
