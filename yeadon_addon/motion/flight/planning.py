"""Finds the flights of a whole clip, and gives the clip with those repaired or simulated."""

from dataclasses import dataclass, replace

import numpy as np

from ...body.subject import Subject
from ...errors import Finding, YeadonError
from ...mechanics.arrays import Array
from ...mechanics.motion import Motion
from ...steps import Steps
from ..analysis import AnalysisSettings
from ..clip_checks import (
    floor_findings,
    frame_rate_findings,
    misreadings,
    require_usable,
    without_glued_pose,
)
from ..contacts import detect_contacts, flights
from ..kinetics import center_of_mass
from .checks import take_off_findings
from .editing import carried_on, copied, overwrite
from .repair import repair_steps
from .simulation import FEWEST_FRAMES, Flight, Launch, simulate


@dataclass(frozen=True, eq=False)
class Plan:
    """The `motion` that is to replace the `animated` one, and its true `flights`.

    `rate_findings` doubt the frame rate, which helps with a captured file but not a keyed jump.
    The other `findings` tell how the clip was read.
    """

    animated: Motion
    motion: Motion
    flights: tuple[Flight, ...]
    rate_findings: tuple[Finding, ...] = ()
    findings: tuple[Finding, ...] = ()

    def nearest_flight(self, frame: int) -> Flight:
        def distance(flight: Flight) -> int:
            return max(flight.motion.first_frame - frame, frame - flight.motion.last_frame)

        return min(self.flights, key=distance)


def plan_repair(
    subject: Subject,
    animated: Motion,
    frames: tuple[int, int] | None,
    settings: AnalysisSettings,
    blend_seconds: float,
) -> Steps[Plan]:
    """Repair the airborne `frames`, or else each flight that the `settings` find."""
    require_usable(animated)
    take, findings = without_glued_pose(subject, animated)
    gravity = np.array(settings.gravity)
    contacts = detect_contacts(subject, take, settings.floor, -gravity[2], settings.contacts)
    ranges = [(a, b) for a, b in flights(contacts, take) if b - a + 1 >= FEWEST_FRAMES]
    findings += floor_findings(contacts, settings.floor, subject.stature)
    doubts = misreadings(subject, take, contacts, -gravity[2])
    if frames is None and (not ranges or contacts.airborne.all()):
        found = "never touches" if ranges else "never leaves"
        raise YeadonError(
            f"No jump is found: in frames {take.first_frame} to {take.last_frame} the body {found} "
            "the floor. Give the frames that are in the air.",
            doubts,
        )
    if frames is None and doubts:
        raise YeadonError(
            "The clip may be misread, so it is left as it is. To repair a flight all the same, "
            "give the frames that are in the air.",
            doubts,
        )
    ranges = ranges if frames is None else [frames]
    repair = yield from repair_steps(subject, take, ranges, gravity, blend_seconds)
    motion = copied(animated)
    overwrite(motion, take.first_frame, repair.motion.links)
    com = center_of_mass(subject.tree.inertias, take)
    rates = frame_rate_findings(com, contacts, take.rate, -gravity[2], subject.stature)
    return Plan(animated, motion, repair.flights, tuple(rates), (*findings, *doubts))


def plan_simulation(
    subject: Subject, animated: Motion, joints: Motion, launch: Launch, gravity: Array
) -> Plan:
    """Simulate the part of the clip that `joints` samples, at its rate or a multiple of that."""
    flight = simulate(subject, joints, launch, gravity)
    flight = flight.on_frames(round(joints.rate / animated.rate), joints.first_frame)
    flight = replace(flight, findings=(*take_off_findings(subject, flight, gravity),))
    return Plan(animated, carried_on(animated, flight.motion), (flight,))
