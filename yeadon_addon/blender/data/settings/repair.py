"""`Object.yeadon_repair`: the settings of Make Physical, which are saved with the armature."""

from typing import Any

from bpy.props import (
    BoolProperty,
    CollectionProperty,
    EnumProperty,
    FloatProperty,
    IntProperty,
    PointerProperty,
)
from bpy.types import Object, PropertyGroup

from ....body.regions import REGIONS, in_words
from ..registration import OVERRIDABLE

PARTS = "spine", "head", "arm_l", "arm_r", "leg_l", "leg_r"
_SETTING: dict[str, Any] = {"options": set(), "override": OVERRIDABLE}
_PINNED = (
    ("POSE", "Whole Pose", "Every joint"),
    *((name, in_words(name).title(), f"The {in_words(name)}") for name in REGIONS),
)


def _frame(name: str, description: str, default: int = 1) -> Any:
    return IntProperty(name=name, description=description, default=default, **_SETTING)


def _stiffness(part: str) -> Any:
    description = f"Above 1 the {in_words(part)} changes less, and below 1 more"
    limits: dict[str, Any] = {"min": 0.1, "max": 100, "soft_max": 10}
    return FloatProperty(
        name=in_words(part).title(), description=description, default=1, **limits, **_SETTING
    )


class YeadonPin(PropertyGroup):
    part: EnumProperty(name="Part", description="What is kept", items=_PINNED, **_SETTING)
    frame_start: _frame("From", "The first frame on which it is kept")
    frame_end: _frame("To", "The last frame on which it is kept")


class YeadonRepair(PropertyGroup):
    use_frames: BoolProperty(name="Own Frames", description="Change only a range", **_SETTING)
    frame_start: _frame("Start", "The first frame that may change")
    frame_end: _frame("End", "The last frame that may change", 250)
    pins: CollectionProperty(
        name="Pins",
        description="Poses and parts that stay as you animated them",
        type=YeadonPin,
        override=OVERRIDABLE | {"USE_INSERTION"},
    )
    stiffness_spine: _stiffness("spine")
    stiffness_head: _stiffness("head")
    stiffness_arm_l: _stiffness("arm_l")
    stiffness_arm_r: _stiffness("arm_r")
    stiffness_leg_l: _stiffness("leg_l")
    stiffness_leg_r: _stiffness("leg_r")


def fields_of(armature: Any) -> Any:
    return armature.yeadon_repair


CLASSES = (YeadonPin, YeadonRepair)
PROPERTIES = ((Object, "yeadon_repair", PointerProperty(type=YeadonRepair, override=OVERRIDABLE)),)
