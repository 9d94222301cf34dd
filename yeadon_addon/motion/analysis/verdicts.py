"""What is physically wrong with a motion, stretch by stretch, in an animator's words."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from ...mechanics.arrays import Array, IntArray, Mask
from ...mechanics.motion import Motion
from .. import thresholds
from ..contacts import Contacts
from ..kinetics import Kinetics
from ..time_series import stretches
from .ground import Ground
from .joint_loads import JointLoads

_Fault = tuple[slice, int, str, str]  # its frames, the worst of them, a title and the detail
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
class VerdictRules:
    """One rule for each `Problem`, with the results that the rules read."""

    motion: Motion
    kinetics: Kinetics
    contacts: Contacts
    ground: Ground
    joints: JointLoads
    stature: float
    friction: float
    cutoff: float

    def verdicts(self) -> tuple[Verdict, ...]:
        """The faults found, in the order of their first frames."""
        start = self.motion.first_frame
        found = [
            Verdict(problem, start + run.start, start + run.stop - 1, start + worst, title, detail)
            for problem, check in _CHECKS.items()
            for run, worst, title, detail in check(self)
        ]
        return tuple(sorted(found, key=lambda verdict: verdict.first))

    def _off_balance(self) -> Iterator[_Fault]:
        ground = self.ground
        sway = np.linalg.norm(ground.zmp - self.kinetics.com[:, :2], axis=-1)
        allowed = thresholds.BALANCE_MARGIN * self.stature + thresholds.SWAY_MARGIN * sway
        # Under a light load a small error in the moment throws the point far.
        tipping = -ground.margin * np.minimum(self._force[:, 2], 1.0)
        moment = np.where(tipping > allowed, -ground.margin * self._force[:, 2], 0)
        for run, _ in self._exceeding(tipping - allowed, shortest=thresholds.SHORTEST_TIPPING):
            worst = run.start + int(moment[run].argmax())
            outward = ground.zmp[worst] - ground.shares[worst] @ ground.points[worst]
            outside = -100 * ground.margin[run][ground.margin[run] < 0]
            direction = _direction(self.motion.links.rotation[worst, 0], outward)
            detail = f"The body would tip {direction}: it needs support where it has none."
            yield run, worst, f"Off balance by {np.median(outside):.0f} cm", detail

    def _slips(self) -> Iterator[_Fault]:
        sideways, upward = np.linalg.norm(self._force[:, :2], axis=-1), self._force[:, 2]
        excess = sideways - self.friction * upward - thresholds.FORCE_MARGIN
        for run, worst in self._exceeding(excess, ~self.contacts.airborne & (upward > 0)):
            detail = (
                f"They push along the floor with {sideways[worst]:.0%} of body weight, and grip "
                f"with only {self.friction * upward[worst]:.0%}."
            )
            yield run, worst, "Feet would slip", detail

    def _floor_pulls(self) -> Iterator[_Fault]:
        pull = -self._force[:, 2]
        for run, worst in self._exceeding(pull - thresholds.FORCE_MARGIN, ~self.contacts.airborne):
            detail = f"The body drops faster than it can fall, by {pull[worst]:.0%} of its weight."
            yield run, worst, "The floor would have to pull", detail

    def _hangs_in_air(self) -> Iterator[_Fault]:
        free, reach = self._free_flight, round(thresholds.AIR_AVERAGING * self.motion.rate)
        totals = np.array([_sum_nearby(part * free, reach) for part in self._force.T])
        force = totals / np.maximum(_sum_nearby(free, reach), 1)
        size = np.linalg.norm(force, axis=0)
        faults = _air_faults(force)
        for run, _ in self._exceeding(size - thresholds.AIR_FORCE, free):
            longest = _dominant_fault(force[:, run])
            worst = run.start + longest.start + int(size[run][longest].argmax())
            title, hint = _AIR_WORDS[faults[worst]]
            detail = (
                f"Nothing touches the floor, yet the motion needs a force of "
                f"{size[run].mean():.0%} of body weight, on average.{hint}"
            )
            yield run, worst, title, detail

    def _spin_changes(self) -> Iterator[_Fault]:
        least = thresholds.LEAST_SPIN_CHANGE * self.kinetics.mass * self.stature**2
        for run in stretches(self._free_flight, thresholds.SHORTEST_FAULT * self.motion.rate):
            momentum = self.kinetics.angular_momentum[run]
            usual = np.median(momentum, axis=0)
            strays = np.linalg.norm(momentum - usual, axis=-1)
            if strays.max() > max(least, thresholds.SPIN_MARGIN * np.linalg.norm(usual)):
                detail = (
                    f"Angular momentum cannot change in the air, yet strays by {strays.max():.0f} "
                    f"from its usual {np.linalg.norm(usual):.0f} kg·m²/s."
                )
                yield run, run.start + int(strays.argmax()), "Spin changes in flight", detail

    def _too_strong(self) -> Iterator[_Fault]:
        loads = self.joints.loads
        for run, worst in self._exceeding(loads.max(axis=1) - thresholds.OVERLOAD):
            joint = self.joints.names[loads[worst].argmax()]
            detail = (
                f"The {joint_words(joint)} needs {loads[worst].max():.1f} times the torque "
                "that it can hold."
            )
            yield run, worst, "Beyond human strength", detail

    @property
    def _force(self) -> Array:
        return self.ground.force / self.ground.weight

    @property
    def _free_flight(self) -> Mask:
        """The airborne frames that no take-off or landing reaches through the filter."""
        leak = round(thresholds.FILTER_LEAK * self.motion.rate / self.cutoff) if self.cutoff else 0
        return _sum_nearby(~self.contacts.airborne, min(1 + leak, len(self.motion))) == 0

    def _exceeding(
        self, excess: Array, where: Mask | bool = True, shortest: float = thresholds.SHORTEST_FAULT
    ) -> Iterator[tuple[slice, int]]:
        """The stretches in which `excess` is positive, each with the index of its greatest."""
        rate, over = self.motion.rate, (excess > 0) & where
        for run in stretches(over, bridge=thresholds.FAULT_GAP * rate):
            if over[run].sum() >= min(shortest * rate, len(over)):
                yield run, run.start + int(np.where(over[run], excess[run], 0).argmax())


_CHECKS = {
    Problem.OFF_BALANCE: VerdictRules._off_balance,
    Problem.SLIPS: VerdictRules._slips,
    Problem.FLOOR_PULLS: VerdictRules._floor_pulls,
    Problem.HANGS_IN_AIR: VerdictRules._hangs_in_air,
    Problem.SPIN_CHANGES: VerdictRules._spin_changes,
    Problem.TOO_STRONG: VerdictRules._too_strong,
}


def _sum_nearby(values: Array | Mask, reach: int) -> Array:
    return np.convolve(values, np.ones(2 * reach + 1))[reach : reach + len(values)]


def joint_words(name: str) -> str:
    kind, _, side = name.partition("_")
    return _SIDE_WORDS[side] + _JOINT_WORDS.get(kind, kind)


def _direction(pelvis: Array, outward: Array) -> str:
    """The word for `outward`, by the pelvis's left, which stays level as the body bends."""
    left = pelvis[:2, 0]
    leftward, forward = left @ outward, left[1] * outward[0] - left[0] * outward[1]
    if abs(forward) >= abs(leftward):
        return "forward" if forward > 0 else "backward"
    return "to its left" if leftward > 0 else "to its right"


def _air_faults(force: Array) -> IntArray:
    """Which of `_AIR_WORDS` fits each force (3, ...)."""
    return np.argmax([force[2], -force[2], np.linalg.norm(force[:2], axis=0)], axis=0)


def _dominant_fault(force: Array) -> slice:
    """The longest stretch of the fault that the mean of `force` (3, frames) shows.

    A hang between sharp corners needs no force on average, so there any fault counts.
    """
    faults, mean = _air_faults(force), force.mean(axis=1)
    usual = _air_faults(mean)
    is_clear = np.linalg.norm(mean) > thresholds.AIR_FORCE and usual in faults
    kinds = [usual] if is_clear else range(len(_AIR_WORDS))
    pieces = [piece for kind in kinds for piece in stretches(faults == kind)]
    return max(pieces, key=lambda piece: piece.stop - piece.start)
