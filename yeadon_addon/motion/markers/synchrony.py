"""Checks that measured forces are on the motion's clock. Z is up."""

from collections.abc import Sequence

import numpy as np

from ...body.subject import Subject
from ...errors import Finding, Severity
from ...mechanics.arrays import Array, length
from ...mechanics.dynamics import GRAVITY
from ...mechanics.motion import Motion
from ..kinetics import center_of_mass
from ..time_series import derivatives, smooth
from .capture import Plate

_LAGS = np.arange(-25, 26) / 100  # s; short of half a step, after which a gait repeats
_LEAST_LAG = 0.03  # s
_CUTOFF = 6.0  # Hz
_CARRIED = 0.7  # body weights, from which the plates may bear all of the body
_LEAST_SECONDS = 0.3
_CLEARLY_BETTER = 0.6  # of the misfit without a lag


def lag_findings(
    subject: Subject, motion: Motion, start: float, plates: Sequence[Plate]
) -> list[Finding]:
    """A warning if the forces fit the body's acceleration far better on another clock."""
    com = center_of_mass(subject.tree.inertias, motion)
    needed = derivatives(com, motion.rate, _CUTOFF)[1] - GRAVITY
    weight, times = float(subject.body.mass) * -GRAVITY[2], start + motion.times

    def misfit(lag: float) -> float:
        force = smooth(_total(plates, times + lag), motion.rate, _CUTOFF)
        carried = force[:, 2] > _CARRIED * weight
        if carried.sum() < _LEAST_SECONDS * motion.rate:
            return np.inf
        # The mass may be only a guess, so it is fitted too.
        per_kilogram = needed[carried, 2].sum() / force[carried, 2].sum()
        return float(np.median(length(per_kilogram * force - needed)[carried]))

    misfits = np.array([misfit(lag) for lag in _LAGS])
    lag, in_step = _LAGS[misfits.argmin()], misfits[_LAGS == 0].item()
    if abs(lag) < _LEAST_LAG or not misfits.min() < _CLEARLY_BETTER * in_step < np.inf:
        return []
    message = (
        f"The forces seem to be {abs(lag):.2f} s {'late' if lag > 0 else 'early'}, which makes the "
        f"joint moments wrong. Add {-lag:+.2f} s to their times, or leave them out."
    )
    return [Finding(Severity.WARNING, message)]


def _total(plates: Sequence[Plate], times: Array) -> Array:
    each = [[np.interp(times, p.times, axis, 0.0, 0.0) for axis in p.force.T] for p in plates]
    return np.sum(each, axis=0).T
