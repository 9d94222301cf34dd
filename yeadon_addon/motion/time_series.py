"""Evenly sampled values: smoothing, derivatives, easing and runs. Time is the first axis."""

import numpy as np

from ..mechanics.arrays import Array, IntArray, Mask

_ORDER = 3
# Two smoothers an octave apart, whose mean passes half the power at the cut-off.
_BLEND = 0.826, 1.652
# Cut-offs as fractions of the rate: the least that doubles resolve, and the most there is.
_RANGE = 1e-3, 0.5


def smooth(values: Array, rate: float, cutoff: float) -> Array:
    """Low-pass without lag, to half power at `cutoff` Hz; 0, or half the `rate` or more, is off.

    It invents nothing beyond the ends, and leaves a parabola as it is, so a clip may begin or end
    in the air. One smoother alone would cut off so steeply that it rings after every landing.
    """
    if not 0 < cutoff < rate / 2 or len(values) <= _ORDER:
        return values
    columns = (values - values[0]).reshape(len(values), -1)
    cutoffs = np.clip(np.multiply(_BLEND, cutoff / rate), *_RANGE)
    penalties = (np.sqrt(2) - 1) / (2 * np.sin(np.pi * cutoffs)) ** (2 * _ORDER)
    return values[0] + _whittaker(columns, penalties).reshape(values.shape)


def derivatives(values: Array, rate: float, cutoff: float = 0.0) -> tuple[Array, Array]:
    """The first and second time derivatives of at least three `values`, after `smooth`.

    The first takes five frames, since three would lose 3% of a somersault's spin at 24 frames a
    second. The second takes three, so that a landing leaks into only one frame of the flight.
    """
    smoothed = smooth(values, rate, cutoff)
    second = np.diff(smoothed, 2, axis=0)
    first = np.gradient(smoothed, axis=0, edge_order=2)
    first[2:-2] -= (second[2:] - second[:-2]) / 12
    return rate * first, rate**2 * np.concatenate([second[:1], second, second[-1:]])


def _whittaker(columns: Array, penalties: Array) -> Array:
    """The mean, over `penalties`, of the least squares fit with a penalty on third differences.

    The Fourier transform solves that for a loop. Woodbury's identity then takes the penalty off
    the three differences that span the loop's seam.
    """
    count, seam = len(columns), np.arange(_ORDER)
    difference = (1 - np.exp(-2j * np.pi * np.fft.rfftfreq(count))) ** _ORDER
    gains = 1 / (1 + penalties[:, None] * np.abs(difference) ** 2)
    fit = np.fft.irfft(gains.mean(axis=0) * np.fft.rfft(columns.T), count).T
    for gain, penalty in zip(gains, penalties, strict=True):
        stiffness = _shifted(np.fft.irfft(gain, count), seam)[seam]
        response = _shifted(np.fft.irfft(gain * difference, count), seam - _ORDER)
        strain = penalty * (response.T @ columns)
        fit += response @ np.linalg.solve(stiffness, strain / len(penalties))
    return fit


def _shifted(kernel: Array, shifts: IntArray) -> Array:
    return np.stack([np.roll(kernel, shift) for shift in shifts], axis=1)


def eased(phases: Array) -> Array:
    """The minimum-jerk curve from 0 to 1, as people move, at `phases` from 0 to 1."""
    phase = np.clip(phases, 0, 1)
    return phase**3 * (10 - 15 * phase + 6 * phase**2)


def faded(masks: Mask, frames: float) -> Array:
    """The `masks` (frames, ...) as numbers that ease in and out over so many `frames`, inside."""
    steps = np.arange(len(masks), dtype=float).reshape(-1, *[1] * (masks.ndim - 1))
    since = steps - np.maximum.accumulate(np.where(masks, -np.inf, steps))
    until = np.minimum.accumulate(np.where(masks, np.inf, steps)[::-1])[::-1] - steps
    return eased(np.minimum(since, until) / max(frames, 1))


def stretches(mask: Mask, shortest: float = 1, bridge: float = 0) -> list[slice]:
    """The runs of true frames, joined over gaps of up to `bridge`, of at least `shortest`."""
    edges = np.flatnonzero(np.diff(mask, prepend=False, append=False))
    apart = np.ones(len(edges), dtype=bool)
    apart[1:-1] = np.repeat(edges[2::2] - edges[1:-1:2] > bridge, 2)
    runs = edges[apart].reshape(-1, 2).tolist()
    return [slice(start, stop) for start, stop in runs if stop - start >= shortest]
