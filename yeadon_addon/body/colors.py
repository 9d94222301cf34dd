"""The segments' colors, as sRGB from 0 to 1, shared by the rig, exports and drawings."""

from collections.abc import Iterable
from typing import TypeAlias

from .segments import Segment

Color: TypeAlias = tuple[float, float, float]

# Okabe and Ito's palette, which readers with any common color blindness can tell apart.
PALETTE = {
    "orange": 0xE69F00,
    "sky": 0x56B4E9,
    "green": 0x009E73,
    "yellow": 0xF0E442,
    "blue": 0x0072B2,
    "vermilion": 0xD55E00,
    "purple": 0xCC79A7,
    "gray": 0x999999,
}
SOLE_COLOR: Color = (0.25, 0.25, 0.27)

# Neighbors never share a hue.
_HUES = {
    "pelvis": "blue",
    "thorax": "sky",
    "chest": "green",
    "head": "yellow",
    "upper_arm": "orange",
    "forearm": "purple",
    "hand": "sky",
    "fingers": "gray",
    "thigh": "vermilion",
    "shank": "yellow",
    "foot": "purple",
    "toes": "gray",
}
_RIGHT_SIDE_SHADE = 0.8


def palette_color(name: str, shade: float = 1.0) -> Color:
    red, green, blue = (shade * channel / 255 for channel in PALETTE[name].to_bytes(3, "big"))
    return red, green, blue


def segment_color(segment: Segment) -> Color:
    """A segment's color, which is darker on the right side."""
    return palette_color(_HUES[segment.kind], _RIGHT_SIDE_SHADE if segment.side < 0 else 1.0)


def linear_color(color: Color) -> list[float]:
    """An sRGB color converted to linear RGB."""
    return [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in color]


def srgb_color(linear: Iterable[float]) -> Color:
    """A linear RGB color converted to sRGB, and held to its range."""
    held = (min(max(c, 0.0), 1.0) for c in linear)
    red, green, blue = (
        12.92 * c if c <= 0.0031308 else 1.055 * c ** (1 / 2.4) - 0.055 for c in held
    )
    return red, green, blue
