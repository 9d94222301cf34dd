"""Makes animated flights physically true, and keeps what the joints do in them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from math import degrees, isfinite

import numpy as np
from numpy.typing import ArrayLike

from ...body.subject import Subject
from ...errors import YeadonError
from ...mechanics.arrays import Array, transposed
from ...mechanics.dynamics import GRAVITY
from ...mechanics.motion import Motion
from ...mechanics.rotations import to_rotation_vector
from ...steps import Steps, finish
from ..ik.limbs import turn_about
from ..kinetics import center_of_mass
from ..thresholds import BLEND_SECONDS, EXACT_LANDING, LANDING_LEVEL, LONGEST_BLEND
from . import checks
from .aiming import aim
from .blending import blend, blend_length
from .editing import copied, overwrite
from .simulation import Flight, Launch, require_flyable, simulate


@dataclass(frozen=True, eq=False)
class RepairedFlight(Flight):
    """A flight with the `landing_error` that is left, in radians, which the ground blends out.

    `shift` and `turn` are the most that the center of mass and the pelvis have changed.
    """

    landing_error: float
    shift: float
    turn: float

    def figures(self) -> list[tuple[str, str]]:
        return [
            *super().figures(),
            ("Changed by", f"{100 * self.shift:.1f} cm, {degrees(self.turn):.1f}°"),
            ("Landing off by", f"{degrees(self.landing_error):.1f}°"),
        ]


@dataclass(frozen=True, eq=False)
class Repair:
    """The whole new `motion`, and its `flights` from first to last."""

    motion: Motion
    flights: tuple[RepairedFlight, ...]


def repair_flights(
    subject: Subject,
    motion: Motion,
    ranges: Sequence[tuple[int, int]],
    gravity: ArrayLike = GRAVITY,
    blend_seconds: float = BLEND_SECONDS,
) -> Repair:
    """The `motion` of `subject` with true flights, under `gravity` in m/s², and those flights.

    `ranges` are each flight's first and last airborne frame; the frames just outside are its
    take-off and landing. Each flight is blended into the ground over at least `blend_seconds`.
    """
    return finish(repair_steps(subject, motion, ranges, np.asarray(gravity), blend_seconds))


def repair_steps(
    subject: Subject,
    motion: Motion,
    ranges: Sequence[tuple[int, int]],
    gravity: Array,
    blend_seconds: float,
) -> Steps[Repair]:
    """As `repair_flights`, yielding the fraction done before each flight."""
    if not (isfinite(blend_seconds) and blend_seconds > 0):
        raise YeadonError(f"The blend is {blend_seconds:g}; expected more than 0 seconds.")
    spans = [_span(motion, *frames) for frames in sorted(ranges)]
    for (_, landing), (take_off, _) in pairwise(spans):
        if take_off < landing:
            raise YeadonError(f"Two flights overlap at frame {landing}; join them into one.")
    edges = [motion.first_frame, *(frame for span in spans for frame in span), motion.last_frame]
    least = max(2, round(blend_seconds * motion.rate))
    most = max(least, round(LONGEST_BLEND * motion.rate))
    motion, flights = copied(motion), []
    for index, (take_off, landing) in enumerate(spans):
        yield index / len(spans)
        flight = _repaired(subject, motion.between(take_off, landing), gravity)
        if before := min(most, take_off - edges[2 * index]):
            _blend_take_off(subject, motion, flight, gravity, least, before)
        if after := min(most, edges[2 * index + 3] - landing):
            _blend_landing(subject, motion, flight, gravity, least, after)
        overwrite(motion, take_off, flight.motion.links)
        flights.append(flight)
    return Repair(motion, tuple(flights))


def _span(motion: Motion, first: int, last: int) -> tuple[int, int]:
    """The frames of take-off and landing, within a clip that may begin or end in the air."""
    require_flyable(motion.between(first, last))
    return max(first - 1, motion.first_frame), min(last + 1, motion.last_frame)


def _repaired(subject: Subject, animated: Motion, gravity: Array) -> RepairedFlight:
    """The true flight. If it lands askew, the body leans about its feet, which hit their mark."""
    path, duration = center_of_mass(subject.tree.inertias, animated), animated.times[-1]
    turning = simulate(subject, animated, Launch(np.zeros(3), aim(subject, animated)))
    changes = turning.motion.links.rotation[:, 0] @ transposed(animated.links.rotation[:, 0])
    corners = np.vstack([contact.corners(animated.links[-1]) for contact in subject.contacts])
    lowest = corners[corners[:, 2] < corners[:, 2].min() + LANDING_LEVEL * subject.stature]
    end = turn_about(lowest.mean(axis=0), changes[-1]).apply(path[-1])
    flight = turning.ending_at(end, duration, gravity)
    turns = np.linalg.norm(to_rotation_vector(changes), axis=-1)
    findings = (
        *checks.take_off_findings(subject, flight, gravity),
        *checks.height_findings(subject, flight, path, gravity),
        *checks.floor_findings(subject, flight),
    )
    return RepairedFlight(
        **vars(replace(flight, findings=findings)),
        landing_error=float(turns[-1]),
        shift=float(np.linalg.norm(flight.com - path, axis=-1).max()),
        turn=float(turns.max()),
    )


def _blend_take_off(
    subject: Subject, motion: Motion, flight: Flight, gravity: Array, least: int, most: int
) -> None:
    take_off, launch = flight.motion.first_frame, flight.launch
    ground = Motion(motion.between(take_off - most, take_off).links[::-1], motion.rate)
    backward = Launch(gravity * 0.5 / motion.rate - launch.velocity, -launch.momentum)
    frames = blend_length(subject, ground, backward, -gravity[2], least)
    blended = blend(
        subject, ground.between(1, frames + 1), flight.motion.links[0], backward, frames
    )
    overwrite(motion, take_off - frames, blended[::-1])


def _blend_landing(
    subject: Subject, motion: Motion, flight: RepairedFlight, gravity: Array, least: int, most: int
) -> None:
    """Blends in place. Feet that land off their mark stay there for as long as they stand."""
    landing, launch = flight.motion.last_frame, flight.launch
    velocity = launch.velocity + gravity * (flight.duration + 0.5 / motion.rate)
    ground, onward = motion.between(landing, landing + most), Launch(velocity, launch.momentum)
    frames = blend_length(subject, ground, onward, -gravity[2], least)
    last = landing + frames if flight.landing_error < EXACT_LANDING else motion.last_frame
    blended = blend(subject, motion.between(landing, last), flight.motion.links[-1], onward, frames)
    overwrite(motion, landing, blended)
