"""The guide through all 95 measurements. Its progress is kept on the rig, and so is saved with it.

A measurement remains while it is an estimate, or while it has the value that it had when the user
asked to go through them all again.
"""

import json
from typing import Any

from bpy.types import Context, Object

from ...body.level_geometry import measurement_path
from ...body.levels import QUANTITIES
from ...body.measuring_order import ORDER
from ...errors import YeadonError, suggestion
from ..data import keys
from ..data.settings.guide import guide_of
from ..data.storage import edited_definition
from ..figure.kinds import figure_of
from . import editing

_VIEW_DISTANCE = 1.6  # in statures


def remaining(armature: Object) -> list[str]:
    measurements, retake = edited_definition(armature).measurements, _to_retake(armature)
    return [
        name
        for name in ORDER
        if name in measurements.estimated or retake.get(name) == measurements.values.get(name)
    ]


def choose(context: Context, armature: Object, name: str, *, jump: bool) -> None:
    if name and name not in QUANTITIES:
        raise YeadonError(f"{name!r} is not one of the 95 measurements.{suggestion(name, ORDER)}")
    guide_of(context).measurement = name
    if name and jump:
        _look_at(context, armature, name)


def start(context: Context, armature: Object) -> None:
    guide_of(context).is_running = True
    choose(context, armature, next(iter(remaining(armature)), ORDER[0]), jump=True)


def restart(context: Context, armature: Object) -> None:
    _store_retake(armature, dict(edited_definition(armature).measurements.values))
    start(context, armature)


def stop(context: Context, armature: Object) -> None:
    guide_of(context).is_running = False
    choose(context, armature, "", jump=False)


def confirm(context: Context, armature: Object) -> None:
    """Count the present value as taken, and go on to the next that remains."""
    place = _place(context)
    name, measurements = ORDER[place], edited_definition(armature).measurements
    if name in measurements.estimated:
        editing.set_values(armature, {name: measurements.values[name]})
    _store_retake(armature, {n: value for n, value in _to_retake(armature).items() if n != name})
    waiting = remaining(armature)
    later = [other for other in waiting if ORDER.index(other) > place]
    choose(context, armature, next(iter(later or waiting), name), jump=True)


def forward(context: Context, armature: Object) -> None:
    choose(context, armature, ORDER[(_place(context) + 1) % len(ORDER)], jump=True)


def back(context: Context, armature: Object) -> None:
    choose(context, armature, ORDER[_place(context) - 1], jump=True)


def _place(context: Context) -> int:
    name = guide_of(context).measurement
    return ORDER.index(name) if name in QUANTITIES else 0


def _to_retake(armature: Object) -> dict[str, float]:
    try:
        return dict(json.loads(armature.get(keys.RETAKE, "{}")))
    except (ValueError, TypeError):  # damaged by hand; only the count is lost
        return {}


def _store_retake(armature: Object, values: dict[str, float]) -> None:
    if values:
        armature[keys.RETAKE] = json.dumps(values, separators=(",", ":"))
    else:
        armature.pop(keys.RETAKE, None)


def _look_at(context: Context, armature: Object, name: str) -> None:
    view: Any = getattr(context.space_data, "region_3d", None)
    if view is None:
        return
    try:
        figure = figure_of(armature, context.scene)
    except YeadonError:  # the panel says what is wrong
        return
    path = measurement_path(figure.body, figure.solid_frames(), name)
    view.view_location = path.mean(axis=0) / figure.meters_per_unit
    near = _VIEW_DISTANCE * float(figure.body.stature) / figure.meters_per_unit
    view.view_distance = min(view.view_distance, near)
