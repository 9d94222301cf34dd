"""The options of a body and of its meshes. Importing them needs no NumPy."""

from dataclasses import dataclass

from .densities import DEFAULT_DENSITY_SET, Densities

SEGMENT_COUNTS = (11, 16, 20)
DEFAULT_SEGMENT_COUNT = 16

# A mesh's vertices around a level. At the default every volume is within 0.5% of the formula.
DEFAULT_RESOLUTION = 64
RESOLUTION_RANGE = (8, 512)
RESOLUTION_STEP = 4


@dataclass(frozen=True)
class BodyOptions:
    """The choices that, with the measurements, define a body.

    Attributes:
        segments: 11, 16 or 20.
        densities: A set's name, or kg/m³ for some regions or solids in place of Dempster's.
        symmetric: Whether left and right measurements are averaged first.
        sole_depth: The ankles' height above the floor in m; with None, it follows from the feet.
    """

    segments: int = DEFAULT_SEGMENT_COUNT
    densities: Densities = DEFAULT_DENSITY_SET
    symmetric: bool = True
    sole_depth: float | None = None
