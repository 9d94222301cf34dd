"""Centers of mass, principal axes and equivalent ellipsoids."""

import numpy as np

from ...body.colors import palette_color
from ...mechanics.arrays import Array, transposed
from ...mechanics.inertia import MassProperties, principal_spreads
from .bodies import sketch_centers
from .sketch import Sketch

_WHITE, _WHOLE = (1.0, 1.0, 1.0), palette_color("vermilion")
_AXES = {
    "Least": palette_color("yellow"),
    "Middle": palette_color("green"),
    "Greatest": palette_color("purple"),
}
_AXIS_REACH = 1.3  # of the ellipsoid's
_ELLIPSOID_OPACITY = 0.15


def paint_centers(sketch: Sketch, parts: Array, whole: MassProperties) -> None:
    sketch_centers(sketch, parts)
    sketch_centers(sketch, whole.com, _WHOLE, 12)
    x, y, z = whole.com.round(3) + 0.0
    sketch.legend += [
        ("Centers of mass", None),
        ("Segments", _WHITE),
        (f"Whole, {whole.mass:.1f} kg at ({x:.3f}, {y:.3f}, {z:.3f}) m", _WHOLE),
    ]


def paint_axes(sketch: Sketch, bodies: MassProperties) -> None:
    """`bodies` has one batch axis. The moments are listed if it holds one body."""
    moments, semi_axes = equivalent_ellipsoids(bodies)
    sketch.legend.append(("Principal axes", None))
    for axis, (name, color) in enumerate(_AXES.items()):
        reach = _AXIS_REACH * semi_axes[:, axis]
        sketch.lines(np.stack([bodies.com - reach, bodies.com + reach], axis=1), color, 2.5)
        value = f", {moments[0, axis]:#.3g} kg·m²" if len(moments) == 1 else ""
        sketch.legend.append((f"{name} moment{value}", color))


def paint_ellipsoids(sketch: Sketch, bodies: MassProperties) -> None:
    _, semi_axes = equivalent_ellipsoids(bodies)
    sphere = _FINE_SPHERE if len(semi_axes) == 1 else _COARSE_SPHERE
    corners = sphere @ semi_axes + bodies.com[:, None]
    sketch.surface(corners.reshape(-1, 3, 3), _WHITE, _ELLIPSOID_OPACITY)
    sizes = " × ".join(f"{2 * half:.2f}" for half in np.linalg.norm(semi_axes[0], axis=1))
    title = f"Equivalent ellipsoid, {sizes} m" if len(semi_axes) == 1 else "Equivalent ellipsoids"
    sketch.legend.append((title, None))


def equivalent_ellipsoids(bodies: MassProperties) -> tuple[Array, Array]:
    """The ascending moments (n, 3), and as rows (n, 3, 3) the semi-axes that go with them.

    They are those of the uniform ellipsoid with the same mass and inertia.
    """
    moments, axes = bodies.principal_axes()
    spreads = principal_spreads(moments)
    return moments, transposed(axes) * np.sqrt(5 * spreads / bodies.mass[:, None])[..., None]


def _sphere(steps: int) -> Array:
    """The corners (n, 3) of its triangles, with the poles on x."""
    down, around = np.pi / steps * np.mgrid[: steps + 1, : 2 * steps + 1]
    grid = np.dstack([np.cos(down), np.sin(down) * np.cos(around), np.sin(down) * np.sin(around)])
    a, b, c, d = grid[:-1, :-1], grid[1:, :-1], grid[1:, 1:], grid[:-1, 1:]
    return np.stack([a, b, c, a, c, d], axis=2).reshape(-1, 3)


_FINE_SPHERE, _COARSE_SPHERE = _sphere(32), _sphere(12)
