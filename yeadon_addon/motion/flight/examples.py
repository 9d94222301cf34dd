"""Flights from keyed joint angles, fitted so that any body lands them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import pairwise
from math import ceil, degrees, radians, tau
from typing import NamedTuple

import numpy as np

from ...body.body import Body
from ...body.subject import Subject, subject_of
from ...errors import Finding, Severity, YeadonError
from ...mechanics import kinematics
from ...mechanics.arrays import Array
from ...mechanics.dynamics import GRAVITY
from ...mechanics.motion import Motion, check_rate
from ...mechanics.rotations import from_quaternion
from ...mechanics.transform import Transform
from ...mechanics.tree import Hinge, Tree
from ...optimize.least_squares import forward_differences, least_squares
from ..contacts.floor import lowest_corner
from ..thresholds import FASTEST_BOUNCE
from ..time_series import eased
from .angles import body_angles
from .checks import floor_findings, take_off_findings
from .integration import STEP_RATE, Integrator
from .mass_distribution import mass_distribution
from .simulation import Flight, Launch, simulate

DEFAULT_BODY, DEFAULT_RATE = "male", 60.0
RATE_RANGE = (5.0, 10_000.0)
PEAK_SPEED = 15 / 8  # of an eased move, over its mean speed
SHORTEST_MOVE = 0.05  # seconds, which the fitting rate still resolves
MISSED_TURN, TILTED_LANDING = 0.01, radians(3)  # revolutions and radians that get a warning
_JOINT_SPEED = radians(1000)  # assumed: an arm then sweeps half a circle in a third of a second
_FITTING_RATE = 120.0
_SHARES = np.geomspace(0.7, 1.4, 141)
_ROUNDING = 1e-3  # radians, and radians a second
_ITERATIONS, _FIRST_DAMPING, _DIFFERENCE_STEP = 12, 1e-4, 1e-5
_TOLERANCE = 1e-5  # revolutions
_DELAY_UNIT, _LONGEST_DELAY = 0.05, 0.2  # seconds


@dataclass(frozen=True)
class Key:
    """Each of the `angles`, in radians, eases from its previous key to this one.

    `give` is the share that this key takes of the delay that fits the twist to a body. `free`
    names what the optimizer may change: "time", and any of the angles.
    """

    time: float
    angles: Mapping[str, float]
    give: float = 0.0
    free: tuple[str, ...] = ()


class Move(NamedTuple):
    """The `angle` goes from the key numbered `start` to its next one, `end`."""

    angle: str
    start: int
    end: int


@dataclass(frozen=True)
class Example:
    """The body takes off upright and lands `travel` meters ahead, after these revolutions.

    `ranges` replace those of some joint angles. They and `max_joint_speed` are in radians.
    """

    title: str
    description: str
    duration: float
    keys: tuple[Key, ...]
    travel: float = 0.0
    somersaults: float = 0.0
    twists: float | None = None
    max_joint_speed: float = _JOINT_SPEED
    ranges: Mapping[str, tuple[float, float]] = field(default_factory=dict)

    @property
    def fitting_rate(self) -> float:
        """Samples a second, of which the last falls on the landing."""
        return ceil(_FITTING_RATE * self.duration - 1e-6) / self.duration

    def delayed(self, delay: float) -> "Example":
        """With each key shifted by its share of the `delay`, and no more give."""
        keys = (replace(key, time=key.time + key.give * delay, give=0.0) for key in self.keys)
        return replace(self, keys=tuple(keys))

    def range_of(self, hinge: Hinge) -> tuple[float, float]:
        return self.ranges.get(hinge.name, (hinge.lower, hinge.upper))

    def moves(self, tree: Tree) -> Iterator[Move]:
        for hinge in tree.hinges:
            own = (number for number, key in enumerate(self.keys) if hinge.name in key.angles)
            yield from (Move(hinge.name, *pair) for pair in pairwise(own))

    def change(self, move: Move) -> float:
        return self.keys[move.end].angles[move.angle] - self.keys[move.start].angles[move.angle]

    def seconds(self, move: Move, delay: float = 0.0) -> float:
        start, end = self.keys[move.start], self.keys[move.end]
        return end.time - start.time + (end.give - start.give) * delay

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


def fly_example(example: Example, body: Body, rate: float) -> Flight:
    """The flight from the floor at the origin back to the floor, at `rate` frames a second."""
    check_rate(rate, *RATE_RANGE)
    subject = subject_of(body)
    momentum, delay = fit_example(example, subject)
    fitted = _turning(example, subject, momentum, delay, example.fitting_rate, example.duration)
    end = fitted.com[-1] - (0, example.travel, lowest_corner(subject, fitted.motion.links[-1]))
    steps, every = int(example.duration * rate + 1e-6), ceil(STEP_RATE / rate)
    flight = _turning(example, subject, momentum, delay, every * rate, steps / rate)
    flight = flight.ending_at(end, example.duration, GRAVITY).on_frames(every, first_frame=1)
    doubts = *_misses(example, fitted), *_strains(example, subject.tree, delay)
    warnings = (Finding(Severity.WARNING, doubt) for doubt in doubts)
    inhuman = take_off_findings(subject, flight, np.array(GRAVITY), FASTEST_BOUNCE)
    return replace(flight, findings=(*warnings, *inhuman, *floor_findings(subject, flight)))


def fit_example(example: Example, subject: Subject) -> tuple[float, float]:
    """The angular momentum to the left, and the delay in seconds, that give the example's turns.

    Arms that are too light for the body's girth cannot make the twist; it then comes out short.
    """
    if not example.somersaults:
        return 0.0, 0.0
    fits_twist = example.twists is not None and any(key.give for key in example.keys)
    count, rate, duration = 1 + fits_twist, example.fitting_rate, example.duration
    wanted = np.array([example.somersaults, example.twists][:count])
    usual = _usual_momentum(example, subject)

    def launch(x: Array) -> tuple[float, float]:
        """The unknowns are scaled, so that a step of 1 is long for either."""
        return float(usual * x[0]), float(_DELAY_UNIT * x[1:].sum())

    def residuals(trials: Array) -> Array:
        flights = (_turning(example, subject, *launch(x), rate, duration) for x in trials)
        turns = np.array([(flight.somersaults, flight.twists) for flight in flights])
        return turns[:, :count] - wanted

    bounds = np.array([np.inf, _longest_delay(example, subject.tree) / _DELAY_UNIT])[:count]
    (found,), left = least_squares(
        lambda trials, _: forward_differences(residuals, trials, _DIFFERENCE_STEP),
        np.eye(1, count) * (1.0 if fits_twist else _likeliest_share(example, subject, usual)),
        iterations=_ITERATIONS,
        damping=_FIRST_DAMPING,
        tolerance=_TOLERANCE,
        max_step=1.0,
        advance=lambda x, step: np.clip(x + step, -bounds, bounds),
    )
    if np.abs(left).max() < (10 * _TOLERANCE if fits_twist else MISSED_TURN):
        return launch(found)
    if fits_twist:
        return fit_example(example.delayed(0.0), subject)
    raise YeadonError(f"No spin lands this body in the flight {example.title!r}.")


def _usual_momentum(example: Example, subject: Subject) -> float:
    """The angular momentum that would give the somersaults if the body did not twist."""
    start = keyed_motion(example, subject, 0.0, example.fitting_rate, example.duration)
    moment = 1 / np.mean(1 / mass_distribution(subject.tree.inertias, start).inertia[:, 0, 0])
    return float(moment * tau * example.somersaults / example.duration)


def landings(example: Example, subject: Subject, momenta: Array, rate: float) -> Array:
    """Somersault, tilt and twist (n, 3) at the end, for each of the `momenta` to the left."""
    motion = keyed_motion(example, subject, 0.0, rate, example.duration)
    integrator = Integrator(mass_distribution(subject.tree.inertias, motion), rate)
    pelvis = from_quaternion(integrator.quaternions(np.eye(3), np.outer(momenta, (1, 0, 0))))
    return body_angles(pelvis, np.eye(3))[:, -1]


def keyed_motion(
    example: Example, subject: Subject, delay: float, rate: float, duration: float
) -> Motion:
    """The joints alone: the pelvis stays upright, where the first pose stands on the floor."""
    tree, times = subject.tree, np.arange(round(duration * rate) + 1) / rate
    turns = kinematics.joint_rotations(tree, example.joint_angles(tree, times, delay))
    links = kinematics.link_frames(tree, turns)
    return Motion(Transform.of(translation=(0, 0, -lowest_corner(subject, links[0]))) @ links, rate)


def _turning(
    example: Example, subject: Subject, momentum: float, delay: float, rate: float, duration: float
) -> Flight:
    motion = keyed_motion(example, subject, delay, rate, duration)
    return simulate(subject, motion, Launch(np.zeros(3), np.array([momentum, 0, 0])), np.zeros(3))


def _likeliest_share(example: Example, subject: Subject, usual: float) -> float:
    """Of the `usual` momentum. With twist, several may give the somersaults, but other twists."""
    turns = landings(example, subject, usual * _SHARES, example.fitting_rate) / tau
    misses = np.abs(turns[:, 0] - example.somersaults)
    others = np.abs(turns[:, 2] - (turns[:, 2] if example.twists is None else example.twists))
    is_near = misses <= misses.min() + MISSED_TURN
    return float(_SHARES[np.where(is_near, misses + others, np.inf).argmin()])


def _longest_delay(example: Example, tree: Tree) -> float:
    """A longer one, either way, would squeeze a move to nothing."""
    longest = _LONGEST_DELAY
    for move in filter(example.change, example.moves(tree)):
        if squeeze := abs(example.keys[move.end].give - example.keys[move.start].give):
            longest = min(longest, max(example.seconds(move) - SHORTEST_MOVE, 0) / squeeze)
    return longest


def _misses(example: Example, flight: Flight) -> Iterator[str]:
    if example.twists is not None and abs(flight.twists - example.twists) > MISSED_TURN:
        yield (
            f"This body makes {flight.twists:.2f} twists, not {example.twists:g}. Change the keys, "
            "or optimize them with more that is free."
        )
    if example.somersaults and abs(tilt := flight.angles[-1, 1]) > TILTED_LANDING:
        yield f"The body lands with a tilt of {degrees(abs(tilt)):.0f}°."


def _strains(example: Example, tree: Tree, delay: float) -> Iterator[str]:
    ranges = {hinge.name: example.range_of(hinge) for hinge in tree.hinges}
    keyed = [(name, angle) for key in example.keys for name, angle in key.angles.items()]
    if absent := {name for name, angle in keyed if angle and name not in ranges}:
        yield f"{len(tree.names)} segments have no joint for {', '.join(sorted(absent))}."
    if beyond := {
        name
        for name, angle in keyed
        if name in ranges and abs(np.clip(angle, *ranges[name]) - angle) > _ROUNDING
    }:
        yield f"These angles leave their ranges: {', '.join(sorted(beyond))}."
    speeds = {
        move: PEAK_SPEED * abs(example.change(move)) / example.seconds(move, delay)
        for move in filter(example.change, example.moves(tree))
    }
    if max(speeds.values(), default=0) > example.max_joint_speed + _ROUNDING:
        fastest = max(speeds, key=speeds.__getitem__)
        yield (
            f"{fastest.angle} reaches {degrees(speeds[fastest]):.0f}° a second on its way to key "
            f"{fastest.end + 1}; max_joint_speed is {degrees(example.max_joint_speed):.0f}."
        )
