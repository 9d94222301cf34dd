"""What is amiss with a true flight, and how long it would have to last instead."""

from math import inf, sqrt, tau

import numpy as np

from ...body.subject import Subject
from ...errors import Finding, Severity
from ...mechanics.arrays import Array
from ..repair.retiming import steps_to_keep_height
from ..thresholds import (
    FASTEST_RISE,
    FASTEST_RUN,
    FASTEST_SPIN,
    FLOOR_DEPTH,
    PEAK_MARGIN,
    STRAIGHT_GYRATION,
)
from .simulation import Flight


def take_off_findings(
    subject: Subject, flight: Flight, gravity: Array, fastest_rise: float = FASTEST_RISE
) -> list[Finding]:
    """A warning if the take-off is inhuman, with the nearest duration at which it is not."""
    velocity, duration, fall = flight.launch.velocity, flight.duration, -gravity[2]
    straight = subject.tree.inertias.mass.sum() * (STRAIGHT_GYRATION * subject.stature) ** 2
    run = float(np.linalg.norm(velocity[:2]))
    spin = float(np.linalg.norm(flight.launch.momentum) / straight / tau)
    slowness = subject.time_scale  # a giant moves faster, and turns more slowly
    most_rise, most_run = fastest_rise * slowness, FASTEST_RUN * slowness
    most_spin = FASTEST_SPIN / slowness
    demands = (
        (velocity[2], most_rise, "m/s upward"),
        (run, most_run, "m/s along the floor"),
        (spin, most_spin, "straight somersaults a second"),
    )
    excesses = [
        f"{need:.1f} {unit} (the limit is {most:.3g})"
        for need, most, unit in demands
        if need > most
    ]
    if not excesses:
        return []
    shortest, longest = _durations_to_climb(flight.com[-1, 2] - flight.com[0, 2], most_rise, fall)
    shortest = max(shortest, duration * run / most_run, duration * spin / most_spin)
    rate = flight.motion.rate
    fewest, most = np.ceil(shortest * rate), np.floor(longest * rate)
    remedy = "No duration would fit: make the jump smaller, or give it fewer turns."
    if fewest <= most:
        remedy = f"{_lasting(np.clip(duration * rate, fewest, most), flight)} would fit."
    message = f"The take-off is inhuman, at {' and '.join(excesses)}. {remedy}"
    return [Finding(Severity.WARNING, message)]


def height_findings(
    subject: Subject, flight: Flight, animated: Array, gravity: Array
) -> list[Finding]:
    """A note if the `animated` center of mass peaks elsewhere, with the duration that it needs."""
    top, fall = animated[:, 2].max(), -gravity[2]
    if fall <= 0 or abs(top - flight.com[:, 2].max()) < PEAK_MARGIN * subject.stature:
        return []
    steps = steps_to_keep_height(animated[:, 2], fall, flight.motion.rate)
    message = (
        f"In this time the body rises {flight.rise:.2f} m, not the "
        f"{top - animated[0, 2]:.2f} m animated. {_lasting(steps, flight)} would keep that height."
    )
    return [Finding(Severity.NOTE, message)] if steps > 1 else []


def floor_findings(subject: Subject, flight: Flight) -> list[Finding]:
    """A warning if the body dips below both the ground that it leaves and that it lands on."""
    links = flight.motion.links
    points = [contact.corners(links) for contact in subject.contacts]
    lowest = np.hstack([*points, links.apply(subject.tree.inertias.com)])[..., 2].min(axis=1)
    depth = min(lowest[0], lowest[-1]) - lowest.min()
    message = (
        f"The body passes {100 * depth:.0f} cm into the floor on frame "
        f"{flight.motion.first_frame + lowest.argmin()}. A longer flight would rise higher."
    )
    return [Finding(Severity.WARNING, message)] if depth > FLOOR_DEPTH * subject.stature else []


def _durations_to_climb(height: float, speed: float, fall: float) -> tuple[float, float]:
    """The shortest and the longest in which a take-off at this `speed` ends `height` higher."""
    if fall <= 0:
        return height / speed, inf
    spare = speed**2 - 2 * fall * height
    if spare < 0:
        return inf, 0.0
    return (speed - sqrt(spare)) / fall, (speed + sqrt(spare)) / fall


def _lasting(steps: float, flight: Flight) -> str:
    change = round(steps) - (len(flight.motion) - 1)
    frames = (
        f"{abs(change)} frame{'s' * (abs(change) != 1)} {'longer' if change > 0 else 'shorter'}"
    )
    return f"A flight of {steps / flight.motion.rate:.2f} s, {frames},"
