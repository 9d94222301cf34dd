"""Damped least squares (Levenberg-Marquardt), for a batch of independent problems."""

from collections.abc import Callable

import numpy as np

from ..mechanics.arrays import Array, IntArray, length, transposed

_AFTER_SUCCESS, _AFTER_FAILURE = 0.2, 30.0  # factors on the damping


def least_squares(
    linearize: Callable[[Array, IntArray], tuple[Array, Array]],
    start: Array,
    *,
    iterations: int,
    damping: float,
    adaptive: bool = True,
    tolerance: float = 0.0,
    max_step: float = np.inf,
    advance: Callable[[Array, Array], Array] = np.add,
) -> tuple[Array, Array]:
    """The points x that minimize |r(x)|², and their residuals r, by steps d of (J'J + λI) d = -J'r.

    Args:
        linearize: From some of the points and their numbers in the batch, r (n, m) and J (n, m, k).
        start: The first point (problems, ...) of each problem.
        iterations: The most steps that are tried.
        damping: The first λ.
        adaptive: A step that lowers |r| lowers λ, and any other is undone and raises it.
            Otherwise λ is fixed and every step is taken.
        tolerance: A problem is solved when its next step would be no longer than this.
        max_step: Longer steps are cut to this length.
        advance: Moves points by steps (n, k), such as on rotations or within bounds.
    """
    x, rows, dampings = start.copy(), np.arange(len(start)), np.full(len(start), float(damping))
    residuals, jacobians = linearize(x, rows)
    for _ in range(iterations):
        normal = transposed(jacobians) @ jacobians
        normal += dampings[:, None, None] * np.eye(normal.shape[-1])
        steps = -np.linalg.solve(normal, transposed(jacobians) @ residuals[rows, :, None])[..., 0]
        steps /= np.maximum(length(steps) / max_step, 1)[:, None]
        if not (going := length(steps) > tolerance).any():
            break
        rows, trials = rows[going], advance(x[rows[going]], steps[going])
        new_residuals, new_jacobians = linearize(trials, rows)
        better = (length(new_residuals) < length(residuals[rows])) | (not adaptive)
        x[rows[better]], residuals[rows[better]] = trials[better], new_residuals[better]
        new_jacobians[~better] = jacobians[np.flatnonzero(going)[~better]]
        factors = np.where(better, _AFTER_SUCCESS, _AFTER_FAILURE) if adaptive else 1.0
        jacobians, dampings = new_jacobians, dampings[going] * factors
    return x, residuals


def forward_differences(
    function: Callable[[Array], Array], x: Array, step: float
) -> tuple[Array, Array]:
    """The values (n, m) and Jacobians (n, m, k) at `x` (n, k), in one batched call."""
    count, size = x.shape
    shifted = x[:, None] + step * np.eye(size + 1, size, -1)
    values = function(shifted.reshape(-1, size)).reshape(count, size + 1, -1)
    return values[:, 0], transposed(values[:, 1:] - values[:, :1]) / step
