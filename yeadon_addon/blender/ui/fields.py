"""Properties that hold nothing themselves, and read and edit the body of the object they are on."""

from collections.abc import Callable
from typing import Any, TypeVar

import bpy
from bpy.props import FloatProperty
from bpy.types import Object

from ...errors import YeadonError
from ..data.units import MILLIMETER_STEP, as_typed, meters_per_unit

Value = TypeVar("Value")


SEX_ITEMS = {
    "female": ("FEMALE", "Female", "Estimate from the survey's women"),
    "male": ("MALE", "Male", "Estimate from the survey's men"),
    None: ("EITHER", "Either", "Estimate from women and men together"),
}
UP_ITEMS = [
    ("AUTO", "Automatic", "Find it from the motion"),
    *((axis, axis, f"The {axis} axis is up") for axis in ("X", "Y", "Z", "-X", "-Y", "-Z")),
]


def bound(
    read: Callable[[Object], Value], write: Callable[[Object, Value], None]
) -> dict[str, Any]:
    """The arguments that make such a property. Without a body, it reads as zero."""

    def get(self: Any) -> Value | bool:
        try:
            return read(self.id_data)
        except YeadonError:
            return False

    return {"get": get, "set": lambda self, value: write(self.id_data, value), "options": set()}


def length_field(
    name: str,
    description: str,
    read: Callable[[Object], float],
    write: Callable[[Object, float], None],
) -> Any:
    """A length in meters, which Blender shows in the scene's units."""
    return FloatProperty(
        name=name,
        description=description,
        subtype="DISTANCE",
        precision=4,
        step=MILLIMETER_STEP,
        soft_min=0.0,
        **bound(
            lambda rig: read(rig) / meters_per_unit(bpy.context.scene),
            lambda rig, value: write(rig, as_typed(value * meters_per_unit(bpy.context.scene))),
        ),
    )
