"""Rigs in Blender, and the meshes of their solids."""

import bpy
import numpy as np

from yeadon_addon.blender.figure.rig.build import create_rig
from yeadon_addon.body.options import BodyOptions
from yeadon_addon.formats.saved.definition import Definition
from yeadon_addon.geometry.mesh import TriangleMesh


def make_rig(measurements, **options):
    return create_rig(bpy.context, Definition(measurements, BodyOptions(**options)))


def solids_of(armature):
    return {child["yeadon_solid"]: child for child in armature.children if child.type == "MESH"}


def world_mesh(target):
    """As Blender evaluates and triangulates it, in scene units."""
    bpy.context.view_layer.update()
    mesh = target.data
    mesh.calc_loop_triangles()
    vertices = np.array([target.matrix_world @ vertex.co for vertex in mesh.vertices])
    return TriangleMesh(vertices, np.array([tuple(t.vertices) for t in mesh.loop_triangles]))
