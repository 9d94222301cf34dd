"""Spatial vectors and inertias, and the transforms that carry them between frames.

Components come first here and the batch last, so that each component is one contiguous array.

- A motion (6, ...) is an angular velocity, then the velocity of the point at the frame's origin.
- A force (6, ...) is a moment about the frame's origin, then a force. Momentum has the same form.
- An inertia (10, ...) is the mass, its first moment, and the tensor about the frame's origin as
  xx, yy, zz, yz, zx, xy.

A transform goes *in* to the frame that it places, and *out* to the frame that it is given in.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Array, cross_matrix
from .inertia import MassProperties
from .transform import Transform

X, Y, Z = range(3)
_MASS, _FIRST_MOMENT, _MOMENTS, _PRODUCTS = 0, 1, 4, 7
_ROWS, _COLUMNS = [X, Y, Z, Y, Z, X], [X, Y, Z, Z, X, Y]
_TENSOR = _MOMENTS + np.array([[0, 5, 4], [5, 1, 3], [4, 3, 2]])


def other_axes(axis: int) -> tuple[int, int]:
    """The two that follow `axis` in right-handed order."""
    return (axis + 1) % 3, (axis + 2) % 3


def cross_force(motion: Array, force: Array) -> Array:
    """The spatial cross product: the rate of a `force` that is carried along by `motion`."""
    rate = np.empty(force.shape)
    for axis in X, Y, Z:
        u, v = other_axes(axis)
        rate[3 + axis] = motion[u] * force[3 + v] - motion[v] * force[3 + u]
        rate[axis] = motion[u] * force[v] - motion[v] * force[u]
        rate[axis] += motion[3 + u] * force[3 + v] - motion[3 + v] * force[3 + u]
    return rate


def spatial_inertia(body: MassProperties) -> Array:
    tensor = body.inertia_about((0, 0, 0))[..., _ROWS, _COLUMNS]
    mass = body.mass[..., None]
    return np.moveaxis(np.concatenate([mass, mass * body.com, tensor], axis=-1), -1, 0)


def mass_properties(inertia: Array) -> MassProperties:
    """The inverse of `spatial_inertia`."""
    numbers = np.moveaxis(inertia, 0, -1)
    mass = numbers[..., _MASS]
    com = numbers[..., _FIRST_MOMENT:_MOMENTS] / np.where(mass > 0, mass, 1.0)[..., None]
    transfer = MassProperties(mass, com, np.zeros((3, 3))).inertia_about((0, 0, 0))
    return MassProperties(mass, com, numbers[..., _TENSOR] - transfer)


def inertia_matrix(inertia: Array) -> Array:
    """The matrix (6, 6, ...) that turns a motion into momentum."""
    matrix = np.zeros((6, 6, *inertia.shape[1:]))
    first_moment = inertia[_FIRST_MOMENT:_MOMENTS]
    matrix[:3, :3] = inertia[_TENSOR]
    matrix[[3, 4, 5], [3, 4, 5]] = inertia[_MASS]
    matrix[[2, 0, 1], [4, 5, 3]] = matrix[[4, 5, 3], [2, 0, 1]] = first_moment
    matrix[[1, 2, 0], [5, 3, 4]] = matrix[[5, 3, 4], [1, 2, 0]] = -first_moment
    return matrix


@dataclass(frozen=True, eq=False)
class Screw:
    """A turn about one axis of a frame and a shift along it; either may be absent.

    It mixes only the two other components, so a vector costs ten multiplications. The `carry`
    methods work in place, on arrays with a batch axis: a copy would cost a third as much again.
    """

    axis: int
    turn: tuple[Array, Array] | None  # cosine and sine
    shift: Array | None

    @classmethod
    def of(
        cls, axis: int, angle: ArrayLike | None = None, shift: ArrayLike | None = None
    ) -> "Screw":
        turn = None if angle is None else _cosine_and_sine(np.asarray(angle, dtype=float))
        return cls(axis, turn, None if shift is None else np.asarray(shift, dtype=float))

    def carry_motion_in(self, motion: Array) -> None:
        u, v = other_axes(self.axis)
        if self.shift is not None:
            motion[3 + u] += self.shift * motion[v]
            motion[3 + v] -= self.shift * motion[u]
        if self.turn is not None:
            _turn(motion[v], motion[u], *self.turn)
            _turn(motion[3 + v], motion[3 + u], *self.turn)

    def carry_force_out(self, force: Array) -> None:
        u, v = other_axes(self.axis)
        if self.turn is not None:
            _turn(force[u], force[v], *self.turn)
            _turn(force[3 + u], force[3 + v], *self.turn)
        if self.shift is not None:
            force[u] -= self.shift * force[3 + v]
            force[v] += self.shift * force[3 + u]

    def carry_inertia_out(self, inertia: Array) -> None:
        """The congruence transform, on the ten numbers."""
        u, v = other_axes(self.axis)
        first, moments, products = inertia[_FIRST_MOMENT:], inertia[_MOMENTS:], inertia[_PRODUCTS:]
        if self.turn is not None:
            cosine, sine = self.turn
            _turn(first[u], first[v], cosine, sine)
            _turn(products[v], products[u], cosine, sine)
            spread, product = moments[u] - moments[v], products[self.axis]
            exchange = sine * (sine * spread + 2 * cosine * product)
            product += sine * (cosine * spread - 2 * sine * product)
            moments[u] -= exchange
            moments[v] += exchange
        if self.shift is not None:
            gain = self.shift * inertia[_MASS]
            moments[[u, v]] += self.shift * (2 * first[self.axis] + gain)
            products[[v, u]] -= self.shift * first[[u, v]]
            first[self.axis] += gain


@dataclass(frozen=True, eq=False)
class FixedTransform:
    """A constant transform as dense matrices, since over many frames these beat two screws."""

    for_motions: Array
    for_inertias: Array

    @classmethod
    def of(cls, placement: Transform) -> "FixedTransform":
        back = placement.rotation.T
        for_motions = np.kron(np.eye(2), back)
        for_motions[3:, :3] = -back @ cross_matrix(placement.translation)
        return cls(for_motions, _congruence(for_motions))

    def motion_in(self, motion: Array) -> Array:
        return self.for_motions @ motion

    def force_out(self, force: Array) -> Array:
        return self.for_motions.T @ force

    def inertia_out(self, inertia: Array) -> Array:
        return self.for_inertias @ inertia


def _congruence(for_motions: Array) -> Array:
    """The matrix (10, 10) of X'IX, which is linear in the ten numbers of the inertia I."""
    moved = np.einsum("ai,abn,bj->ijn", for_motions, inertia_matrix(np.eye(10)), for_motions)
    return moved[[3, 2, 0, 1, *_ROWS], [3, 4, 5, 3, *_COLUMNS]]


def _cosine_and_sine(angle: Array) -> tuple[Array, Array]:
    """Both from the half angle's tangent: as exact, and one slow function instead of two."""
    tangent = np.tan(angle / 2)
    scale = 2 / (1 + tangent * tangent)
    return scale - 1, scale * tangent


def _turn(x: Array, y: Array, cosine: Array, sine: Array) -> None:
    carried = sine * x
    x *= cosine
    x -= sine * y
    y *= cosine
    y += carried
