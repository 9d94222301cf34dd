"""Between Blender's single-precision scene units and our SI doubles."""

from math import isclose
from typing import Any, NamedTuple

from bpy.types import Scene

# A length field moves, per pixel, by the largest unit that is within a tenth of its step in meters.
# The stubs want a whole number.
MILLIMETER_STEP: Any = 0.02


class ShownUnit(NamedTuple):
    meters: float
    decimals: int
    symbol: str

    def number(self, meters: float) -> str:
        return f"{meters / self.meters:.{self.decimals}f}"


_SHOWN_UNITS = {
    "METERS": ShownUnit(1.0, 3, "m"),
    "CENTIMETERS": ShownUnit(0.01, 1, "cm"),
    "MILLIMETERS": ShownUnit(0.001, 0, "mm"),
    "INCHES": ShownUnit(0.0254, 1, "in"),
}


def as_typed(value: float) -> float:
    """The decimal that a user typed into a single-precision field."""
    return float(f"{value:.7g}")


def meters_per_unit(scene: Scene) -> float:
    settings = scene.unit_settings
    return 1.0 if settings.system == "NONE" else as_typed(settings.scale_length)


def meters_per_gravity_unit(scene: Scene) -> float:
    """Blender leaves its default gravity at 9.81 units when the unit scale changes."""
    default = scene.bl_rna.properties["gravity"].default_array[2]  # type: ignore[attr-defined]
    return 1.0 if isclose(scene.gravity.length, -default, rel_tol=1e-3) else meters_per_unit(scene)


def frame_rate(scene: Scene) -> float:
    return scene.render.fps / as_typed(scene.render.fps_base)


def time_stretch(scene: Scene) -> float:
    """The scene's frames to each frame of an action."""
    return scene.render.frame_map_new / scene.render.frame_map_old


def shown_unit(scene: Scene) -> ShownUnit:
    """The scene's length unit, if that is a handy one for a body."""
    settings = scene.unit_settings
    unit = "INCHES" if settings.system == "IMPERIAL" else settings.length_unit
    return _SHOWN_UNITS.get(unit, _SHOWN_UNITS["METERS"])


def length_text(scene: Scene, meters: float) -> str:
    unit = shown_unit(scene)
    return f"{unit.number(meters)} {unit.symbol}"
