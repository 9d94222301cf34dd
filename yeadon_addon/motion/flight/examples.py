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
from ...optimize.least_squares import forward_differences, least_squares
from ..time_series import eased
from .integration import STEP_RATE
from .mass_distribution import mass_distribution
from .simulation import Flight, Launch, simulate

DEFAULT_BODY = "male"
RATE_RANGE = (5.0, 10_000.0)
_FITTING_RATE = 120.0
_ITERATIONS, _FIRST_DAMPING, _DIFFERENCE_STEP = 12, 1e-4, 1e-5
_TOLERANCE = 1e-5  # revolutions
_DELAY_UNIT, _LONGEST_DELAY = 0.05, 0.2  # seconds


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
        """The angles (times, hinges) in radians. An angle is zero until it has a key."""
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
    """The flight from the floor at the origin back to the floor, at `rate` frames a second."""
    check_rate(rate, *RATE_RANGE)
    subject = subject_of(body)
    momentum, delay = fit_example(example, subject)
    fitted = _turning(example, subject, momentum, delay, _FITTING_RATE, example.duration)
    end = fitted.com[-1] - (0, example.travel, _lowest(subject, fitted.motion.links[-1]))
    steps, every = int(example.duration * rate + 1e-6), ceil(STEP_RATE / rate)
    flight = _turning(example, subject, momentum, delay, every * rate, steps / rate)
    return flight.ending_at(end, example.duration, gravity).on_frames(every, first_frame=1)


def fit_example(example: Example, subject: Subject) -> tuple[float, float]:
    """The angular momentum to the left, and the delay in seconds, that give the example's turns.

    Arms that are too light for the body's girth cannot make the twist; it then comes out short.
    """
    if not example.somersaults:
        return 0.0, 0.0
    wanted = np.array([example.somersaults, *([] if example.twists is None else [example.twists])])
    count, duration = len(wanted), example.duration
    start = keyed_motion(example, subject, 0.0, _FITTING_RATE, duration)
    moment = 1 / np.mean(1 / mass_distribution(subject.tree.inertias, start).inertia[:, 0, 0])
    usual = moment * tau * example.somersaults / duration

    def launch(x: Array) -> tuple[float, float]:
        """The unknowns are scaled, so that a step of 1 is long for either."""
        return float(usual * x[0]), float(_DELAY_UNIT * x[1:].sum())

    def residuals(trials: Array) -> Array:
        flights = (_turning(example, subject, *launch(x), _FITTING_RATE, duration) for x in trials)
        turns = np.array([(flight.somersaults, flight.twists) for flight in flights])
        return turns[:, :count] - wanted

    bounds = np.array([np.inf, _LONGEST_DELAY / _DELAY_UNIT])[:count]
    (found,), left = least_squares(
        lambda trials, _: forward_differences(residuals, trials, _DIFFERENCE_STEP),
        np.eye(1, count),
        iterations=_ITERATIONS,
        damping=_FIRST_DAMPING,
        tolerance=_TOLERANCE,
        max_step=1.0,
        advance=lambda x, step: np.clip(x + step, -bounds, bounds),
    )
    if np.abs(left).max() < 10 * _TOLERANCE:
        return launch(found)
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
