"""Joins a changed flight to the ground before and after it, with no pop and no sliding feet.

Both sides are treated alike: frames count away from the flight, so time runs backward before it.
The body starts with the flight's place and momentum and eases into the animation, while the limbs
that are on the floor bend to stay there.
"""

import numpy as np

from ...body.subject import Subject
from ...mechanics.arrays import Array
from ...mechanics.motion import Motion
from ...mechanics.rotations import from_rotation_vector, slerp, to_rotation_vector
from ...mechanics.transform import Transform
from ..ik.limbs import Limb, limbs_of, turn_about
from ..kinetics import center_of_mass, kinetics_of
from ..thresholds import EXTRA_LEAN, FASTEST_CROUCH, FREE_HEIGHT, HELD_HEIGHT, WIDEST_LEAN
from .simulation import Launch

_ROUNDS = 5
_SLIDING_PARTS = np.array([False, False, True, True, True, False])  # of a turn, then a shift


def blend(
    subject: Subject, ground: Motion, arrival: Transform, launch: Launch, frames: int
) -> Transform:
    """`ground`, changed over as many `frames` to start in the pose `arrival`.

    Its first step goes on with `launch`, so the floor takes over no sooner than the second.
    """
    inertias, rate = subject.tree.inertias, ground.rate
    move = arrival[0] @ ground.links[0, 0].inverse()
    stance = _Stance(subject, ground.links, move, frames)
    com = center_of_mass(inertias, ground)
    shares = np.minimum(np.arange(len(ground)) / frames, 1.0)[:, None]
    turns, shifts = np.hsplit(_fading(shares) * _gap(move, com[0]), 2)
    spin, velocity = _rate_gap(subject, ground, launch)
    surge = _surge(shares, rate)
    shifts = shifts + surge * velocity
    path = com + shifts
    # A spin that the animation does not lead up to is gained quickly, not by leaning far back.
    haste = np.clip(surge.max() * np.linalg.norm(spin) / WIDEST_LEAN, 1, max(frames / 2, 1))
    surge = _surge(np.minimum(haste * shares, 1), rate)
    # Limbs that stay behind hold the body back, so the trunk must move a little more.
    more = np.zeros(3)
    for _ in range(_ROUNDS):
        turned = turn_about(com, from_rotation_vector(turns + surge * (spin + more)))
        moves = Transform(turned.rotation, turned.translation + shifts)
        posed = Motion(stance.keep(moves[:, None] @ ground.links), rate)
        shifts = shifts + (path - center_of_mass(inertias, posed)) * (shares < 1)
        more = more + _rate_gap(subject, posed, launch)[0]
        more /= max(1, surge.max() * np.linalg.norm(more) / EXTRA_LEAN)
    return posed.links


def gentle_frames(subject: Subject, ground: Motion, launch: Launch, fall: float, least: int) -> int:
    """As many of `ground`'s as it takes to crouch for `launch` without outrunning the `fall`."""
    sinking, most = -_rate_gap(subject, ground, launch)[1][2], len(ground) - 1
    for frames in range(least, most):
        surge = _surge(np.linspace(0, 1, frames + 1)[:, None], ground.rate)
        peak = sinking * np.diff(surge, 2, axis=0).max() * ground.rate**2
        if fall <= 0 or peak < FASTEST_CROUCH * fall:
            return frames
    return most


class _Stance:
    """Where the hands and feet of `links` belong, if the first frame is displaced by `move`."""

    def __init__(self, subject: Subject, links: Transform, move: Transform, frames: int) -> None:
        self.limbs = limbs_of(subject)
        heights = np.array([limb.contact.corners(links)[..., 2].min(axis=1) for limb in self.limbs])
        lifts = (heights - heights.min(axis=0)) / subject.stature
        shares = np.clip((lifts - HELD_HEIGHT) / (FREE_HEIGHT - HELD_HEIGHT), 0, 1)
        # 0 where a limb is held to the floor, and 1 where it rides with the body.
        self.freedoms = shares**2 * (3 - 2 * shares)
        self.spots = [_spot(limb, links, move, frames, subject.stature) for limb in self.limbs]

    def keep(self, body: Transform) -> Transform:
        """`body` (frames, links), with its limbs bent to their places."""
        goals = [
            _between(spot, body[:, limb.holder], freedom)
            for limb, spot, freedom in zip(self.limbs, self.spots, self.freedoms, strict=True)
        ]
        body = self._within_reach(body, goals)
        for limb, goal in zip(self.limbs, goals, strict=True):
            body = limb.reaching(body, goal)
        return body

    def _within_reach(self, body: Transform, goals: list[Transform]) -> Transform:
        """Drawn toward each planted foot that its leg would be too short for."""
        tethers = [limb.tether(body, goal) for limb, goal in zip(self.limbs, goals, strict=True)]
        shift = np.zeros((len(body.translation), 3))
        for _ in range(_ROUNDS):
            for (span, reach), freedom in zip(tethers, self.freedoms, strict=True):
                excess = np.maximum(1 - reach / np.linalg.norm(span - shift, axis=-1), 0)
                shift += ((1 - freedom) * excess)[:, None] * (span - shift)
        return Transform(body.rotation, body.translation + shift[:, None])


def _rate_gap(subject: Subject, ground: Motion, launch: Launch) -> tuple[Array, Array]:
    """The spin and the velocity that `ground` lacks on its first step."""
    parts = ground.links.rotation, ground.links.translation
    halved = Transform(*(np.linspace(part[0], part[1], 3) for part in parts))
    step = kinetics_of(subject.tree.inertias, Motion(halved, 2 * ground.rate), cutoff=0)
    spin = np.linalg.solve(step.whole.inertia[0], launch.momentum - step.angular_momentum[1])
    return spin, launch.velocity - step.velocity[1]


def _gap(move: Transform, point: Array) -> Array:
    """`move` as a turn about `point`, and then a shift (6)."""
    return np.concatenate([to_rotation_vector(move.rotation), move.apply(point) - point])


def _fading(shares: Array) -> Array:
    """From 1 to 0, level at both ends."""
    return np.power(1 - shares, 3) * (1 + 3 * shares)


def _surge(shares: Array, rate: float) -> Array:
    """From 0 back to 0, with a first step at a rate of one."""
    surge = shares * (1 - shares) ** 3
    return surge / (rate * surge[1, 0] or 1.0)


def _spot(limb: Limb, links: Transform, move: Transform, frames: int, stature: float) -> Transform:
    """A foot that lands off its mark comes to lie as animated, but stays there until it lifts."""
    corners = limb.contact.corners(links)
    pivot = corners[:, corners[0, :, 2].argmin()]
    waited = np.arange(len(pivot)) / frames
    gone = np.maximum.accumulate(np.linalg.norm(pivot - pivot[0], axis=-1)) / stature
    lifted = (gone - HELD_HEIGHT) / (FREE_HEIGHT - HELD_HEIGHT)
    shares = np.where(_SLIDING_PARTS, lifted[:, None], waited[:, None])
    turns, shifts = np.hsplit(_gap(move, pivot[0]) * _fading(np.clip(shares, 0, 1)), 2)
    spot = turn_about(pivot, from_rotation_vector(turns)) @ links[:, limb.holder]
    return Transform(spot.rotation, spot.translation + shifts)


def _between(start: Transform, end: Transform, shares: Array) -> Transform:
    shift = shares[:, None] * (end.translation - start.translation)
    return Transform(slerp(start.rotation, end.rotation, shares), start.translation + shift)
