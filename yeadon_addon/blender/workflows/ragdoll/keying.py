"""Bakes a simulation as a layer or as an action."""

import json
from contextlib import ExitStack
from functools import partial

import bpy
from bpy.types import Context, Scene

from ....errors import Finding, Severity, YeadonError
from ....mechanics.arrays import length
from ....mechanics.motion import Motion
from ....simulation.ragdoll.direction import Actor
from ....simulation.ragdoll.shot import continued
from ....steps import Steps
from ...animation.baking import (
    NOTICEABLE,
    check_bakeable,
    evaluate_again,
    gaps,
)
from ...animation.controls import fine_controls, is_control_rig
from ...animation.layer_baking import Layer, dense_layer_steps, sparse_layer_steps, underlay_steps
from ...animation.layers import has_cycles, layer_strips
from ...animation.muting import only_the_pose
from ...animation.sampling import sample_motion, sampling_steps
from ...animation.timeline import animated_frames, is_animated
from ...data import keys
from ...data.results import FALLS
from ...data.selection import active_armature
from ...figure.figure import Figure
from ...figure.kinds import current_figure
from .flattening import write_fall
from .previews import Take, discard, fresh_take
from .reading import with_carried_props

_STRAYING = 0.004  # statures by which a joint may miss the simulation


def bake_preview(context: Context, flatten: bool) -> Steps[list[Finding]]:
    armature = active_armature(context)
    for uid in FALLS.of(armature).value.armatures:
        if uid in FALLS:
            FALLS[uid].check_keys()
    if (take := fresh_take(context, armature)) is None:
        raise YeadonError(f"{armature.name} has changed since the preview: simulate again.")
    findings = yield from bake_steps(context.scene, take, flatten)
    discard(armature)
    return findings


def bake_steps(scene: Scene, take: Take, flatten: bool) -> Steps[list[Finding]]:
    """As a layer, unless asked to `flatten` it into a new action or the rig cannot take one."""
    findings, writes = [], []
    for armature, actor, fall in zip(
        take.armatures_in(scene), take.actors, take.falls, strict=True
    ):
        figure = with_carried_props(current_figure(bpy.context, armature))
        check_bakeable(figure)
        last = _last_affected(figure, scene, actor, fall)
        clip = (
            animated_frames(armature, scene) if is_animated(armature) else (fall.first_frame,) * 2
        )
        whole, layer = (min(clip[0], fall.first_frame), max(clip[1], last)), None
        if not flatten:
            layer = yield from _layer_steps(figure, actor, fall, last)
            text = (
                f"No layer can make {armature.name} follow the fall, because of its controls or "
                "constraints, so the fall is a new action."
            )
            findings += [Finding(Severity.NOTE, text)] * (layer is None)
        if layer is not None:
            writes.append(partial(_write_layer, figure, layer, whole))
            continue
        if has_cycles(armature) or not is_animated(armature):
            whole = min(whole[0], scene.frame_start), whole[1]
        animated = yield from sampling_steps(figure, scene, *whole)
        _check_unchanged(actor, animated)
        writes.append(partial(write_fall, figure, continued(actor, fall, animated), animated))
    findings += [finding for write in writes for finding in write()]
    scene.frame_end = max(scene.frame_end, take.falls[0].last_frame)
    evaluate_again()
    return findings


def _last_affected(figure: Figure, scene: Scene, actor: Actor, fall: Motion) -> int:
    """A body that has come to rest must not stir with the animation that goes on beneath it."""
    armature, last = figure.armature, fall.last_frame
    is_once = is_animated(armature) and not has_cycles(armature)
    end = animated_frames(armature, scene)[1] if is_once else scene.frame_end
    if end <= last or is_once:
        return max(end, last)
    probes = (sample_motion(figure, scene, frame, frame).links[0] for frame in (last + 1, end))
    return end if any(gaps(p, actor.animated.links[-1]).max() > 1e-5 for p in probes) else last


def _check_unchanged(actor: Actor, motion: Motion) -> None:
    """Raises if the animation is no longer what was simulated, as after moving the armature."""
    known = actor.animated
    shared = max(motion.first_frame, known.first_frame), min(motion.last_frame, known.last_frame)
    now, then = (both.between(*shared).links for both in (motion, known))
    if now.translation.shape != then.translation.shape or gaps(now, then).max() > NOTICEABLE:
        raise YeadonError(f"{actor.name} has changed since the preview: simulate again.")


def _layer_steps(figure: Figure, actor: Actor, fall: Motion, last: int) -> Steps[Layer | None]:
    """None if the rig would stray from the fall."""
    fitting = dense_layer_steps if is_control_rig(figure) else sparse_layer_steps
    with only_the_pose(figure, bpy.context.scene, [figure.armature]):  # once for all trials
        below = yield from underlay_steps(figure, fine_controls(figure), fall.first_frame, last)
        _check_unchanged(actor, below.animated)
        motion = continued(actor, fall, below.animated)
        try:
            layer = yield from fitting(below, motion)
        except YeadonError:
            return None
    strays = length(layer.plays.links.translation - motion.links.translation)
    return layer if strays.max() <= _STRAYING * figure.subject.stature else None


def _write_layer(figure: Figure, layer: Layer, whole: tuple[int, int]) -> list[Finding]:
    """The layer has keys from the fall on, but belongs to the `whole` clip."""
    with ExitStack() as undo:
        layer.write(figure, f"{figure.armature.name} ragdoll", undo)
        undo.pop_all()
    if layer.curves:
        layer_strips(figure.armature)[-1].action[keys.LAYER] = json.dumps(whole)
    return []
