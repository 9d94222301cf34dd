"""The panels that make a body and sum it up. `drawing` lays out what needs the model."""

from typing import TYPE_CHECKING

from bpy.types import Context, Menu

from ...data.selection import active_armature, is_generated
from ...data.settings.guide import guide_of
from ...ui.lazy import LazyModule
from ...ui.measurement_fields import fields_of
from ...ui.panels import FigurePanel, SidebarPanel, draw_message, open_page, open_tool

if TYPE_CHECKING:
    from ....formats import sources
    from . import drawing
else:
    sources = LazyModule("....formats.sources", __package__)
    drawing = LazyModule(".drawing", __package__)

# These tools need no active figure, and its summary would move their buttons as it came and went.
_WITH_OWN_BODIES = {"LIFT", "MARKERS"}


class YEADON_MT_add_rig(Menu):
    """Add a rig with a preset's measurements"""

    bl_label = "Yeadon Rig"

    def draw(self, context: Context) -> None:
        for name in sources.body_presets():
            self.layout.operator("yeadon.add_rig", text=name, translate=False).preset = name


class YEADON_PT_body(SidebarPanel):
    """The top of every page. Without a header, Blender would open our tab before its own."""

    bl_label = ""
    bl_order = 0

    def draw_header(self, context: Context) -> None:
        armature = active_armature(context)
        self.layout.label(text=armature.name if armature else "Yeadon Rig", translate=False)

    def draw(self, context: Context) -> None:
        layout, armature = self.layout, active_armature(context)
        row = layout.row(align=True)
        row.scale_y = 1.2
        row.prop(context.window_manager, "yeadon_page", expand=True)
        if open_page(context) == "MOTION":
            grid = layout.grid_flow(row_major=True, columns=2, even_columns=True, align=True)
            grid.prop(context.window_manager, "yeadon_motion_tool", expand=True)
            if open_tool(context) in _WITH_OWN_BODIES:
                return
        if open_page(context) == "BODY":
            row = layout.row(align=True)
            row.menu("YEADON_MT_add_rig", text="From Preset", icon="ADD")
            row.operator("yeadon.import_measurements", text="From File", icon="FILEBROWSER")
        elif armature is None:
            text = "Nothing with a body is active. Select a rig, or make or attach one under Body."
            draw_message(layout, context, text)
        if armature is not None:
            drawing.draw_summary(layout, context, armature)


class YEADON_PT_model(FigurePanel):
    bl_label = "Model"
    page = "BODY"
    bl_order = 35

    def draw(self, context: Context) -> None:
        drawing.draw_options(self.layout, context)


class YEADON_PT_segments(FigurePanel):
    bl_label = "Segments"
    page = "BODY"
    bl_order = 10

    @classmethod
    def applies(cls, context: Context) -> bool:
        return super().applies(context) and not guide_of(context).is_running  # it needs the room

    def draw(self, context: Context) -> None:
        drawing.draw_segments(self.layout, context)


class YEADON_PT_pose(FigurePanel):
    bl_label = "Pose"
    page = "BODY"
    bl_order = 40

    @classmethod
    def applies(cls, context: Context) -> bool:
        armature = active_armature(context)
        return armature is not None and is_generated(armature)

    def draw(self, context: Context) -> None:
        row = self.layout.row(align=True)
        row.operator("yeadon.import_pose", icon="FILEBROWSER")
        row.operator("yeadon.export_pose", icon="FILE_TICK")
        self.layout.prop(fields_of(active_armature(context)), "joint_limits")


def draw_add_item(menu: Menu, context: Context) -> None:
    menu.layout.menu("YEADON_MT_add_rig", icon="OUTLINER_OB_ARMATURE")


def draw_import_item(menu: Menu, context: Context) -> None:
    menu.layout.operator("yeadon.import_measurements", text="Yeadon Measurements (.txt, .csv, ...)")


CLASSES = (YEADON_MT_add_rig, YEADON_PT_body, YEADON_PT_model, YEADON_PT_segments, YEADON_PT_pose)
