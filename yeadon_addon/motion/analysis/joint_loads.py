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


@dataclass(frozen=True, eq=False)
class _Layout:
    """A subject's joints and hinges as arrays."""

    names: tuple[str, ...]
    links: IntArray
    parents: IntArray
    beyond: Array  # (joints, links), 1 where the joint carries the link
    first_hinges: IntArray
    hinges: tuple[str, ...]
    hinge_joints: IntArray
    carriers: IntArray  # the link in which each hinge's axis is fixed
    axes: Array
    limits: Array  # (2, hinges)


def joint_loads(
    subject: Subject,
    motion: Motion,
    kinetics: Kinetics,
    ground: Ground,
    gravity: Array,
    strength: float,
) -> JointLoads:
    """What the floor cannot supply is left to act on the pelvis, so that it strains no limb."""
    layout = _layout(subject)
    forces, moments = _link_needs(subject, kinetics, ground, gravity)
    arms = motion.links.translation[:, layout.links] - kinetics.com[:, None]
    at_joints = layout.beyond @ moments - cross(arms, layout.beyond @ forces)
    axes = multiply(motion.links.rotation[:, layout.carriers], layout.axes)
    torques = dot(at_joints[:, layout.hinge_joints], axes)
    ratios = np.maximum(*(torques / (strength * limit) for limit in layout.limits))
    spins = kinetics.link_spins[:, layout.links] - kinetics.link_spins[:, layout.parents]
    return JointLoads(
        names=layout.names,
        links=layout.links,
        hinges=layout.hinges,
        torques=torques,
        powers=dot(at_joints, spins),
        loads=np.maximum.reduceat(ratios, layout.first_hinges, axis=1),
    )


def _link_needs(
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


@lru_cache(maxsize=4)
def _layout(subject: Subject) -> _Layout:
    """A ball joint's axes are its segment's own, which no gimbal lock can bring together.

    Of two hinges the first stays with the parent, as the elbow's does while the forearm rolls.
    """
    tree, names = subject.tree, subject.segments
    rated = [s for s in FINEST_SEGMENTS if s.name in names[1:] and s.kind not in _UNRATED]
    links = np.array([names.index(segment.name) for segment in rated])
    parents = np.array(tree.parents)[links]
    hinges = [hinge for segment in rated for hinge in segment.joint.hinges]
    counts = np.array([len(segment.joint.hinges) for segment in rated])
    first_hinges = np.cumsum(counts) - counts
    carriers = np.repeat(links, counts)
    carriers[first_hinges[counts == 2]] = parents[counts == 2]
    return _Layout(
        names=tuple(segment.joint.name for segment in rated),
        links=links,
        parents=parents,
        beyond=tree.ancestry.T[links],
        first_hinges=first_hinges,
        hinges=tuple(hinge.name for hinge in hinges),
        hinge_joints=np.repeat(np.arange(len(rated)), counts),
        carriers=carriers,
        axes=np.array([hinge.axis for hinge in hinges]),
        limits=np.array([subject.torque_limits(hinge.name) for hinge in hinges]).T,
    )
