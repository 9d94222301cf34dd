"""The Analysis panel, and the way from the viewport to its overlay."""

from typing import TYPE_CHECKING, Any, cast

from bpy.types import Context, UILayout

from ....errors import Severity
from ...data.results import ANALYSES
from ...data.selection import active_armature
from ...data.settings.analysis import SHOWN, fields_of
from ...ui.lazy import LazyModule
from ...ui.panels import (
    FigurePanel,
    ResultPanel,
    draw_findings,
    draw_message,
    main_row,
    with_labels_beside,
)

if TYPE_CHECKING:
    from ....motion.analysis.faults import Verdict
    from ....reports.sketching.sketch import Sketch, Strip
    from ...workflows import analysis
    from . import painting
else:
    analysis = LazyModule("...workflows.analysis", __package__)
    painting = LazyModule(".painting", __package__)

_LISTED = 5


class YEADON_PT_analysis(FigurePanel):
    bl_label = "Analysis"
    page, tool = "MOTION", "ANALYSIS"
    bl_order = 60
    bl_options = set()

    def draw(self, context: Context) -> None:
        layout, armature = self.layout, active_armature(context)
        result = ANALYSES.of(armature)
        stale = result is not None and analysis.is_stale(result, armature, context.scene)
        text, icon = ("Stale: Analyze Again", "ERROR") if stale else ("Analyze", "PHYSICS")
        main_row(layout).operator("yeadon.analyze", text=text, icon=cast(Any, icon))
        layout.prop(fields_of(armature), "set_collection")
        row = layout.row(align=True)
        row.operator("yeadon.show_analysis_curves", icon="GRAPH")
        row.operator("yeadon.export_analysis", text="Export", icon="EXPORT")


class YEADON_PT_findings(ResultPanel):
    bl_label = "Findings"
    page, tool = "MOTION", "ANALYSIS"
    results = ANALYSES

    def draw(self, context: Context) -> None:
        armature, frame = active_armature(context), context.scene.frame_current
        if (result := ANALYSES.of(armature)) is None:
            return
        column = self.layout.column()
        column.active = not analysis.is_stale(result, armature, context.scene)
        _draw_verdicts(column, context, result.value.verdicts)
        findings = result.value.findings  # a warning puts all the verdicts in doubt, so goes first
        draw_findings(column, context, (f for f in findings if f.severity is not Severity.NOTE))
        present = [v for v in result.value.verdicts if v.first <= frame <= v.last]
        for verdict in present:
            text = f"{verdict.title_at(frame)}. {verdict.detail}"
            draw_message(column, context, text, Severity.WARNING)
        draw_message(column, context, result.value.summary)
        draw_findings(column, context, (f for f in findings if f.severity is Severity.NOTE))


class YEADON_PT_analysis_overlay(FigurePanel):
    bl_label = "Show in Viewport"
    bl_parent_id = "YEADON_PT_analysis"

    def draw_header(self, context: Context) -> None:
        self.layout.prop(fields_of(active_armature(context)), "show_overlay", text="")

    def draw(self, context: Context) -> None:
        fields, column = fields_of(active_armature(context)), self.layout.column(align=True)
        column.active = fields.show_overlay
        for name in SHOWN:
            column.prop(fields, name)


class YEADON_PT_analysis_settings(FigurePanel):
    bl_label = "Settings"
    bl_parent_id = "YEADON_PT_analysis"

    def draw(self, context: Context) -> None:
        layout, fields = with_labels_beside(self.layout), fields_of(active_armature(context))
        _draw_optional(layout, fields, "Frames", "use_frames", "frame_start", "frame_end")
        _draw_optional(layout, fields, "Filter, Hz", "use_cutoff", "cutoff")
        _draw_optional(layout, fields, "Floor", "use_floor", "floor")
        _draw_optional(layout, fields, "Gravity", "use_gravity", "gravity")
        layout.prop(fields, "friction")
        layout.prop(fields, "strength")


class YEADON_PT_analysis_contacts(FigurePanel):
    bl_label = "Contacts"
    bl_parent_id = "YEADON_PT_analysis"

    def draw(self, context: Context) -> None:
        layout, fields = self.layout, fields_of(active_armature(context))
        row = layout.row()
        row.enabled = fields.set_collection is None
        row.operator("yeadon.guess_supports", icon="MESH_CUBE")
        row = layout.row(align=True)
        row.operator("yeadon.add_contact", text="Force On", icon="ADD")
        row.operator("yeadon.add_contact", text="Force Off", icon="REMOVE").touching = False
        for index, contact in enumerate(fields.contacts):
            _draw_contact(layout.box().column(align=True), index, contact)


def paint_overlay(context: Context, sketch: "Sketch") -> None:
    armature = active_armature(context)
    if armature is not None and fields_of(armature).show_overlay:
        painting.paint(context, armature, sketch)


def timeline_strips(context: Context) -> "list[Strip]":
    armature = active_armature(context)
    result = ANALYSES.of(armature)
    if result is None or not fields_of(armature).show_overlay:
        return []
    stale = analysis.is_stale(result, armature, context.scene)
    problems = painting.problem_strips(result.value, stale)
    if stale or not fields_of(armature).show_contacts:
        return problems
    return problems + painting.contact_strips(result.value)


def _draw_verdicts(layout: UILayout, context: Context, verdicts: "tuple[Verdict, ...]") -> None:
    """The list scrolls with the present frame, so that clicking its last row moves on."""
    frame = context.scene.frame_current
    passed = sum(verdict.last < frame for verdict in verdicts)
    start = max(0, min(passed - _LISTED // 2, len(verdicts) - _LISTED))
    column = layout.column(align=True)
    for index, verdict in list(enumerate(verdicts))[start : start + _LISTED]:
        column.operator(
            "yeadon.jump_to_verdict",
            text=f"{verdict.frames}  {verdict.title}",
            depress=verdict.first <= frame <= verdict.last,
            translate=False,
        ).index = index
    if len(verdicts) > _LISTED:
        column.label(text=f"{start + 1} to {start + _LISTED} of {len(verdicts)}")


def _draw_optional(layout: UILayout, fields: Any, heading: str, switch: str, *names: str) -> None:
    row = layout.row(heading=heading)
    row.prop(fields, switch, text="")
    values = row.column(align=True)
    values.active = getattr(fields, switch)
    for name in names:
        values.prop(fields, name, text="")


def _draw_contact(layout: UILayout, index: int, contact: Any) -> None:
    row = layout.row(align=True)
    row.prop(contact, "limb", text="")
    row.operator("yeadon.remove_contact", text="", icon="X").index = index
    row = layout.row(align=True)
    row.prop(contact, "frame_start", text="")
    row.prop(contact, "frame_end", text="")
    row = layout.row()
    row.prop(contact, "touching")
    if contact.limb.startswith("hand"):
        row.prop(contact, "grips")


CLASSES = (
    YEADON_PT_analysis,
    YEADON_PT_analysis_contacts,
    YEADON_PT_analysis_overlay,
    YEADON_PT_analysis_settings,
    YEADON_PT_findings,
)
