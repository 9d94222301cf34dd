"""Sketches of a body whose solids lie in `frames`, for the viewport and for rendered sheets."""

from collections.abc import Iterable
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from ...body.body import Body
from ...body.levels import PARTS, QUANTITIES
from ...body.marks import level_rings, measurement_path
from ...body.meshes import solid_mesh
from ...body.solids import SOLIDS
from ...mechanics.arrays import Array, transposed
from ...mechanics.inertia import MassProperties, grouped
from ...mechanics.transform import Transform
from .sketch import Paint, Sketch

_RESOLUTION = 48
_BLACK, _WHITE = (0.0, 0.0, 0.0), (1.0, 1.0, 1.0)


def sketch_solids(
    sketch: Sketch, body: Body, frames: Transform, colors: ArrayLike, opacity: float = 1.0
) -> None:
    """In one color, or in one for each solid."""
    local = _triangles(body)
    turns = transposed(frames.rotation)
    placed = [
        corners @ turn + origin
        for corners, turn, origin in zip(local, turns, frames.translation, strict=True)
    ]
    each = np.repeat(np.broadcast_to(colors, (len(SOLIDS), 3)), [len(c) // 3 for c in local], 0)
    sketch.surface(np.concatenate(placed).reshape(-1, 3, 3), each, opacity)


def sketch_levels(
    sketch: Sketch, body: Body, frames: Transform, color: Paint, parts: Iterable[str] = PARTS
) -> None:
    rings = level_rings(body, frames)
    titles = {
        PARTS[letter].level(number): landmark
        for letter in parts
        for number, landmark in enumerate(PARTS[letter].landmarks)
    }
    sketch.path([rings[level] for level in titles], color, 1.0, closed=True)
    for level, landmark in titles.items():
        sketch.callout(rings[level], f"{level} {landmark}", color)


def sketch_measurement(
    sketch: Sketch, body: Body, frames: Transform, name: str, text: str, color: Paint
) -> None:
    """The tape's path, or a straight line with the ring of the level that it is taken at."""
    quantity, path = QUANTITIES[name], measurement_path(body, frames, name)
    is_straight = quantity.kind != "p"
    if is_straight:
        ring = level_rings(body, frames)[quantity.part.level(quantity.level)]
        sketch.path(ring, color, 1.5, closed=True)
    sketch.path(path, _BLACK, 5.0)
    sketch.path(path, color, 3.0)
    if is_straight:
        sketch_centers(sketch, path[[0, -1]], color)
    sketch.callout(path.mean(axis=0) if quantity.kind == "L" else path, text, color, first=True)


def sketch_centers(sketch: Sketch, centers: Array, color: Paint = _WHITE, size: float = 6) -> None:
    """Rimmed, so that they show on any color."""
    sketch.dots(centers, _BLACK, size + 3)
    sketch.dots(centers, color, size)


def placed_segments(body: Body, frames: Transform) -> MassProperties:
    """Each segment's solids joined, wherever they lie."""
    return grouped(body.solids.transformed(frames), body.solid_segments, len(body.segments))


@lru_cache(maxsize=8)
def _triangles(body: Body) -> list[Array]:
    meshes = (solid_mesh(body.sections, solid, _RESOLUTION) for solid in SOLIDS)
    return [mesh.vertices[mesh.triangles].reshape(-1, 3) for mesh in meshes]
