"""What the links' colliders touch before anything has moved: the floor, and one another."""

from collections.abc import Collection, Iterable, Sequence
from functools import cache
from itertools import combinations, product
from typing import TypeAlias

import numpy as np

from ..body.segments import FINEST_SEGMENTS
from ..geometry.shapes import Collider
from ..mechanics.arrays import Array, IntArray, unit
from ..mechanics.transform import Transform

Colliders: TypeAlias = Sequence[Sequence[Collider]]  # those of each link
Pair: TypeAlias = tuple[int, int]  # of links, the lower first

_CLEARANCE = 0.005  # m; engines start to push a little before shapes touch
_DIRECTION_STEPS = 3
_TRUNK = "pelvis", "thorax", "chest"
# Contact within the trunk would stop the spine short of its range, and an armpit is never open.
_NEIGHBORS = {
    *(frozenset([segment.name, segment.parent]) for segment in FINEST_SEGMENTS),
    *map(frozenset, product(_TRUNK, (*_TRUNK, "upper_arm_l", "upper_arm_r"))),
}
_NARROWEST = 0.35  # of a shape's width
_NARROWING_ROUNDS = 24
_MARGIN = 1.2  # times the clearance, so that the rounds come to an end


def floor_depth(colliders: Colliders, frames: Transform, up: Array) -> float:
    """How far the colliders reach below the floor, in meters, with the links at `frames`."""
    return float(_reaches(*_flat(colliders), frames, -up[None]).max())


def above(sole: Collider, shape: Collider, up: Array) -> Collider:
    """The `shape` of a foot, drawn up if it reaches below its `sole`, as a character's heel can."""
    excess = float(shape.reach(-up[None])[0] - sole.reach(-up[None])[0])
    return shape.narrowed(-up, excess + _CLEARANCE) if excess > 0 else shape


def neighbors(segments: Sequence[str], parents: Sequence[int], colliders: Colliders) -> set[Pair]:
    """The links with colliders that never collide, since they lie side by side in the body."""

    def carrier(link: int) -> int:
        parent = parents[link]
        return parent if parent < 0 or colliders[parent] else carrier(parent)

    return {
        (a, b)
        for a, b in combinations((link for link, own in enumerate(colliders) if own), 2)
        if carrier(b) == a or segments[a] == segments[b] or {segments[a], segments[b]} in _NEIGHBORS
    }


def touching(colliders: Colliders, poses: Iterable[Transform]) -> set[Pair]:
    """The links whose colliders touch in any of `poses` (links)."""
    shapes, owners = _flat(colliders)
    gaps = np.min([_gaps(shapes, owners, frames) for frames in poses], axis=0)
    return {(a, b) for a, b in owners[np.argwhere(gaps < _CLEARANCE)].tolist() if a < b}


def narrowed(
    colliders: Colliders, standing: Transform, left: Array, apart: Collection[Pair]
) -> list[tuple[Collider, ...]]:
    """The colliders, made narrower where links that may collide overlap in the `standing` pose.

    There the model's thighs reach into each other, and its hanging arms into the hips. As flesh
    does, both shapes give way, each by the same share of its width. `left` is the way across the
    body, in the world and in every link.
    """
    shapes, owners = _flat(colliders)
    may_collide = owners[:, None] != owners
    for a, b in apart:
        may_collide[np.ix_(owners == a, owners == b)] = False
    may_collide &= may_collide.T
    edges = _reaches(shapes, owners, standing, np.array([left, -left]))
    widths, middles = edges.sum(axis=1), edges @ (0.5, -0.5)
    sides = np.sign(np.round(middles - middles[:, None], 3))  # of each other shape, from each shape
    spare, rows = (1 - _NARROWEST) * widths, np.arange(len(shapes))
    for _ in range(_NARROWING_ROUNDS):
        among = np.ix_(rows, rows)
        gaps = _gaps([shapes[row] for row in rows], owners[rows], standing)
        depths = (may_collide[among] & (gaps < _CLEARANCE)) * (_MARGIN * _CLEARANCE - gaps)
        shares = depths * widths[rows, None] / (widths[rows, None] + widths[rows])
        for side in 1, -1:
            cuts = np.minimum((shares * (sides[among] == side)).max(axis=1), spare[rows])
            for row, cut in zip(rows[cuts > 0], cuts[cuts > 0], strict=True):
                shapes[row] = shapes[row].narrowed(side * left, cut)
            spare[rows] -= cuts
        if not len(rows := rows[depths.any(axis=1)]):
            break
    return [
        tuple(shapes[row] for row in np.flatnonzero(owners == n)) for n in range(len(colliders))
    ]


def _flat(colliders: Colliders) -> tuple[list[Collider], IntArray]:
    """Every shape, and the link of each."""
    owners = np.repeat(np.arange(len(colliders)), [len(group) for group in colliders])
    return [shape for group in colliders for shape in group], owners


def _reaches(
    shapes: Sequence[Collider], owners: IntArray, frames: Transform, directions: Array
) -> Array:
    """How far every shape extends (shapes, n) along the world's `directions`."""
    in_links = directions @ frames.rotation[owners]
    reaches = np.array([shape.reach(own) for shape, own in zip(shapes, in_links, strict=True)])
    return reaches + frames.translation[owners] @ directions.T


def _gaps(shapes: Sequence[Collider], owners: IntArray, frames: Transform) -> Array:
    """The widest gap (shapes, shapes) across a parting plane. Trying only some errs toward less."""
    highest = _reaches(shapes, owners, frames, _directions())
    lowest = -highest[:, ::-1]
    return (lowest[:, None] - highest[None]).max(axis=-1)


@cache
def _directions() -> Array:
    """Directions through a grid on a cube's surface; reversing their order negates them."""
    steps = range(-_DIRECTION_STEPS, _DIRECTION_STEPS + 1)
    points = np.array(list(product(steps, repeat=3)), dtype=float)
    points = points[np.abs(points).max(axis=1) == _DIRECTION_STEPS]
    return unit(points)
