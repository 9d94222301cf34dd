"""Aims the camera of a studio, for the scripts that render pictures."""

import numpy as np
from bpy.types import Scene
from mathutils import Vector

_MARGIN = 1.1


def aim_camera(scene: Scene, direction: tuple[float, float, float]) -> None:
    """Look at everything in the scene from `direction`, which points toward the camera."""
    scene.view_layers[0].update()
    corners = np.array(
        [
            member.matrix_world @ Vector(corner)
            for member in scene.objects
            if member.type in {"MESH", "CURVE", "FONT"} and not member.hide_render
            for corner in member.bound_box
        ]
    )
    turn = Vector(direction).to_track_quat("Z", "Y")
    axes = np.array(turn.to_matrix())
    low, high = (corners @ axes).min(axis=0), (corners @ axes).max(axis=0)
    extent = float(np.linalg.norm(high - low))
    pixels = np.array([scene.render.resolution_x, scene.render.resolution_y])
    camera = scene.camera
    camera.rotation_euler = turn.to_euler()
    camera.location = axes @ ((low + high) / 2 + (0, 0, extent))
    camera.data.ortho_scale = _MARGIN * ((high - low)[:2] / pixels).max() * pixels.max()
    camera.data.clip_start, camera.data.clip_end = extent / 100, 3 * extent
