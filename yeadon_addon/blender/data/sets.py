"""Which objects a figure's set has, and their triangles."""

from collections.abc import Collection, Iterator
from typing import Any

import bpy
import numpy as np
from bpy.types import Object, Scene

from ...geometry.mesh import TriangleMesh, joined_meshes
from ...mechanics.arrays import Array
from .meshes import temporary_mesh, triangle_mesh
from .selection import HAS_SURFACE


def local_meshes(members: Collection[Object]) -> dict[Object, TriangleMesh]:
    """Each one's evaluated faces, with those of its instances, in its own coordinates."""
    graph = bpy.context.evaluated_depsgraph_get()
    parts = {member: [*_faces(member.evaluated_get(graph), np.eye(4))] for member in members}
    if any(member.is_instancer or member.modifiers for member in members):
        for instance in graph.object_instances:
            if instance.is_instance and (owner := instance.parent.original) in parts:
                back = np.linalg.pinv(np.array(instance.parent.matrix_world))
                parts[owner] += _faces(instance.object, back @ np.array(instance.matrix_world))
    return {member: joined_meshes(meshes) for member, meshes in parts.items()}


def changing_with_time(
    scene: Scene, members: Collection[Object]
) -> tuple[set[Object], set[Object]]:
    """Those that a change of frame may move, and those that it may deform.

    Blender knows best, whatever the cause: it evaluates nothing else on a new frame.
    """
    moved: set[Object] = set()
    deformed: set[Object] = set()

    def note(_: Scene, graph: bpy.types.Depsgraph) -> None:
        for update in graph.updates:
            if isinstance(changed := update.id.original, Object):
                moved.update([changed] * update.is_updated_transform)
                deformed.update([changed] * update.is_updated_geometry)

    scene.frame_set(scene.frame_current + 1)  # this one also settles whatever was pending
    handlers: Any = bpy.app.handlers.frame_change_post
    handlers.append(note)
    try:
        scene.frame_set(scene.frame_current - 1)
    finally:
        handlers.remove(note)
    inside = (m for m in members if not (moved | deformed).isdisjoint(_instanced(m)))
    return moved.intersection(members), deformed.intersection(members).union(inside)


def _instanced(instancer: Object) -> Iterator[Object]:
    if instancer.instance_type == "COLLECTION" and instancer.instance_collection:
        for inner in instancer.instance_collection.all_objects:
            yield from (inner, *_instanced(inner))


def _faces(evaluated: Object, matrix: Array) -> list[TriangleMesh]:
    if evaluated.type not in HAS_SURFACE:
        return []
    with temporary_mesh(evaluated) as mesh:
        return [triangle_mesh(mesh, matrix)] if mesh else []
