"""What Gazebo needs beyond plain SDFormat or URDF: contact masks, and a place to start."""

import numpy as np

from ...mechanics.arrays import Array, Mask
from ...mechanics.rotations import sequence_angles
from ...mechanics.transform import Transform
from ...simulation.description import Description

_BITS, _TURNS = 16, 400


def collide_bitmasks(description: Description) -> dict[str, int]:
    """By link, a mask that shares a bit with those of just the links that it may strike.

    Each bit is a group of links that may all collide. One group after another is chosen anew, until
    every such pair is in one. Any that never are pass through each other.
    """
    names = [link.name for link in description.links if link.colliders]
    allowed = ~np.eye(len(names), dtype=bool)
    for first, second in (map(names.index, pair) for pair in description.exclusions):
        allowed[first, second] = allowed[second, first] = False
    needed = allowed | np.eye(len(names), dtype=bool)  # a link without any bit misses the floor
    rng, groups = np.random.default_rng(0), np.zeros((_BITS, len(names)), dtype=bool)
    for turn in range(_TURNS):
        if (groups.T @ groups)[needed].all():
            break
        groups[turn % _BITS] = False
        groups[turn % _BITS] = _group(allowed, needed & ~(groups.T @ groups), rng)
    return dict(zip(names, ((1 << np.arange(_BITS)) @ groups).tolist(), strict=True))


def _group(allowed: Mask, left: Mask, rng: np.random.Generator) -> Mask:
    """Links that may all collide, grown by whichever adds the most of the pairs that are `left`."""
    group, fitting = np.zeros(len(allowed), dtype=bool), np.ones(len(allowed), dtype=bool)
    while fitting.any():
        gains = left[group].sum(axis=0) + left[fitting].sum(axis=0) / 4
        chosen = np.argmax(fitting * (gains + rng.uniform(0.1, 1, len(group))))
        group[chosen], fitting = True, fitting & allowed[chosen]
    return group


def pose_values(frame: Transform) -> Array:
    """A position, then turns about the fixed x, y and z, which is about the body's z, y and x."""
    angles = sequence_angles(np.eye(3)[::-1], frame.rotation)[::-1]
    return np.concatenate([frame.translation, angles])


def unposed_root(description: Description) -> Transform:
    """Where the pelvis goes while every joint is at zero: standing, unless that is the pose."""
    if description.is_fixed or not description.is_posed:
        return description.root_frame
    return description.articulation.link_frames(description.standing)[0]
