"""Distances in the plane between points, limbs and rectangles."""

import numpy as np

from ...mechanics.arrays import Array
from ...optimize.jets import Jet

_TINY = 1e-12
_STEEPEST = 0.999


def from_rectangle(points: Jet, half_size: complex) -> Jet:
    """The signed distance of `points`, given from the rectangle's center and along its axes."""
    y, z = points.value.real, points.value.imag
    beyond_y, beyond_z = np.abs(y) - half_size.real, np.abs(z) - half_size.imag
    gap = np.maximum(beyond_y, 0) + 1j * np.maximum(beyond_z, 0)
    outside = np.abs(gap) > _TINY
    distance = np.where(outside, np.abs(gap), np.maximum(beyond_y, beyond_z))
    way = np.where(outside, gap / (np.abs(gap) + _TINY), np.where(beyond_y > beyond_z, 1, 1j))
    return points.mapped(distance, np.copysign(way.real, y) + 1j * np.copysign(way.imag, z))


def from_limbs(points: Jet, starts: Jet, ends: Jet, radii: tuple[Array, Array]) -> Jet:
    """Each point's distance from the limb in its column, which tapers between two circles."""
    along = ends - starts
    offsets = points - starts
    local, widening = offsets.value / along.value, radii[1] - radii[0]
    taper = np.clip(widening / np.abs(along.value), -_STEEPEST, _STEEPEST)
    # The distance is least at this share, so the share's own derivative does not matter.
    share = np.clip(local.real + np.abs(local.imag) * taper / np.sqrt(1 - taper**2), 0, 1)
    gap = offsets - along * share
    distance = np.abs(gap.value)
    return gap.mapped(distance, gap.value / (distance + _TINY)) - (radii[0] + share * widening)
