"""Convex polygons in the plane, one for each frame."""

import numpy as np

from ..mechanics.arrays import Array, Mask, dot, length, transposed

_SAME_POINT = 1e-9
_FIRST_HEADING = np.exp(1j)  # along no edge, so that wrapping starts at a true corner
_EDGE_WIDTH = 1e-4
_RIDGE = 1e-10  # m²; lets points in a line bear a load beside it


def convex_hulls(points: Array, present: Mask) -> Array:
    """Counterclockwise corners (frames, n, 2) of the `present` `points` (frames, points, 2).

    Each is padded with its first corner, which also closes it. It is NaN if no point is present.
    """
    rows = np.arange(len(points))
    plane = points[..., 0] + 1j * points[..., 1]
    depths = np.where(present, (plane * _FIRST_HEADING.conjugate()).imag, np.inf)
    start = plane[rows, depths.argmin(axis=1)]
    plane = np.where(present, plane, start[:, None])
    corners, heading, done = [start], np.full(len(rows), _FIRST_HEADING), np.zeros(len(rows), bool)
    # Gift wrapping: from each corner, go on to the farthest point that needs the least left turn.
    for _ in range(points.shape[1]):
        steps = plane - corners[-1][:, None]
        lengths = np.abs(steps)
        ahead = (steps * heading.conjugate()[:, None]).real / (lengths + _SAME_POINT)
        best = np.where(lengths > _SAME_POINT, ahead, -np.inf).argmax(axis=1)
        heading, corner = steps[rows, best], plane[rows, best]
        done |= np.abs(corner - start) <= _SAME_POINT
        corners.append(np.where(done, start, corner))
        if done.all():
            break
    hulls = np.array(corners).T[..., None].copy().view(float)
    return np.where(present.any(axis=1)[:, None, None], hulls, np.nan)


def nearest_inside(hulls: Array, points: Array) -> tuple[Array, Array]:
    """Each hull's nearest point (frames, 2), and the margin: positive inside, negative outside."""
    edges, offsets = hulls[:, 1:] - hulls[:, :-1], points[:, None] - hulls[:, :-1]
    along = (dot(offsets, edges) / np.maximum(dot(edges, edges), _SAME_POINT**2)).clip(0, 1)
    gaps = offsets - along[..., None] * edges
    gap = gaps[np.arange(len(gaps)), dot(gaps, gaps).argmin(axis=1)]
    sides = edges[..., 0] * offsets[..., 1] - edges[..., 1] * offsets[..., 0]
    inside = (sides >= 0).all(axis=1) & (sides.sum(axis=1) > _SAME_POINT)
    distance = length(gap)
    return np.where(inside[:, None], points, points - gap), np.where(inside, distance, -distance)


def load_shares(points: Array, present: Mask, centers: Array, outward: Array) -> Array:
    """What equal springs at the `present` `points` bear (frames, points) of a load at `centers`.

    The shares vary linearly across the points, but a spring that would have to pull lets go. Where
    a center is on the hull's edge, `outward` points out of it; elsewhere it is zero.
    """
    reach = dot(points - centers[:, None], outward[:, None])
    present = present & (reach >= -_EDGE_WIDTH * length(outward)[:, None])
    shares, bearing = np.zeros(present.shape), present.copy()
    rows = np.flatnonzero(present.any(axis=1))
    for _ in range(present.shape[1]):
        if not len(rows):
            break
        even = bearing[rows] / bearing[rows].sum(axis=1, keepdims=True)
        middle = even[:, None] @ points[rows]
        arms = points[rows] - middle
        spread = transposed(arms) @ (even[..., None] * arms) + _RIDGE * np.eye(2)
        tilt = np.linalg.solve(spread, transposed(centers[rows, None] - middle))
        sinking = 1 + (arms @ tilt)[..., 0]
        shares[rows] = even * np.maximum(sinking, 0)
        pressed = present[rows] & (sinking > 0)
        unsettled = (pressed != bearing[rows]).any(axis=1)
        bearing[rows] = pressed
        rows = rows[unsettled]
    totals = shares.sum(axis=1, keepdims=True)
    return shares / np.where(totals > 0, totals, 1)
