"""Triangle meshes and the mass properties of what they enclose."""

from dataclasses import dataclass

import numpy as np

from ..mechanics.arrays import Array, IntArray, dot, outer
from ..mechanics.inertia import MassProperties, inertia_from_spread
from ..mechanics.transform import Transform


@dataclass(frozen=True, eq=False)
class TriangleMesh:
    """`vertices` (n, 3) and `triangles` (m, 3), counterclockwise as seen from outside."""

    vertices: Array
    triangles: IntArray

    def transformed(self, placement: Transform) -> "TriangleMesh":
        return TriangleMesh(placement.apply(self.vertices), self.triangles)

    def mass_properties(self, density: float = 1.0) -> MassProperties:
        """Exact for a closed mesh. The mass is negative if the mesh is inside out."""
        apex = self.vertices.mean(axis=0)
        corners = self.vertices[self.triangles] - apex
        masses = density * dot(corners[:, 0], np.cross(corners[:, 1], corners[:, 2])) / 6
        sums = corners.sum(axis=1)
        mass = masses.sum()
        com = masses @ sums / (4 * (mass or 1.0))
        squares = np.einsum("tci,tcj->tij", corners, corners) + outer(sums, sums)
        spread = np.einsum("t,tij->ij", masses, squares) / 20 - mass * outer(com, com)
        return MassProperties(np.asarray(mass), apex + com, inertia_from_spread(spread))
