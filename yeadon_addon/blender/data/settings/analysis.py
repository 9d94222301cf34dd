"""The settings of an armature's analysis, which are saved with it."""

from typing import Any

from bpy.props import (
    BoolProperty,
    CollectionProperty,
    EnumProperty,
    FloatProperty,
    IntProperty,
    PointerProperty,
)
from bpy.types import Collection, Object, PropertyGroup

from ....body.regions import REGIONS, in_words
from ..registration import OVERRIDABLE

_LIMBS = tuple((name, in_words(name).title(), f"The {in_words(name)}") for name in REGIONS)
_SETTING: dict[str, Any] = {"options": set(), "override": OVERRIDABLE}
SHOWN = (
    "show_center",
    "show_path",
    "show_support",
    "show_force",
    "show_contacts",
    "show_spin",
    "show_loads",
)


def _switch(name: str, description: str, default: bool = False) -> Any:
    return BoolProperty(name=name, description=description, default=default, **_SETTING)


def _number(name: str, description: str, **details: Any) -> Any:
    return FloatProperty(name=name, description=description, **_SETTING, **details)


def _frame(name: str, description: str, default: int = 1) -> Any:
    return IntProperty(name=name, description=description, default=default, **_SETTING)


class YeadonContact(PropertyGroup):
    limb: EnumProperty(name="Limb", description="The part of the body", items=_LIMBS, **_SETTING)
    touching: _switch("Touches", "Whether it bears on something in these frames", True)
    grips: _switch("Grips", "The hand can pull too")
    frame_start: _frame("From", "The first frame that this holds for")
    frame_end: _frame("To", "The last frame that this holds for")


class YeadonAnalysis(PropertyGroup):
    use_frames: _switch("Own Frames", "Analyze a range of frames instead of the whole action")
    frame_start: _frame("Start", "The first frame to analyze")
    frame_end: _frame("End", "The last frame to analyze", 250)
    use_cutoff: _switch("Own Filter", "Set the filter instead of choosing it from the motion")
    cutoff: _number(
        "Cut-off", "Smooth away what is faster than this, in Hz; 0 is no filter", default=6, min=0
    )
    use_floor: _switch("Own Floor", "Set the floor's height instead of finding it")
    floor: _number("Floor", "The floor's height in the world", subtype="DISTANCE", unit="LENGTH")
    use_gravity: _switch("Own Gravity", "Set gravity instead of using the scene's")
    gravity: _number("Gravity", "Downward, in m/s²", default=9.81, min=0)
    friction: _number(
        "Friction",
        "The grip of all surfaces: about 1 for rubber soles, 0.1 for ice",
        default=0.8,
        min=0,
        soft_max=2,
    )
    strength: _number(
        "Strength",
        "Times the strength of an elite athlete of this size",
        default=1,
        min=0.01,
        soft_max=10,
    )
    set_collection: PointerProperty(
        name="Set",
        description="The collection whose meshes the body can stand, sit and lean on, and grip",
        type=Collection,
        override=OVERRIDABLE,
    )
    contacts: CollectionProperty(
        name="Contacts",
        description="Contacts that override the detected ones",
        type=YeadonContact,
        override=OVERRIDABLE | {"USE_INSERTION"},
    )
    curves: PointerProperty(
        name="Curves",
        description="The object whose animation holds the curves",
        type=Object,
        override=OVERRIDABLE,
    )

    show_overlay: _switch("Show in Viewport", "Draw balance and forces, live while you pose")
    show_center: _switch("Center of Mass", "Draw it, and the point on the floor below it", True)
    show_path: _switch("Path", "Draw the center of mass's path, red where there is a problem", True)
    show_support: _switch("Support", "Draw the support polygon and the zero-moment point", True)
    show_force: _switch("Force", "Draw the force that the motion needs from the floor", True)
    show_contacts: _switch("Contacts", "Draw each where it acts, and on the timeline", True)
    show_spin: _switch("Spin", "Draw the angular momentum about the center of mass", True)
    show_loads: _switch("Joint Loads", "Color each joint by the share of its strength in use", True)


def fields_of(armature: Any) -> Any:
    return armature.yeadon_analysis


CLASSES = (YeadonContact, YeadonAnalysis)
PROPERTIES = (
    (Object, "yeadon_analysis", PointerProperty(type=YeadonAnalysis, override=OVERRIDABLE)),
)
