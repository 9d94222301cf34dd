"""From a capture to all that an analysis needs."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from ...body.body import Body, build_body
from ...body.measurements import Sex
from ...body.options import DEFAULT_SEGMENT_COUNT, BodyOptions
from ...body.subject import Subject, subject_of
from ...character.roles import opposite_role
from ...errors import Finding, Severity, YeadonError
from ...mechanics.arrays import Array, length
from ...mechanics.motion import Motion
from ...mechanics.rotations import shortest_turn
from ...mechanics.transform import Transform
from ..analysis.measured import MeasuredForces, Recording
from ..analysis.situation import Surroundings
from ..up_axis import AXES
from .capture import Capture, Plate
from .fitting import Fit, fit_markers
from .joint_angles import frames_of, standing_stature, steady_travel
from .labeling import Labeling, listed, of_one_person
from .landmarks import PLACES, REFERENCE_STATURE
from .leveling import with_level_feet, with_steady_trunk
from .plates import assign_plates, weighed_mass
from .preparing import (
    STATURES,
    in_meters,
    require_landmarks,
    upright_turn,
    while_in_view,
    without_stalled_ends,
)
from .sizing import Person
from .synchrony import lag_findings

_MASS_MISMATCH = 0.12  # plates weigh a walker to about 6%
_FEWEST_SHARED = 6  # markers; three on the pelvis and some on the legs
_STATIC_CHANGE = 0.012  # m; skin moves the usual pair of markers by a few mm
_NOTED_STATURE = 0.12  # a file's note that is further from the markers is a template's


@dataclass(frozen=True, eq=False)
class Wishes:
    """What the user says of a trial; None leaves it to the files."""

    name: str = "trial"
    body: Body | None = None
    sex: Sex | None = None
    stature: float | None = None
    mass: float | None = None
    up: str | None = None
    subject: str | None = None
    options: BodyOptions = field(default_factory=BodyOptions)


@dataclass(frozen=True, eq=False)
class Trial:
    """`turn` is the rotation from the file's axes to the motion's.

    `capture` has the labeled markers on the motion's frames and in its axes. A trial of joint
    angles has neither that nor a `fit`.
    """

    name: str
    subject: Subject
    motion: Motion
    recording: Recording
    turn: Array
    findings: tuple[Finding, ...]
    capture: Capture | None = None
    fit: Fit | None = None

    @property
    def surroundings(self) -> Surroundings:
        """With the file's clock and any measured forces."""
        return Surroundings(recording=self.recording)


@dataclass(frozen=True, eq=False)
class JointAngles:
    """OpenSim's `coordinates` in radians and meters, on even frames from the time `start`.

    The file's `unknown` coordinates move, but are not among them.
    """

    coordinates: dict[str, Array]
    rate: float
    start: float
    unknown: tuple[str, ...] = ()


def trial_of(
    capture: Capture, labeling: Labeling, wishes: Wishes, static: Capture | None = None
) -> Trial:
    labeling, people = of_one_person(labeling, wishes.subject)
    require_landmarks(labeling, wishes.name)
    places = labeling.places
    if static is not None:
        static = _checked_static(static, capture, labeling)
    capture, size = in_meters(while_in_view(capture, places), places)
    capture = without_stalled_ends(capture)
    strangers = [*_static_findings(static, capture, places)] if static else []
    person = _person(wishes, size, capture)
    fit = fit_markers(capture, places, person, static)
    if fit.astray:
        _refuse_mirrored(capture, places, person, static)
    turn, on_axes = upright_turn(fit.subject, fit.motion, capture.up, wishes.up)
    fit = with_steady_trunk(with_level_feet(fit.turned(turn)))
    trial = _with_forces(
        fit.subject, fit.motion, capture.start, capture.plates, turn, person, wishes.name
    )
    plates = tuple(plate.turned(turn) for plate in capture.plates)
    shown = tuple(x for x in capture.labels if x in places or x in labeling.unmatched)
    capture = replace(capture, labels=shown, points=capture.paths(shown) @ turn.T, plates=plates)
    subject = replace(trial.subject, markers=fit.markers)
    findings = (
        *capture.findings,
        *_label_findings(labeling, people),
        *strangers,
        *_segment_findings(wishes),
        *_gap_findings(fit),
        *on_axes,
        *fit.findings,
        fit.error_finding,
        *trial.findings,
    )
    fit = replace(fit, subject=subject)
    return replace(trial, subject=subject, findings=findings, capture=capture, fit=fit)


