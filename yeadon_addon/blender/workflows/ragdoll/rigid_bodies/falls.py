"""What the ragdoll's buttons do."""

from contextlib import ExitStack
from typing import Any

from bpy.types import Context, Object, Scene

from .....errors import Finding, Severity, YeadonError
from .....simulation.ragdoll.boxes import ragdoll_of
from .....steps import Steps, finish
from ....animation.baking import check_bakeable
from ....animation.sampling import check_posed, sample_motion, sampling_steps
from ....data.evaluation import evaluating
from ....data.overrides import make_editable
from ....data.selection import is_ragdoll
from ....data.units import length_text
from ....figure.figure import Figure
from ....figure.kinds import active_figure
from ..flattening import write_fall
from . import harness, world
from .parts import Parts, is_whole, remove_parts
from .timing import LEAD_IN, starting_frame

_NOTICEABLE_DEPTH = 0.005  # m


def add_steps(context: Context, use_floor: bool, damping: float) -> Steps[list[Finding]]:
    """Cancelling removes the ragdoll again."""
    scene, figure = context.scene, active_figure(context)
    armature, present, start = figure.armature, scene.frame_current, starting_frame(scene)
    _check(figure, scene, start)
    with ExitStack() as restore, ExitStack() as undo:
        if start != present or scene.frame_subframe:
            restore.callback(scene.frame_set, present)
            scene.frame_set(start)
        with evaluating([armature, *figure.props]):
            poses = figure.snapshot()  # first, since sampling would lose a pose that has no keys
        run_up = sample_motion(figure, scene, start - 2, start).links
        ragdoll = ragdoll_of(figure.subject, figure.frames_from(poses), run_up)
        harness.mark(armature, start)
        undo.callback(remove, context, armature)
        world.borrow(scene, start - LEAD_IN)
        parts = Parts(figure, scene)
        harness.tie(figure, ragdoll, parts, parts.add_bodies(ragdoll, start, damping), poses)
        parts.hide()
        if use_floor:
            parts.add_floor(ragdoll)
        yield from world.simulation_steps(scene)
        undo.pop_all()
    text = f"{armature.name} is a ragdoll from frame {start}"
    text += "." if start == present else f", as Blender needs {LEAD_IN} frames before it."
    if use_floor and ragdoll.floor < -_NOTICEABLE_DEPTH:
        text += f" Its floor is at {length_text(scene, ragdoll.floor)}, beneath the body."
    return [Finding(Severity.NOTE, text)]


def _check(figure: Figure, scene: Scene, start: int) -> None:
    make_editable(figure.armature)
    world.check_not_baked(scene)
    check_posed(figure.armature)
    if start >= scene.frame_end:
        raise YeadonError(
            f"The scene ends at frame {scene.frame_end}, which leaves no time to fall from frame "
            f"{start}. Raise its End."
        )


def _check_ours(armature: Object) -> None:
    make_editable(armature)
    asset: Any = armature.override_library and armature.override_library.reference
    if is_ragdoll(asset):
        raise YeadonError(f"{armature.name} is a ragdoll in its own file: bake or remove it there.")


def simulation_steps(scene: Scene, armature: Object) -> Steps[None]:
    if scene.rigidbody_world is None or not is_whole(armature):
        raise YeadonError(
            f"The ragdoll of {armature.name} has lost its rigid bodies. Remove it and add it again."
        )
    yield from world.simulation_steps(scene)


def bake_steps(context: Context) -> Steps[list[Finding]]:
    """The scene's frames, so the animation that leads to the fall is part of the new action."""
    scene, figure = context.scene, active_figure(context)
    armature = figure.armature
    _check_ours(armature)
    check_bakeable(figure)
    yield from simulation_steps(scene, armature)
    motion = yield from sampling_steps(figure, scene, scene.frame_start, scene.frame_end)
    remove(context, armature)
    warnings = write_fall(figure, motion)
    action = armature.animation_data.action
    summary = f"Made the action {action.name}, frames {motion.first_frame} to {motion.last_frame}."
    return [*warnings, Finding(Severity.NOTE, summary)]


def remove(context: Context, armature: Object) -> None:
    """Other ragdolls are simulated again, since the cache knows bodies only by their order."""
    scene = context.scene
    _check_ours(armature)
    world.free_bake(scene)
    harness.untie(armature)
    remove_parts(context, armature)
    if scene.rigidbody_world and any(map(is_ragdoll, scene.objects)):
        finish(world.simulation_steps(scene))
    else:
        world.give_back(scene)
    context.view_layer.update()
