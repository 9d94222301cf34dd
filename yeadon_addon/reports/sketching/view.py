"""How a sketch is seen: its points in pixels, and its surfaces shaded."""

from typing import NamedTuple

import numpy as np

from ...mechanics.arrays import Array
from ..labels import Rectangle
from .sketch import Paint, Surface

# In the viewer's axes: from above the left shoulder.
_LIGHT = np.array([-0.35, 0.45, 0.82])
_AMBIENT = 0.45
_RIM = np.stack([(np.cos(turn), np.sin(turn)) for turn in np.linspace(0, 2 * np.pi, 17)]) / 2
_DISC = np.stack([np.zeros((16, 2)), _RIM[:-1], _RIM[1:]], axis=1)


class View(NamedTuple):
    """`projection` takes meters in the world to clip space. `room` is the part free for text.

    The rows of `axes` point right, up and at the viewer. `scale` multiplies all sizes in pixels.
    """

    projection: Array
    axes: Array
    size: tuple[int, int]
    room: Rectangle
    scale: float
    background: Paint

    def normalized(self, points: Array) -> Array:
        """From -1 to 1 across the view and into it; NaN for a point behind the viewer."""
        clip = points.reshape(-1, 3) @ self.projection[:, :3].T + self.projection[:, 3]
        divisor = np.where(clip[:, 2] > -clip[:, 3], clip[:, 3], np.nan)
        return (clip[:, :3] / divisor[:, None]).reshape(points.shape)

    def pixels(self, points: Array) -> Array:
        return (self.normalized(points)[..., :2] + 1) / 2 * self.size


def shaded(surface: Surface, view: View) -> Array:
    """Each triangle's sRGB and alpha (n, 4). A see-through surface is densest at its outline."""
    first, second, third = surface.corners.swapaxes(0, 1)
    normals = np.cross(second - first, third - first) @ view.axes.T
    lengths = np.maximum(np.linalg.norm(normals, axis=1), np.finfo(float).tiny)
    normals /= np.copysign(lengths, normals[:, 2])[:, None]
    light = _AMBIENT + (1 - _AMBIENT) * np.maximum(normals @ _LIGHT, 0.0)
    rim = (1 - surface.opacity) * (1 - normals[:, 2]) ** 2
    colors = surface.colors * (light + (1 - light) * rim)[:, None]
    return np.column_stack([colors, surface.opacity + rim])


def discs(centers: Array, diameter: float) -> Array:
    """Triangles (m, 3, 2) that fill a disc around each of the pixels (..., 2)."""
    return (centers.reshape(-1, 1, 1, 2) + _DISC * diameter).reshape(-1, 3, 2)


def in_front(primitives: Array) -> Array:
    """Which of the projected primitives (n, corners, axes) lie in front of the viewer."""
    return np.isfinite(primitives).all(axis=(1, 2))
