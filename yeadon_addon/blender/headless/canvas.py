"""Renders sketches to a picture, with no GPU: as one mesh of glowing triangles, in pixels."""

from functools import lru_cache
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from numpy.typing import ArrayLike

from ...mechanics.arrays import Array
from ...reports.sketching.sketch import Paint, Sketch, View, discs, shaded
from ...reports.sketching.text_layout import TEXT_SIZE, lay_out_text
from ..data import compat
from ..data.meshes import temporary_mesh, triangle_mesh
from .studio import render, studio

_SAMPLES = 8
# It comes with Blender. In the default font of text objects, 1 and l look alike.
_FONT_FILE = "fonts/DejaVuSansMono.woff2"
_FONT_SIZE, _FONT_WEIGHT = 1.22, 0.004
_LEADER_WIDTH = 0.6


class Canvas:
    """Triangles in pixels from the lower left. What is added later lies on top."""

    def __init__(self, size: tuple[int, int], background: Paint) -> None:
        self.size = size
        self._corners: list[Array] = []
        self._colors: list[Array] = []
        self.fill(np.array([[(-1, -1), (3, -1), (-1, 3)]]) * size, background)

    def fill(self, corners: Array, colors: ArrayLike, heights: ArrayLike = 0.0) -> None:
        """`heights`, from 0 to 1, settle which of these triangles (n, 3, 2) hide which."""
        z = np.broadcast_to(len(self._corners) + 0.9 * np.asarray(heights), corners.shape[:-1])
        self._corners.append(np.dstack([corners, z]))
        self._colors.append(np.broadcast_to(np.asarray(colors)[..., :3], (len(corners), 3)))

    def stroke(self, ends: Array, color: Paint, pixels: float) -> None:
        start, end = ends.reshape(-1, 2, 2).swapaxes(0, 1)
        along = (end - start) / np.maximum(np.linalg.norm(end - start, axis=1), 1e-9)[:, None]
        aside = along[:, ::-1] * (-pixels / 2, pixels / 2)
        quads = np.stack([start - aside, end - aside, end + aside, start + aside], axis=1)
        self.fill(quads[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3, 2), color)

    def write(self, text: str, start: tuple[float, float], pixels: float, color: Paint) -> None:
        self.fill(_glyphs(text) * pixels + start, color)

    def draw(self, sketch: Sketch, view: View) -> None:
        """Opaque surfaces, shapes, callouts and labels."""
        for surface in sketch.surfaces:
            nearness = (1 - view.normalized(surface.corners)[..., 2]) / 2
            self.fill(view.pixels(surface.corners), shaded(surface, view), nearness)
        for shape in sketch.shapes:
            points, size = view.pixels(shape.points), shape.pixels * view.scale
            if shape.kind == "LINES":
                self.stroke(points, shape.color, size)
            else:
                self.fill(discs(points, size) if shape.kind == "DOTS" else points, shape.color)
        size = TEXT_SIZE * view.scale
        lettering = lay_out_text(sketch, view, lambda text: text_width(text) * size)
        for ends, color in lettering.leaders:
            paler = np.add(color[:3], view.background) / 2
            self.stroke(ends, tuple(paler), _LEADER_WIDTH * view.scale)
        for text in lettering.texts:
            self.write(text.text, text.start, size, text.color)

    def save(self, path: Path) -> None:
        mesh, material = bpy.data.meshes.new("Sketch"), bpy.data.materials.new("Sketch")
        drawing = bpy.data.objects.new(mesh.name, mesh)
        try:
            _shape(mesh, np.concatenate(self._corners), np.concatenate(self._colors))
            mesh.materials.append(_glowing(material))
            with studio([drawing], self.size) as scene:
                _face_squarely(scene, self.size, len(self._corners) + 1)
                render(scene, path)
        finally:
            bpy.data.batch_remove([drawing, mesh, material])


def text_width(text: str) -> float:
    """The width of the text at a font size of one pixel."""
    return float(_glyphs(text)[..., 0].max(initial=0.0))


@lru_cache(maxsize=256)
def _glyphs(text: str) -> Array:
    curve: Any = bpy.data.curves.new("Text", "FONT")
    curve.body, curve.size, curve.offset, curve.resolution_u = text, _FONT_SIZE, _FONT_WEIGHT, 3
    font = Path(bpy.utils.system_resource("DATAFILES"), _FONT_FILE)  # type: ignore[attr-defined]
    # Some Linux distributions move the file, and only the default font has every script.
    if font.is_file() and text.isascii():
        curve.font = bpy.data.fonts.load(str(font), check_existing=True)
    holder = bpy.data.objects.new(curve.name, curve)
    try:
        with temporary_mesh(holder) as mesh:
            letters = triangle_mesh(mesh, np.eye(4))
    finally:
        bpy.data.batch_remove([holder, curve])
    return letters.vertices[letters.triangles][..., :2]


def _shape(mesh: Any, corners: Array, colors: Array) -> None:
    count = 3 * len(corners)
    mesh.vertices.add(count)
    mesh.loops.add(count)
    mesh.polygons.add(len(corners))
    mesh.vertices.foreach_set("co", corners.astype(np.float32).ravel())
    mesh.loops.foreach_set("vertex_index", np.arange(count, dtype=np.int32))
    mesh.polygons.foreach_set("loop_start", np.arange(0, count, 3, dtype=np.int32))
    mesh.update(calc_edges=True)
    opaque = np.column_stack([colors, np.ones(len(colors))]).repeat(3, axis=0)
    paint = mesh.color_attributes.new("Paint", "FLOAT_COLOR", "POINT")
    paint.data.foreach_set("color", opaque.astype(np.float32).ravel())


def _glowing(material: Any) -> Any:
    output = compat.shader_node(material, "OUTPUT_MATERIAL")
    paint = material.node_tree.nodes.new("ShaderNodeVertexColor")
    paint.layer_name = "Paint"
    material.node_tree.links.new(paint.outputs["Color"], output.inputs["Surface"])
    material.cycles.emission_sampling = "NONE"
    return material


def _face_squarely(scene: Any, size: tuple[int, int], height: float) -> None:
    camera = scene.camera
    camera.location = size[0] / 2, size[1] / 2, height
    camera.data.ortho_scale, camera.data.clip_end = max(size), height + 1
    scene.cycles.samples, scene.cycles.max_bounces = _SAMPLES, 0
    scene.cycles.filter_width = 1.2
    # The colors are sRGB already, and dark text keeps its weight only if they are blended so.
    scene.view_settings.view_transform = "Raw"
