"""The Markers panel."""

import re
from pathlib import Path
from typing import Any

from bpy.types import Context, UILayout, UIList

from ....errors import Finding, Severity
from ...data.selection import active_armature
from ...ui.panels import SidebarPanel, draw_findings, main_row, with_labels_beside
from ...workflows.wording import TRIAL_FIELDS
from .operators import trial_fields
from .properties import CHOICES


class YEADON_UL_markers(UIList):
    def draw_item(  # type: ignore[override]
        self,
        context: Context,
        layout: UILayout,
        data: Any,
        item: Any,
        icon: int,
        active: Any,
        name: str,
    ) -> None:
        row = layout.split(factor=0.4)
        row.label(text=item.name, icon="BLANK1" if item.place else "QUESTION", translate=False)
        row.prop(item, "place", text="")


class YEADON_PT_markers(SidebarPanel):
    bl_label = "Markers"
    page, tool = "MOTION", "MARKERS"
    bl_order = 90

    def draw(self, context: Context) -> None:
        layout, fields, armature = self.layout, trial_fields(context), active_armature(context)
        column = layout.column(align=True)
        main_row(column).operator("yeadon.import_trial", icon="IMPORT").body = ""
        row = column.row(align=True)
        row.enabled = armature is not None and armature != fields.rig
        button = row.operator("yeadon.import_trial", text="Import Trial for This Body")
        button.body, button.sex, button.stature = armature.name if armature else "", "ANY", 0.0
        row = layout.row(align=True)
        row.operator("yeadon.fit_trial", icon="ARMATURE_DATA")
        row.operator("yeadon.save_marker_map", text="Save Map", icon="FILE_TICK")
        if fields.filepath:
            layout.label(text=Path(fields.filepath).name, icon="FILE", translate=False)


class _TrialPanel(SidebarPanel):
    bl_parent_id = "YEADON_PT_markers"
    bl_options = {"DEFAULT_CLOSED"}

    @classmethod
    def applies(cls, context: Context) -> bool:
        return bool(trial_fields(context).filepath)


class YEADON_PT_trial_choices(_TrialPanel):
    bl_label = "Person and Forces"

    def draw(self, context: Context) -> None:
        column = with_labels_beside(self.layout)
        for name in (name for name in CHOICES if name != "mapping"):
            column.prop(trial_fields(context), name)


class YEADON_PT_marker_places(_TrialPanel):
    bl_label = "Places"

    @classmethod
    def applies(cls, context: Context) -> bool:
        return bool(trial_fields(context).markers)

    def draw(self, context: Context) -> None:
        fields = trial_fields(context)
        self.layout.template_list(
            "YEADON_UL_markers", "", fields, "markers", fields, "active_marker"
        )


class YEADON_PT_trial_report(_TrialPanel):
    bl_label = "Last Fit"
    bl_options = set()

    def draw(self, context: Context) -> None:
        entries = re.findall(r"(?m)^(\w+): (.*(?:\n\t.*)*)", trial_fields(context).report)
        findings = (Finding(Severity(kind), text.replace("\t", "")) for kind, text in entries)
        draw_findings(self.layout, context, findings, TRIAL_FIELDS)


CLASSES = (
    YEADON_UL_markers,
    YEADON_PT_markers,
    YEADON_PT_trial_choices,
    YEADON_PT_marker_places,
    YEADON_PT_trial_report,
)
