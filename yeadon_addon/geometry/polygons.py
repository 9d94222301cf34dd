"""Convex polygons in the plane, one for each frame."""

import numpy as np

from ..mechanics.arrays import Array, Mask, dot, length

_SAME_POINT = 1e-9
_FIRST_HEADING = np.exp(1j)  # along no edge, so that wrapping starts at a true corner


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


def margins_inside(hulls: Array, points: Array) -> Array:
    """How far each of the `points` (frames, 2) is inside its hull; negative if it is outside."""
    edges, offsets = hulls[:, 1:] - hulls[:, :-1], points[:, None] - hulls[:, :-1]
    along = (dot(offsets, edges) / np.maximum(dot(edges, edges), _SAME_POINT**2)).clip(0, 1)
    distance = length(offsets - along[..., None] * edges).min(axis=1)
    sides = edges[..., 0] * offsets[..., 1] - edges[..., 1] * offsets[..., 0]
    inside = (sides >= 0).all(axis=1) & (sides.sum(axis=1) > _SAME_POINT)
    return np.where(inside, distance, -distance)