def trial_of_angles(angles: JointAngles, plates: Sequence[Plate], wishes: Wishes) -> Trial:
    """Without a body or a stature, the person is as tall as keeps the feet on the ground."""
    usual = subject_of(Person(REFERENCE_STATURE).first_body)
    size = standing_stature(usual, angles.coordinates)
    person = _person(wishes, size if STATURES[0] < size < STATURES[1] else REFERENCE_STATURE)
    subject, turn = subject_of(_on_its_legs(person)), shortest_turn(AXES["Y"], AXES["Z"])
    coordinates = angles.coordinates
    if "pelvis_tx" not in coordinates:
        coordinates = coordinates | {"pelvis_tx": steady_travel(subject, coordinates)}
    motion = Motion(Transform.of(turn) @ frames_of(subject, coordinates), angles.rate)
    trial = _with_forces(subject, motion, angles.start, plates, turn, person, wishes.name)
    message = "The joint angles turn our own segments, so hands and feet may be a few cm off."
    findings = [Finding(Severity.NOTE, message), *_segment_findings(wishes)]
    warnings = {
        "The model has no arms, so they hang still.": "arm_flex_r" not in angles.coordinates,
        "The file has no pelvis_tx, so the pelvis is taken to travel at a steady speed.": (
            "pelvis_tx" not in angles.coordinates
        ),
        f"These coordinates move, but are unknown and left out: {listed(angles.unknown)}.": (
            angles.unknown
        ),
    }
    findings += [Finding(Severity.WARNING, text) for text, holds in warnings.items() if holds]
    return replace(trial, findings=(*findings, *trial.findings))


def _checked_static(static: Capture, capture: Capture, labeling: Labeling) -> Capture:
    """In meters, if it has the landmarks and shares the trial's labels."""
    own = {label: place for label, place in labeling.places.items() if label in static.labels}
    require_landmarks(replace(labeling, places=own), "The static trial")
    if sum(label in own for label in capture.labels) < _FEWEST_SHARED:
        raise YeadonError(
            f"The static trial must have the moving one's markers, but has {listed(list(own))}."
        )
    return in_meters(static, own)[0]


def _on_its_legs(person: Person) -> Body:
    """A body of a given stature keeps the legs of the apparent one, which reach the ground."""
    if person.body or not person.stature or person.findings:
        return person.first_body
    values = replace(person, stature=None).first_body.measurements.values
    legs = {name: values[name] for name in ("Lj3L", "Lj5L", "Lk3L", "Lk5L")}
    return person.estimated(person.stature, legs)


def _refuse_mirrored(
    capture: Capture, places: Mapping[str, str], person: Person, static: Capture | None
) -> None:
    """A mirrored body can be fitted backward, once a few markers are left out."""
    swapped = {label: opposite_role(place) for label, place in places.items()}
    try:
        if fit_markers(capture, swapped, person, static).astray:
            return
    except YeadonError:
        return
    raise YeadonError(
        "The markers fit a body only with left and right exchanged. Either their labels are "
        "swapped, or the file's axes are left-handed. Correct that where the file was made."
    )


def _person(wishes: Wishes, size: float, capture: Capture | None = None) -> Person:
    """The user's word goes before the file's. A body needs ankles, so 11 segments become 16."""
    body, stature, mass = wishes.body, wishes.stature, wishes.mass
    options = body.options if body else wishes.options
    options = replace(options, segments=max(options.segments, DEFAULT_SEGMENT_COUNT))
    if body is not None:
        weighed = replace(body.measurements, mass=mass or body.measurements.mass)
        return Person(size, build_body(weighed, options))
    if capture is not None:
        is_theirs = capture.stature and abs(capture.stature / size - 1) < _NOTED_STATURE
        stature = capture.stature if stature is None and is_theirs else stature
        mass = capture.mass if mass is None else mass
    return Person(size, None, wishes.sex, stature, mass, options)


def _segment_findings(wishes: Wishes) -> Iterator[Finding]:
    if (asked := (wishes.body or wishes).options.segments) < DEFAULT_SEGMENT_COUNT:
        message = f"A trial needs ankles, so it has {DEFAULT_SEGMENT_COUNT} segments, not {asked}."
        yield Finding(Severity.WARNING, message)


