"""Rotations as matrices (..., 3, 3), and their other forms. Quaternions are (w, x, y, z)."""

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Array, axial, cross_matrix, dot, multiply, outer, transposed

_GIMBAL_LOCK = 1e-9


def about_axis(axis: ArrayLike, angle: ArrayLike) -> Array:
    """Right-handed turns by `angle` (...) about the unit vectors `axis` (..., 3)."""
    return from_terms(turn_terms(axis), angle)


def turn_terms(axis: ArrayLike) -> Array:
    """The constant, cosine and sine parts (..., 3, 3, 3) of a turn about `axis`."""
    direction = np.asarray(axis, dtype=float)
    along = outer(direction, direction)
    return np.stack([along, np.eye(3) - along, cross_matrix(direction)], axis=-3)


def from_terms(terms: Array, angle: ArrayLike) -> Array:
    turn = np.asarray(angle, dtype=float)[..., None, None]
    constant, cosine, sine = (terms[..., part, :, :] for part in range(3))
    return constant + np.cos(turn) * cosine + np.sin(turn) * sine


def from_quaternion(quaternion: ArrayLike) -> Array:
    """Quaternions (..., 4) need not have unit length."""
    parts = np.asarray(quaternion, dtype=float)
    cross = cross_matrix(parts[..., 1:])
    scale = 2.0 / dot(parts, parts)[..., None, None]
    return np.eye(3) + scale * (parts[..., 0, None, None] * cross + cross @ cross)


def to_quaternion(rotation: Array) -> Array:
    """Unit quaternions (..., 4) with w >= 0."""
    trace = np.trace(rotation, axis1=-2, axis2=-1)
    products = np.empty((*rotation.shape[:-2], 4, 4))
    products[..., 0, 0] = 1.0 + trace
    products[..., 0, 1:] = products[..., 1:, 0] = axial(rotation)
    products[..., 1:, 1:] = (
        rotation + transposed(rotation) + (1.0 - trace)[..., None, None] * np.eye(3)
    )
    # Every row of 4qq' is a multiple of q; the one with the largest diagonal is the most exact.
    best = np.argmax(np.diagonal(products, axis1=-2, axis2=-1), axis=-1)
    row = np.take_along_axis(products, best[..., None, None], axis=-2)[..., 0, :]
    return row / np.copysign(np.linalg.norm(row, axis=-1, keepdims=True), row[..., :1])


def continuous_quaternions(quaternions: Array) -> Array:
    """The same turns (frames, 4), each with the sign that is nearer to the one before."""
    flips = np.cumsum([False, *(dot(quaternions[1:], quaternions[:-1]) < 0)])
    return np.where(flips[:, None] % 2, -quaternions, quaternions)


def from_rotation_vector(vector: ArrayLike) -> Array:
    turn = np.asarray(vector, dtype=float)
    half_angle = np.linalg.norm(turn, axis=-1, keepdims=True) / 2
    imaginary = turn * np.sinc(half_angle / np.pi) / 2
    return from_quaternion(np.concatenate([np.cos(half_angle), imaginary], axis=-1))


def to_rotation_vector(rotation: Array) -> Array:
    """Axis times angle (..., 3), with the angle in [0, pi]."""
    quaternion = to_quaternion(rotation)
    imaginary = quaternion[..., 1:]
    half_angle = np.arctan2(np.linalg.norm(imaginary, axis=-1, keepdims=True), quaternion[..., :1])
    return 2 * imaginary / np.sinc(half_angle / np.pi)


def nearest_angle(axis: Array, rotation: Array) -> Array:
    """The angle (...) of the turn about the unit vector `axis` that is closest to `rotation`."""
    twice_cosine = np.trace(rotation, axis1=-2, axis2=-1) - dot(axis, multiply(rotation, axis))
    return np.arctan2(dot(axis, axial(rotation)), twice_cosine)


def sequence_angles(axes: Array, rotation: Array) -> Array:
    """Angles (..., 3) of successive body-fixed turns about `axes` (3, 3) that give `rotation`.

    The middle axis is perpendicular to the others, which need not be perpendicular to each other.
    Of the two solutions this is the one on the zero pose's side of gimbal lock; at the lock itself
    the last angle is zero.
    """
    first, middle, last = axes
    normal = np.cross(first, middle)
    side = np.sign(normal @ last)
    carried = multiply(rotation, last)
    off_first = np.hypot(carried @ middle, carried @ normal)
    lean_at_zero = np.arctan2(first @ last, abs(normal @ last))
    middle_angle = side * (np.arctan2(carried @ first, off_first) - lean_at_zero)
    middle_turn = about_axis(middle, middle_angle)
    first_angle = np.where(
        off_first < _GIMBAL_LOCK,
        nearest_angle(first, rotation @ transposed(middle_turn)),
        np.arctan2(-side * (carried @ middle), side * (carried @ normal)),
    )
    remainder = transposed(about_axis(first, first_angle) @ middle_turn) @ rotation
    return np.stack([first_angle, middle_angle, nearest_angle(last, remainder)], axis=-1)
