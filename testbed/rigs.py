"""Rigs in Blender, and the meshes of their solids."""

import bpy
import numpy as np
from mathutils import Matrix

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


def modeled(piece, collection):
    """A scaled cube, keyed on every frame if the piece moves."""
    bpy.ops.mesh.primitive_cube_add()
    cube = bpy.context.object
    cube.name, cube.rotation_mode = piece.name, "QUATERNION"
    cube.users_collection[0].objects.unlink(cube)
    collection.objects.link(cube)
    matrices = piece.placement.matrix.reshape(-1, 4, 4) @ np.diag([*piece.shape.half_size, 1])
    for frame, matrix in enumerate(matrices, 1):
        cube.matrix_basis = Matrix(matrix.tolist())
        for path in ("location", "rotation_quaternion") * (len(matrices) > 1):
            cube.keyframe_insert(path, frame=frame)
    return cube
