"""Renders objects in a neutral studio, without a display and without touching the user's scene."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import bpy
from bpy.types import Object, Scene

from ...formats.output import require_suffix, staged_file
from ..data import compat
from .blend_files import quietly

_SAMPLES = 24


@contextmanager
def studio(objects: Iterable[Object], size: tuple[int, int]) -> Iterator[Scene]:
    """A temporary, lit scene of `objects`. It uses Cycles on the CPU, which needs no GPU driver."""
    scene = bpy.data.scenes.new("Yeadon studio")
    scene.world = bpy.data.worlds.new(scene.name)
    lens, light = bpy.data.cameras.new(scene.name), bpy.data.lights.new(scene.name, "SUN")
    camera, sun = (bpy.data.objects.new(scene.name, data) for data in (lens, light))
    try:
        for member in (*objects, camera, sun):
            scene.collection.objects.link(member)
        scene.frame_current = bpy.context.scene.frame_current
        scene.camera = camera
        lens.type = "ORTHO"
        sun.parent = camera
        sun.rotation_euler = (-0.6, -0.5, 0.0)
        sun.data.energy, sun.data.angle = 1.6, 0.6
        _set_up_render(scene, size)
        yield scene
    finally:
        bpy.data.batch_remove([lens, light, camera, sun, scene.world, scene])


def render(scene: Scene, path: Path) -> None:
    require_suffix(path, ".png")
    with staged_file(path) as draft, quietly():
        scene.render.filepath = str(draft)
        bpy.ops.render.render(write_still=True, scene=scene.name)


def _set_up_render(scene: Any, size: tuple[int, int]) -> None:
    background = compat.shader_node(scene.world, "BACKGROUND")
    background.inputs["Color"].default_value = (1.0, 1.0, 1.0, 1.0)
    background.inputs["Strength"].default_value = 0.7
    scene.render.engine = "CYCLES"
    scene.render.resolution_x, scene.render.resolution_y = size
    scene.render.dither_intensity = 0.0
    scene.render.image_settings.color_mode = "RGB"
    scene.render.image_settings.compression = 100
    scene.view_settings.view_transform = "Standard"
    scene.cycles.samples = _SAMPLES
    scene.cycles.max_bounces = 2
    scene.cycles.use_denoising = False
