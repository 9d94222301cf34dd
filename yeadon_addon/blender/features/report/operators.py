"""Operators that write the report and its tables."""

from typing import TYPE_CHECKING, Any

import bpy
from bpy.props import BoolProperty, StringProperty
from bpy.types import Context, Event

from ...ui.lazy import LazyModule
from ...ui.operators import ExportHelper, FigureOperator, chosen_path, full_path, path_field

if TYPE_CHECKING:
    from ...workflows import report
else:
    report = LazyModule("...workflows.report", __package__)


class YEADON_OT_export_report(FigureOperator, ExportHelper):  # type: ignore[misc]
    """Save one printable page: drawings to scale, tables, 95% intervals, findings and method"""

    bl_idname = "yeadon.export_report"
    bl_label = "Save Report"
    bl_options = {"REGISTER"}

    filename_ext = ".html"
    filter_glob: StringProperty(default="*.html", options={"HIDDEN"})
    open_in_browser: BoolProperty(
        name="Open in Browser",
        description="Show the saved page, ready to print",
        options={"SKIP_SAVE"},
    )

    def invoke(self, context: Context, event: Event) -> Any:
        if not self.properties.is_property_set("filepath"):
            self.filepath = bpy.path.clean_name(self.armature(context).name) + self.filename_ext
        if not self.properties.is_property_set("open_in_browser"):
            self.open_in_browser = True
        return ExportHelper.invoke(self, context, event)

    def run(self, context: Context) -> None:
        armature = self.armature(context)
        path = report.save_report(context.scene, armature, chosen_path(self))
        self.report({"INFO"}, f"Saved {path}")
        self.report_findings(report.unapplied_edits(armature))
        if self.open_in_browser:
            bpy.ops.wm.url_open(url=path.resolve().as_uri())


class YEADON_OT_export_tables(FigureOperator):
    """Save the report's tables in a folder, as one CSV file each"""

    bl_idname = "yeadon.export_tables"
    bl_label = "Save Tables"
    bl_options = {"REGISTER"}

    directory: path_field("Folder", "Earlier tables in it are replaced", subtype="DIR_PATH")

    def invoke(self, context: Context, event: Event) -> set[Any]:
        return self.browse(context)

    def run(self, context: Context) -> None:
        armature = self.armature(context)
        paths = report.save_tables(context.scene, armature, full_path(self.directory))
        self.report({"INFO"}, f"Saved {len(paths)} tables in {paths[0].parent}")
        self.report_findings(report.unapplied_edits(armature))


CLASSES = (YEADON_OT_export_report, YEADON_OT_export_tables)
