"""Makes a model fit the pose that it starts in, and says where that took a change."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from ..errors import Finding, Severity
from ..mechanics import kinematics
from ..mechanics.arrays import Array
from ..mechanics.rotations import angle_between, to_rotation_vector
from ..mechanics.transform import Transform
from ..mechanics.tree import Joint, Tree
from .joints import centered_angles, cone_angle
from .links import Link

_LIMIT_TOLERANCE = 1e-4  # rad; Blender's poses are single precision
_NOTICEABLE_TURN = np.radians(0.5)
_NOTICEABLE_DEPTH = 0.005  # m


def with_widened_limits(link: Link, turn: Array) -> Link:
    """The link with limits that hold `turn`: engines throw a joint that starts outside its own."""
    if link.is_ball:
        cone = cone_angle(link.joint)
        if cone is None or np.linalg.norm(to_rotation_vector(turn)) <= cone + _LIMIT_TOLERANCE:
            return link
    hinges = tuple(
        hinge
        if hinge.lower - _LIMIT_TOLERANCE <= angle <= hinge.upper + _LIMIT_TOLERANCE
        else replace(hinge, lower=min(hinge.lower, angle), upper=max(hinge.upper, angle))
        for hinge, angle in zip(link.joint.hinges, centered_angles(link.joint, turn), strict=True)
    )
    joint = Joint(link.joint.name, hinges)
    return link if joint == link.joint else replace(link, joint=joint)


def limit_warnings(links: Sequence[Link], widened: Sequence[Link]) -> Iterator[str]:
    changed = [old.joint.name for old, new in zip(links, widened, strict=True) if old is not new]
    if changed:
        yield f"The limits of {', '.join(changed)} are widened to hold the initial pose."


def turn_warnings(tree: Tree, wanted: Transform, reached: Transform) -> Iterator[str]:
    first, second = (kinematics.rotations_between(tree, frames) for frames in (wanted, reached))
    angles = angle_between(first, second)
    lost = [
        f"{joint.name} {np.degrees(angle):.1f}°"
        for joint, angle in zip(tree.joints, angles, strict=True)
        if angle > _NOTICEABLE_TURN
    ]
    if lost:
        yield f"The initial pose turns joints off their axes, which is lost: {', '.join(lost)}."


def floor_warnings(depth: float) -> Iterator[str]:
    if depth > _NOTICEABLE_DEPTH:
        yield f"The initial pose reaches {100 * depth:.1f} cm below the floor, which is at zero."


def overlap_findings(pairs: Sequence[tuple[str, str]], collide: bool) -> Iterator[Finding]:
    """What becomes of the `pairs` of links that overlap at the start, if they `collide` or not."""
    listed = ", ".join(f"{first} and {second}" for first, second in pairs)
    if pairs and collide:
        yield Finding(Severity.WARNING, f"These touch at the start, and will push apart: {listed}.")
    elif pairs:
        text = f"These touch at the start, so they are set to pass through each other: {listed}."
        yield Finding(Severity.NOTE, text)
