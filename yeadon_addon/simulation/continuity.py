"""Joint coordinates over time, without the jumps that converting each frame alone would leave."""

import numpy as np

from ..mechanics.arrays import Array
from ..mechanics.rotations import continuous_angles, continuous_quaternions
from ..mechanics.transform import Transform
from ..mechanics.tree import Joint
from .articulation import Articulation

_TURN = 2 * np.pi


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
    if len(joint.hinges) == 3:
        angles = continuous_angles(joint.axes, joint.rotation(angles))
    smooth = np.unwrap(angles, axis=0)
    for hinge, column in zip(joint.hinges, smooth.T, strict=True):
        if np.isfinite(hinge.lower):
            column -= _TURN * np.round((np.median(column) - hinge.middle) / _TURN)
    return smooth
