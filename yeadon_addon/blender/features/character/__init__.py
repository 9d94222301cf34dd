"""Gives the user's own character a body: its mapping, its measuring rings and its solids."""

import bpy

from . import operators, panels, properties

CLASSES = (*properties.CLASSES, *operators.CLASSES, *panels.CLASSES)
PROPERTIES = ((bpy.types.Object, "yeadon_character", properties.YeadonCharacter),)
HOOKS = ((bpy.types.TOPBAR_MT_file_import, operators.draw_import_item),)
