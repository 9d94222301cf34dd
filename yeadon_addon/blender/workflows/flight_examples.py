"""Plays a flight on a new generated rig."""

from bpy.types import Context

from ...formats.saved.definition import Definition
from ...motion.flight.simulation import Flight
from ..animation.curves import bake_motion
from ..figure.figure import Figure
from ..figure.kinds import figure_of
from ..figure.rig.build import create_rig


def add_performer(context: Context, definition: Definition, flight: Flight, name: str) -> Figure:
    """`name` is for its action."""
    armature = create_rig(context, definition)
    context.view_layer.update()
    figure = figure_of(armature, context.scene)
    bake_motion(figure, flight.motion, name)
    context.scene.frame_set(flight.motion.first_frame)
    return figure
