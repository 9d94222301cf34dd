"""How the body stands: its height above the floor, and the massless soles that carry it.

The model's foot has almost nothing behind the ankle, so on its bare solids it would fall backward.
"""

from dataclasses import dataclass

import numpy as np

from ..mechanics.arrays import CUBE_CORNERS, Array
from .sections import SECTIONS, Sections
from .segments import Segment

# The ankle stands a little higher than the heel section reaches below it.
SOLE_DEPTH_PER_FOOT_REACH = 1.2
# The heel's share behind the ankle, against the length from the ankle to the toe nails.
HEEL_PER_FOOT_LENGTH = 0.3

_LEGS = "jk"


def _both_legs(*levels: int) -> Array:
    return np.array([[SECTIONS[f"L{leg}{level}"] for level in levels] for leg in _LEGS])


_ANKLES, _HEELS = _both_legs(5, 6).T
_FOOT_LEVELS = _both_legs(5, 6, 7, 8, 9)


@dataclass(frozen=True)
class Sole:
    """A massless box in its segment's frame, whose +y face lies on the floor when standing."""

    segment: str
    center: tuple[float, float, float]
    half_size: tuple[float, float, float]

    @property
    def corners(self) -> Array:
        return self.center + CUBE_CORNERS * self.half_size


def hip_height(sections: Sections, sole_depth: float | None = None) -> Array:
    """Of the standing body (...). If one leg is shorter, its sole is deeper by that much."""
    legs = sections.distance[..., _ANKLES]
    heel_reach = sections.r[..., _HEELS] + sections.t[..., _HEELS]
    reach = np.maximum(sections.r[..., _FOOT_LEVELS].max(axis=-1), heel_reach)
    depth = SOLE_DEPTH_PER_FOOT_REACH * reach if sole_depth is None else sole_depth
    # However shallow the sole, no foot goes through the floor.
    return np.maximum((legs + depth).mean(axis=-1), (legs + reach).max(axis=-1))


def stature(sections: Sections, sole_depth: float | None = None) -> Array:
    return hip_height(sections, sole_depth) + sections.distance[..., SECTIONS["Ls8"]]


def pointed_hip_height(sections: Sections) -> Array:
    """With pointed feet, the longer leg touching the floor."""
    return sections.distance[..., _FOOT_LEVELS[:, -1]].max(axis=-1)


def soles(sections: Sections, segments: tuple[Segment, ...], hips: float) -> tuple[Sole, ...]:
    """One body's soles: a box on each foot and toes segment, with the hips at the height `hips`."""
    return tuple(
        _sole(sections, segment, hips) for segment in segments if segment.kind in {"foot", "toes"}
    )


def _sole(sections: Sections, segment: Segment, hips: float) -> Sole:
    ankle, _, _, ball, nails = _FOOT_LEVELS[_LEGS.index(segment.solids[0].part.letter)]
    distance = sections.distance
    origin = distance[SECTIONS[segment.solids[0].proximal]]
    front = distance[SECTIONS[segment.solids[-1].distal]] - origin
    behind = HEEL_PER_FOOT_LENGTH * (distance[nails] - origin) if segment.kind == "foot" else 0.0
    depth = hips - distance[ankle]
    top = min(sections.r[nails], depth / 2)
    half_width = sections.r[ball] + sections.t[ball]
    return Sole(
        segment.name,
        center=(0.0, float(top + depth) / 2, float(behind - front) / 2),
        half_size=(float(half_width), float(depth - top) / 2, float(behind + front) / 2),
    )
