"""Is this animation physically possible? Verdicts, overlays, curves and a report."""

import bpy

from ...data import results
from ...data.settings import analysis as properties
from . import operators, panels

CLASSES = (*properties.CLASSES, *operators.CLASSES, *panels.CLASSES)
PROPERTIES = (
    (
        bpy.types.Object,
        "yeadon_analysis",
        bpy.props.PointerProperty(type=properties.YeadonAnalysis),
    ),
)
HANDLERS = (
    (bpy.app.handlers.depsgraph_update_post, results.notice_edits),
    (bpy.app.handlers.load_pre, results.forget_all),
)
OVERLAYS = (panels.paint_overlay,)
