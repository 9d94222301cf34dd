"""What is drawn and what collides, in link frames. Every shape is convex."""

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from ..body.body import Body
from ..body.colors import Color
from ..body.meshes import solid_mesh
from ..body.segments import FINEST_SEGMENTS, Segment
from ..body.solids import SOLID_INDEX, solid_heights
from ..mechanics.arrays import CUBE_CORNERS, Array
from ..mechanics.inertia import MassProperties
from ..mechanics.transform import Transform
from .mesh import TriangleMesh

_ROUND_PARTS = {"head", "upper_arm", "forearm", "thigh", "shank"}
_BOX_FACES = np.array(
    [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]
)
_SHORTEST_SHAFT = 0.05  # of a capsule's length: engines refuse one that is all ends


@dataclass(frozen=True, eq=False)
class Mesh:
    name: str
    surface: TriangleMesh

    def reach(self, directions: Array) -> Array:
        """How far the shape extends along each of the unit `directions` (n, 3)."""
        return (self.surface.vertices @ directions.T).max(axis=0)


@dataclass(frozen=True, eq=False)
class Box:
    """Its edges run along the link's axes."""

    name: str
    center: Array
    half_size: Array

    @property
    def corners(self) -> Array:
        return self.center + CUBE_CORNERS * self.half_size

    @property
    def surface(self) -> TriangleMesh:
        return TriangleMesh(self.corners, _BOX_FACES[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3))

    def lower_corners(self, up: Array) -> Array:
        return self.corners[CUBE_CORNERS @ up < 0]

    def reach(self, directions: Array) -> Array:
        return directions @ self.center + np.abs(directions) @ self.half_size


@dataclass(frozen=True, eq=False)
class Capsule:
    """It is upright in the zero pose. `half_length` runs along `axis` to each end's center."""

    name: str
    center: Array
    axis: Array
    half_length: float
    radius: float

    @property
    def ends(self) -> Array:
        return self.center + np.outer((-self.half_length, self.half_length), self.axis)

    def reach(self, directions: Array) -> Array:
        return (self.ends @ directions.T).max(axis=0) + self.radius


Shape: TypeAlias = Mesh | Box | Capsule


def meshes(body: Body, segment: Segment, to_link: Transform) -> tuple[Mesh, ...]:
    """One for each solid. `to_link` turns the segment's axes into the link's."""
    placements = to_link @ body.solid_placements
    return tuple(
        Mesh(s.name, solid_mesh(body.sections, s).transformed(placements[SOLID_INDEX[s.name]]))
        for s in segment.solids
    )


def soles(body: Body, segment: Segment, to_link: Transform) -> tuple[Box, ...]:
    return tuple(
        Box(f"{segment.name}_sole", to_link.apply(s.center), np.abs(to_link.apply(s.half_size)))
        for s in body.soles
        if s.segment == segment.name
    )


def primitives(body: Body, segment: Segment, to_link: Transform) -> tuple[Box | Capsule, ...]:
    """One for each part that the finest segmentation makes of `segment`."""
    parts = (p for p in FINEST_SEGMENTS if p.solids[0] in segment.solids)
    return tuple(_primitive(body, part, to_link) for part in parts)


def _primitive(body: Body, part: Segment, to_link: Transform) -> Box | Capsule:
    """As long as the part, with its mean cross-section; a box also has its proportions."""
    solids = [SOLID_INDEX[solid.name] for solid in part.solids]
    length = float(solid_heights(body.sections)[solids].sum())
    area = float((body.solids.mass / body.densities)[solids].sum()) / length
    center = to_link.apply((0, 0, body.solid_offsets[solids[0]] + part.direction * length / 2))
    if part.kind in _ROUND_PARTS:
        radius = min(np.sqrt(area / np.pi), (1 - _SHORTEST_SHAFT) * length / 2)
        axis = np.abs(to_link.rotation[:, 2])
        return Capsule(f"{part.name}_capsule", center, axis, length / 2 - radius, radius)
    aspect = _width_per_depth(body.solids[solids])
    size = np.sqrt(area * aspect), np.sqrt(area / aspect), length
    return Box(f"{part.name}_box", center, np.abs(to_link.apply(size)) / 2)


def _width_per_depth(solids: MassProperties) -> float:
    xx, yy, zz = solids.moments.sum(axis=0)
    return float(np.sqrt((yy + zz - xx) / (xx + zz - yy)))


def linear_color(color: Color) -> list[float]:
    """From sRGB, for the formats that want light's own scale."""
    return [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in color]
