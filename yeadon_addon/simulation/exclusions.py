"""Which links must not collide: neighbors, and those that overlap before anything has moved."""

from collections.abc import Sequence
from functools import cache
from itertools import combinations, product

import numpy as np

from ..geometry.shapes import Shape
from ..mechanics.arrays import Array
from ..mechanics.transform import Transform
from .links import Link

_CLEARANCE = 0.005  # m; engines start to push a little before shapes touch
_DIRECTION_STEPS = 3
_WAIST = "pelvis", "chest"  # they would stop the spine short of its range


def reaches(shapes: Sequence[Sequence[Shape]], frames: Transform, directions: Array) -> Array:
    """How far every link's every shape extends (shapes, n) along the world's `directions`."""
    return np.array(
        [
            shape.reach(directions @ frames.rotation[link]) + directions @ frames.translation[link]
            for link, group in enumerate(shapes)
            for shape in group
        ]
    )


def excluded_pairs(
    links: Sequence[Link], poses: Sequence[Transform]
) -> tuple[tuple[str, str], ...]:
    """The links that are neighbors, or whose colliders touch in any of `poses` (links)."""
    shapes = [link.colliders for link in links]
    owners = np.repeat(np.arange(len(shapes)), [len(group) for group in shapes])
    touching = np.any([_touching(shapes, frames) for frames in poses], axis=0)
    overlaps = set(map(tuple, owners[np.argwhere(touching)].tolist()))
    return tuple(
        (first.name, second.name)
        for (a, first), (b, second) in combinations(enumerate(links), 2)
        if second.parent == first.name or (a, b) in overlaps or (first.name, second.name) == _WAIST
    )


def _touching(shapes: Sequence[Sequence[Shape]], frames: Transform) -> Array:
    """Convex shapes are apart if a plane parts them. Trying only some errs toward touching."""
    highest = reaches(shapes, frames, _directions())
    lowest = -highest[:, ::-1]
    gaps = (lowest[:, None] - highest[None]).max(axis=-1)
    return gaps < _CLEARANCE


@cache
def _directions() -> Array:
    """Through the grid points on a cube's surface, so that reversing the order negates them."""
    steps = range(-_DIRECTION_STEPS, _DIRECTION_STEPS + 1)
    points = np.array(list(product(steps, repeat=3)), dtype=float)
    points = points[np.abs(points).max(axis=1) == _DIRECTION_STEPS]
    return points / np.linalg.norm(points, axis=1, keepdims=True)
