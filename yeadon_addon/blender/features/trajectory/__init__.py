"""Imports an engine's trajectory as an action, from File > Import."""

import bpy

from . import operators

CLASSES = operators.CLASSES
HOOKS = ((bpy.types.TOPBAR_MT_file_import, operators.draw_import_item),)
