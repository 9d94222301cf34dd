"""A predicted lift as a .blend file."""

from pathlib import Path

from bpy.types import Context

from ... import blender
from ...motion.lifting.lift import Lift
from ..workflows.lifting.objects import stage
from ..workflows.lifting.prediction import bake_lift
from ..workflows.lifting.task import read_task
from .blend_files import new_blend, save_blend


def animated_scene(lift: Lift) -> Context:
    """A new file that holds the lift, and ends with it."""
    blender.register()
    context = new_blend()
    stage(context, lift.scenario)
    context.scene.frame_end = context.scene.frame_start
    bake_lift(context, read_task(context), lift)
    return context


def save_lift(lift: Lift, path: Path) -> None:
    animated_scene(lift)
    save_blend(path)
