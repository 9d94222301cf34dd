"""A joint's ranges as the limits of KHR_physics_rigid_bodies, between two frames of its own.

Readers differ on what the angle about one axis is while the others turn too. The measures agree
best if the last hinge is x and all angles are small, so each range is centered on zero.
"""

from typing import NamedTuple

import numpy as np

from ...mechanics.arrays import Array, across, unit
from ...mechanics.rotations import about_axis, to_quaternion
from ...mechanics.transform import frame_along
from ...simulation.joints import cone_angle, joint_frame, joint_kind
from ...simulation.links import Link
from .glb import Json

ALL_AXES = [0, 1, 2]
_ROOM = 1.03


class Constraint(NamedTuple):
    """The joint's `axes`, and the frames that coincide with each hinge at its angle in `zeros`."""

    axes: Array
    in_parent: Array
    in_child: Array
    zeros: Array

    def nearest(self, axis: Array) -> int:
        return int(np.argmax(np.abs(axis @ self.axes)))


def constraint(link: Link) -> Constraint:
    hinges, zeros = link.joint.hinges, np.zeros(len(link.joint.hinges))
    if link.is_ball or len(hinges) == 1:
        axes = joint_frame(link.joint)
        return Constraint(axes, axes, axes, zeros)
    first, last = link.joint.axes[[0, -1]]
    axes = frame_along(last, np.cross(first, last))
    zeros[[0, -1]] = hinges[0].middle, hinges[-1].middle
    in_parent, in_child = about_axis(first, zeros[0]), about_axis(last, -zeros[-1])
    return Constraint(axes, in_parent @ axes, in_child @ axes, zeros)


def is_braced(link: Link) -> bool:
    """Whether a brace holds the axis between two hinges, about which they twist when both turn."""
    return len(link.joint.hinges) == 2 or joint_kind(link.joint) == "elbow"


def angular_limits(link: Link, frames: Constraint, turn: Array) -> list[Json]:
    """The limits, wide enough to hold the joint's initial `turn` by either measure."""
    if link.is_ball:
        cone = cone_angle(link.joint)
        # The reference loader applies this to each axis, so 0 would forbid half of the cone.
        return [{"angularAxes": ALL_AXES, "min": -cone, "max": cone}] if cone else []
    between = frames.in_parent.T @ turn @ frames.in_child
    start = np.column_stack([_twists(between), _havok_angles(between)])
    ranges = dict.fromkeys(ALL_AXES, np.zeros(2)) if len(link.joint.hinges) == 1 else {}
    for hinge, axis, zero in zip(link.joint.hinges, link.joint.axes, frames.zeros, strict=True):
        if (index := frames.nearest(axis)) == 1 and is_braced(link):
            continue
        ends = (axis @ frames.axes[:, index]) * (np.array([hinge.lower, hinge.upper]) - zero)
        ranges[index] = np.sort([*ends, *start[index]])[[0, -1]]
    if len(link.joint.hinges) == 3 and not is_braced(link):
        ranges[1], ranges[2] = _around(np.array([ranges[1], ranges[2]]), start[1:, 1])
    return [{"angularAxes": [i], "min": a, "max": b} for i, (a, b) in sorted(ranges.items())]


def _around(swings: Array, start: Array) -> Array:
    """The ranges (2, 2), grown until the ellipse that Havok makes of them holds the `start`."""
    middles = swings.mean(axis=1, keepdims=True)
    radius = np.hypot(*(start - middles[:, 0]) / (swings[:, 1] - middles[:, 0]))
    return middles + max(1, _ROOM * radius) * (swings - middles)


def _twists(turn: Array) -> Array:
    """The angles about x, y and z as the extension's text has them."""
    quaternion = to_quaternion(turn)
    return 2 * np.arctan2(quaternion[1:], quaternion[0])


def _havok_angles(turn: Array) -> Array:
    """The turn of y about the mean of both x axes, then the bearings of x about y and about z."""
    (x, y, _), ((bx, by, bz), turned_y, _) = np.eye(3), turn.T
    mean = unit(x + (bx, by, bz))
    twist = np.cross(y, turned_y) @ mean, across(y, mean) @ turned_y
    return np.arctan2([twist[0], -bz, by], [twist[1], bx, bx])
