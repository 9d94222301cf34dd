"""The one operator that imports, whatever the engine."""

from typing import TYPE_CHECKING, Any

from bpy.props import EnumProperty, StringProperty
from bpy.types import Context, Event, Menu

from ...ui.lazy import LazyModule
from ...ui.operators import FigureOperator, chosen_path, path_field
from ...ui.panels import with_labels_beside

if TYPE_CHECKING:
    from ...workflows import importing
else:
    importing = LazyModule("...workflows.importing", __package__)


def _format_items(_operator: Any, _context: Context | None) -> Any:
    return importing.FORMAT_ITEMS


class YEADON_OT_import_motion(FigureOperator):
    """Animate the active rig with an engine's trajectory of its exported model"""

    bl_idname = "yeadon.import_motion"
    bl_label = "Import Motion"

    filepath: path_field("File Path", "A table of the model's coordinates")
    filter_glob: StringProperty(default="*.csv;*.tsv;*.txt;*.xlsx;*.mot;*.sto", options={"HIDDEN"})
    format: EnumProperty(
        name="Model",
        description="The format of the model that moved, which sets the axes and joints",
        items=_format_items,
        options={"SKIP_SAVE"},
    )

    def invoke(self, context: Context, event: Event) -> set[Any]:
        return self.browse(context)

    def draw(self, context: Context) -> None:
        with_labels_beside(self.layout).prop(self, "format")

    def run(self, context: Context) -> None:
        self.report_findings(importing.import_motion(context, chosen_path(self), self.format))


def draw_import_item(menu: Menu, context: Context) -> None:
    menu.layout.operator("yeadon.import_motion", text="Yeadon Motion (.csv/.mot)")


CLASSES = (YEADON_OT_import_motion,)