def _with_forces(
    subject: Subject,
    motion: Motion,
    start: float,
    plates: Sequence[Plate],
    turn: Array,
    person: Person,
    name: str,
) -> Trial:
    """The trial with its plates on the feet, which also weigh a person of unknown mass."""
    measured: MeasuredForces | None = None
    findings: list[Finding] = []
    weighed, body = None, subject.body
    if plates:
        pushing = [plate.turned(turn).pushing_up() for plate in plates]
        measured, findings = assign_plates(subject, motion, start, pushing)
        findings += _plate_notes(plates, turn) + lag_findings(subject, motion, start, pushing)
        weighed = weighed_mass(subject, motion, start, pushing, measured)
    if person.body is None:
        mass = person.mass or (weighed and round(weighed, 1))
        body = build_body(replace(body.measurements, name=name, mass=mass), body.options)
    notes = *person.findings, *_body_findings(body, person, weighed), *findings
    recording = Recording(motion.first_frame - start * motion.rate, measured)
    return Trial(name, subject_of(body), motion, recording, turn, notes)


def _plate_notes(plates: Sequence[Plate], turn: Array) -> list[Finding]:
    notes = [guess for plate in plates for guess in plate.guesses]
    # Only in C3D is it usual to give the force on the plate.
    if any(plate.corners is None and not plate.turned(turn).pushes_up for plate in plates):
        notes.append("The measured forces point down, so they and their torques are reversed.")
    return [Finding(Severity.NOTE, note) for note in dict.fromkeys(notes)]


def _body_findings(body: Body, person: Person, weighed: float | None) -> Iterator[Finding]:
    mass = float(body.mass)
    if person.body is not None:
        yield from body.findings
    else:
        stature = f"{float(body.stature):.2f} m" + " by its segments" * (person.stature is None)
        source = "" if person.mass else " by the plates" if weighed else " by its size alone"
        message = f"The body is estimated, at {stature} and {mass:.1f} kg{source}."
        if person.mass or weighed:
            yield Finding(
                Severity.NOTE, f"{message} Give --stature, --mass or --body to change it."
            )
        else:
            advice = "All forces and moments scale with that guess: give the mass (--mass)."
            yield Finding(Severity.WARNING, f"{message} {advice}")
    if weighed and abs(weighed / mass - 1) > _MASS_MISMATCH:
        message = (
            f"The plates carry about {weighed:.0f} kg, but the body has {mass:.1f} kg (--mass)."
        )
        yield Finding(Severity.WARNING, message)


def _static_findings(
    static: Capture, capture: Capture, places: Mapping[str, str]
) -> Iterator[Finding]:
    """Markers on one segment are as far apart in both trials, if they are the same markers."""
    labels = [x for x in places if x in static.labels and x in capture.labels]
    segments = np.array([PLACES[places[label]].segment for label in labels])
    first, second = np.nonzero(np.triu(segments[:, None] == segments, 1))

    def spans(own: Capture) -> Array:
        points = own.paths(labels)[own.seen.sum(axis=1).argmax()]
        return length(points[first] - points[second])

    changes = np.abs(spans(static) - spans(capture))
    if np.isfinite(changes).any() and (change := np.nanmedian(changes)) > _STATIC_CHANGE:
        message = (
            f"The spans between markers differ by {100 * change:.1f} cm from the static trial's. "
            "Check that it is of this person, with the markers in the same places (--static)."
        )
        yield Finding(Severity.WARNING, message)


def _label_findings(labeling: Labeling, people: Sequence[str]) -> Iterator[Finding]:
    message = f"The labels are read as in this marker set: {' and '.join(labeling.sets)}."
    if labeling.unmatched:
        message += f" These are unknown, and left out (--mapping): {listed(labeling.unmatched)}."
    yield Finding(Severity.NOTE, message)
    if people:
        message = (
            f"The file has markers of {listed(people)}. Those of {people[0]} are used (--subject)."
        )
        yield Finding(Severity.WARNING, message)


def _gap_findings(fit: Fit) -> Iterator[Finding]:
    lost = np.isnan(fit.errors).sum(axis=0)
    if count := int(np.count_nonzero(lost)):
        most = int(lost.max())
        worst = f"{fit.labels[lost.argmax()]} is lost on {most} frame{'s' * (most > 1)}"
        which = f"{count} markers have gaps; at worst, " * (count > 1)
        message = f"{which}{worst}. Gaps are filled from the markers' paths and segments."
        yield Finding(Severity.NOTE, message)
