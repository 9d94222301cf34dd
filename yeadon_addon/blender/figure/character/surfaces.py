"""Reads a character's skeleton with its skin as it is drawn: normals, UVs, colors and textures."""

from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import bpy
import numpy as np
from bpy.types import Context, Image, Material, Object

from ....body.colors import Color, srgb_color
from ....character.own_skeleton import OwnSkeleton, Surface, own_skeleton
from ....character.skin import Skin, Weights
from ....geometry.mesh import TriangleMesh
from ....mechanics.arrays import Array, IntArray, unit
from ...data import keys
from ...data.bulk import read_column
from ...data.evaluation import evaluating
from ...data.meshes import temporary_mesh
from ..figure import Figure
from .bones import bone_unit, read_skeleton, stored_standing, world_axes
from .meshes import at_rest, character_meshes, skin_of
from .reading import stored_attachment

_GRAY, _WHITE = (0.8, 0.8, 0.8), (1.0, 1.0, 1.0)
_UP = 0.0, 0.0, 1.0


def read_own_skeleton(context: Context, figure: Figure) -> OwnSkeleton:
    """The figure's bones and its rendered meshes at rest, in the world's axes and in meters."""
    armature, size = figure.armature, bone_unit(figure.armature, context.scene)
    skeleton, png = read_skeleton(armature, size), cache(_png)
    surfaces: list[Surface] = []
    meshes = character_meshes(armature, context.scene)
    meshes = [mesh for mesh in meshes if not (mesh.get(keys.SOLID) or mesh.hide_render)]
    with evaluating([armature, *meshes], meshes=True), at_rest(context, armature):
        graph = context.evaluated_depsgraph_get()
        to_armature = np.linalg.inv(np.array(armature.matrix_world))
        to_skeleton = np.diag([size, size, size, 1.0]) @ to_armature
        for mesh in meshes:
            shown = mesh.evaluated_get(graph)
            skin = skin_of(mesh, shown, armature, skeleton, to_skeleton, ())
            surfaces += _surfaces(mesh, shown, skin, to_skeleton, png)
    if not surfaces and (standing := stored_standing(armature)).moves:
        skeleton = standing.applied(skeleton, stored_attachment(armature).setup.mapping, size)
    return own_skeleton(figure, skeleton, surfaces).turned(world_axes(armature))


def _surfaces(
    original: Object, shown: Object, skin: Skin, to_skeleton: Array, png: Callable[[Image], bytes]
) -> Iterator[Surface]:
    """One surface for each material, with a vertex for each distinct normal and UV of a point."""
    with temporary_mesh(shown) as mesh:
        mesh.calc_loop_triangles()
        loops = read_column(mesh.loop_triangles, "loops", 3, np.int32)
        slots = read_column(mesh.loop_triangles, "material_index", dtype=np.int32).ravel()
        normals = read_column(mesh.corner_normals, "vector", 3)
        layer = next((layer for layer in mesh.uv_layers if layer.active_render), None)
        uvs = read_column(layer.uv, "vector", 2) if layer else np.zeros((len(normals), 2))
    axes = (to_skeleton @ np.array(shown.matrix_world))[:3, :3]
    normals = unit(normals @ np.linalg.pinv(axes))
    normals[~normals.any(axis=1)] = _UP  # of a face without area
    table = np.dstack([skin.mesh.triangles, normals[loops].round(4), uvs[loops].round(6)])
    if np.linalg.det(axes) < 0:
        table = table[:, ::-1]
    materials = [slot.material for slot in original.material_slots] or [None]
    for slot in np.unique(slots := slots.clip(0, len(materials) - 1)):
        rows, corners = np.unique(table[slots == slot].reshape(-1, 6), axis=0, return_inverse=True)
        points, material = rows[:, 0].astype(int), materials[slot]
        color, image, is_cut_out = _look(material)
        yield Surface(
            f"{original.name} {material.name}"
            if material and len(materials) > 1
            else original.name,
            TriangleMesh(skin.mesh.vertices[points], corners.reshape(-1, 3)),
            unit(rows[:, 1:4]),
            rows[:, 4:],
            _weights_at(skin.weights, points),
            color,
            png(image) if image else None,
            is_cut_out,
        )


def _weights_at(weights: Weights, points: IntArray) -> Weights:
    """The weights of vertices that are copies of the sorted `points`."""
    first, last = (np.searchsorted(points, weights.vertices, side) for side in ("left", "right"))
    rows = np.repeat(np.arange(len(first)), last - first)
    copies = first[rows] + np.arange(len(rows)) - np.searchsorted(rows, rows)
    return Weights(copies, weights.bones[rows], weights.values[rows])


def _look(material: Material | None) -> tuple[Color, Image | None, bool]:
    """The base color, the image that feeds it, and whether something feeds the alpha."""
    if material is None:
        return _GRAY, None, False
    nodes: Any = material.node_tree.nodes if material.node_tree else ()
    shader = next((node for node in nodes if node.type == "BSDF_PRINCIPLED"), None)
    shader = shader or next((node for node in nodes if node.type == "EMISSION"), None)
    if shader is None:
        return srgb_color(material.diffuse_color[:3]), None, False
    base, alpha = shader.inputs[0], shader.inputs.get("Alpha")
    if image := next((image for image in _images(base) if all(image.size)), None):
        return _WHITE, image, bool(alpha and alpha.is_linked)
    return srgb_color(base.default_value[:3]), None, False


def _images(socket: Any) -> Iterator[Image]:
    for link in socket.links:
        if image := getattr(link.from_node, "image", None):
            yield image
        for earlier in link.from_node.inputs:
            yield from _images(earlier)


def _png(image: Any) -> bytes:
    """The image as a PNG file. Saving the user's own would change its path and format."""
    pixels = np.empty(len(image.pixels), dtype=np.float32)
    image.pixels.foreach_get(pixels)
    copy: Any = bpy.data.images.new("", *image.size, alpha=True, float_buffer=image.is_float)
    try:
        copy.pixels.foreach_set(pixels)
        copy.file_format = "PNG"
        with TemporaryDirectory() as folder:
            copy.save(filepath=str(path := Path(folder, "texture.png")))
            return path.read_bytes()
    finally:
        bpy.data.images.remove(copy)
