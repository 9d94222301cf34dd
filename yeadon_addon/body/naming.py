"""The names that users see in the Outliner."""

from .segments import Segment
from .solids import Solid

_SIDES = {1: ".L", -1: ".R", 0: ""}


def bone_name(segment: Segment) -> str:
    return segment.kind + _SIDES[segment.side]


def solid_name(segment: Segment, solid: Solid) -> str:
    return f"{bone_name(segment)} {solid.name}"


def sole_name(segment: Segment) -> str:
    return f"{bone_name(segment)} sole"


def material_name(segment: Segment) -> str:
    return f"Yeadon {bone_name(segment)}"
