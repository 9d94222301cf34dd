"""The Flight panel, and the way from the viewport to its preview."""

from typing import TYPE_CHECKING, Any

from bpy.types import Context, Menu, UILayout

from ...data.results import PREVIEWS
from ...data.selection import active_armature
from ...data.settings.flight import fields_of
from ...ui.lazy import LazyModule
from ...ui.panels import (
    FigurePanel,
    ResultPanel,
    draw_findings,
    draw_message,
    draw_row,
    main_row,
    readable_armature,
    with_labels_beside,
)

if TYPE_CHECKING:
    from ....formats import flight_examples
    from ....motion.flight.planning import Plan
    from ....reports.sketching.sketch import Sketch
    from ...workflows import flight
    from . import painting
else:
    flight = LazyModule("...workflows.flight", __package__)
    painting = LazyModule(".painting", __package__)
    flight_examples = LazyModule("....formats.flight_examples", __package__)


class YEADON_MT_flight_examples(Menu):
    """Add a rig with this body that performs an example flight"""

    bl_label = "Examples"

    def draw(self, context: Context) -> None:
        for name, example in flight_examples.flight_examples().items():
            self.layout.operator("yeadon.add_flight_example", text=example.title).example = name


class YEADON_PT_flight(FigurePanel):
    bl_label = "Flight"
    page, tool = "MOTION", "FLIGHT"
    bl_order = 95
    bl_options = set()

    def draw(self, context: Context) -> None:
        layout = self.layout
        armature = readable_armature(layout, context)
        if armature is None:
            return
        fields, row = fields_of(armature), main_row(layout)
        row.operator("yeadon.preview_flight", icon="ONIONSKIN_ON")
        row.operator("yeadon.bake_flight", icon="ACTION")
        row = layout.row(align=True)
        row.menu("YEADON_MT_flight_examples")
        row.operator("yeadon.export_flight", text="Plot", icon="GRAPH")
        row.operator("yeadon.discard_flight", text="", icon="X")
        layout.row().prop(fields, "mode", expand=True)
        settings = with_labels_beside(layout)
        (_draw_repair if fields.mode == "REPAIR" else _draw_simulation)(settings, fields)


class YEADON_PT_flight_result(ResultPanel):
    bl_parent_id = "YEADON_PT_flight"
    results = PREVIEWS

    def draw(self, context: Context) -> None:
        armature = active_armature(context)
        if plan := flight.fresh_plan(context, armature):
            _draw_plan(self.layout, context, plan, fields_of(armature))
        else:
            draw_message(self.layout, context, "Something has changed: preview again.")


def paint_overlay(context: Context, sketch: "Sketch") -> None:
    armature = active_armature(context)
    if armature and PREVIEWS.of(armature) and (plan := flight.fresh_plan(context, armature)):
        painting.paint(context, armature, plan, sketch)


def _draw_repair(layout: UILayout, fields: Any) -> None:
    layout.prop(fields, "use_frames")
    if fields.use_frames:
        _draw_together(layout, fields, "frame_start", "frame_end")
    layout.prop(fields, "blend", text="Blend, s")


def _draw_simulation(layout: UILayout, fields: Any) -> None:
    _draw_together(layout, fields, "take_off", "landing")
    layout.prop(fields, "launch")
    if fields.launch != "ANIMATED":
        layout.prop(fields, "velocity")
    if fields.launch == "RATES":
        _draw_together(layout, fields, "somersault_rate", "twist_rate")
    if fields.launch == "MOMENTUM":
        layout.prop(fields, "momentum")


def _draw_together(layout: UILayout, fields: Any, *names: str) -> None:
    column = layout.column(align=True)
    for name in names:
        column.prop(fields, name)


def _draw_plan(layout: UILayout, context: Context, plan: "Plan", fields: Any) -> None:
    layout.prop(fields, "ghosts")
    found = plan.nearest_flight(context.scene.frame_current)
    column = layout.column(align=True)
    if len(plan.flights) > 1:
        draw_row(column, "Flight", f"{plan.flights.index(found) + 1} of {len(plan.flights)}")
    for label, value in found.figures():
        draw_row(column, label, value)
    draw_findings(layout, context, found.findings)


CLASSES = (YEADON_MT_flight_examples, YEADON_PT_flight, YEADON_PT_flight_result)
