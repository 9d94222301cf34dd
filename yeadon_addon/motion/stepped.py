"""Stepped keys: poses that are held and then jump, which no acceleration describes."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..errors import Finding, Severity
from ..mechanics.arrays import Array, IntArray, Mask
from ..mechanics.motion import Motion
from ..mechanics.rotations import orthonormal
from ..mechanics.transform import Transform
from .thresholds import LONGEST_STEP
from .time_series import stretches

_SAME_POSE = 1e-6  # no more than rounding
_LEAST_JUMP = 0.002  # meters
_FEWEST_STEPS = 3  # a capture that dropped a frame or two is not stepped


class Stepping(NamedTuple):
    """The `motion` to judge. For blocking, `poses` has the index at which each begins."""

    motion: Motion
    last_key: int
    poses: IntArray | None = None
    findings: tuple[Finding, ...] = ()


def unstepped(motion: Motion) -> Stepping:
    """Animation on twos to fours gets its in-betweens. Longer steps are blocking."""
    parts = motion.links.translation, motion.links.rotation
    moves = changes_of(motion)
    holds = stretches(~moves)
    # A run of n unchanged steps is a pose that shows for n + 1 frames.
    brief = [run for run in holds if run.stop - run.start + 1 <= LONGEST_STEP * motion.rate]
    only_jumps = moves.any() and not (moves[1:] & moves[:-1]).any()
    if only_jumps and len(brief) < max(_FEWEST_STEPS, len(holds) / 2):
        poses = np.flatnonzero([True, *moves])
        message = (
            f"The keys are stepped, so each of the {len(poses)} poses is judged as if held, and "
            "speeds and forces of movement are left out. Spline the keys to judge the timing."
        )
        return Stepping(motion, len(motion), poses, (Finding(Severity.NOTE, message),))
    if len(brief) < _FEWEST_STEPS:
        return Stepping(motion, len(motion), None, tuple(_partly_stepped(motion)))
    usual = int(np.median([run.stop - run.start for run in brief]))
    is_key = np.array([True, *moves])
    # A longer hold is the same pose several times over.
    for run in (run for run in holds if run not in brief):
        is_key[run.start : run.stop + 1 - usual : usual + 1] = True
    keys = np.flatnonzero(is_key)
    translation, rotation = (through(keys, part[keys], len(motion)) for part in parts)
    rotation[~is_key] = orthonormal(rotation[~is_key])
    message = (
        f"The keys are stepped: poses are held for {usual + 1} frames. The motion is judged along "
        "a smooth path through them."
    )
    smooth = replace(motion, links=Transform(rotation, translation))
    return Stepping(smooth, int(keys[-1]), None, (Finding(Severity.NOTE, message),))


def _partly_stepped(motion: Motion) -> Iterator[Finding]:
    """Limbs that jump on a root that glides have no smooth path, and no pose is held."""
    on_root = motion.links[:, :1].inverse().apply(motion.links.translation)
    steps = np.abs(np.diff(on_root, axis=0)).max(axis=(1, 2))
    moves = steps > _LEAST_JUMP / 10
    if (steps > _LEAST_JUMP).sum() > 1 and not (moves[1:] & moves[:-1]).any():
        message = (
            "The limbs' keys are stepped, but the body as a whole moves smoothly, so each change "
            "of pose is judged as a jerk. Step what carries the body too, or spline all keys."
        )
        yield Finding(Severity.WARNING, message)


def changes_of(motion: Motion) -> Mask:
    """Whether the pose changes from each frame to the next."""
    parts = motion.links.translation, motion.links.rotation
    changes = (np.abs(np.diff(part, axis=0)).reshape(len(motion) - 1, -1) for part in parts)
    return np.maximum(*(change.max(axis=1) for change in changes)) > _SAME_POSE


def through(keys: IntArray, values: Array, count: int, slopes: Array | None = None) -> Array:
    """A cubic curve through the `values` at the `keys`, on every frame.

    Without `slopes` it takes those that are exact for a parabola.
    """
    if slopes is None:
        slopes = np.gradient(values, keys, axis=0, edge_order=2 if len(keys) > 2 else 1)
    frames, shape = np.arange(count), (-1, *[1] * (values.ndim - 1))
    before = np.minimum(np.searchsorted(keys, frames, "right") - 1, len(keys) - 2)
    span = np.diff(keys)[before].reshape(shape)
    u = (frames - keys[before]).reshape(shape) / span
    rise = (values[before + 1] - values[before]) * u**2 * (3 - 2 * u)
    bend = span * u * (1 - u) * ((1 - u) * slopes[before] - u * slopes[before + 1])
    return values[before] + rise + bend
