"""Draws bodies side by side, without Blender."""

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from yeadon_addon.body.colors import segment_color
from yeadon_addon.body.meshes import solid_mesh
from yeadon_addon.body.solids import SOLIDS
from yeadon_addon.mechanics.rotations import about_axis

_PIXELS_PER_METER = 300
_MARGIN = 40
_RESOLUTION = 32
_LIGHT = np.array([-0.4, -0.8, 0.45])


def facets(body, pose, turn):
    """Triangles (n, 3, 3) as seen from -y, and their shaded colors."""
    frames, view = body.solid_frames(pose), about_axis((0, 0, 1), np.radians(turn))
    corners, colors = [], []
    for index, solid in enumerate(SOLIDS):
        mesh = solid_mesh(body.sections, solid, _RESOLUTION)
        corners.append((frames[index].apply(mesh.vertices) @ view.T)[mesh.triangles])
        color = segment_color(body.segments[body.solid_segments[index]])
        colors += [color] * len(mesh.triangles)
    corners = np.concatenate(corners)
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    normals /= np.linalg.norm(normals, axis=1, keepdims=True)
    shaded = 255 * np.array(colors) * (0.7 + 0.3 * normals @ _LIGHT)[:, None]
    facing = normals[:, 1] < -1e-6
    return corners[facing], shaded[facing]


def render(corners, colors):
    """An orthographic view with a depth buffer, cropped to the figure."""
    points = corners * (_PIXELS_PER_METER, 1, -_PIXELS_PER_METER)
    points -= points.min(axis=(0, 1))
    width, _, height = points.max(axis=(0, 1)).astype(int) + 2
    picture, depth = np.full((height, width, 3), 255, np.uint8), np.full((height, width), np.inf)
    for triangle, color in zip(points, colors, strict=True):
        (left, _, top), (right, _, bottom) = (
            triangle.min(0).astype(int),
            triangle.max(0).astype(int),
        )
        rows, columns = np.mgrid[top : bottom + 1, left : right + 1]
        to_weights = np.linalg.inv(np.column_stack([triangle[:, ::2], np.ones(3)]))
        weights = np.stack([columns, rows, np.ones_like(rows)], axis=-1) @ to_weights
        distance = weights @ triangle[:, 1]
        seen = (weights >= 0).all(axis=-1) & (distance < depth[rows, columns])
        picture[rows[seen], columns[seen]], depth[rows[seen], columns[seen]] = color, distance[seen]
    return Image.fromarray(picture)


def line_up(figures, path):
    width = sum(figure.width + 2 * _MARGIN for figure in figures.values())
    floor = max(figure.height for figure in figures.values()) + _MARGIN
    sheet, left = Image.new("RGB", (width, floor + 2 * _MARGIN), "white"), _MARGIN
    for label, figure in figures.items():
        sheet.paste(figure, (left, floor - figure.height))
        middle = left + figure.width / 2, floor + _MARGIN
        ImageDraw.Draw(sheet).text(middle, label, "black", ImageFont.load_default(30), "mm")
        left += figure.width + 2 * _MARGIN
    sheet.reduce(2).quantize(128).save(path, optimize=True)
