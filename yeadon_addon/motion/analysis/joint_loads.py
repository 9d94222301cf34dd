"""The torque and power at each anatomical joint, and how near it comes to the joint's strength."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ...body.segments import FINEST_SEGMENTS
from ...body.subject import Subject
from ...mechanics.arrays import Array, IntArray, cross, dot, multiply
from ...mechanics.motion import Motion
from ..kinetics import Kinetics
from .ground import Ground, at_height

_UNRATED = {"pelvis", "fingers", "toes"}


@dataclass(frozen=True, eq=False)
class JointLoads:
    """Each joint in `names` lies at the origin of its link in `links`.

    `torques` (frames, hinges) act on the part beyond the joint. `loads` (frames, joints) are each
    joint's greatest torque as a fraction of its limit; `powers` have the same shape.
    """

    names: tuple[str, ...]
    links: IntArray
    hinges: tuple[str, ...]
    torques: Array
    powers: Array
    loads: Array


class _RatedJoints:
    """The joints of a subject that have a strength, and their hinges, as arrays.

    A ball joint's axes are its segment's own, which no gimbal lock can bring together.
    Of two hinges the first stays with the parent, as the elbow's does while the forearm rolls.
    """

    def __init__(self, subject: Subject) -> None:
        tree, names = subject.tree, subject.segments
        rated = [s for s in FINEST_SEGMENTS if s.name in names[1:] and s.kind not in _UNRATED]
        hinges = [hinge for segment in rated for hinge in segment.joint.hinges]
        counts = np.array([len(segment.joint.hinges) for segment in rated])
        self.names = tuple(segment.joint.name for segment in rated)
        self.links = np.array([names.index(segment.name) for segment in rated])
        self.parents = np.array(tree.parents)[self.links]
        self.beyond = tree.ancestry.T[self.links]  # 1 where the joint carries the link
        self.first_hinges = np.cumsum(counts) - counts
        self.hinges = tuple(hinge.name for hinge in hinges)
        self.hinge_joints = np.repeat(np.arange(len(rated)), counts)
        self.carriers = np.repeat(self.links, counts)  # the link in which each axis is fixed
        self.carriers[self.first_hinges[counts == 2]] = self.parents[counts == 2]
        self.axes = np.array([hinge.axis for hinge in hinges])
        self.limits = np.array([subject.torque_limits(hinge.name) for hinge in hinges]).T


_rated_joints = lru_cache(maxsize=4)(_RatedJoints)


def joint_loads(
    subject: Subject,
    motion: Motion,
    kinetics: Kinetics,
    ground: Ground,
    gravity: Array,
    strength: float,
) -> JointLoads:
    """The joints' loads. What the floor cannot supply acts on the pelvis, and strains no limb."""
    rated = _rated_joints(subject)
    forces, moments = _link_wrenches(subject, kinetics, ground, gravity)
    arms = motion.links.translation[:, rated.links] - kinetics.com[:, None]
    at_joints = rated.beyond @ moments - cross(arms, rated.beyond @ forces)
    axes = multiply(motion.links.rotation[:, rated.carriers], rated.axes)
    torques = dot(at_joints[:, rated.hinge_joints], axes)
    ratios = np.maximum(*(torques / (strength * limit) for limit in rated.limits))
    spins = kinetics.link_spins[:, rated.links] - kinetics.link_spins[:, rated.parents]
    return JointLoads(
        names=rated.names,
        links=rated.links,
        hinges=rated.hinges,
        torques=torques,
        powers=dot(at_joints, spins),
        loads=np.maximum.reduceat(ratios, rated.first_hinges, axis=1),
    )


def _link_wrenches(
    subject: Subject, kinetics: Kinetics, ground: Ground, gravity: Array
) -> tuple[Array, Array]:
    """What each link needs from its joints: a force, and a moment about the center of mass."""
    weights = subject.tree.inertias.mass[:, None] * gravity
    center = kinetics.com[:, None]
    corner_links = np.concatenate([contact.links for contact in subject.contacts])
    owners = np.eye(len(weights))[:, corner_links]
    pushes = ground.shares[..., None] * ground.force[:, None]
    turns = cross(at_height(ground.points, ground.level[:, None]) - center, pushes)
    turns[..., 2] += (
        ground.shares * np.where(np.isnan(ground.margin), 0, ground.free_moment)[:, None]
    )
    return (
        kinetics.link_forces - weights - owners @ pushes,
        kinetics.link_moments - cross(kinetics.link_coms - center, weights) - owners @ turns,
    )
