"""The support polygon, and the ground reaction by the active-passive algorithm."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import hypot

import numpy as np
from numpy.typing import ArrayLike

from ...geometry.polygons import convex_hulls, load_shares, nearest_inside
from ...mechanics.arrays import Array, Mask, cross
from ..contacts import Contacts
from ..kinetics import Kinetics
from ..thresholds import FLOOR_REACH, SOLE_GIVE, ZMP_LOAD

_LEAST_GRAVITY = 1.0  # m/s²; keeps a body weight usable as a unit where there is no gravity


@dataclass(frozen=True, eq=False)
class Ground:
    """Arrays are (frames, ...), and NaN where they are undefined.

    `force` is what the motion needs from outside, even in the air. It acts at `zmp` (x, y), at the
    height `level`, with `free_moment` about the vertical. `margin` is how far that point lies
    inside the support `polygon`, and is negative outside it. `shares` divide the force among the
    limbs' corners, which bear it at `points` (frames, corners, 2).
    """

    weight: float
    level: Array
    force: Array
    zmp: Array
    free_moment: Array
    polygon: Array
    margin: Array
    points: Array
    shares: Array


def ground_reaction(
    kinetics: Kinetics, contacts: Contacts, gravity: Array, stature: float
) -> Ground:
    weight = kinetics.mass * max(hypot(*gravity), _LEAST_GRAVITY)
    level = _support_level(contacts, stature)
    force = kinetics.mass * (kinetics.acceleration - gravity)
    # The moment that the motion needs about the floor point under the center of mass.
    height = (kinetics.com[:, 2] - level)[:, None] * (0, 0, 1)
    moment = kinetics.moment + cross(height, force)
    # With too little load for that moment, the point would lie more than a stature away.
    least = np.maximum(ZMP_LOAD * weight, np.hypot(moment[:, 0], moment[:, 1]) / stature)
    defined = ~contacts.airborne & (force[:, 2] > least)
    offset = moment[:, [1, 0]] * (-1, 1) / np.where(defined, force[:, 2], np.nan)[:, None]
    zmp = kinetics.com[:, :2] + offset
    free_moment = moment[:, 2] - offset[:, 0] * force[:, 1] + offset[:, 1] * force[:, 0]
    points, present = _support_points(contacts.corners, contacts.touching, stature)
    polygon = convex_hulls(points, present)
    wanted = np.where(defined[:, None], zmp, kinetics.com[:, :2])
    center, margin = nearest_inside(polygon, wanted)
    return Ground(
        weight=weight,
        level=level,
        force=force,
        zmp=zmp,
        free_moment=free_moment,
        polygon=polygon,
        margin=np.where(defined, margin, np.nan),
        points=points,
        shares=load_shares(points, present & (force[:, 2:] > 0), center, wanted - center),
    )


def at_height(points: Array, level: ArrayLike) -> Array:
    """Points (..., 2) of the floor as points in space."""
    spatial = np.empty((*points.shape[:-1], 3))
    spatial[..., :2], spatial[..., 2] = points, level
    return spatial


def _support_points(corners: Sequence[Array], touching: Mask, stature: float) -> tuple[Array, Mask]:
    """Where the limbs' corners bear on the floor (frames, corners, 2), and which of them do."""
    points = [
        _footprint(limb, SOLE_GIVE * stature) if ever else limb[..., :2]
        for limb, ever in zip(corners, touching.any(axis=0), strict=True)
    ]
    counts = [limb.shape[1] for limb in corners]
    return np.concatenate(points, axis=1), np.repeat(touching, counts, axis=1)


def _footprint(corners: Array, give: float) -> Array:
    """A sole's corners (x, y), drawn in to where it is within `give` of its lowest point."""
    rises = corners[..., 2:] - corners[..., 2:].min(axis=1, keepdims=True)
    lowness = np.maximum(give - rises, 0)
    pivot = (lowness * corners[..., :2]).sum(axis=1, keepdims=True) / lowness.sum(1, keepdims=True)
    return pivot + (corners[..., :2] - pivot) * give / np.maximum(rises, give)


def _support_level(contacts: Contacts, stature: float) -> Array:
    """The floor, or the lowest contact where the user says that one is made above it."""
    lowest = np.where(contacts.touching, contacts.heights, np.inf).min(axis=1)
    raised = np.isfinite(lowest) & (lowest > FLOOR_REACH * stature)
    return contacts.floor + np.where(raised, lowest, 0.0)
