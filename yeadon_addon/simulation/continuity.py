"""Joint coordinates over time, without the jumps that converting each frame alone would leave."""

import numpy as np

from ..mechanics.arrays import Array, transposed
from ..mechanics.rotations import about_axis, continuous_quaternions, nearest_angle
from ..mechanics.transform import Transform
from ..mechanics.tree import Joint
from .articulation import Articulation

_TURN = 2 * np.pi
# Nearer to gimbal lock than this, single precision decides how the outer angles share their turn.
_LOCKED = 2e-4
_NEAR_LOCK = np.pi / 4


def continuous_coordinates(articulation: Articulation, segment_frames: Transform) -> Array:
    """(frames, names) from frames (frames, links)."""
    coordinates = articulation.coordinates(segment_frames)
    for joint, values in turn_columns(articulation, coordinates):
        values[:] = _angles(joint, values) if joint.hinges else continuous_quaternions(values)
    return coordinates


def turn_columns(articulation: Articulation, coordinates: Array) -> list[tuple[Joint, Array]]:
    """Each joint that turns, with a view of its angles or its quaternion."""
    return [
        (joint, coordinates[:, part][:, -(len(joint.hinges) or 4) :])
        for joint, part in zip(articulation.turns, articulation.slices, strict=True)
        if part.stop > part.start
    ]


def _angles(joint: Joint, angles: Array) -> Array:
    """Of all whole turns that could be added, those that leave the most frames within range."""
    smooth = _through_locks(joint, angles) if len(joint.hinges) == 3 else np.unwrap(angles, axis=0)
    for hinge, column in zip(joint.hinges, smooth.T, strict=True):
        if np.isfinite(hinge.lower):
            column -= _TURN * np.round((np.median(column) - hinge.middle) / _TURN)
    return smooth


def _through_locks(joint: Joint, angles: Array) -> Array:
    """At a lock the last angle is free, so it is drawn straight between its neighbors."""
    locked = np.abs(np.cos(angles[:, 1] - joint.square_angle)) < _LOCKED
    if locked.all():
        smooth = angles * (1.0, 1.0, 0.0)
    else:
        frames, known = np.arange(len(angles)), _on_nearest_branch(joint, angles[~locked])
        smooth = np.column_stack([np.interp(frames, frames[~locked], row) for row in known.T])
        smooth[locked, 1] = angles[locked, 1]
    first, middle, last = joint.axes
    inner = about_axis(middle, smooth[locked, 1]) @ about_axis(last, smooth[locked, 2])
    smooth[locked, 0] = nearest_angle(first, joint.rotation(angles[locked]) @ transposed(inner))
    return np.unwrap(smooth, axis=0)


def _on_nearest_branch(joint: Joint, angles: Array) -> Array:
    """Every turn has a second set of angles, in which a motion through the lock carries on."""
    other = angles * (1, -1, 1) + (np.pi, np.pi + 2 * joint.square_angle, np.pi)
    near = np.abs(angles[:, 1] - joint.square_angle) > _NEAR_LOCK
    shorter = _distance(angles[:-1], other[1:]) < _distance(angles[:-1], angles[1:])
    crossings = np.cumsum([False, *(shorter & near[:-1] & near[1:])])
    return np.unwrap(np.where(crossings[:, None] % 2, other, angles), axis=0)


def _distance(first: Array, second: Array) -> Array:
    return np.abs((second - first + np.pi) % _TURN - np.pi).sum(axis=-1)
