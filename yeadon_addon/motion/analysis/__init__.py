"""Is this motion physically possible? Everything that is known of it, in one call."""

from dataclasses import dataclass
from math import isfinite

import numpy as np

from ...body.subject import Subject
from ...errors import Finding, Severity, YeadonError
from ...mechanics.arrays import Array, Mask
from ...mechanics.dynamics import GRAVITY
from ...mechanics.motion import Motion
from ...mechanics.transform import Transform
from .. import clip_checks
from ..contacts import ContactOverride, Contacts, contacts_at_rest, detect_contacts, flights
from ..kinetics import Kinetics, center_of_mass, kinetics_at_rest, kinetics_of
from ..thresholds import CUTOFF_PER_TEMPO, HIGHEST_CUTOFF, LEAST_BOBBING, LEAST_CUTOFFS
from ..time_series import derivatives
from .ground import Ground, ground_reaction
from .joint_loads import JointLoads, joint_loads
from .verdicts import Verdict, VerdictRules

DEFAULT_FRICTION = 0.8


@dataclass(frozen=True)
class AnalysisSettings:
    """`cutoff` is in Hz, with 0 for no filter. It and the `floor` height are chosen if None.

    `strength` scales the subject's torque limits.
    """

    cutoff: float | None = None
    floor: float | None = None
    gravity: tuple[float, float, float] = GRAVITY
    friction: float = DEFAULT_FRICTION
    strength: float = 1.0
    contacts: tuple[ContactOverride, ...] = ()

    def __post_init__(self) -> None:
        checks = (
            ("cut-off", self.cutoff, "0 or more Hz", lambda value: value >= 0),
            ("floor height", self.floor, "a number of meters", isfinite),
            ("gravity", -self.gravity[2], "0 or more m/s², downward", lambda value: value >= 0),
            ("friction", self.friction, "0 or more", lambda value: value >= 0),
            ("strength", self.strength, "more than 0", lambda value: value > 0),
        )
        for name, value, expected, is_valid in checks:
            if value is not None and not (isfinite(value) and is_valid(value)):
                raise YeadonError(f"The {name} is {value:g}; expected {expected}.")


@dataclass(frozen=True, eq=False)
class Analysis:
    """`motion` holds the frames that were analyzed, and `cutoff` the filter that was used."""

    motion: Motion
    settings: AnalysisSettings
    cutoff: float
    kinetics: Kinetics
    contacts: Contacts
    ground: Ground
    joints: JointLoads
    verdicts: tuple[Verdict, ...]
    findings: tuple[Finding, ...]

    @property
    def potential_energy(self) -> Array:
        """The potential energy (frames) in J, with its zero on the floor."""
        above_floor = self.kinetics.com - (0, 0, self.contacts.floor)
        return -self.kinetics.mass * above_floor @ self.settings.gravity

    @property
    def clean(self) -> Mask:
        """The frames that no verdict covers."""
        clean, start = np.ones(len(self.motion), dtype=bool), self.motion.first_frame
        for verdict in self.verdicts:
            clean[verdict.first - start : verdict.last - start + 1] = False
        return clean

    @property
    def clean_percent(self) -> int:
        """Rounded down, so that 100 means all."""
        return 100 * int(self.clean.sum()) // len(self.motion)

    @property
    def summary(self) -> str:
        if not self.verdicts:
            return f"All {len(self.motion)} frames are physically possible."
        count = len(self.verdicts)
        return (
            f"{count} problem{'s' * (count > 1)}; {self.clean_percent}% of "
            f"{len(self.motion)} frames are clean."
        )


def analyze(subject: Subject, motion: Motion, settings: AnalysisSettings | None = None) -> Analysis:
    """The forces and torques that a motion needs, in SI units, and the verdicts on it.

    `motion` places the links of `subject` in the world, in meters; a glued-on first pose is left
    out. Raises `YeadonError` if it is too short or has a pose that is not a number.
    """
    settings = settings or AnalysisSettings()
    clip_checks.require_usable(motion)
    motion, findings = clip_checks.without_glued_pose(subject, motion)
    if clip_checks.stands_still(motion):
        findings.append(Finding(Severity.WARNING, "There is no animation: one pose is held."))
    gravity, stature = np.array(settings.gravity), subject.stature
    contacts = detect_contacts(subject, motion, settings.floor, -gravity[2], settings.contacts)
    cutoff = settings.cutoff
    if cutoff is None:
        cutoff = default_cutoff(center_of_mass(subject.tree.inertias, motion), contacts, motion)
    cutoff = cutoff if cutoff < motion.rate / 2 else 0.0
    kinetics = kinetics_of(subject.tree.inertias, motion, cutoff)
    ground = ground_reaction(kinetics, contacts, gravity, stature)
    joints = joint_loads(subject, motion, kinetics, ground, gravity, settings.strength)
    friction = settings.friction
    rules = VerdictRules(motion, kinetics, contacts, ground, joints, stature, friction, cutoff)
    findings += clip_checks.floor_findings(contacts, settings.floor, stature)
    findings += clip_checks.misreadings(subject, motion, contacts, -gravity[2])
    findings += clip_checks.frame_rate_findings(
        kinetics.com, contacts, motion.rate, -gravity[2], stature
    )
    return Analysis(
        motion, settings, cutoff, kinetics, contacts, ground, joints, rules.verdicts(), (*findings,)
    )


def analyze_pose(subject: Subject, links: Transform, settings: AnalysisSettings) -> Analysis:
    """What holding one pose would need. It has no verdicts: the margin tells its balance."""
    motion, gravity = Motion(links[None], rate=1.0), np.array(settings.gravity)
    contacts = contacts_at_rest(subject, motion, settings.floor)
    kinetics = kinetics_at_rest(subject.tree.inertias, motion)
    ground = ground_reaction(kinetics, contacts, gravity, subject.stature)
    joints = joint_loads(subject, motion, kinetics, ground, gravity, settings.strength)
    return Analysis(motion, settings, 0.0, kinetics, contacts, ground, joints, (), ())


def default_cutoff(com: Array, contacts: Contacts, motion: Motion) -> float:
    """The filter's cut-off in Hz: higher for longer flights, and the faster `com` bobs."""
    spans = [last + 1 - first for first, last in flights(contacts, motion)]
    longest = max(spans, default=0) / motion.rate
    least = max(cutoff for seconds, cutoff in LEAST_CUTOFFS.items() if longest >= seconds)
    velocity, acceleration = derivatives(com[:, 2], motion.rate, least)
    tempo = acceleration.std() / (2 * np.pi * max(velocity.std(), LEAST_BOBBING))
    return round(float(np.clip(CUTOFF_PER_TEMPO * tempo, least, HIGHEST_CUTOFF)), 2)
