"""Mass, center of mass and inertia tensor of rigid bodies."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Array, IntArray, dot, index_batch, outer, transposed
from .transform import Transform

_IDENTITY = np.eye(3)
_FROM_SPREAD = np.outer(_IDENTITY, _IDENTITY) - np.eye(9)  # the trace, less the entry itself


@dataclass(frozen=True, eq=False)
class MassProperties:
    """The mass properties of rigid bodies in one frame. Indexing picks from the leading axes.

    Attributes:
        mass: (...) in kg.
        com: The center of mass (..., 3) in m.
        inertia: The tensor (..., 3, 3) about `com` in kg·m², with Ixy = -∫xy dm.
    """

    mass: Array
    com: Array
    inertia: Array

    def __getitem__(self, index: Any) -> "MassProperties":
        return MassProperties(
            self.mass[index], index_batch(self.com, index, 1), index_batch(self.inertia, index, 2)
        )

    @property
    def moments(self) -> Array:
        """The moments of inertia (..., 3) in kg·m²: Ixx, Iyy, Izz."""
        return self.inertia[..., [0, 1, 2], [0, 1, 2]]

    @property
    def products(self) -> Array:
        """The products of inertia (..., 3) in kg·m², as tensor entries: Ixy, Ixz, Iyz."""
        return self.inertia[..., [0, 0, 1], [1, 2, 2]]

    def inertia_about(self, point: ArrayLike) -> Array:
        """The tensor (..., 3, 3) in kg·m² about `point` (..., 3) in m, in the same axes."""
        offset = self.com - np.asarray(point, dtype=float)
        return self.inertia + self.mass[..., None, None] * _unit_mass_inertia(offset)

    def transformed(self, placement: Transform) -> "MassProperties":
        """The same bodies in an outer frame, given the `placement` of the present frame in it."""
        com = placement.apply(self.com)
        inertia = placement.rotation @ self.inertia @ transposed(placement.rotation)
        return MassProperties(np.broadcast_to(self.mass, com.shape[:-1]), com, inertia)

    def in_frame(self, frame: Transform) -> "MassProperties":
        """The same bodies expressed in `frame`, which is given in the present frame."""
        return self.transformed(frame.inverse())

    def combined(self) -> "MassProperties":
        """The bodies along the last batch axis, joined into one."""
        points = point_masses(self.mass, self.com)
        return MassProperties(points.mass, points.com, points.inertia + self.inertia.sum(axis=-3))

    def principal_axes(self) -> tuple[Array, Array]:
        """The ascending principal moments (..., 3), and their axes as a rotation's columns."""
        moments, axes = np.linalg.eigh(self.inertia)
        axes[..., 2] *= np.sign(np.linalg.det(axes))[..., None]
        return moments, axes


def concatenated(parts: Iterable[MassProperties]) -> MassProperties:
    """The `parts` joined along their first batch axis."""
    columns = zip(*((part.mass, part.com, part.inertia) for part in parts), strict=True)
    return MassProperties(*map(np.concatenate, columns))


def grouped(bodies: MassProperties, groups: IntArray, count: int) -> MassProperties:
    """`bodies` (n) in one frame, joined into `count` bodies by their numbers in `groups` (n)."""
    members = groups == np.arange(count)[:, None]
    tensors = members[..., None, None] * bodies.inertia
    return MassProperties(members * bodies.mass, bodies.com[None], tensors).combined()


def reweighted(bodies: MassProperties, weights: Array | float) -> MassProperties:
    """Each of the `bodies` with its density multiplied by its weight."""
    mass = np.asarray(weights * bodies.mass)
    inertia = np.asarray(weights)[..., None, None] * bodies.inertia
    return MassProperties(mass, np.broadcast_to(bodies.com, (*mass.shape, 3)), inertia)


def point_masses(masses: Array, positions: Array) -> MassProperties:
    """Points (..., n) and (..., n, 3) joined into one body."""
    mass = np.asarray(masses.sum(axis=-1))
    com = (masses[..., None, :] @ positions)[..., 0, :] / np.where(mass > 0, mass, 1.0)[..., None]
    offsets = positions - com[..., None, :]
    spread = transposed(offsets * masses[..., None]) @ offsets
    return MassProperties(mass, com, inertia_from_spread(spread))


def inertia_from_spread(spread: Array) -> Array:
    """The inertia tensor from the second moments ∫rr' dm."""
    return spread.reshape(-1, 9).dot(_FROM_SPREAD).reshape(spread.shape)


def spread_from_inertia(inertia: Array) -> Array:
    return inertia.trace(axis1=-2, axis2=-1)[..., None, None] / 2 * _IDENTITY - inertia


def principal_spreads(moments: Array) -> Array:
    """The second moments ∫x² dm along the principal axes, from the moments (..., 3) about them."""
    return np.maximum(moments.sum(axis=-1, keepdims=True) / 2 - moments, 0.0)


def _unit_mass_inertia(offset: Array) -> Array:
    return dot(offset, offset)[..., None, None] * np.eye(3) - outer(offset, offset)
