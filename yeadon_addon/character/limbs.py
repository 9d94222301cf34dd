"""Finds arms and legs by hierarchy and geometry alone.

Two chains that leave one bone and have their joints at like distances are a pair of limbs. In each
chain, the three joints that best fit a human limb are its own; the rest are twist and helper bones.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise, permutations
from math import log, radians
from typing import NamedTuple

import numpy as np

from ..body.levels import SIDES
from ..mechanics.arrays import Array, across, dot, unit
from .hierarchy import NO_BONE, Hierarchy
from .names import TYPICAL_RATIOS
from .roles import ARM, LEG
from .skeleton import Skeleton

_SHORTEST_CHAIN = 0.1  # of the skeleton's size
_LARGEST_MISMATCH = 0.15
_WORST_COST = 15.0
_PLAIN_BEND = radians(10)
_MOST_CHAINS = 40  # from one bone
_MOST_PAIRS = 8
_MOST_JOINTS = 24  # a longer chain is a rope, a tail or a braid


class _Proportions(NamedTuple):
    """An adult limb's proportions, as shares of the length from its first joint to its third."""

    half_span: float  # from the midline to the first joint
    longest_lead: float  # of the chain before the first joint
    longest_end: float  # of the chain after the third


_PROPORTIONS = {ARM: _Proportions(0.32, 0.5, 0.45), LEG: _Proportions(0.11, 0.2, 0.35)}


class _Chain(NamedTuple):
    bones: list[int]
    points: Array
    along: Array  # the distance of each joint from the first, along the chain
    forks: list[bool]
    bends: Array  # how plainly the chain bends at each joint in any pose, from 0 to 1


class _Fit(NamedTuple):
    cost: float
    bones: tuple[int, ...]


def guess_limbs(hierarchy: Hierarchy, posed: Sequence[Skeleton] = ()) -> dict[str, int]:
    """The bones of the arms and legs by role, or none. Which side is which is arbitrary.

    The same skeleton in other poses shows which bones are joints, since twist bones never bend.
    """
    poses = np.array([skeleton.heads for skeleton in (hierarchy.skeleton, *posed)])
    pairs = sorted(
        _pairs(hierarchy, poses), key=lambda pair: pair[0] - pair[1].along[-1] / hierarchy.size
    )
    fits = [
        (mismatch, {kinds: (_fit(one, two, kinds), _fit(two, one, kinds)) for kinds in (ARM, LEG)})
        for mismatch, one, two in pairs[:_MOST_PAIRS]
    ]
    best: tuple[float, dict[str, int]] = _WORST_COST, {}
    for (arm_mismatch, as_arms), (leg_mismatch, as_legs) in permutations(fits, 2):
        arms, legs = as_arms[ARM], as_legs[LEG]
        if _span(hierarchy, arms) @ _span(hierarchy, legs) < 0:
            arms = arms[1], arms[0]
        roles = {
            kind + side: bone
            for kinds, pair in ((ARM, arms), (LEG, legs))
            for side, fit in zip(SIDES, pair, strict=True)
            for kind, bone in zip(kinds, fit.bones, strict=True)
        }
        cost = sum(fit.cost for fit in (*arms, *legs)) + 10 * (arm_mismatch + leg_mismatch)
        if len(set(roles.values())) == len(roles):
            best = min(best, (cost + _body_cost(hierarchy, roles), roles), key=lambda b: b[0])
    return best[1]


def _pairs(hierarchy: Hierarchy, poses: Array) -> Iterator[tuple[float, _Chain, _Chain]]:
    for fork, children in hierarchy.children.items():
        chains = [_chain(hierarchy, child, poses) for child in children if len(children) > 1]
        long = [
            chain
            for chain in chains
            if 3 <= len(chain.bones) <= _MOST_JOINTS
            and chain.along[-1] > _SHORTEST_CHAIN * hierarchy.size
        ]
        longest = sorted(long, key=lambda chain: -chain.along[-1])[:_MOST_CHAINS]
        for one, two in combinations(longest, 2):
            origin = None if fork == NO_BONE else hierarchy.skeleton.heads[fork]
            if (mismatch := _mismatch(one, two, origin)) < _LARGEST_MISMATCH:
                yield mismatch, one, two


def _mismatch(one: _Chain, two: _Chain, fork: Array | None) -> float:
    """The asymmetry of two chains, 0 if mirrored. Lengths count most: a pose may be lopsided."""
    length = max(one.along[-1], two.along[-1])
    gaps = np.abs(one.along[:, None] - two.along)
    spacing = np.concatenate([gaps.min(axis=0), gaps.min(axis=1)]).mean()
    opposite = two.points[gaps.argmin(axis=1)]
    normal = unit((one.points - opposite).sum(axis=0))
    middle = (one.points + opposite).mean(axis=0) / 2
    mirrored = one.points - 2 * ((one.points - middle) @ normal)[:, None] * normal
    asymmetry = np.linalg.norm(mirrored - opposite, axis=1).mean()
    if fork is not None:
        asymmetry += abs((fork - middle) @ normal)
    return float((spacing + 0.3 * asymmetry) / length)


