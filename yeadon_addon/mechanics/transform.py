"""Rigid transforms."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Array, across, cross, index_batch, length, multiply, transposed, unit

_PARALLEL = 1e-9  # the sine below which two directions span no plane


@dataclass(frozen=True, eq=False)
class Transform:
    """Where a frame lies in an outer one. `@` composes, and indexing picks from the leading axes.

    Attributes:
        rotation: The frame's axes as columns (..., 3, 3).
        translation: Its origin (..., 3) in m.
    """

    rotation: Array
    translation: Array

    @classmethod
    def of(
        cls, rotation: ArrayLike | None = None, translation: ArrayLike = (0, 0, 0)
    ) -> "Transform":
        """A transform of `rotation` (..., 3, 3) and `translation` (..., 3) in m, broadcast."""
        axes = np.eye(3) if rotation is None else np.asarray(rotation, dtype=float)
        origin = np.asarray(translation, dtype=float)
        if axes.shape[:-2] == origin.shape[:-1]:
            return cls(axes, origin)
        batch = np.broadcast_shapes(axes.shape[:-2], origin.shape[:-1])
        return cls(np.broadcast_to(axes, (*batch, 3, 3)), np.broadcast_to(origin, (*batch, 3)))

    @classmethod
    def stack(cls, frames: Sequence["Transform"]) -> "Transform":
        """The `frames` stacked along a new first axis."""
        rotations = np.array([frame.rotation for frame in frames])
        return cls(rotations, np.array([frame.translation for frame in frames]))

    @property
    def matrix(self) -> Array:
        """Homogeneous matrices (..., 4, 4)."""
        matrix = np.zeros((*self.translation.shape[:-1], 4, 4))
        matrix[..., :3, :3] = self.rotation
        matrix[..., :3, 3] = self.translation
        matrix[..., 3, 3] = 1.0
        return matrix

    def __getitem__(self, index: Any) -> "Transform":
        return Transform(
            index_batch(self.rotation, index, 2), index_batch(self.translation, index, 1)
        )

    def __matmul__(self, inner: "Transform") -> "Transform":
        return Transform(self.rotation @ inner.rotation, self.apply(inner.translation))

    def apply(self, points: ArrayLike) -> Array:
        """The `points` (..., 3) of this frame, in m, expressed in the outer frame."""
        return multiply(self.rotation, np.asarray(points, dtype=float)) + self.translation

    def inverse(self) -> "Transform":
        """The outer frame as seen from this one."""
        back = transposed(self.rotation)
        return Transform(back, -multiply(back, self.translation))


def joined_frames(parts: Sequence[Transform], axis: Literal[0, -1] = 0) -> Transform:
    """The `parts` concatenated along a batch axis: 0 for the first, or -1 for the last."""
    rotation_axis, translation_axis = (0, 0) if axis == 0 else (-3, -2)
    return Transform(
        np.concatenate([part.rotation for part in parts], rotation_axis),
        np.concatenate([part.translation for part in parts], translation_axis),
    )


def frame_along(axis: Array, toward: Array | None = None, column: int = 0) -> Array:
    """The rotation (3, 3) with the unit vector `axis` as this `column`.

    The next column, in cyclic order, is as near to `toward` as it can be, or else to a world axis.
    """
    if toward is None or length(cross(axis, toward)) <= _PARALLEL * length(toward):
        toward = np.eye(3)[np.abs(axis).argmin()]
    second = unit(across(toward, axis))
    columns = [axis, second, cross(axis, second)]
    return np.array(columns[-column:] + columns[:-column]).T
