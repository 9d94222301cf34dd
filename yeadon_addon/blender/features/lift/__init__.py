"""Predicts how one or two rigs lift a box, and animates them."""

from ...ui.overlay import SCENE_PAINTERS
from . import operators, panels

CLASSES = (*operators.CLASSES, *panels.CLASSES)
HOOKS = ((SCENE_PAINTERS, (panels.shows_forces, panels.paint_forces)),)
