"""Flights from keyed joint angles, fitted so that any body lands them."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import pairwise
from math import ceil, tau

import numpy as np
from numpy.typing import ArrayLike

from ...body.body import Body
from ...body.subject import Subject, subject_of
from ...errors import YeadonError
from ...mechanics import kinematics
from ...mechanics.arrays import Array
from ...mechanics.dynamics import GRAVITY
from ...mechanics.motion import Motion, check_rate
from ...mechanics.transform import Transform
from ...mechanics.tree import Tree
from ..easing import eased
from .integration import STEP_RATE
from .shape import shape_of
from .simulation import Flight, Launch, simulate

DEFAULT_BODY = "male"
RATE_RANGE = (5.0, 10_000.0)
_FITTING_RATE = 120.0
_ROUNDS = 12
_FITTED = 1e-5  # revolutions
_NUDGE = 1e-5
_LONGEST_STRIDE, _LONGEST_DELAY = 0.05, 0.2  # seconds


@dataclass(frozen=True)
class Key:
    """Each of the `angles`, in radians, eases from its previous key to this one.

    `give` is the share that this key takes of the delay that fits the twist to a body.
    """

    time: float
    angles: Mapping[str, float]
    give: float = 0.0


@dataclass(frozen=True)
class Example:
    """The body takes off upright and lands `travel` meters ahead, after these revolutions."""

    title: str
    description: str
    duration: float
    keys: tuple[Key, ...]
    travel: float = 0.0
    somersaults: float = 0.0
    twists: float | None = None

    def joint_angles(self, tree: Tree, times: Array, delay: float = 0.0) -> Array:
        """(times, hinges). An angle is zero until it has a key."""
        angles = np.zeros((len(times), len(tree.hinges)))
        for column, hinge in enumerate(tree.hinges):
            own = [key for key in self.keys if hinge.name in key.angles]
            keys = [(key.time + key.give * delay, key.angles[hinge.name]) for key in own]
            angles[:, column] = keys[0][1] if keys else 0.0
            for (start, before), (end, after) in pairwise(keys):
                if after != before:
                    angles[:, column] += (after - before) * eased((times - start) / (end - start))
        return angles


def fly_example(example: Example, body: Body, rate: float, gravity: ArrayLike = GRAVITY) -> Flight:
    """From the floor at the origin, back to the floor, at `rate` frames a second."""
    check_rate(rate, *RATE_RANGE)
    subject = subject_of(body)
    momentum, delay = fit_example(example, subject)
    fitted = _turning(example, subject, momentum, delay, _FITTING_RATE, example.duration)
    end = fitted.com[-1] - (0, example.travel, _lowest(subject, fitted.motion.links[-1]))
    steps, every = int(example.duration * rate + 1e-6), ceil(STEP_RATE / rate)
    flight = _turning(example, subject, momentum, delay, every * rate, steps / rate)
    return flight.ending_at(end, example.duration, gravity).on_frames(every, first_frame=1)


def fit_example(example: Example, subject: Subject) -> tuple[float, float]:
    """The angular momentum to the left and the delay that give its turns, by Newton's method.

    Arms that are too light for the body's girth cannot make the twist; it then comes out short.
    """
    if not example.somersaults:
        return 0.0, 0.0
    wanted = np.array([example.somersaults, *([] if example.twists is None else [example.twists])])
    count, duration = len(wanted), example.duration
    start = keyed_motion(example, subject, 0.0, _FITTING_RATE, duration)
    moment = 1 / np.mean(1 / shape_of(subject.tree.inertias, start).inertia[:, 0, 0])
    usual = moment * tau * example.somersaults / duration

    def misses(unknowns: Array) -> Array:
        flight = _turning(
            example, subject, usual * unknowns[0], unknowns[1], _FITTING_RATE, duration
        )
        return np.array([flight.somersaults, flight.twists])[:count] - wanted

    unknowns = np.array([1.0, 0.0])
    for _ in range(_ROUNDS):
        miss = misses(unknowns)
        if np.abs(miss).max() < _FITTED:
            return float(usual * unknowns[0]), float(unknowns[1])
        slopes = [(misses(unknowns + _NUDGE * way) - miss) / _NUDGE for way in np.eye(2)[:count]]
        stride = np.linalg.lstsq(np.transpose(slopes), miss, rcond=None)[0]
        unknowns[:count] -= stride / max(1, np.abs(stride[1:]).sum() / _LONGEST_STRIDE)
        if abs(unknowns[1]) > _LONGEST_DELAY:
            break
    if example.twists is not None:
        return fit_example(replace(example, twists=None), subject)
    raise YeadonError(f"No spin lands this body in the example {example.title!r}.")


def keyed_motion(
    example: Example, subject: Subject, delay: float, rate: float, duration: float
) -> Motion:
    """The joints alone: the pelvis stays upright, where the first pose stands on the floor."""
    tree, times = subject.tree, np.arange(round(duration * rate) + 1) / rate
    turns = kinematics.joint_rotations(tree, example.joint_angles(tree, times, delay))
    links = kinematics.link_frames(tree, turns)
    return Motion(Transform.of(translation=(0, 0, -_lowest(subject, links[0]))) @ links, rate)


def _turning(
    example: Example, subject: Subject, momentum: float, delay: float, rate: float, duration: float
) -> Flight:
    motion = keyed_motion(example, subject, delay, rate, duration)
    return simulate(subject, motion, Launch(np.zeros(3), np.array([momentum, 0, 0])), np.zeros(3))


def _lowest(subject: Subject, links: Transform) -> float:
    return min(float(contact.corners(links)[:, 2].min()) for contact in subject.contacts)
