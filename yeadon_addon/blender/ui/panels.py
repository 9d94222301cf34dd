"""What all our panels share."""

import textwrap
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, cast

import bpy
from bpy.props import EnumProperty
from bpy.types import Context, Object, UILayout

from ...errors import Finding, Severity, YeadonError
from ..data.results import Results
from ..data.selection import active_armature
from ..workflows.wording import FIELDS, Fields, with_fields
from .lazy import LazyModule

if TYPE_CHECKING:
    from ..data import storage
else:
    storage = LazyModule("..data.storage", __package__)

_ICONS: dict[Severity, Any] = {
    Severity.NOTE: "INFO",
    Severity.WARNING: "ERROR",
    Severity.ERROR: "CANCEL",
}
# In pixels at a UI scale of 1.
_CHARACTER_WIDTH = 6.0
_MARGINS = 85


PAGE_FIELD = EnumProperty(
    name="Page",
    description="The part of the work that the Yeadon tab shows",
    items=[
        ("BODY", "Body", "Make, measure and pose a body"),
        ("VERIFY", "Verify", "Check the measurements, look inside the body, and write a report"),
        ("MOTION", "Motion", "Analyze an animation, repair a jump, predict a lift, or fall"),
        ("EXPORT", "Export", "Write the body for a physics engine"),
    ],
    options=set(),
)


TOOL_FIELD = EnumProperty(
    name="Tool",
    description="The tool that the Motion page shows",
    items=[
        ("ANALYSIS", "Analysis", "Check an animation, and find its forces and torques"),
        ("REPAIR", "Make Physical", "Find the smallest change that makes an animation possible"),
        ("FLIGHT", "Flight", "Repair or simulate a somersault"),
        ("RAGDOLL", "Ragdoll", "Simulate a fall"),
        ("LIFT", "Lift", "Predict and rate a lift"),
        ("MARKERS", "Markers", "Fit a body to a laboratory's trial"),
    ],
    options=set(),
)


def open_page(context: Any) -> str:
    return str(context.window_manager.yeadon_page)


def open_tool(context: Any) -> str:
    """The Motion page shows one at a time, so that its results stay on screen."""
    return str(context.window_manager.yeadon_motion_tool)


def show_page(context: Any, page: str, tool: str = "") -> None:
    context.window_manager.yeadon_page = page
    context.window_manager.yeadon_motion_tool = tool or open_tool(context)


class SidebarPanel(bpy.types.Panel):
    """Shown on its `page`, with its `tool`, if it `applies`. A sub-panel goes with its parent."""

    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "Yeadon"
    page = ""
    tool = ""

    @classmethod
    def applies(cls, context: Context) -> bool:
        return True

    @classmethod
    def poll(cls, context: Context) -> bool:
        is_open = cls.page in {"", open_page(context)} and cls.tool in {"", open_tool(context)}
        return is_open and cls.applies(context)


class FigurePanel(SidebarPanel):
    """Shown while an armature with a body, or anything that hangs from it, is active."""

    bl_options = {"DEFAULT_CLOSED"}

    @classmethod
    def applies(cls, context: Context) -> bool:
        return active_armature(context) is not None


class ResultPanel(SidebarPanel):
    """Shown while the figure has an entry in `results`. It comes last, so moves no button."""

    bl_label = "Result"
    bl_order = 100
    results = cast("Results[Any]", None)  # Blender takes annotations for properties

    @classmethod
    def applies(cls, context: Context) -> bool:
        return cls.results.of(active_armature(context)) is not None


def redraw() -> None:
    for window in bpy.context.window_manager.windows:
        for area in window.screen.areas:
            area.tag_redraw()


def draw_message(
    layout: UILayout,
    context: Context,
    text: str,
    severity: Severity = Severity.NOTE,
    fields: Fields = FIELDS,
) -> None:
    """Wrapped to the sidebar's width, since Blender's labels only clip."""
    scale = context.preferences.system.ui_scale or 1.0
    width = max(24, int((context.region.width / scale - _MARGINS) / _CHARACTER_WIDTH))
    column = layout.column(align=True)
    column.alert = severity is Severity.ERROR
    column.scale_y = 0.8
    lines = [
        line
        for paragraph in with_fields(text, fields).splitlines()
        for line in textwrap.wrap(paragraph, width, break_on_hyphens=False)
    ]
    for number, line in enumerate(lines):
        column.label(text=line, icon="BLANK1" if number else _ICONS[severity], translate=False)


def draw_findings(
    layout: UILayout, context: Context, findings: Iterable[Finding], fields: Fields = FIELDS
) -> None:
    """Notes come last, since the end of a long list is off screen."""
    for finding in sorted(findings, key=lambda finding: finding.severity is Severity.NOTE):
        draw_message(layout, context, finding.message, finding.severity, fields)


def main_row(layout: UILayout) -> UILayout:
    """For the button that a panel is there for."""
    row = layout.row(align=True)
    row.scale_y = 1.4
    return row


def draw_own_frames(layout: UILayout, fields: Any) -> None:
    layout.prop(fields, "use_frames")
    row = layout.row(align=True)
    row.active = fields.use_frames
    row.prop(fields, "frame_start")
    row.prop(fields, "frame_end")


def with_labels_beside(layout: UILayout) -> UILayout:
    """A column whose fields have their labels on the left, as in the Properties editor."""
    column = layout.column()
    column.use_property_split, column.use_property_decorate = True, False
    return column


def table_column(layout: UILayout, *titles: str) -> UILayout:
    """A tight column for `draw_row`, under a dim row of any `titles`."""
    column = layout.column(align=True)
    column.scale_y = 0.85
    if titles:
        heading = column.row()
        heading.active = False
        draw_row(heading, *titles)
    return column


def draw_row(layout: UILayout, label: str, *cells: str) -> None:
    """A row of a table: a label, then right-aligned cells of equal width."""
    split = layout.split(factor=0.5 if len(cells) < 3 else 0.36, align=True)
    split.label(text=label, translate=False)
    columns = split.split(align=True)
    for text in cells:
        cell = columns.row(align=True)
        cell.alignment = "RIGHT"
        cell.label(text=text, translate=False)


def readable_armature(layout: UILayout, context: Context) -> Object | None:
    """The active armature or, if its body cannot be read, None and a line on `layout`."""
    armature = active_armature(context)
    if armature is not None:
        try:
            _ = storage.stored_definition(armature).body
        except YeadonError:
            layout.label(text="See the message at the top", icon="CANCEL")
            return None
    return armature