def _chain(hierarchy: Hierarchy, start: int, poses: Array) -> _Chain:
    bones, heads = hierarchy.chain(start), hierarchy.skeleton.heads
    points = heads[bones]
    steps = np.linalg.norm(np.diff(points, axis=0), axis=1)
    forks = np.zeros(len(bones), dtype=bool)
    for joint, bone in enumerate(bones):
        starts = heads[hierarchy.children[bone]]
        if len(starts) > 1:
            # Children that all start at one other point fork there, as CMU's hand and thumb do.
            is_later = np.ptp(starts, axis=0).max() < 0.01 * steps[min(joint, len(steps) - 1)]
            forks[min(joint + is_later, len(steps))] = True
    along = np.concatenate([[0.0], steps.cumsum()])
    return _Chain(bones, points, along, forks.tolist(), _bends(poses[:, bones]))


def _bends(points: Array) -> Array:
    """How much the angle at each of the joints `points` (poses, joints, 3) changes, from 0 to 1."""
    directions = unit(np.diff(points, axis=1))
    angles = np.arccos(np.clip(dot(directions[:, :-1], directions[:, 1:]), -1, 1))
    bends = np.zeros(points.shape[1])
    bends[1:-1] = np.minimum(np.ptp(angles, axis=0) / _PLAIN_BEND, 1.0)
    return bends


def _fit(chain: _Chain, other: _Chain, kinds: tuple[str, str, str]) -> _Fit:
    return min(
        _Fit(_cost(chain, other, kinds, joints), tuple(chain.bones[joint] for joint in joints))
        for joints in combinations(range(len(chain.bones)), 3)
    )


def _cost(
    chain: _Chain, other: _Chain, kinds: tuple[str, str, str], joints: tuple[int, int, int]
) -> float:
    first, middle, last = joints
    points, along, typical = chain.points, chain.along, _PROPORTIONS[kinds]
    upper, lower = (float(np.linalg.norm(points[a] - points[b])) for a, b in pairwise(joints))
    if min(upper, lower) < 0.05 * along[-1]:
        return np.inf
    length = upper + lower
    opposite = other.points[np.abs(other.along - along[first]).argmin()]
    half_span = float(np.linalg.norm(points[first] - opposite)) / 2 / length
    # A twist bone lies on its limb's line; any other skipped bone is more likely a joint.
    bends = sum(
        np.linalg.norm(
            across(points[a + 1 : b] - points[a], unit(points[b] - points[a])), axis=1
        ).sum()
        for a, b in pairwise(joints)
    )
    past_the_digits = any(
        chain.forks[joint] and along[joint] - along[middle] > 0.45 * lower
        for joint in range(middle + 1, last)
    )
    # Before the first joint the chain moves out from the midline, not along the limb.
    lead = points[first] - points[max(first - 1, 0)]
    outward = abs(lead @ unit(points[first] - opposite))
    starts_late = np.linalg.norm(lead) > max(0.1 * length, 2.5 * outward)
    return float(
        2 * log(lower / upper / TYPICAL_RATIOS[kinds]) ** 2
        + 0.5 * log(max(half_span, 0.01) / typical.half_span) ** 2
        + 4 * max(0.0, along[first] / length - typical.longest_lead)
        + 4 * max(0.0, (along[-1] - along[last]) / length - typical.longest_end)
        + 12 * bends / length
        + 1.0 * (chain.bends[first + 1 : last].sum() - chain.bends[middle])
        + 1.0 * max(0.0, chain.bends[:first].max(initial=0.0) - chain.bends[first])
        + 0.03 * (last - first - 2)
        + 1.0 * past_the_digits
        + 0.5 * starts_late
        - 0.15 * chain.forks[last]
        - 1e-3 * last  # of bones that start at one point, the last has all their turns
    )


def _span(hierarchy: Hierarchy, pair: tuple[_Fit, _Fit]) -> Array:
    return np.subtract(*hierarchy.skeleton.heads[[fit.bones[0] for fit in pair]])


def _body_cost(hierarchy: Hierarchy, roles: dict[str, int]) -> float:
    """A cost that tells limbs from wings, skirts and braids, and a body from one upside down."""
    skeleton = hierarchy.skeleton
    shoulders, hips, ankles = (
        skeleton.heads[[roles[kind + side] for side in SIDES]].mean(axis=0)
        for kind in ("upper_arm", "thigh", "foot")
    )
    trunk = float(np.linalg.norm(shoulders - hips))
    arm, leg = (
        sum(skeleton.distance(roles[a + "_l"], roles[b + "_l"]) for a, b in pairwise(kinds))
        for kinds in (ARM, LEG)
    )
    if not (trunk and arm and leg):
        return np.inf
    lean = float(np.linalg.norm(unit(shoulders - hips) - unit(hips - ankles)))
    return float(
        2 * log(arm / trunk / 1.1) ** 2 + 2 * log(leg / trunk / 1.7) ** 2 + min(12 * lean**2, 3.0)
    )
