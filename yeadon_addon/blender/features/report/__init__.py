"""The printable report and its tables, with the intervals and de Leva's table in the panel."""

import bpy

from . import operators, panels

CLASSES = (*operators.CLASSES, *panels.CLASSES)
HOOKS = ((bpy.types.TOPBAR_MT_file_export, panels.draw_export_item),)
