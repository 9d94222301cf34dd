"""Predicts the panel's task, bakes the lift, and exports it."""

from pathlib import Path

import bpy
import numpy as np
from bpy.types import Action, Context

from ....errors import Finding, Severity
from ....mechanics.motion import Motion
from ....mechanics.transform import Transform
from ....motion.ik.retargeting import with_hands_and_feet
from ....motion.lifting.lift import Lift
from ....motion.lifting.prediction import prediction_steps
from ....reports.lift_report import write_lift
from ....steps import Steps
from ...animation.baking import bake_motion
from ...animation.curves import use_action, write_curves, write_rotations
from ...data.matrices import to_transform
from ...data.settings.lift import settings_of
from ...data.units import frame_rate, meters_per_unit
from .objects import add_scenario
from .results import parse_result, result_text
from .task import Task, read_task, scenario_from

_OUT_OF_REACH = 0.01  # m


def predict_task_steps(context: Context) -> Steps[list[Finding]]:
    """Predicts and bakes the lift, from the first frame. Without a solution, nothing changes."""
    scene, present = context.scene, context.scene.frame_current
    try:
        if present != scene.frame_start:
            scene.frame_set(scene.frame_start)
        task = read_task(context)
        lift = yield from prediction_steps(scenario_from(task.record))
    except BaseException:
        if present != scene.frame_current:
            scene.frame_set(present)
        raise
    return bake_lift(context, task, lift)


def bake_lift(context: Context, task: Task, lift: Lift) -> list[Finding]:
    scene, settings = context.scene, settings_of(context.scene)
    rate, first = frame_rate(scene), scene.frame_start
    samples, findings = lift.sampled(rate), []
    for figure, lifter in zip(task.figures, samples.lifters, strict=True):
        links, miss = with_hands_and_feet(figure.subject, task.plane @ lifter.link_frames())
        findings += bake_motion(figure, Motion(links, rate, first), f"{figure.armature.name} Lift")
        if miss > _OUT_OF_REACH:
            message = (
                f"The bones of {figure.armature.name} are not quite its body's, so a hand or foot "
                f"is up to {100 * miss:.0f} cm from where the lift has it."
            )
            findings.append(Finding(Severity.WARNING, message))
    box = Motion(task.plane @ samples.box_frames, rate, first)
    settings.result_action = _bake_box(task, box, meters_per_unit(scene))
    settings.result = result_text(task, lift, samples, first)
    scene.frame_end = max(scene.frame_end, box.last_frame)
    scene.frame_set(first)
    return findings


def add_lift(context: Context, lift: Lift) -> None:
    """Fill an empty scene with the lift, and end the scene with it."""
    add_scenario(context, lift.scenario)
    context.scene.frame_end = context.scene.frame_start
    bake_lift(context, read_task(context), lift)


def export_lift_steps(context: Context, path: str) -> Steps[Path]:
    """Writes the lift as it was predicted, whatever has been changed since."""
    record = parse_result(settings_of(context.scene).result).record
    return write_lift((yield from prediction_steps(scenario_from(record))), path)


def _bake_box(task: Task, motion: Motion, unit: float) -> Action:
    box = task.box
    moves = motion.links @ task.box_frame.inverse()
    origin = to_transform(np.array(box.matrix_world), unit).translation
    # Not the matrix's own axes, which a negative scale would mirror.
    axes = np.array(box.matrix_world.to_3x3()) / np.array(box.scale)
    poses = moves @ Transform(axes, origin)
    action = bpy.data.actions.new(f"{box.name} Lift")
    write_curves(action, box, "location", motion.frame_numbers, poses.translation / unit)
    write_rotations(action, box, motion.frame_numbers, poses.rotation)
    use_action(box, action)
    return action
