"""Meshes as surfaces that a body can touch, searched with Blender's bounding volume trees."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import repeat
from typing import Any

import numpy as np
from mathutils.bvhtree import BVHTree

from ...geometry.mesh import TriangleMesh
from ...mechanics.arrays import Array, IntArray, dot, length
from ...motion.contacts.surfaces import Meetings, Sights, meet_shape

_NOTHING = (np.nan,) * 3


class MeshShape:
    def __init__(self, mesh: TriangleMesh) -> None:
        self.mesh = mesh
        self.bounds = np.array([mesh.vertices.min(axis=0), mesh.vertices.max(axis=0)])
        self._tree: Any = BVHTree.FromPolygons(
            mesh.vertices.tolist(), mesh.triangles.tolist(), all_triangles=True
        )

    def nearest(self, points: Array, reach: Array) -> Array:
        return _column(list(map(self._tree.find_nearest, points.tolist(), reach.tolist())), 0)

    def first_hits(self, starts: Array, ends: Array) -> tuple[Array, Array]:
        lines = ends - starts
        hits = list(
            map(self._tree.ray_cast, starts.tolist(), lines.tolist(), length(lines).tolist())
        )
        return _column(hits, 0), _column(hits, 1)

    def weights(self, points: Array) -> tuple[IntArray, Array]:
        """The vertices (n, 3) of the triangle that each point is on, and its share of each."""
        found = map(self._tree.find_nearest, points.tolist(), repeat(np.inf))
        vertices = self.mesh.triangles[[hit[2] for hit in found]]
        arms = self.mesh.vertices[vertices] - points[:, None]
        areas = length(np.cross(np.roll(arms, 1, axis=1), np.roll(arms, -1, axis=1))) + 1e-18
        return vertices, areas / areas.sum(axis=1, keepdims=True)


@dataclass(frozen=True, eq=False)
class DeformingSurface:
    """A mesh that `mesh_on` gives for each of the `frames`, in the world."""

    name: str
    frames: range
    mesh_on: Callable[[int], TriangleMesh]

    def meet(self, sights: Sights) -> Meetings:
        order = np.argsort(sights.frames, kind="stable")
        groups = np.split(order, np.flatnonzero(np.diff(sights.frames[order])) + 1)
        none = Meetings(order[:0], *np.zeros((3, 0, 3)))
        parts = [self._meet(sights.only(group), group) for group in groups if len(group)]
        return Meetings(*map(np.concatenate, zip(none, *filter(None, parts), strict=True)))

    def _meet(self, sights: Sights, numbers: IntArray) -> Meetings | None:
        frame, reach = int(sights.frames[0]), sights.reach[:, None]
        mesh = self.mesh_on(frame)
        near = mesh.within(
            (sights.lookouts - reach).min(axis=0), (sights.lookouts + reach).max(axis=0)
        )
        if not near.any():
            return None
        used, corners = np.unique(mesh.triangles[near], return_inverse=True)
        shape = MeshShape(TriangleMesh(mesh.vertices[used], corners.reshape(-1, 3)))
        found, points, normals = meet_shape(shape, sights.anchors, sights.lookouts, sights.reach)
        first, last = max(frame - 1, self.frames[0]), min(frame + 1, self.frames[-1])
        before, after, steps = self.mesh_on(first).vertices, self.mesh_on(last).vertices, 0 * points
        if len(found) and len(before) == len(after) == len(mesh.vertices) and last > first:
            vertices, shares = shape.weights(points)
            moves = (after[used[vertices]] - before[used[vertices]]).swapaxes(1, 2)
            steps = dot(moves, shares[:, None]) / (last - first)
        return Meetings(numbers[found], points, normals, steps)


def _column(hits: list[Any], place: int) -> Array:
    vectors = [_NOTHING if hit[0] is None else hit[place][:] for hit in hits]
    return np.array(vectors, dtype=float).reshape(-1, 3)
