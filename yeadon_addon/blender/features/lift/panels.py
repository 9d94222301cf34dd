"""The Lift panel. It shows whatever is active, since the box and the target have no body."""

from typing import TYPE_CHECKING, Any

from bpy.types import Context, Menu, UILayout

from ....motion.lifting.defaults import LIFTER_NAMES
from ...data.settings.lift import has_result, settings_of
from ...ui.lazy import LazyModule
from ...ui.panels import SidebarPanel, main_row

if TYPE_CHECKING:
    from ....formats import scenarios
    from ....reports.sketching.sketch import Sketch
    from . import drawing
else:
    scenarios = LazyModule("....formats.scenarios", __package__)
    drawing = LazyModule(".drawing", __package__)


class YEADON_MT_lift_scenarios(Menu):
    """Add the rigs, box and target of a preset or a file"""

    bl_label = "Load Scenario"

    def draw(self, context: Context) -> None:
        self.layout.operator_context = "INVOKE_DEFAULT"
        for name in scenarios.scenario_presets():
            self.layout.operator("yeadon.add_scenario", text=name, translate=False).preset = name
        self.layout.separator()
        self.layout.operator("yeadon.import_scenario", text="From File...", icon="FILEBROWSER")


class YEADON_PT_lift(SidebarPanel):
    bl_label = "Lift"
    page, tool = "MOTION", "LIFT"
    bl_order = 80

    def draw(self, context: Context) -> None:
        layout, settings = self.layout, settings_of(context.scene)
        main_row(layout).operator("yeadon.predict_lift", text="Predict", icon="PLAY")
        row = layout.row(align=True)
        row.menu("YEADON_MT_lift_scenarios")
        row = row.row(align=True)
        row.enabled = settings.box is None
        row.operator("yeadon.add_lift_box", text="Add Box", icon="MESH_CUBE")
        column = layout.column(align=True)
        for name in LIFTER_NAMES:
            _pick(column, f"Lifter {name.upper()}", getattr(settings, name), "rig")
        _pick(column, "Box", settings, "box")
        _pick(column, "Target", settings, "target")
        column = layout.column(align=True)
        column.prop(settings, "mass")
        column.prop(settings, "duration")
        column.prop(settings, "style")


class YEADON_PT_lift_details(SidebarPanel):
    bl_label = "Details"
    bl_parent_id = "YEADON_PT_lift"
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: Context) -> None:
        layout, settings = self.layout, settings_of(context.scene)
        column = layout.column(align=True)
        column.label(text="Box's Center of Mass")
        _offset(column, settings, "center_of_mass")
        column = layout.column(align=True)
        for name in "inertia", "max_tilt", "friction":
            column.prop(settings, name)
        _pick(layout, "Table", settings, "table")
        column = layout.column(align=True)
        column.label(text="Work, for the NIOSH Equation")
        column.prop(settings, "lifts_per_minute")
        column.prop(settings, "hours")
        column.prop(settings, "coupling", text="")
        for name in LIFTER_NAMES:
            if (lifter := getattr(settings, name)).rig:
                _draw_lifter(layout.column(align=True), name, lifter)


class YEADON_PT_lift_result(SidebarPanel):
    bl_label = "Result"
    bl_parent_id = "YEADON_PT_lift"

    @classmethod
    def applies(cls, context: Context) -> bool:
        return has_result(context.scene)

    def draw_header_preset(self, context: Context) -> None:
        self.layout.prop(settings_of(context.scene), "show_forces")

    def draw(self, context: Context) -> None:
        row = self.layout.row(align=True)
        for kind, text in ("HTML", "Report"), ("CSV", "CSV"), ("MJCF", "MJCF"):
            row.operator("yeadon.export_lift", text=text, icon="EXPORT").format = kind
        drawing.draw_peaks(self.layout, context)


def _pick(layout: UILayout, label: str, owner: Any, name: str) -> None:
    split = layout.split(factor=0.32, align=True)
    split.label(text=label)
    split.prop(owner, name, text="")


def _offset(layout: UILayout, owner: Any, name: str) -> None:
    for index, axis in enumerate("YZ"):
        layout.prop(owner, name, index=index, text=axis)


def _draw_lifter(layout: UILayout, name: str, lifter: Any) -> None:
    layout.label(text=f"Lifter {name.upper()}")
    layout.prop(lifter, "strength")
    layout.prop(lifter, "use_handle")
    if lifter.use_handle:
        _offset(layout, lifter, "handle")
    layout.prop(lifter, "use_stance")
    if lifter.use_stance:
        layout.prop(lifter, "stance")


def shows_forces(context: Context) -> bool:
    return settings_of(context.scene).show_forces and has_result(context.scene)


def paint_forces(context: Context, sketch: "Sketch") -> None:
    drawing.paint_forces(context, sketch)


CLASSES = (YEADON_MT_lift_scenarios, YEADON_PT_lift, YEADON_PT_lift_details, YEADON_PT_lift_result)
