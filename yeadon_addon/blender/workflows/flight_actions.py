"""What the flight operators do."""

from contextlib import ExitStack
from functools import partial
from math import tau
from pathlib import Path

import numpy as np
from bpy.types import Context, Object

from ...errors import Finding, YeadonError
from ...formats.flight_examples import load_example
from ...formats.saved.definition import Definition
from ...formats.sources import load_measurements
from ...mechanics.motion import Motion
from ...motion.flight.examples import DEFAULT_BODY, fly_example
from ...motion.flight.simulation import Flight, Launch, animated_launch, momentum_of_rates
from ...reports.flight_page import write_flights
from ...steps import Steps
from ..animation.baking import bake_steps
from ..data.selection import active_armature
from ..data.settings.flight import fields_of
from ..data.storage import stored_definition
from ..data.units import as_typed, frame_rate
from ..features.flight import previews
from ..figure.figure import Figure
from ..figure.kinds import active_figure, figure_of
from . import flight as planning
from .flight import Plan
from .flight_examples import add_performer
from .running import settings_of


def preview(context: Context) -> Steps[Plan]:
    figure, scene, view_layer = active_figure(context), context.scene, context.view_layer
    fields = fields_of(figure.armature)
    if fields.mode == "REPAIR":
        frames = (fields.frame_start, fields.frame_end) if fields.use_frames else None
        plan = yield from planning.plan_repair(figure, scene, frames, as_typed(fields.blend))
    else:
        launch_of = partial(_launch, figure, settings_of(figure.armature, scene).gravity)
        frames = fields.take_off, fields.landing
        plan = yield from planning.plan_simulation(figure, scene, *frames, launch_of)
    view_layer.update()  # or an earlier edit would outdate the preview
    previews.keep(figure.armature, plan)
    return plan


def bake(context: Context) -> Steps[list[Finding]]:
    figure = active_figure(context)
    plan = _required_plan(context, figure.armature)
    # Put away first, since drawing ghosts between the slices of the work would slow it.
    previews.discard(figure.armature)
    with ExitStack() as undo:
        undo.callback(previews.keep, figure.armature, plan)
        findings = yield from bake_steps(figure, plan)
        undo.pop_all()
    return findings


def export(context: Context, armature: Object, path: str) -> None:
    plan = _required_plan(context, armature)
    write_flights(Path(path), plan.flights, armature.name)


def show_example(context: Context, name: str) -> Flight:
    """With the active body, if there is one. The panel is left set to simulate it again."""
    example, source = load_example(name), active_armature(context)
    if source is None:
        definition = Definition(load_measurements(DEFAULT_BODY).measurements)
    else:
        definition = stored_definition(source)
    flight = fly_example(example, definition.body, frame_rate(context.scene))
    fields = fields_of(add_performer(context, definition, flight, example.title).armature)
    fields.mode, fields.launch = "SIMULATE", "MOMENTUM"
    fields.take_off, fields.landing = flight.motion.first_frame, flight.motion.last_frame
    fields.velocity, fields.momentum = flight.launch.velocity, flight.launch.momentum
    return flight


def fresh_plan(context: Context, armature: Object) -> Plan | None:
    """The preview, unless the body, the action, gravity or the frame rate has changed since."""
    plan = previews.plan_of(armature)
    if plan is None:
        return None
    try:
        inputs = planning.inputs_of(figure_of(armature, context.scene), context.scene)
    except YeadonError:
        return None
    return plan if plan.inputs == inputs else None


def _required_plan(context: Context, armature: Object) -> Plan:
    plan = fresh_plan(context, armature)
    if plan is None:
        raise YeadonError(f"{armature.name} has changed since the preview: preview again.")
    return plan


def _launch(figure: Figure, gravity: tuple[float, float, float], joints: Motion) -> Launch:
    fields = fields_of(figure.armature)
    if fields.launch == "ANIMATED":
        return animated_launch(figure.subject, joints, gravity)
    momentum = np.array(fields.momentum)
    if fields.launch == "RATES":
        rates = tau * fields.somersault_rate, tau * fields.twist_rate
        momentum = momentum_of_rates(figure.subject, joints, *rates)
    return Launch(np.array(fields.velocity), momentum)
