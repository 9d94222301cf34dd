"""A body among its surroundings: what it carries and touches, before any force is divided."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from ...body.back_joints import with_back_joints
from ...body.subject import Subject
from ...errors import Finding, Severity
from ...mechanics.arrays import Array, IntArray, Mask, length
from ...mechanics.motion import Motion
from .. import clip_checks, thresholds
from ..carrying import Carrying, Partner, carrying_findings, carryings_of, without_loose_props
from ..contacts import Contacts, contacts_at_rest, detect_contacts, flights
from ..contacts.floor import Floor, find_floor, floor_beside
from ..contacts.nearness import Scenery
from ..contacts.surfaces import Surface
from ..kinetics import Kinetics, center_of_mass
from ..stepped import Stepping, changes_of, unstepped
from ..time_series import derivatives
from .demand import Demand, demand_of
from .footing import is_in_place
from .guessing import Guess, guess_supports
from .measured import MeasuredForces, Recording
from .settings import AnalysisSettings
from .shortfall import Need

SET_NOT_GUESSED = "No supports are guessed, since there is a set."
_GUESSING_CUTOFF = 5.0  # Hz


@dataclass(frozen=True, eq=False)
class Surroundings:
    """The set's `surfaces`, and `partners` who share props.

    `floor` is the height found from the whole clip, if the motion is only a part of that. A
    laboratory's trial has a `recording`.
    """

    surfaces: tuple[Surface, ...] = ()
    partners: tuple[Partner, ...] = ()
    floor: float | None = None
    findings: tuple[Finding, ...] = ()
    recording: Recording | None = None


NO_SET = Surroundings()


@dataclass(frozen=True, eq=False)
class Situation:
    """`subject` and `motion` are as they are judged, and `take` is the motion as it was given.

    `poses` are the indices at which poses begin, if each is judged as if held. Beyond the
    index `last_key` the motion is only guessed.
    """

    subject: Subject
    motion: Motion
    take: Motion
    poses: IntArray | None
    last_key: int
    settings: AnalysisSettings
    contacts: Contacts
    carryings: tuple[Carrying, ...]
    findings: tuple[Finding, ...]
    guessed: Guess = field(default_factory=Guess)
    recording: Recording | None = None

    @property
    def measured(self) -> MeasuredForces | None:
        forces = self.recording.forces if self.recording else None
        return forces.during(self.motion) if forces else None

    @cached_property
    def cutoff(self) -> float:
        """The filter's, in Hz: higher for longer flights, and the faster the body bobs."""
        cutoff, rate = self.settings.cutoff, self.motion.rate
        if cutoff is None:
            if self.poses is not None:
                return 0.0
            spans = [last + 1 - first for first, last in flights(self.contacts, self.motion)]
            com = center_of_mass(self.subject.tree.inertias, self.motion) / self.subject.stature
            slowness = self.subject.time_scale
            cutoff = _cutoff(com, max(spans, default=0), rate * slowness) / slowness
        return cutoff if cutoff < rate / 2 else 0.0

    @property
    def laden(self) -> Mask:
        """The frames in which the body carries a prop, other than a tail or the like."""
        laden = np.zeros(len(self.motion), dtype=bool)
        for prop, carrying in zip(self.subject.props, self.carryings, strict=True):
            laden |= carrying.borne & (not prop.is_appendage)
        return laden

    @property
    def tempo(self) -> float:
        """The frames in what is a second to an adult, since a giant takes longer."""
        return self.motion.rate * self.subject.time_scale

    @property
    def is_stepped(self) -> bool:
        """Whether the take holds poses that the judged motion moves through."""
        return bool(changes_of(self.take).sum() < changes_of(self.motion).sum() - 1)

    @property
    def slips(self) -> Array:
        """Each probe's step to the next frame (frames, probes, 3), over its surface."""
        contacts, motion = self.contacts, self.motion
        centers, drifts = contacts.near.centers, contacts.near.drifts
        belt = contacts.belt if is_in_place(contacts, motion) else np.zeros(3)
        carried = (np.vstack([drifts[:-1] + drifts[1:], drifts[-1:]]) / 2 + belt) / motion.rate
        return np.diff(centers, axis=0, append=centers[-1:]) - carried

    @property
    def slip_speeds(self) -> Array:
        """Of each region's slowest probe (frames - 1, regions), in meters to an adult's second."""
        return self.contacts.probes.least(length(self.slips[:-1])) * self.tempo

    @property
    def is_keyed(self) -> bool:
        """Whether the body often stands on a point that is quite still, as no captured one does."""
        contacts, still = self.contacts, thresholds.KEYED_SPEED * self.subject.stature
        fixed = (self.slip_speeds < still) & contacts.touching[:-1]
        return bool(fixed.any(axis=1).sum() >= thresholds.KEYED_SHARE * (~contacts.airborne).sum())

    @property
    def misreadings(self) -> list[Finding]:
        gravity = -self.settings.gravity[2]
        return clip_checks.misreadings(self.subject, self.motion, self.contacts, gravity)

    @property
    def frame_rate_findings(self) -> list[Finding]:
        com = center_of_mass(self.subject.tree.inertias, self.motion)
        rate, gravity = self.motion.rate, -self.settings.gravity[2]
        if (fall := clip_checks.odd_fall(com, self.contacts, rate, gravity)) is None:
            return []
        # A cleaned capture's feet are as still as keyed ones, but its rate may tell.
        is_captured = self.recording is not None or rate > thresholds.FASTEST_KEYING
        is_keyed = not (is_captured or self.contacts.airborne.all()) and self.is_keyed
        return [clip_checks.timing_finding(fall, self.contacts, rate, gravity, is_keyed)]

    def demand(self, cutoff: float) -> tuple[Kinetics, Demand]:
        gravity, filtered = np.array(self.settings.gravity), cutoff if self.poses is None else None
        return demand_of(self.subject, self.motion, self.carryings, gravity, filtered)

    @cached_property
    def missing_supports(self) -> Guess:
        """What a set would have to hold, if there is none and none was guessed."""
        if self.contacts.scenery.surfaces or len(self.motion) < clip_checks.FEWEST_FRAMES:
            return Guess()
        kinetics, demand = self.demand(_GUESSING_CUTOFF / self.subject.time_scale)
        need = Need.of(demand, kinetics, self.subject.stature)
        return guess_supports(self.motion, self.contacts, need, self.settings.friction)


