"""The figure of a .blend file."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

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
    context, armature = open_armature(path, name)
    saved = stored_definition(armature)
    measurements = saved.measurements if mass is None else replace(saved.measurements, mass=mass)
    wanted = replace(saved, measurements=measurements, options=change_options(saved.options))
    if wanted != saved:
        update_figure(context, armature, wanted)
    figure = current_figure(context, armature)
    return replace(figure, subject=replace(figure.subject, body=named_body(armature, figure.body)))
