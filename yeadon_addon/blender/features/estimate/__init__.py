"""A body from sex, stature, mass and tailor's measures, and the preset menus."""

import bpy

from . import operators, panels, properties

CLASSES = (*properties.CLASSES, *operators.CLASSES, *panels.CLASSES)
PROPERTIES = ((bpy.types.Object, "yeadon_estimate", properties.YeadonEstimate),)
