"""Physically true flight: repair a jump or simulate one, preview it, and bake it."""

import bpy

from ...data.settings import flight as properties
from . import operators, panels, previews

CLASSES = (*properties.CLASSES, *operators.CLASSES, *panels.CLASSES)
PROPERTIES = (
    (bpy.types.Object, "yeadon_flight", bpy.props.PointerProperty(type=properties.YeadonFlight)),
)
HANDLERS = (
    (bpy.app.handlers.depsgraph_update_post, previews.notice_edits),
    (bpy.app.handlers.load_pre, previews.discard_all),
)
OVERLAYS = (panels.paint_overlay,)
