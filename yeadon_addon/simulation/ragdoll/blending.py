"""Blends a fall back into the animation, with the body on the ground all the way."""

import numpy as np

from ...mechanics.arrays import Array, length, transposed, unit
from ...mechanics.rotations import from_rotation_vector, to_rotation_vector
from ...mechanics.transform import Transform
from ...motion.time_series import eased
from .direction import place_of
from .doll import Doll, in_parents, in_world
from .ground import Ground
from .world import Stage

_GROUNDED, _AIRBORNE = 0.05, 0.2  # statures above the ground


def blended_back(doll: Doll, stage: Stage, fallen: Transform, first: int) -> Transform:
    """The links, which leave the `fallen` ones from the frame `first` on, and end as animated."""
    animated = doll.animated
    first = min(max(first, animated.first_frame), animated.last_frame - 1)
    phases = (animated.frame_numbers - first) / (animated.last_frame - first)
    shares, part = eased(phases.clip(0, 1)), slice(first - animated.first_frame, None)
    links = _mixed(doll, fallen, shares)
    if not doll.follows[0]:
        shifts = _grounding(Ground(doll, stage), fallen, links, shares, part.start)
        links.translation[part] += shifts[:, None]
    return links


def feet_of(doll: Doll, links: Transform) -> Array:
    """The point (frames, 3) halfway between them."""
    places = (place_of(doll.subject, region) for region in ("foot_l", "foot_r"))
    return np.mean([links[:, link].apply(center) for link, center in places], axis=0)


def _mixed(doll: Doll, fallen: Transform, shares: Array) -> Transform:
    """Each joint, and the pelvis's place, go their `shares` of the way to the animation's."""
    tree, weights = doll.subject.tree, shares[:, None, None]
    local, wanted = in_parents(tree, fallen), in_parents(tree, doll.animated.links)
    turns = to_rotation_vector(transposed(wanted.rotation) @ local.rotation)
    # Past half a turn the shortest way would flip to the other side from one frame to the next.
    for index in np.flatnonzero(shares > 0)[1:]:
        other = turns[index] - 2 * np.pi * unit(turns[index])
        flips = length(other - turns[index - 1]) < length(turns[index] - turns[index - 1])
        turns[index, flips] = other[flips]
    rotation = wanted.rotation @ from_rotation_vector((1 - weights) * turns)
    translation = local.translation + weights * (wanted.translation - local.translation)
    return in_world(tree, Transform(rotation, translation))


def _grounding(
    ground: Ground, fallen: Transform, mixed: Transform, shares: Array, start: int
) -> Array:
    """The shifts (frames from `start`, 3) that stand the `mixed` links on the ground.

    The height above the ground is blended instead of the pelvis's, and the feet take the straight
    way. A body that is in the air at both ends is only kept out of the ground.
    """
    doll = ground.doll
    animated, stature = doll.animated.links, doll.subject.stature
    begins, feet, ends = (feet_of(doll, links) for links in (fallen, mixed, animated))
    shifts = (begins + shares[:, None] * (ends - begins) - feet)[start:] * (1, 1, 0)
    for index, shift in enumerate(shifts[1:-1], start + 1):
        bodies = [ground.underside(links[index]) for links in (fallen, animated)]
        ceiling = ground.ceiling(index, bodies)
        down, up = (ground.clearance(index, body, ceiling) for body in bodies)
        wanted = down + shares[index] * (up - down)
        grounded = np.interp(min(down, up) / stature, (_GROUNDED, _AIRBORNE), (1, 0))
        shift *= grounded
        height = ground.clearance(index, ground.underside(mixed[index]) + shift, ceiling)
        shift[2] = max(grounded * (wanted - height), min(wanted, 0) - height)
    return shifts
