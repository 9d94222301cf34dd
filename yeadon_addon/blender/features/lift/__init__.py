"""Predicts how one or two rigs lift a box, and animates them."""

import bpy

from ...data.settings import lift as properties
from . import operators, panels

CLASSES = (*properties.CLASSES, *operators.CLASSES, *panels.CLASSES)
PROPERTIES = (
    (bpy.types.Scene, "yeadon_lift", bpy.props.PointerProperty(type=properties.YeadonLift)),
)
SCENE_OVERLAYS = ((panels.shows_forces, panels.paint_forces),)
