"""`ViewLayer.yeadon_guide`: the chosen measurement, and whether the measuring guide is open."""

from typing import Any

from bpy.props import BoolProperty, StringProperty
from bpy.types import Context, PropertyGroup, ViewLayer

from ....body.levels import QUANTITIES


class YeadonGuide(PropertyGroup):
    measurement: StringProperty(
        name="Measurement", description="The measurement that is highlighted, such as La4w"
    )
    is_running: BoolProperty(name="Guide", description="Whether the guide is open", options=set())


def guide_of(context: Any) -> Any:
    return context.view_layer.yeadon_guide


def chosen_measurement(context: Context) -> str | None:
    name = guide_of(context).measurement
    return name if name in QUANTITIES else None


CLASSES = (YeadonGuide,)
PROPERTIES = ((ViewLayer, "yeadon_guide", YeadonGuide),)
