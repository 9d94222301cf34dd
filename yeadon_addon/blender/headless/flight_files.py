"""Repairs and examples from file to file."""

from collections.abc import Callable
from pathlib import Path

import bpy

from ...errors import Finding
from ...formats.saved.definition import Definition
from ...motion.flight.simulation import Flight
from ...motion.thresholds import BLEND_SECONDS
from ...steps import Steps
from .. import register
from ..animation.baking import bake_steps
from ..animation.timeline import animated_frames
from ..figure.figure import Figure
from ..workflows.flight import Plan, plan_repair
from ..workflows.flight_examples import add_performer
from .blend_files import new_blend
from .character_files import set_frame_rate
from .clip_files import save_clip

Frames = tuple[int, int]


def repair_steps(figure: Figure, airborne: Callable[[Frames], Frames | None]) -> Steps[Plan]:
    """`airborne` picks the frames within the whole animation's, or None for each flight."""
    register()  # a .blend may have its floor and contacts saved in it
    scene = bpy.context.scene
    frames = airborne(animated_frames(figure.armature, scene))
    return plan_repair(figure, scene, frames, BLEND_SECONDS)


def saving_steps(figure: Figure, plan: Plan, path: Path) -> Steps[list[Finding]]:
    findings = yield from bake_steps(figure, plan)
    return findings + save_clip(figure, (plan.motion.first_frame, plan.motion.last_frame), path)


def save_example(definition: Definition, flight: Flight, title: str, path: Path) -> None:
    context, motion = new_blend(), flight.motion
    set_frame_rate(context.scene, motion.rate)
    context.scene.frame_end = motion.last_frame
    figure = add_performer(context, definition, flight, title)
    save_clip(figure, (motion.first_frame, motion.last_frame), path)
