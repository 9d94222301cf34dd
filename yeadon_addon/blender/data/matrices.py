"""Between Blender's matrices and our transforms."""

import numpy as np
from mathutils import Matrix

from ...mechanics.arrays import Array
from ...mechanics.transform import Transform


def to_transform(matrices: Array, meters_per_unit: float) -> Transform:
    """Matrices (..., 4, 4) in scene units, without their scale."""
    axes = matrices[..., :3, :3]
    lengths = np.maximum(np.linalg.norm(axes, axis=-2, keepdims=True), np.finfo(float).tiny)
    return Transform(axes / lengths, matrices[..., :3, 3] * meters_per_unit)


def to_matrices(transform: Transform, meters_per_unit: float) -> Array:
    return Transform(transform.rotation, transform.translation / meters_per_unit).matrix


def to_matrix(transform: Transform, meters_per_unit: float) -> Matrix:
    return Matrix(to_matrices(transform, meters_per_unit).tolist())
