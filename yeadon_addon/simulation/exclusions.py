"""What the links' colliders touch before anything has moved: the floor, and one another."""

from collections.abc import Sequence
from functools import cache
from itertools import combinations, product
from typing import TypeAlias

import numpy as np

from ..geometry.shapes import Collider
from ..mechanics.arrays import Array, unit
from ..mechanics.transform import Transform

Colliders: TypeAlias = Sequence[Sequence[Collider]]  # those of each link

_CLEARANCE = 0.005  # m; engines start to push a little before shapes touch
_DIRECTION_STEPS = 3
_WAIST = "pelvis", "chest"  # they would stop the spine short of its range


def floor_depth(colliders: Colliders, frames: Transform, up: Array) -> float:
    """How far the colliders reach below the floor, in meters, with the links at `frames`."""
    return float(_reaches(colliders, frames, -up[None]).max())


def excluded_pairs(
    names: Sequence[str], parents: Sequence[int], colliders: Colliders, poses: Sequence[Transform]
) -> list[tuple[int, int]]:
    """The links that are neighbors, or whose colliders touch in any of `poses` (links)."""
    owners = np.repeat(np.arange(len(names)), [len(group) for group in colliders])
    touching = np.any([_touching(colliders, frames) for frames in poses], axis=0)
    overlaps = set(map(tuple, owners[np.argwhere(touching)].tolist()))
    return [
        (a, b)
        for a, b in combinations(range(len(names)), 2)
        if parents[b] == a or (a, b) in overlaps or (names[a], names[b]) == _WAIST
    ]


def _reaches(colliders: Colliders, frames: Transform, directions: Array) -> Array:
    """How far every collider extends (colliders, n) along the world's `directions`."""
    return np.array(
        [
            shape.reach(directions @ frames.rotation[link]) + directions @ frames.translation[link]
            for link, group in enumerate(colliders)
            for shape in group
        ]
    )


def _touching(colliders: Colliders, frames: Transform) -> Array:
    """Convex shapes are apart if a plane parts them. Trying only some errs toward touching."""
    highest = _reaches(colliders, frames, _directions())
    lowest = -highest[:, ::-1]
    gaps = (lowest[:, None] - highest[None]).max(axis=-1)
    return gaps < _CLEARANCE


@cache
def _directions() -> Array:
    """Directions through a grid on a cube's surface; reversing their order negates them."""
    steps = range(-_DIRECTION_STEPS, _DIRECTION_STEPS + 1)
    points = np.array(list(product(steps, repeat=3)), dtype=float)
    points = points[np.abs(points).max(axis=1) == _DIRECTION_STEPS]
    return unit(points)
