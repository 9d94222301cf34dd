"""Least squares over unknowns between 0 and 1, for many frames at once, by interior points.

Each problem is to minimize |b - A u - s v|² - 2 μ Σ log(w (1 - w)), where the slack v has one
unknown for each row and w runs over all of u and v. The barrier μ makes the least cost a smooth
function of b, whose curvature tells of a bound before it is reached.
"""

from typing import NamedTuple

import numpy as np

from ..mechanics.arrays import Array, dot, multiply, transposed

_WARM_STEPS, _MOST_STEPS = 5, 45
_COLD_UNKNOWN, _COLD_DUAL = 0.1, 100.0
_TIGHTENING = 0.1  # of the present barrier, at which a step from a cold start aims
_TO_THE_BOUND = 0.99
_CENTERED = 0.9  # of its distance from a bound, within which every unknown's last step must stay


class Optimum(NamedTuple):
    """`unknowns` (n, k + m) are u and then v, and `duals` (2, n, k + m) belong to their bounds.

    `gives` (n, m, m) are the inverses of the `residuals`' derivatives by the targets.
    """

    unknowns: Array
    duals: Array
    residuals: Array
    costs: Array
    gives: Array


def least_cost(
    effects: Array,
    slacks: Array,
    targets: Array,
    barrier: float,
    start: Optimum | None = None,
) -> Optimum:
    """For A' (n, k, m), s (n, m) and b (n, m), beginning at an earlier optimum if there is one."""
    count, (size, rows) = len(targets), effects.shape[1:]
    unknowns = (
        np.full((count, size + rows), _COLD_UNKNOWN) if start is None else start.unknowns.copy()
    )
    duals = np.full((2, *unknowns.shape), _COLD_DUAL) if start is None else start.duals.copy()
    residuals, matrices = np.empty_like(targets), np.empty((count, rows, rows))
    going, diagonal = np.arange(count), np.arange(rows)
    for number in range(_MOST_STEPS):
        if start is not None and number == _WARM_STEPS:  # far from its optimum, it sticks to bounds
            unknowns[going], duals[:, going] = _COLD_UNKNOWN, _COLD_DUAL
        forward, slack, now, dual = effects[going], slacks[going], unknowns[going], duals[:, going]
        rooms = np.array([now, 1 - now])
        aim = np.maximum(barrier, _TIGHTENING * (dual * rooms).mean(axis=(0, 2)))[:, None]
        give, push = 1 / (dual / rooms).sum(axis=0), aim * (1 / rooms[0] - 1 / rooms[1])
        matrix = transposed(forward) @ (give[:, :size, None] * forward)
        matrix[:, diagonal, diagonal] += 1 + give[:, size:] * slack**2
        missing = targets[going] - _supplied(forward, slack, now + give * push)
        residual = np.linalg.solve(matrix, missing[..., None])[..., 0]
        step = give * (np.hstack([multiply(forward, residual), slack * residual]) + push)
        shares = np.array([step, -step]) / rooms
        dual_step = aim / rooms - dual * (1 + shares)
        unknowns[going] = now + _length(shares)[:, None] * step
        duals[:, going] = dual + _length(dual_step / dual)[:, None] * dual_step
        residuals[going], matrices[going] = residual, matrix
        going = going[(np.abs(shares).max(axis=(0, 2)) > _CENTERED) | (aim[:, 0] > barrier)]
        if not len(going):
            break
    missing = targets - _supplied(effects, slacks, unknowns)
    costs = dot(missing, missing) - 2 * barrier * np.log(4 * unknowns * (1 - unknowns)).sum(axis=1)
    return Optimum(unknowns, duals, residuals, costs, matrices)


def _supplied(effects: Array, slacks: Array, unknowns: Array) -> Array:
    size = effects.shape[1]
    return (unknowns[:, None, :size] @ effects)[:, 0] + slacks * unknowns[:, size:]


def _length(shares: Array) -> Array:
    """Of each problem's step, so that no distance from a bound shrinks to nothing."""
    return _TO_THE_BOUND / np.maximum(-shares.min(axis=(0, 2)), _TO_THE_BOUND)
