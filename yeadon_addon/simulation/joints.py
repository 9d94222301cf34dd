"""The joints as engines get them: shoulders clear of gimbal lock, strength and damping."""

import re
from dataclasses import replace
from itertools import product
from math import radians

import numpy as np

from ..body.strength import STRENGTHS
from ..body.subject import Subject
from ..mechanics.arrays import Array, unit
from ..mechanics.dynamics import EARTH_GRAVITY
from ..mechanics.rotations import continuous_angles, to_rotation_vector, wrapped
from ..mechanics.transform import frame_along
from ..mechanics.tree import Hinge, Joint

# Three hinges lock when the arm lies along the first. That axis is therefore turned from the T-pose
# toward the back, and raised, to where neither of its ends is within the arm's reach.
_TILT, _RAISE = radians(35), radians(30)
# In degrees: what the anatomical movements need. Past a full turn, so that none of them must jump.
_SHOULDER_RANGES = {"first": (-75, 205), "second": (-64, 90), "third": (-245, 210)}

# Passive damping, in ms times body weight and stature: enough to keep a tumble stable.
_DAMPINGS = {
    "lumbar": 0.2,
    "thoracic": 0.2,
    "neck": 0.04,
    "shoulder": 0.08,
    "elbow": 0.06,
    "wrist": 0.015,
    "knuckles": 0.004,
    "hip": 0.2,
    "knee": 0.2,
    "ankle": 0.15,
    "ball": 0.01,
}
_LIKENESSES = {"spine": "lumbar", "head": "neck", "clavicle": "shoulder"}
SPEED_LIMIT = 30.0  # rad/s, for the formats that insist on one
_WIDEST_CONE = radians(170)


def joint_kind(joint: Joint) -> str:
    """The row of the joint table that a joint is or, on a character, is most like."""
    kind = joint.name.partition("_")[0]
    return _LIKENESSES.get(kind, kind)


def joint_damping(subject: Subject, joint: Joint) -> float:
    """The damping, in N·m·s/rad, about each axis of a joint."""
    share = _DAMPINGS.get(joint_kind(joint), 0.0)
    return float(f"{share * subject.body.mass * subject.stature * EARTH_GRAVITY / 1000:.3g}")


def joint_strength(subject: Subject, joint: Joint) -> Array:
    """The peak torques (hinges, 2) in N·m. An axis that the model lacks has the greatest."""
    movements = (re.sub("_[lr]$", "", hinge.name).rpartition("_")[2] for hinge in joint.hinges)
    names = [f"{joint_kind(joint)}_{movement}" for movement in movements]
    peaks = np.abs([subject.torque_limits(name) if name in STRENGTHS else (0, 0) for name in names])
    return np.where(peaks, peaks, peaks.max(initial=0)).reshape(-1, 2)


def engine_joint(joint: Joint) -> Joint:
    """An anatomical joint as engines get it, in the same axes."""
    return _tilted_shoulder(joint) if joint.name.startswith("shoulder") else joint


def _tilted_shoulder(joint: Joint) -> Joint:
    """A shoulder in its segment's axes: zero is the hanging arm, with the third hinge along it."""
    first = -np.array([np.cos(_TILT), *np.sin(_TILT) * np.array([np.cos(_RAISE), np.sin(_RAISE)])])
    third = np.array([0.0, 0.0, -1.0])
    axes = np.array([first, unit(np.cross(first, third)), third])
    kind, side = joint.name.split("_")
    mirrored = axes if side == "l" else axes * (1, -1, -1)
    hinges = (
        Hinge(f"{kind}_{order}_{side}", _as_axis(axis), radians(lower), radians(upper))
        for axis, (order, (lower, upper)) in zip(mirrored, _SHOULDER_RANGES.items(), strict=True)
    )
    return Joint(joint.name, tuple(hinges))


def in_axes(joint: Joint, rotation: Array) -> Joint:
    """The joint with `rotation` applied to each hinge's axis."""
    hinges = (replace(hinge, axis=_as_axis(rotation @ hinge.axis)) for hinge in joint.hinges)
    return Joint(joint.name, tuple(hinges))


def as_euler_angles(joint: Joint) -> Joint:
    """Unlimited turns about x, y and z of `joint_frame`."""
    columns = zip("xyz", joint_frame(joint).T, strict=True)
    return Joint(joint.name, tuple(Hinge(f"{joint.name}_r{x}", _as_axis(v)) for x, v in columns))


def joint_frame(joint: Joint) -> Array:
    """A rotation whose x is the joint's first axis, and whose y is the second if there is one."""
    return frame_along(*joint.axes[:2])


def centered_angles(joint: Joint, rotation: Array) -> Array:
    """The angles (..., hinges) of `rotation`, each within half a turn of its range's middle."""
    middles = np.array([hinge.middle for hinge in joint.hinges])
    return wrapped(joint.angles(rotation), middles)


def unwrapped(joint: Joint, angles: Array) -> Array:
    """`angles` (frames, hinges) without jumps, and with their medians nearest to their ranges."""
    if len(joint.hinges) == 3:
        angles = continuous_angles(joint.axes, joint.rotation(angles))
    smooth = np.unwrap(angles, axis=0)
    for hinge, column in zip(joint.hinges, smooth.T, strict=True):
        if np.isfinite(hinge.lower):
            column -= 2 * np.pi * np.round((np.median(column) - hinge.middle) / (2 * np.pi))
    return smooth


def cone_angle(joint: Joint) -> float | None:
    """The largest turn within the hinges' ranges: a ball joint's limit. None if it needs none."""
    limits = np.array([(hinge.lower, hinge.upper) for hinge in joint.hinges])
    if not np.isfinite(limits).all():
        return None
    grid = np.array(list(product(*np.linspace(limits[:, 0], limits[:, 1], 5, axis=-1))))
    largest = float(np.linalg.norm(to_rotation_vector(joint.rotation(grid)), axis=-1).max())
    return largest if largest < _WIDEST_CONE else None


def _as_axis(vector: Array) -> tuple[float, float, float]:
    x, y, z = (vector + 0.0).tolist()
    return x, y, z
