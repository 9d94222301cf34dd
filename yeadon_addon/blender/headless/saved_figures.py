"""The figure of a .blend file."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import bpy
from bpy.types import Object

from ...body.options import BodyOptions
from ..data.storage import named_body, stored_definition
from ..figure.figure import Figure
from ..figure.kinds import current_figure, update_figure
from .blend_files import open_armature


def saved_figure(
    path: Path,
    name: str | int | None,
    change_options: Callable[[BodyOptions], BodyOptions],
    mass: float | None,
) -> Figure:
    """The figure of the rig called `name`, or of the main one. The file stays unchanged."""
    return changed_figure(open_armature(path, name)[1], change_options, mass)


def changed_figure(
    armature: Object,
    change_options: Callable[[BodyOptions], BodyOptions],
    mass: float | None,
) -> Figure:
    """The armature's figure, once its body has these options and any other `mass`."""
    context, saved = bpy.context, stored_definition(armature)
    measurements = saved.measurements if mass is None else replace(saved.measurements, mass=mass)
    wanted = replace(saved, measurements=measurements, options=change_options(saved.options))
    if wanted != saved:
        update_figure(context, armature, wanted)
    figure = current_figure(context, armature)
    return replace(figure, subject=replace(figure.subject, body=named_body(armature, figure.body)))
