"""An entry for each format, in the sidebar and in File > Export."""

from typing import TYPE_CHECKING

from bpy.types import Context, Menu, UILayout

from ...data.selection import active_armature
from ...ui.lazy import LazyModule
from ...ui.panels import FigurePanel, draw_message

if TYPE_CHECKING:
    from . import choices
else:
    choices = LazyModule(".choices", __package__)


def _draw_formats(layout: UILayout) -> None:
    layout.operator_context = "INVOKE_DEFAULT"
    for key, row in choices.ROWS.items():
        text = f"{row.label} ({row.extension})" if row.extension else row.label
        layout.operator("yeadon.export_model", text=text, translate=False).format = key
    layout.separator()
    layout.operator("yeadon.export_into")


class YEADON_PT_export(FigurePanel):
    bl_label = "Export"
    page = "EXPORT"
    bl_order = 60
    bl_options = set()

    def draw(self, context: Context) -> None:
        _draw_formats(self.layout.column(align=True))
        for finding in choices.last_outcome(active_armature(context)):
            draw_message(self.layout, context, finding.message, finding.severity)


class YEADON_MT_export(Menu):
    """Write the active rig's body for a physics engine"""

    bl_label = "Yeadon Rig"

    def draw(self, context: Context) -> None:
        _draw_formats(self.layout)


def draw_export_item(menu: Menu, context: Context) -> None:
    menu.layout.menu(YEADON_MT_export.__name__)


CLASSES = (YEADON_PT_export, YEADON_MT_export)
