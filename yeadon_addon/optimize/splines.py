"""B-splines on even knots, as matrices from control points to values."""

import numpy as np

from ..mechanics.arrays import Array


def basis(phases: Array, spans: int, degree: int, derivative: int = 0) -> Array:
    """The clamped basis (times, spans + degree) at `phases` from 0 to 1, by Cox and de Boor."""
    knots = np.pad(np.linspace(0, 1, spans + 1), degree, mode="edge")
    times = phases[:, None]
    values = np.eye(len(knots) - 1)[degree + np.minimum(phases * spans, spans - 1).astype(int)]
    for order in range(1, degree + 1):
        starts, ends = knots[:-order], knots[order:]
        values = values / np.where(ends > starts, ends - starts, np.inf)
        if order > degree - derivative:
            values = order * (values[:, :-1] - values[:, 1:])
        else:
            values = ((times - starts) * values)[:, :-1] + ((ends - times) * values)[:, 1:]
    return values


def resting_basis(phases: Array, spans: int, derivative: int = 0) -> Array:
    """The cubic basis (times, spans - 1) with no velocity or acceleration at either end.

    That makes the three outer control points one.
    """
    shared = np.clip(np.arange(spans + 3) - 2, 0, spans - 2)
    return basis(phases, spans, 3, derivative) @ np.eye(spans - 1)[shared]
