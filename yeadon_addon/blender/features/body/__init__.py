"""The main panel: make a body, edit its measurements, and pose it."""

import bpy

from ...ui.panels import PAGE_FIELD, TOOL_FIELD
from . import alterations, guide_operators, measurements_panel, operators, panels, properties

CLASSES = (
    *properties.CLASSES,
    *operators.CLASSES,
    *guide_operators.CLASSES,
    *panels.CLASSES,
    *measurements_panel.CLASSES,
    *alterations.CLASSES,
)
PROPERTIES = (
    (bpy.types.WindowManager, "yeadon_page", PAGE_FIELD),
    (bpy.types.WindowManager, "yeadon_motion_tool", TOOL_FIELD),
    (bpy.types.Object, "yeadon", properties.YeadonBody),
)
HOOKS = (
    (bpy.types.VIEW3D_MT_armature_add, panels.draw_add_item),
    (bpy.types.TOPBAR_MT_file_import, panels.draw_import_item),
)
