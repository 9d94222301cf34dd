"""Plain colored materials, shared by all rigs in a file."""

import bpy
from bpy.types import Material
from mathutils import Color as BlenderColor

from ...body.colors import Color
from . import compat

_ROUGHNESS = 0.55


def plain_material(name: str, color: Color) -> Material:
    """The material of this name, made in the sRGB `color` if the file has none yet."""
    material: Material | None = bpy.data.materials.get((name, None))
    if material is None:
        material = bpy.data.materials.new(name)
        material.diffuse_color = (*BlenderColor(color).from_srgb_to_scene_linear()[:], 1.0)
        material.roughness = _ROUGHNESS
        shader = compat.shader_node(material, "BSDF_PRINCIPLED")
        shader.inputs["Base Color"].default_value = material.diffuse_color
        shader.inputs["Roughness"].default_value = _ROUGHNESS
    return material
