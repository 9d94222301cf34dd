"""Export to physics engines, from File > Export and from the sidebar."""

import bpy

from . import operators, panels

CLASSES = (*operators.CLASSES, *panels.CLASSES)
HOOKS = ((bpy.types.TOPBAR_MT_file_export, panels.draw_export_item),)
