"""Importing a trial, fitting it again, and saving its marker map."""

from typing import TYPE_CHECKING, Any

from bpy.props import StringProperty
from bpy.types import Context, Menu

from ....errors import YeadonError
from ...ui.lazy import LazyModule
from ...ui.operators import ExportHelper, ImportHelper, Operator, chosen_path
from ...ui.panels import show_page, with_labels_beside
from ...workflows.wording import TRIAL_FIELDS, TRIAL_IMPORT_FIELDS, with_fields
from .properties import CHOICES

if TYPE_CHECKING:
    from . import fitting
else:
    fitting = LazyModule(".fitting", __package__)


def trial_fields(context: Any) -> Any:
    return context.scene.yeadon_trial


class YEADON_OT_import_trial(Operator, ImportHelper):  # type: ignore[misc]
    """Fit a body to a laboratory's markers or joint angles, with any measured forces"""

    bl_idname = "yeadon.import_trial"
    bl_label = "Import Trial"
    cited_fields = TRIAL_FIELDS

    __annotations__ = {
        "filter_glob": StringProperty(default="*.c3d;*.trc;*.mot;*.sto", options={"HIDDEN"}),
        **CHOICES,
    }

    def draw(self, context: Context) -> None:
        column = with_labels_beside(self.layout)
        for name in CHOICES:
            column.prop(self, name)

    def run(self, context: Context) -> None:
        self.report_findings(fitting.import_trial(context, chosen_path(self), self))
        show_page(context, "MOTION", "MARKERS")

    def refuse(self, error: YeadonError) -> set[Any]:
        """The panel has no fields for a trial that was not imported."""
        return super().refuse(YeadonError(with_fields(str(error), TRIAL_IMPORT_FIELDS)))


class YEADON_OT_fit_trial(Operator):
    """Fit the body to the trial again, with these choices and places"""

    bl_idname = "yeadon.fit_trial"
    bl_label = "Fit"
    cited_fields = TRIAL_FIELDS

    @classmethod
    def unavailable(cls, context: Context) -> str | None:
        return None if trial_fields(context).filepath else "Import a trial first"

    def run(self, context: Context) -> None:
        self.report_findings(fitting.fit_again(context, trial_fields(context)))


class YEADON_OT_save_marker_map(Operator, ExportHelper):  # type: ignore[misc]
    """Save where each marker is, for other trials with this marker set"""

    bl_idname = "yeadon.save_marker_map"
    bl_label = "Save Marker Map"
    bl_options = {"REGISTER"}
    filename_ext = ".txt"

    filter_glob: StringProperty(default="*.txt", options={"HIDDEN"})

    @classmethod
    def unavailable(cls, context: Context) -> str | None:
        return None if trial_fields(context).markers else "Import a file with markers first"

    def run(self, context: Context) -> None:
        self.report({"INFO"}, f"Wrote {fitting.save_map(chosen_path(self), trial_fields(context))}")


def draw_import_item(menu: Menu, context: Context) -> None:
    menu.layout.operator("yeadon.import_trial", text="Yeadon Lab Trial (.c3d/.trc/.mot)")


CLASSES = (YEADON_OT_import_trial, YEADON_OT_fit_trial, YEADON_OT_save_marker_map)
