"""The training profile: few shapes, and joints that no action can make unstable."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..body.subject import Subject
from ..errors import Finding, Severity
from ..geometry.shapes import BoxCollider, CapsuleCollider, Collider
from ..mechanics import kinematics
from ..mechanics.arrays import transposed
from ..mechanics.tree import Tree
from .links import Link
from .options import ExportOptions

TIMESTEP = 0.01  # s; two to an action at 50 Hz
# Armature and damping follow a hinge's strength, so all hinges of all bodies have the same bounds.
# With half as much of both, actions that jump between their limits blow the model up.
_GREATEST_ACCELERATION = 1200.0  # rad/s², of the armature alone under that strength
_MOTOR_SPEED, _SERVO_SPEED = 40.0, 15.0  # rad/s, at which the damping takes all of it
_SERVO_SAG = 0.2  # rad under the full strength; stiff enough for the ankles to hold the body up

_ACROSS, _ALONG = np.eye(3)[[0, 2]]
_TRUNK = {"pelvis_box", "thorax_box", "chest_box"}
_SHORTEST_SHAFT = 0.1  # of a capsule's radius


class Drive(NamedTuple):
    """A hinge's `armature` in kg·m², `damping` in N·m·s/rad and servo `stiffness` in N·m/rad."""

    armature: float
    damping: float
    stiffness: float


def drive(link: Link, axis: ArrayLike, options: ExportOptions) -> Drive:
    """A servo's damping is in the joint, where even the Euler integrator takes it implicitly."""
    least, greatest = link.torque_range(axis)
    mean = np.sqrt(-least * greatest)  # by its stronger way alone, a knee would hardly swing
    damping = mean / (_MOTOR_SPEED if options.has_motors else _SERVO_SPEED)
    values = mean / _GREATEST_ACCELERATION, damping, max(-least, greatest) / _SERVO_SAG
    return Drive(*(float(f"{value:.3g}") for value in values))


def colliders(subject: Subject, link: int) -> list[Collider]:
    """Capsules for the link's parts. A foot has its sole alone, and a hand takes in its fingers."""
    if any(subject.sole_colliders(link)):
        return []
    shapes = list(subject.primitive_colliders(link))
    tips = [shape for shape in shapes[1:] if shape.name.startswith(("fingers", "toes"))]
    shapes = [shape for shape in shapes if shape not in tips]
    return [
        _capsule(shape, tips if shape is shapes[-1] else [])
        if isinstance(shape, BoxCollider)
        else shape
        for shape in shapes
    ]


def _capsule(box: BoxCollider, tips: list[Collider]) -> CapsuleCollider:
    """A capsule across the trunk, or along a hand or foot to the end of its `tips`."""
    (width, depth, length), center = box.half_size, box.center
    if box.name in _TRUNK:
        axis, reach, radius = _ACROSS, width, depth
    else:
        top, bottom = np.max([part.reach(np.array([_ALONG, -_ALONG])) for part in (box, *tips)], 0)
        axis, reach, radius = _ALONG, (top + bottom) / 2, np.sqrt(width * depth)
        center = center - (reach - length) * _ALONG
    shaft = max(reach - radius, _SHORTEST_SHAFT * radius)
    return CapsuleCollider(box.name.replace("_box", "_capsule"), center, axis, shaft, radius)


def armature_findings(tree: Tree, links: Sequence[Link]) -> Iterator[Finding]:
    """How far the armature takes the standing body's mass matrix from the exact one."""
    standing = kinematics.link_frames(tree, np.eye(3))
    inertias, shares = tree.inertias.transformed(standing), {}
    for index, (link, carried) in enumerate(zip(links, transposed(tree.ancestry), strict=True)):
        tensor = inertias[carried > 0].combined().inertia_about(standing.translation[index])
        for hinge, axis in zip(link.joint.hinges, link.joint.axes, strict=True):
            shares[hinge.name] = drive(link, axis, ExportOptions()).armature / (
                axis @ tensor @ axis
            )
    ranked = sorted(shares, key=shares.__getitem__)
    yield Finding(
        Severity.NOTE,
        "The links' mass properties are exact. Armature adds to the inertia about each hinge, when "
        f"standing: from {shares[ranked[0]]:.1%} ({ranked[0]}) to {shares[ranked[-1]]:.0%} "
        f"({ranked[-1]}), with a median of {np.median(list(shares.values())):.0%}.",
    )
