"""Reads Blender's meshes as triangles."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from bpy.types import Mesh, Object

from ...errors import YeadonError
from ...geometry.mesh import TriangleMesh
from ...mechanics.arrays import Array
from .bulk import read_column

MAX_TRIANGLES = 10_000_000


def triangle_mesh(mesh: Mesh, matrix: Array) -> TriangleMesh:
    """The mesh as triangles, with its vertices moved by the 4 by 4 `matrix`."""
    mesh.calc_loop_triangles()
    if len(mesh.loop_triangles) > MAX_TRIANGLES:
        raise YeadonError(
            f"{mesh.name} has {len(mesh.loop_triangles):,} triangles; the limit is "
            f"{MAX_TRIANGLES:,}. Lower its subdivision in the viewport."
        )
    vertices = read_column(mesh.vertices, "co", 3) @ matrix[:3, :3].T + matrix[:3, 3]
    if not np.isfinite(vertices).all():
        raise YeadonError(f"{mesh.name} has vertices whose coordinates are not finite numbers.")
    corners = read_column(mesh.loop_triangles, "vertices", 3, np.int32)
    return TriangleMesh(vertices, corners.astype(int))


@contextmanager
def temporary_mesh(evaluated: Object) -> Iterator[Mesh]:
    try:
        yield evaluated.to_mesh()
    finally:
        evaluated.to_mesh_clear()
