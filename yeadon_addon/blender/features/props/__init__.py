"""Gives objects a mass, so that they count as part of a body."""

import bpy

from . import operators, panels, properties

CLASSES = (*operators.CLASSES, *panels.CLASSES)
PROPERTIES = ((bpy.types.Object, "yeadon_prop_mass", properties.MASS_FIELD),)
