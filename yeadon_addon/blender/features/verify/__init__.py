"""Verifying a body by eye and by number: the viewport's overlays, and the checks."""

from typing import TYPE_CHECKING

import bpy
from bpy.types import Context

from ...ui.lazy import LazyModule
from . import panels, properties

if TYPE_CHECKING:
    from ....reports.sketching.sketch import Sketch
    from . import painting
else:
    painting = LazyModule(".painting", __package__)


def _paint(context: Context, sketch: "Sketch") -> None:
    painting.paint(context, sketch)


CLASSES = (*properties.CLASSES, *panels.CLASSES)
# On the view layer, since exporters write out the properties of scenes and objects.
PROPERTIES = (
    (bpy.types.ViewLayer, "yeadon_verify", bpy.props.PointerProperty(type=properties.YeadonVerify)),
)
OVERLAYS = (_paint,)
