"""An entry for each format, in the sidebar and in File > Export."""

from typing import TYPE_CHECKING

from bpy.types import Context, Menu, UILayout

from ...data.selection import active_armature, is_generated
from ...ui.lazy import LazyModule
from ...ui.panels import FigurePanel, draw_findings, main_row, with_labels_beside

if TYPE_CHECKING:
    from . import choices
else:
    choices = LazyModule(".choices", __package__)


_MAIN = "MJCF"


def _draw_formats(layout: UILayout, but: str = "") -> None:
    layout.operator_context = "INVOKE_DEFAULT"
    for key, row in choices.ROWS.items():
        text = f"{row.label} ({row.extension})" if row.extension else row.label
        if key != but:
            layout.operator("yeadon.export_model", text=text, translate=False).format = key
    layout.separator()
    layout.operator("yeadon.export_into")


class YEADON_PT_export(FigurePanel):
    bl_label = "Export"
    page = "EXPORT"
    bl_order = 60
    bl_options = set()

    def draw(self, context: Context) -> None:
        # The operator's own memory holds the options, so that the file need not.
        options = context.window_manager.operator_properties_last("yeadon.export_model")
        button = main_row(self.layout).operator(
            "yeadon.export_model", text="MuJoCo MJCF (.xml)", icon="EXPORT"
        )
        button.format, column = _MAIN, with_labels_beside(self.layout)
        is_rig = is_generated(active_armature(context))
        for name in ("profile",) if is_rig else ("profile", "skeleton"):
            column.row().prop(options, name, expand=True)
            setattr(button, name, getattr(options, name))


class YEADON_PT_export_formats(FigurePanel):
    bl_label = "Other Formats"
    bl_parent_id = "YEADON_PT_export"

    def draw(self, context: Context) -> None:
        _draw_formats(self.layout.column(align=True), but=_MAIN)


class YEADON_PT_export_outcome(FigurePanel):
    bl_label = "Last Export"
    bl_parent_id = "YEADON_PT_export"
    bl_options = set()

    @classmethod
    def applies(cls, context: Context) -> bool:
        return super().applies(context) and bool(choices.last_outcome(active_armature(context)))

    def draw(self, context: Context) -> None:
        draw_findings(self.layout, context, choices.last_outcome(active_armature(context)))


class YEADON_MT_export(Menu):
    """Write the active rig's body for a physics engine"""

    bl_label = "Yeadon Rig"

    def draw(self, context: Context) -> None:
        _draw_formats(self.layout)


def draw_export_item(menu: Menu, context: Context) -> None:
    menu.layout.menu(YEADON_MT_export.__name__)


CLASSES = (YEADON_PT_export, YEADON_PT_export_formats, YEADON_PT_export_outcome, YEADON_MT_export)