def situation_of(
    subject: Subject, motion: Motion, settings: AnalysisSettings, surroundings: Surroundings
) -> Situation:
    """Raises `YeadonError` if the motion is too short or has a pose that is not a number."""
    clip_checks.require_usable(motion)
    take, findings = clip_checks.without_glued_pose(subject, motion)
    if clip_checks.stands_still(take):
        findings.append(Finding(Severity.WARNING, "There is no animation: one pose is held."))
    played, notes = clip_checks.settled(take) if len(take) < len(motion) else (take, [])
    stepping, findings = unstepped(played), findings + notes
    was_asked, settings = settings.guess_supports, _as_recorded(settings, surroundings)
    floor = _floor(subject, take, settings, surroundings)
    situation = _met(
        subject, take, stepping, settings, Scenery(floor, surroundings.surfaces), surroundings
    )
    if settings.guess_supports and any(guessed := situation.missing_supports):
        scenery = Scenery(floor, tuple(support.surface for support in guessed.supports))
        settings = replace(settings, contacts=(*guessed.contacts, *settings.contacts))
        situation = _met(subject, take, stepping, settings, scenery, surroundings)
        situation = replace(situation, guessed=guessed)
    if was_asked or any(situation.guessed):
        findings.append(Finding(Severity.NOTE, _guess_note(situation.guessed, surroundings)))
    findings += [
        *surroundings.findings,
        *stepping.findings,
        *_backward_overrides(settings),
        *carrying_findings(situation.carryings, take),
    ]
    findings += clip_checks.floor_findings(situation.contacts, bool(surroundings.surfaces))
    return replace(situation, findings=tuple(findings), recording=surroundings.recording)


