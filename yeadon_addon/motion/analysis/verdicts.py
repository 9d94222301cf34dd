"""What is physically wrong with a motion, stretch by stretch, in an animator's words.

The margins are wide enough that captured motion, with its noise and a body that is not quite the
performer's, comes out mostly clean.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from ...mechanics.arrays import Array, IntArray, Mask
from ...mechanics.motion import Motion
from ..contacts import Contacts
from ..kinetics import Kinetics
from ..stretches import stretches
from .ground import Ground
from .joint_loads import JointLoads

_SHORTEST = 0.08  # seconds; anything briefer is taken for noise
_SHORTEST_TIPPING = 0.15
_BRIDGE = 0.1  # seconds between two stretches that count as one
_BALANCE_MARGIN = 0.012  # statures
_BALANCE_MARGIN_PER_SWAY = 0.35  # more, by the distance from the center of mass's projection
_FORCE_MARGIN = 0.15  # body weights
_AIR_MARGIN = 0.25
_AIR_AVERAGING = 0.05  # seconds before and after
_SPIN_MARGIN = 0.25  # of the flight's own angular momentum
_LEAST_SPIN_CHANGE = 0.04  # times mass and stature squared, a second
_LEAK = 0.4  # periods of the cut-off, over which the filter smears a landing into the flight
# The table is of held efforts. For a moment a stretched muscle and its tendon bear much more.
OVERLOAD = 2.0

_AIR_WORDS = (  # for a force that is upward, downward or level
    ("Hangs in the air", " If it stands on something, set a contact."),
    ("Falls too fast", ""),
    ("Changes course in the air", ""),
)
_JOINT_WORDS = {"lumbar": "lower back", "thoracic": "upper back"}
_SIDE_WORDS = {"l": "left ", "r": "right ", "": ""}


class Problem(StrEnum):
    OFF_BALANCE = "off_balance"
    SLIPS = "slips"
    FLOOR_PULLS = "floor_pulls"
    HANGS_IN_AIR = "hangs_in_air"
    SPIN_CHANGES = "spin_changes"
    TOO_STRONG = "too_strong"


@dataclass(frozen=True)
class Verdict:
    """A problem from frame `first` to `last`, inclusive, at its greatest on frame `worst`."""

    problem: Problem
    first: int
    last: int
    worst: int
    title: str
    detail: str

    @property
    def frames(self) -> str:
        return f"{self.first}" if self.first == self.last else f"{self.first}-{self.last}"

    def __str__(self) -> str:
        return f"Frames {self.frames}: {self.title}. {self.detail}"


@dataclass(frozen=True, eq=False)
class Judge:
    """All that the verdicts rest on."""

    motion: Motion
    kinetics: Kinetics
    contacts: Contacts
    ground: Ground
    joints: JointLoads
    stature: float
    friction: float
    cutoff: float

    def verdicts(self) -> tuple[Verdict, ...]:
        found = [
            *self._off_balance(),
            *self._slips(),
            *self._floor_pulls(),
            *self._hangs_in_air(),
            *self._spin_changes(),
            *self._too_strong(),
        ]
        return tuple(sorted(found, key=lambda verdict: verdict.first))

    def _off_balance(self) -> Iterator[Verdict]:
        ground = self.ground
        sway = np.linalg.norm(ground.zmp - self.kinetics.com[:, :2], axis=-1)
        allowed = _BALANCE_MARGIN * self.stature + _BALANCE_MARGIN_PER_SWAY * sway
        # Under a light load a small error in the moment throws the point far.
        tipping = -ground.margin * np.minimum(self._force[:, 2], 1.0)
        moment = np.where(tipping > allowed, -ground.margin * self._force[:, 2], 0)
        for run, _ in self._exceeding(tipping - allowed, shortest=_SHORTEST_TIPPING):
            worst = run.start + int(moment[run].argmax())
            outward = ground.zmp[worst] - ground.shares[worst] @ ground.points[worst]
            outside = -100 * ground.margin[run][ground.margin[run] < 0]
            direction = _direction(self.motion.links.rotation[worst, 0], outward)
            yield self._verdict(
                Problem.OFF_BALANCE,
                run,
                worst,
                f"Off balance by {np.median(outside):.0f} cm",
                f"The body would tip {direction}: it needs support where it has none.",
            )

    def _slips(self) -> Iterator[Verdict]:
        sideways, upward = np.linalg.norm(self._force[:, :2], axis=-1), self._force[:, 2]
        excess = sideways - self.friction * upward - _FORCE_MARGIN
        for run, worst in self._exceeding(excess, ~self.contacts.airborne & (upward > 0)):
            yield self._verdict(
                Problem.SLIPS,
                run,
                worst,
                "Feet would slip",
                f"They push along the floor with {sideways[worst]:.0%} of body weight, and grip "
                f"with only {self.friction * upward[worst]:.0%}.",
            )

    def _floor_pulls(self) -> Iterator[Verdict]:
        pull = -self._force[:, 2]
        for run, worst in self._exceeding(pull - _FORCE_MARGIN, ~self.contacts.airborne):
            yield self._verdict(
                Problem.FLOOR_PULLS,
                run,
                worst,
                "The floor would have to pull",
                f"The body drops faster than it can fall, by {pull[worst]:.0%} of its weight.",
            )

    def _hangs_in_air(self) -> Iterator[Verdict]:
        # Averaged, since noise pushes both ways and a wrong path only one.
        free, reach = self._free_flight, round(_AIR_AVERAGING * self.motion.rate)
        totals = np.array([_sum_nearby(part * free, reach) for part in self._force.T])
        force = totals / np.maximum(_sum_nearby(free, reach), 1)
        size = np.linalg.norm(force, axis=0)
        faults = _air_faults(force)
        for run, _ in self._exceeding(size - _AIR_MARGIN, free):
            longest = _telling_piece(force[:, run])
            worst = run.start + longest.start + int(size[run][longest].argmax())
            title, hint = _AIR_WORDS[faults[worst]]
            yield self._verdict(
                Problem.HANGS_IN_AIR,
                run,
                worst,
                title,
                f"Nothing touches the floor, yet the motion needs a force of "
                f"{size[run].mean():.0%} of body weight, on average.{hint}",
            )

    def _spin_changes(self) -> Iterator[Verdict]:
        least = _LEAST_SPIN_CHANGE * self.kinetics.mass * self.stature**2
        for run in stretches(self._free_flight, _SHORTEST * self.motion.rate):
            momentum = self.kinetics.angular_momentum[run]
            usual = np.median(momentum, axis=0)
            strays = np.linalg.norm(momentum - usual, axis=-1)
            if strays.max() > max(least, _SPIN_MARGIN * np.linalg.norm(usual)):
                yield self._verdict(
                    Problem.SPIN_CHANGES,
                    run,
                    run.start + int(strays.argmax()),
                    "Spin changes in flight",
                    f"Angular momentum cannot change in the air, yet strays by {strays.max():.0f} "
                    f"from its usual {np.linalg.norm(usual):.0f} kg·m²/s.",
                )

    def _too_strong(self) -> Iterator[Verdict]:
        loads = self.joints.loads
        for run, worst in self._exceeding(loads.max(axis=1) - OVERLOAD):
            joint = self.joints.names[loads[worst].argmax()]
            yield self._verdict(
                Problem.TOO_STRONG,
                run,
                worst,
                "Beyond human strength",
                f"The {joint_words(joint)} needs {loads[worst].max():.1f} times the torque "
                "that it can hold.",
            )

    @property
    def _force(self) -> Array:
        return self.ground.force / self.ground.weight

    @property
    def _free_flight(self) -> Mask:
        """The airborne frames that no take-off or landing reaches through the filter."""
        leak = round(_LEAK * self.motion.rate / self.cutoff) if self.cutoff else 0
        return _sum_nearby(~self.contacts.airborne, min(1 + leak, len(self.motion))) == 0

    def _exceeding(
        self, excess: Array, where: Mask | bool = True, shortest: float = _SHORTEST
    ) -> Iterator[tuple[slice, int]]:
        """The stretches in which `excess` is positive, each with the index of its greatest."""
        rate, over = self.motion.rate, (excess > 0) & where
        for run in stretches(over, bridge=_BRIDGE * rate):
            if over[run].sum() >= min(shortest * rate, len(over)):
                yield run, run.start + int(np.where(over[run], excess[run], 0).argmax())

    def _verdict(
        self, problem: Problem, run: slice, worst: int, title: str, detail: str
    ) -> Verdict:
        first = self.motion.first_frame
        return Verdict(
            problem, first + run.start, first + run.stop - 1, first + worst, title, detail
        )


def _sum_nearby(values: Array | Mask, reach: int) -> Array:
    return np.convolve(values, np.ones(2 * reach + 1))[reach : reach + len(values)]


def joint_words(name: str) -> str:
    kind, _, side = name.partition("_")
    return _SIDE_WORDS[side] + _JOINT_WORDS.get(kind, kind)


def _direction(pelvis: Array, outward: Array) -> str:
    """By the pelvis's left, which stays level however far the body bends forward."""
    left = pelvis[:2, 0]
    leftward, forward = left @ outward, left[1] * outward[0] - left[0] * outward[1]
    if abs(forward) >= abs(leftward):
        return "forward" if forward > 0 else "backward"
    return "to its left" if leftward > 0 else "to its right"


def _air_faults(force: Array) -> IntArray:
    """Which of `_AIR_WORDS` fits each force (3, ...)."""
    return np.argmax([force[2], -force[2], np.linalg.norm(force[:2], axis=0)], axis=0)


def _telling_piece(force: Array) -> slice:
    """The longest stretch of the fault that the mean of `force` (3, frames) shows.

    A hang between sharp corners needs no force on average, so there any fault counts.
    """
    faults, mean = _air_faults(force), force.mean(axis=1)
    usual = _air_faults(mean)
    is_clear = np.linalg.norm(mean) > _AIR_MARGIN and usual in faults
    kinds = [usual] if is_clear else range(len(_AIR_WORDS))
    pieces = [piece for kind in kinds for piece in stretches(faults == kind)]
    return max(pieces, key=lambda piece: piece.stop - piece.start)
