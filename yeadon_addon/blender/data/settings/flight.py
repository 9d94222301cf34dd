"""`Object.yeadon_flight`: the settings of the Flight panel, which are saved with the armature."""

from collections.abc import Callable
from typing import Any

from bpy.props import (
    BoolProperty,
    EnumProperty,
    FloatProperty,
    FloatVectorProperty,
    IntProperty,
    PointerProperty,
)
from bpy.types import Context, Object, PropertyGroup

from ..registration import OVERRIDABLE
from ..results import PREVIEWS

_MODES = (
    ("REPAIR", "Repair", "Keep the take-off and the landing, and make the way between them true"),
    ("SIMULATE", "Simulate", "Give the take-off, and see where the body goes"),
)
_LAUNCHES = (
    ("RATES", "Rates", "Give a velocity, and how fast the body somersaults and twists"),
    ("MOMENTUM", "Momentum", "Give a velocity and an angular momentum"),
    ("ANIMATED", "Animated", "Take both from the first tenth of a second of the animated flight"),
)


def _outdate(fields: Any, context: Context) -> None:
    PREVIEWS.discard(fields.id_data)


def _setting(kind: Callable[..., Any], name: str, description: str, **details: Any) -> Any:
    return kind(
        name=name,
        description=description,
        options=set(),
        override=OVERRIDABLE,
        update=_outdate,
        **details,
    )


class YeadonFlight(PropertyGroup):
    mode: _setting(EnumProperty, "Mode", "What is given, and what physics supplies", items=_MODES)

    use_frames: _setting(BoolProperty, "Own Frames", "Repair one range, not each detected flight")
    frame_start: _setting(IntProperty, "Start", "The first frame in the air", default=1)
    frame_end: _setting(IntProperty, "End", "The last frame in the air", default=24)
    blend: _setting(
        FloatProperty,
        "Blend",
        "The least time, in seconds, that the legs get to take up the change on the ground",
        default=0.3,
        min=0.01,
        soft_max=1,
    )

    take_off: _setting(
        IntProperty, "Take-off", "The frame whose pose the flight starts from", default=1
    )
    landing: _setting(IntProperty, "Landing", "The frame on which the flight ends", default=25)
    launch: _setting(EnumProperty, "Launch", "How the take-off is given", items=_LAUNCHES)
    velocity: _setting(
        FloatVectorProperty,
        "Velocity",
        "Of the center of mass at take-off, in m/s along the world's axes",
        default=(0, 0, 4.9),
        subtype="XYZ",
    )
    somersault_rate: _setting(
        FloatProperty, "Somersault", "Revolutions a second at take-off; forward is positive"
    )
    twist_rate: _setting(
        FloatProperty, "Twist", "Revolutions a second at take-off; to the left is positive"
    )
    momentum: _setting(
        FloatVectorProperty,
        "Momentum",
        "Angular momentum about the center of mass, in kg·m²/s about the world's axes",
        subtype="XYZ",
    )

    ghosts: IntProperty(
        name="Ghosts",
        description="How many poses the preview shows along the flight",
        default=5,
        min=0,
        max=30,
        options=set(),
        override=OVERRIDABLE,
    )


def fields_of(armature: Any) -> Any:
    return armature.yeadon_flight


CLASSES = (YeadonFlight,)
PROPERTIES = ((Object, "yeadon_flight", PointerProperty(type=YeadonFlight, override=OVERRIDABLE)),)
