"""Is this animation physically possible? Verdicts, overlays, curves and a report."""

from ...ui.overlay import PAINTERS, STRIP_PAINTERS
from . import operators, panels

CLASSES = (*operators.CLASSES, *panels.CLASSES)
HOOKS = ((PAINTERS, panels.paint_overlay), (STRIP_PAINTERS, panels.timeline_strips))
