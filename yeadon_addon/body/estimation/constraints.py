"""Turns statistical predictions into a body: levels in order, true stadia, the right height.

`values` are (..., 95), and only those marked `free` (95) are changed, in place.
"""

from collections.abc import Callable
from itertools import pairwise

import numpy as np

from ...mechanics.arrays import Array, Mask
from .. import stance
from ..levels import COLUMNS, LENGTH_RUNS, QUANTITIES
from ..sections import STADIUM_WIDTHS, TYPICAL_VALUES, averaged_sides, sections

# Perimeter over width, with room to spare at both ends for rounding.
_STADIUM_RATIOS = (2.1, 3.12)
# No value strays by more than this factor from its usual share of the body's size.
_MAX_FACTOR = 2.5
# No solid gets less than this share of its usual height.
_THINNEST = 0.1
# Lengths stretch by no more than this share to reach a stature or an inseam.
_STRETCH_LIMIT = 0.15

_RUNS = [np.array([COLUMNS[name] for name in run]) for run in LENGTH_RUNS]
_IN_LEGS = np.array(
    [q.kind == "L" and q.part.letter in "jk" and q.level <= 5 for q in QUANTITIES.values()]
)
_IN_TORSO = np.array([q.kind == "L" and q.part.letter == "s" for q in QUANTITIES.values()])
_CROTCHES = [COLUMNS["Lj1L"], COLUMNS["Lk1L"]]


def stature_of(values: Array, sole_depth: float | None = None) -> Array:
    return stance.stature(sections(averaged_sides(values)), sole_depth)


def inseam_of(values: Array) -> Array:
    """The crotch level's height (...) above the floor, in m."""
    hips = stance.hip_height(sections(averaged_sides(values)))
    return hips - values[..., _CROTCHES].mean(axis=-1)


def apply_constraints(
    values: Array, free: Mask, stature: Array | float | None = None, inseam: float | None = None
) -> None:
    usual = TYPICAL_VALUES * np.median(values / TYPICAL_VALUES, axis=-1, keepdims=True)
    np.copyto(values, np.clip(values, usual / _MAX_FACTOR, usual * _MAX_FACTOR), where=free)
    _make_stadia(values, free)
    _put_in_order(values, free)
    if inseam is not None:
        _stretch(values, free & _IN_LEGS, inseam_of, inseam)
    if stature is not None:
        parts = _IN_TORSO if inseam is not None else _IN_TORSO | _IN_LEGS
        _stretch(values, free & parts, stature_of, stature)
    _put_in_order(values, free)


def _make_stadia(values: Array, free: Mask) -> None:
    flattest, roundest = _STADIUM_RATIOS
    for level, width_name in STADIUM_WIDTHS.items():
        p, w = COLUMNS[f"{level}p"], COLUMNS[width_name]
        _clip_ratio(values, free, w, p, 1 / roundest, 1 / flattest)
    _clip_ratio(values, free, COLUMNS["Ls4d"], COLUMNS["Ls4w"], 0.1, 0.95)


def _clip_ratio(values: Array, free: Mask, top: int, base: int, low: float, high: float) -> None:
    ratio = np.clip(values[..., top] / values[..., base], low, high)
    if free[top]:
        values[..., top] = ratio * values[..., base]
    elif free[base]:
        values[..., base] = values[..., top] / ratio


def _put_in_order(values: Array, free: Mask) -> None:
    """Make lengths ascend: free levels share the room between given ones, as predicted."""
    for run in _RUNS:
        lengths, usual = values[..., run], np.diff(TYPICAL_VALUES[run], prepend=0.0)
        size = lengths[..., -1:] / TYPICAL_VALUES[run[-1]]
        steps = np.maximum(np.diff(lengths, prepend=0.0), _THINNEST * size * usual)
        given = np.flatnonzero(~free[run])
        for near, far in pairwise([-1, *given]):
            room = lengths[..., [far]] - (lengths[..., [near]] if near >= 0 else 0.0)
            between = steps[..., near + 1 : far + 1]
            between *= room / between.sum(axis=-1, keepdims=True)
        values[..., run] = np.where(free[run], steps.cumsum(axis=-1), lengths)


def _stretch(
    values: Array, chosen: Mask, measure: Callable[[Array], Array], target: Array | float
) -> None:
    """Scale the `chosen` lengths together, in which `measure` is linear, toward `target`."""
    now = measure(values)
    reach = measure(values * (1 + _STRETCH_LIMIT * chosen)) - now
    share = np.divide(target - now, reach, out=np.zeros_like(now), where=np.abs(reach) > 1e-9)
    values *= 1 + _STRETCH_LIMIT * np.clip(share, -1.0, 1.0)[..., None] * chosen