def situation_among(
    subject: Subject,
    motion: Motion,
    settings: AnalysisSettings,
    scenery: Scenery,
    surroundings: Surroundings,
) -> Situation:
    """Of a motion that is taken just as it is, among surfaces that are known."""
    return _met(subject, motion, Stepping(motion, len(motion)), settings, scenery, surroundings)


def situation_at_rest(
    subject: Subject, pose: Motion, settings: AnalysisSettings, surroundings: Surroundings
) -> Situation:
    scenery = Scenery(_floor(subject, pose, settings, surroundings), surroundings.surfaces)
    return _met(subject, pose, Stepping(pose, 0, np.array([0])), settings, scenery, surroundings)


def _met(
    subject: Subject,
    take: Motion,
    stepping: Stepping,
    settings: AnalysisSettings,
    scenery: Scenery,
    surroundings: Surroundings,
) -> Situation:
    """What the body carries and touches in the `scenery`, as yet without findings."""
    subject, motion = with_back_joints(subject, stepping.motion)
    carryings = carryings_of(subject, motion, scenery, surroundings.partners)
    subject = without_loose_props(subject, carryings)
    if stepping.poses is None:
        contacts = detect_contacts(
            subject, motion, scenery, -settings.gravity[2], settings.contacts
        )
    else:
        contacts = contacts_at_rest(subject, motion, scenery, settings.contacts)
    return Situation(
        subject, motion, take, stepping.poses, stepping.last_key, settings, contacts, carryings, ()
    )


def _as_recorded(settings: AnalysisSettings, surroundings: Surroundings) -> AnalysisSettings:
    """Plates tell when feet touch. Stairs and seats are guessed, unless a floor is given."""
    if surroundings.recording is None:
        return settings
    measured = surroundings.recording.forces
    return replace(
        settings,
        contacts=(*(measured.contacts() if measured else ()), *settings.contacts),
        guess_supports=settings.guess_supports or settings.floor is None,
    )


def _floor(
    subject: Subject, motion: Motion, settings: AnalysisSettings, surroundings: Surroundings
) -> Floor:
    if settings.floor is not None:
        return Floor(settings.floor, is_exact=True)
    found = find_floor(subject, motion) if surroundings.floor is None else surroundings.floor
    if settings.gravity[2] == 0:  # a weightless body does not rest on what it is level with
        found = min(found, 0.0)
    if surroundings.surfaces or settings.guess_supports:
        return floor_beside(surroundings.surfaces, subject, motion, found)
    return Floor(found)


def _backward_overrides(settings: AnalysisSettings) -> Iterator[Finding]:
    for row in (row for row in settings.contacts if row.last < row.first):
        message = (
            f"The forced contact {row.limb} runs from frame {row.first} to {row.last}, and so does "
            "nothing. Swap its frames."
        )
        yield Finding(Severity.WARNING, message)


def _guess_note(guessed: Guess, surroundings: Surroundings) -> str:
    if surroundings.surfaces:
        return SET_NOT_GUESSED
    if not any(guessed):
        return "No supports are guessed: nothing but the floor would help this motion."
    return (
        f"The verdicts rest on a guess of {guessed}, such as {next(guessed.explanations())[0]}. "
        "In Blender, Guess Supports makes objects of it, which you can edit."
    )


def _cutoff(com: Array, longest_flight: int, rate: float) -> float:
    """For the center of mass in statures, and a `rate` in frames to an adult's second."""
    cutoffs = thresholds.LEAST_CUTOFFS.items()
    least = max(cutoff for seconds, cutoff in cutoffs if longest_flight / rate >= seconds)
    velocity, acceleration = derivatives(com[:, 2], rate, least)
    tempo = acceleration.std() / (2 * np.pi * max(velocity.std(), thresholds.LEAST_BOBBING))
    cutoff = np.clip(thresholds.CUTOFF_PER_TEMPO * tempo, least, thresholds.HIGHEST_CUTOFF)
    return round(float(cutoff), 2)
