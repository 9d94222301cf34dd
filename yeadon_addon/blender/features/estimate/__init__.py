"""A body from sex, stature, mass and everyday girths, and the preset menus."""

import bpy

from . import operators, panels, properties

CLASSES = (*properties.CLASSES, *operators.CLASSES, *panels.CLASSES)
PROPERTIES = ((bpy.types.Object, "yeadon_estimate", properties.YeadonEstimate),)
