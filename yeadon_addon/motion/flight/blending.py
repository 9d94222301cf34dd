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

_ITERATIONS = 5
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
    phases = np.minimum(np.arange(len(ground)) / frames, 1.0)[:, None]
    turns, shifts = np.hsplit(_offset_blend(phases) * _offset(move, com[0]), 2)
    spin, velocity = _velocity_error(subject, ground, launch)
    bump = _velocity_blend(phases, rate)
    shifts = shifts + bump * velocity
    path = com + shifts
    # A spin that the animation does not lead up to is gained quickly, not by leaning far back.
    speedup = np.clip(bump.max() * np.linalg.norm(spin) / WIDEST_LEAN, 1, max(frames / 2, 1))
    bump = _velocity_blend(np.minimum(speedup * phases, 1), rate)
    # Limbs that stay behind hold the body back, so the trunk must move a little more.
    extra = np.zeros(3)
    for _ in range(_ITERATIONS):
        turned = turn_about(com, from_rotation_vector(turns + bump * (spin + extra)))
        moves = Transform(turned.rotation, turned.translation + shifts)
        posed = Motion(stance.keep(moves[:, None] @ ground.links), rate)
        shifts = shifts + (path - center_of_mass(inertias, posed)) * (phases < 1)
        extra = extra + _velocity_error(subject, posed, launch)[0]
        extra /= max(1, bump.max() * np.linalg.norm(extra) / EXTRA_LEAN)
    return posed.links


def blend_length(subject: Subject, ground: Motion, launch: Launch, fall: float, least: int) -> int:
    """The frames needed to crouch for `launch` without outrunning gravity, `fall` in m/s²."""
    sinking, most = -_velocity_error(subject, ground, launch)[1][2], len(ground) - 1
    for frames in range(least, most):
        bump = _velocity_blend(np.linspace(0, 1, frames + 1)[:, None], ground.rate)
        peak = sinking * np.diff(bump, 2, axis=0).max() * ground.rate**2
        if fall <= 0 or peak < FASTEST_CROUCH * fall:
            return frames
    return most


class _Stance:
    """Where the hands and feet of `links` belong, if the first frame is displaced by `move`."""

    def __init__(self, subject: Subject, links: Transform, move: Transform, frames: int) -> None:
        self.limbs = limbs_of(subject)
        heights = np.array([limb.contact.corners(links)[..., 2].min(axis=1) for limb in self.limbs])
        lifts = (heights - heights.min(axis=0)) / subject.stature
        raised = np.clip((lifts - HELD_HEIGHT) / (FREE_HEIGHT - HELD_HEIGHT), 0, 1)
        # 0 where a limb is held to the floor, and 1 where it rides with the body.
        self.releases = raised**2 * (3 - 2 * raised)
        self.holds = [_hold(limb, links, move, frames, subject.stature) for limb in self.limbs]

    def keep(self, body: Transform) -> Transform:
        """`body` (frames, links), with its limbs bent to their places."""
        goals = [
            _interpolated(hold, body[:, limb.holder], release)
            for limb, hold, release in zip(self.limbs, self.holds, self.releases, strict=True)
        ]
        body = self._within_reach(body, goals)
        for limb, goal in zip(self.limbs, goals, strict=True):
            body = limb.reaching(body, goal)
        return body

    def _within_reach(self, body: Transform, goals: list[Transform]) -> Transform:
        """`body`, drawn toward each planted foot that its leg would be too short for."""
        reaches = [limb.reach(body, goal) for limb, goal in zip(self.limbs, goals, strict=True)]
        shift = np.zeros((len(body.translation), 3))
        for _ in range(_ITERATIONS):
            for (span, reach), release in zip(reaches, self.releases, strict=True):
                excess = np.maximum(1 - reach / np.linalg.norm(span - shift, axis=-1), 0)
                shift += ((1 - release) * excess)[:, None] * (span - shift)
        return Transform(body.rotation, body.translation + shift[:, None])


def _velocity_error(subject: Subject, ground: Motion, launch: Launch) -> tuple[Array, Array]:
    """The spin and the velocity that `ground` lacks on its first step."""
    parts = ground.links.rotation, ground.links.translation
    halved = Transform(*(np.linspace(part[0], part[1], 3) for part in parts))
    step = kinetics_of(subject.tree.inertias, Motion(halved, 2 * ground.rate), cutoff=0)
    spin = np.linalg.solve(step.whole.inertia[0], launch.momentum - step.angular_momentum[1])
    return spin, launch.velocity - step.velocity[1]


def _offset(move: Transform, point: Array) -> Array:
    """`move` as a turn about `point`, and then a shift (6)."""
    return np.concatenate([to_rotation_vector(move.rotation), move.apply(point) - point])


def _offset_blend(phases: Array) -> Array:
    """Blend curve from 1 to 0, with zero slope at both ends."""
    return np.power(1 - phases, 3) * (1 + 3 * phases)


def _velocity_blend(phases: Array, rate: float) -> Array:
    """Blend curve that starts and ends at 0, with a slope of 1 a second over its first frame."""
    bump = phases * (1 - phases) ** 3
    return bump / (rate * bump[1, 0] or 1.0)


def _hold(limb: Limb, links: Transform, move: Transform, frames: int, stature: float) -> Transform:
    """Where a foot belongs: off its mark, it turns as animated but stays there until it lifts."""
    corners = limb.contact.corners(links)
    pivot = corners[:, corners[0, :, 2].argmin()]
    waited = np.arange(len(pivot)) / frames
    gone = np.maximum.accumulate(np.linalg.norm(pivot - pivot[0], axis=-1)) / stature
    lifted = (gone - HELD_HEIGHT) / (FREE_HEIGHT - HELD_HEIGHT)
    phases = np.where(_SLIDING_PARTS, lifted[:, None], waited[:, None])
    turns, shifts = np.hsplit(_offset(move, pivot[0]) * _offset_blend(np.clip(phases, 0, 1)), 2)
    hold = turn_about(pivot, from_rotation_vector(turns)) @ links[:, limb.holder]
    return Transform(hold.rotation, hold.translation + shifts)


def _interpolated(start: Transform, end: Transform, phases: Array) -> Transform:
    shift = phases[:, None] * (end.translation - start.translation)
    return Transform(slerp(start.rotation, end.rotation, phases), start.translation + shift)
