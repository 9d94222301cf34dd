"""What the links of a tree are on a person, and where they can touch the floor."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..mechanics.arrays import CUBE_CORNERS, Array, IntArray
from ..mechanics.transform import Transform
from ..mechanics.tree import Tree
from .body import Body
from .sections import SECTIONS
from .solids import SOLID_INDEX, SOLIDS

_HAND_SOLIDS = {"hand_l": ("a5", "a7"), "hand_r": ("b5", "b7")}
_FOOT_SOLIDS = {"foot_l": ("j6", "j9"), "foot_r": ("k6", "k9")}


@dataclass(frozen=True, eq=False)
class Contact:
    """The corners of a sole or a hand: `points` (n, 3), each in the frame of its link."""

    name: str
    links: IntArray
    points: Array

    def corners(self, frames: Transform) -> Array:
        """The points (..., n, 3) in the world, given the links' `frames` (..., links)."""
        return frames[..., self.links].apply(self.points)


@dataclass(frozen=True, eq=False)
class Anatomy:
    """A tree as a person. `segments` names each link's body segment; a prop's is None.

    Several links may make up one segment, as a character's spine bones do. `contacts` are named
    `foot_l`, `foot_r`, `hand_l` and `hand_r`. The first link is the pelvis, and each link's frame
    has the axes of its segment's.
    """

    tree: Tree
    segments: tuple[str | None, ...]
    contacts: tuple[Contact, ...]
    stature: float


def anatomy_of(body: Body) -> Anatomy:
    """Of the body on its own tree. Without soles, a foot touches with its solids."""
    contacts = [
        _contact(name, list(_sole_corners(body, name)) or list(_solid_corners(body, *solids)))
        for name, solids in _FOOT_SOLIDS.items()
    ] + [_contact(name, list(_solid_corners(body, *ends))) for name, ends in _HAND_SOLIDS.items()]
    return Anatomy(body.tree, body.tree.names, tuple(contacts), float(body.stature))


def _contact(name: str, corners: list[tuple[int, Array]]) -> Contact:
    links, points = zip(*corners, strict=True)
    return Contact(name, np.array(links), np.array(points))


def _sole_corners(body: Body, foot: str) -> Iterator[tuple[int, Array]]:
    for sole in body.soles:
        if sole.segment[-2:] == foot[-2:]:
            for corner in sole.corners[CUBE_CORNERS[:, 1] > 0]:
                yield body.tree.index(sole.segment), corner


def _solid_corners(body: Body, first: str, last: str) -> Iterator[tuple[int, Array]]:
    """Both edges of the levels where the solid `first` starts and the solid `last` ends."""
    sections = body.sections
    near, far = SOLIDS[SOLID_INDEX[first]], SOLIDS[SOLID_INDEX[last]]
    for solid, level in (near, SECTIONS[near.proximal]), (far, SECTIONS[far.distal]):
        index = SOLID_INDEX[solid.name]
        beyond_start = sections.distance[level] - sections.distance[SECTIONS[solid.proximal]]
        z = body.solid_offsets[index] - beyond_start
        for side in -1, 1:
            x = side * (sections.r[level] + sections.t[level])
            yield int(body.solid_segments[index]), np.array([x, 0.0, z])
