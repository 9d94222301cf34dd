"""Convex colliders, each in the frame of the link that carries it.

A shape's `reach` is its support function. `turned` takes a rotation that only swaps and reverses
axes, so that a box stays aligned with them. `narrowed` draws in the `side` that faces along one of
those axes by `amount` meters, and leaves the opposite side in place.
"""

from dataclasses import dataclass, replace
from typing import TypeAlias

import numpy as np

from ..mechanics.arrays import CUBE_CORNERS, Array
from ..mechanics.transform import Transform
from .mesh import TriangleMesh

BOX_FACES = np.array(
    [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]
)
_MOST_OF_A_SHAFT = 0.8  # engines refuse a capsule that is all ends


@dataclass(frozen=True, eq=False)
class MeshCollider:
    name: str
    surface: TriangleMesh
    is_narrowed: bool = False

    @property
    def mesh_name(self) -> str:
        """The name of its mesh, which a narrowed collider does not share with its solid."""
        return f"{self.name}_narrowed" if self.is_narrowed else self.name

    def reach(self, directions: Array) -> Array:
        """How far the shape extends along each of the unit `directions` (n, 3)."""
        return (self.surface.vertices @ directions.T).max(axis=0)

    def turned(self, rotation: Array) -> "MeshCollider":
        return replace(self, surface=self.surface.transformed(Transform.of(rotation)))

    def narrowed(self, side: Array, amount: float) -> "MeshCollider":
        along = self.surface.vertices @ side
        shifts = np.outer(amount * (along - along.min()) / np.ptp(along), side)
        surface = replace(self.surface, vertices=self.surface.vertices - shifts)
        return MeshCollider(self.name, surface, is_narrowed=True)


@dataclass(frozen=True, eq=False)
class BoxCollider:
    """A box whose edges run along the link's axes."""

    name: str
    center: Array
    half_size: Array

    @property
    def corners(self) -> Array:
        return self.center + CUBE_CORNERS * self.half_size

    @property
    def surface(self) -> TriangleMesh:
        return TriangleMesh(self.corners, BOX_FACES[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3))

    def lower_corners(self, up: Array) -> Array:
        return self.corners[CUBE_CORNERS @ up < 0]

    def reach(self, directions: Array) -> Array:
        return directions @ self.center + np.abs(directions) @ self.half_size

    def turned(self, rotation: Array) -> "BoxCollider":
        return BoxCollider(self.name, rotation @ self.center, np.abs(rotation @ self.half_size))

    def narrowed(self, side: Array, amount: float) -> "BoxCollider":
        shift = amount / 2 * side
        return BoxCollider(self.name, self.center - shift, self.half_size - np.abs(shift))


@dataclass(frozen=True, eq=False)
class CapsuleCollider:
    """A capsule, upright in the zero pose. `half_length` runs along `axis` to an end's center."""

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

    def turned(self, rotation: Array) -> "CapsuleCollider":
        return replace(self, center=rotation @ self.center, axis=np.abs(rotation @ self.axis))

    def narrowed(self, side: Array, amount: float) -> "CapsuleCollider":
        """One that lies across gets shorter first. Otherwise it gets thinner, and no shorter."""
        across = abs(float(self.axis @ side))
        shorter = across * min(amount / 2, _MOST_OF_A_SHAFT * self.half_length)
        thinner = amount / 2 - shorter
        return replace(
            self,
            center=self.center - amount / 2 * side,
            half_length=self.half_length - shorter + (1 - across) * thinner,
            radius=self.radius - thinner,
        )


Collider: TypeAlias = MeshCollider | BoxCollider | CapsuleCollider
