"""Fits a body to a capture: the subject, where its markers sit, and its motion."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...body.subject import Marker, Subject, subject_of
from ...errors import Finding, Severity, YeadonError
from ...mechanics.arrays import Array, IntArray, length
from ...mechanics.motion import Motion
from ...mechanics.transform import Transform
from .calibration import Calibration, calibrate
from .capture import Capture, bridged, seen_in
from .labeling import listed
from .landmarks import Sites, sites_of
from .posing import MarkerModel
from .preparing import lacking_parts
from .sizing import Person, resized
from .tracking import all_poses, key_poses, marker_errors, only

GOOD_ERROR = 0.02  # m, RMS
_LONGEST_BRIDGE = 0.1  # s; a longer gap in a marker's path is filled from the body's pose
_KEY_INTERVAL = 0.12  # s between the frames that are fitted from scratch
_CALIBRATION_FRAMES, _STATIC_FRAMES = 24, 3
# The skin's errors repeat with every stride, so all frames count for only a few observations.
_EVIDENCE, _STATIC_EVIDENCE = 5.0, 3.0
_ASTRAY = 0.06  # m; a marker whose median error is greater is not where its label says
_MISPLACED = 6.0  # tolerances from its landmark
_MOST_ASTRAY = 0.3  # of the markers
_MOST_JUMPED = 3  # markers on one frame
_JUMPED = 0.12  # m; a marker that is further off on some frame was confused with another


@dataclass(frozen=True, eq=False)
class Fit:
    """The markers `labels` ride on the `model`. Their `errors` (frames, markers) are in m.

    An error is NaN where its marker was not seen. Those that are `astray` were left out.
    """

    subject: Subject
    motion: Motion
    labels: tuple[str, ...]
    model: MarkerModel
    errors: Array
    astray: tuple[str, ...]
    findings: tuple[Finding, ...]

    @property
    def rms_error(self) -> float:
        return float(np.sqrt(np.nanmean(self.errors**2)))

    @property
    def error_finding(self) -> Finding:
        each = np.sqrt(np.nanmean(self.errors**2, axis=0))
        message = (
            f"The body follows {len(self.labels)} markers within {100 * self.rms_error:.1f} cm "
            f"RMS; the worst is {self.labels[each.argmax()]}, at {100 * each.max():.1f} cm."
        )
        if self.rms_error < GOOD_ERROR:
            return Finding(Severity.NOTE, message)
        advice = " That is much: check the labels, and that the body is this person's."
        return Finding(Severity.WARNING, message + advice)

    @property
    def markers(self) -> tuple[Marker, ...]:
        segments = (self.model.tree.names[link] for link in self.model.links)
        return tuple(map(Marker, self.labels, segments, self.model.offsets))

    def turned(self, turn: Array) -> "Fit":
        links = Transform.of(turn) @ self.motion.links
        return replace(self, motion=replace(self.motion, links=links))


def fit_markers(
    capture: Capture,
    places: Mapping[str, str],
    person: Person,
    static: Capture | None = None,
    astray: Sequence[str] = (),
) -> Fit:
    """Fit the `person` to the markers at `places`, in the capture's own axes.

    The `static` trial may have further markers, which then help to find the joint centers.
    `astray` are those that were left out so far.
    """
    labels = list(places)
    points = bridged(capture.paths(labels), _LONGEST_BRIDGE * capture.rate)
    keys = _key_frames(points, _KEY_INTERVAL * capture.rate)
    chosen = np.unique(np.linspace(0, len(keys) - 1, _CALIBRATION_FRAMES).round().astype(int))
    standing = points[:0] if static is None else _fullest(static.paths(labels), _STATIC_FRAMES)
    shares = np.repeat(
        [_EVIDENCE / len(chosen), _STATIC_EVIDENCE / max(len(standing), 1)],
        [len(chosen), len(standing)],
    )
    samples = np.concatenate([points[keys[chosen]], standing])
    subject, sites, (model, poses, _) = _calibrated(person, list(places.values()), samples, shares)
    strays = _straying(sites, model, marker_errors(model, poses, samples))
    if strays.max() > 1:
        # Only the worst are left out, since they drag their neighbors with them.
        worst = np.array(labels)[strays > max(1, 0.8 * strays.max())].tolist()
        return _without(worst, astray, capture, places, person, static)
    tracked = seen_in(points).any(axis=0)
    model, points, labels = only(model, tracked), points[:, tracked], np.array(labels)[tracked]
    at_keys = poses[: len(keys)] if len(keys) == len(chosen) else key_poses(model, points[keys])
    poses = all_poses(model, keys, at_keys, points, capture.rate)
    if (jumped := marker_errors(model, poses, points) > _JUMPED).any():
        # Where a whole limb is off, the pose is at fault and not its markers.
        jumped &= jumped.sum(axis=1, keepdims=True) <= _MOST_JUMPED
        points[jumped] = np.nan
        poses = all_poses(model, keys, poses[keys], points, capture.rate)
    errors = marker_errors(model, poses, capture.paths(labels.tolist()))
    return Fit(
        subject,
        Motion(model.frames(poses), capture.rate, capture.first_frame),
        tuple(labels.tolist()),
        model,
        np.where(jumped, np.nan, errors),
        tuple(astray),
        (
            *_left_out(astray),
            *_jumps(labels[jumped.any(axis=0)].tolist()),
            *_unmarked(subject, model),
        ),
    )


def _calibrated(
    person: Person, places: Sequence[str], samples: Array, shares: Array
) -> tuple[Subject, Sites, Calibration]:
    """First on the landmarks alone, since the other markers could be anywhere on their segments."""
    subject = subject_of(person.first_body)
    sites = sites_of(subject, places, samples)
    known = sites.are_landmarks
    rough = only(MarkerModel(subject.tree, sites.links, sites.offsets), known)
    poses = key_poses(rough, samples[:, known])
    if person.body is None:
        found = calibrate(subject.tree, sites, poses, samples, shares, resize=True)
        subject, poses = subject_of(resized(person, found.factors, set(places))), found.poses
        sites = sites_of(subject, places, samples)
    found = calibrate(subject.tree, sites, poses, samples, shares, resize=False)
    return subject, sites, found


def _straying(sites: Sites, model: MarkerModel, errors: Array) -> Array:
    """For each marker, over 1 if it does not follow its segment or is far from its landmark."""
    usual = np.nanmedian(np.where(np.isnan(errors).all(axis=0), 0.0, errors), axis=0)
    shifts = length((model.offsets - sites.offsets) / sites.tolerances)
    return np.maximum(usual / _ASTRAY, shifts / _MISPLACED)


def _without(
    worst: list[str],
    earlier: Sequence[str],
    capture: Capture,
    places: Mapping[str, str],
    person: Person,
    static: Capture | None,
) -> Fit:
    astray, rest = [*earlier, *worst], {x: place for x, place in places.items() if x not in worst}
    if len(astray) > _MOST_ASTRAY * (len(astray) + len(rest)) or lacking_parts(rest):
        if person.findings:
            raise YeadonError("This body does not fit the markers.", person.findings)
        raise YeadonError(
            f"No body fits these markers: {listed(astray)} are not where their labels say. Check "
            "that left and right are not swapped, or say where each is in a marker map (--mapping)."
        )
    return fit_markers(capture, rest, person, static, astray)


def _left_out(astray: Sequence[str]) -> list[Finding]:
    message = (
        f"Left out, since they are not where their labels say: {listed(astray)}. Check them for "
        "swaps, or say where they are in a marker map (--mapping)."
    )
    return [Finding(Severity.WARNING, message)] if astray else []


def _jumps(labels: Sequence[str]) -> list[Finding]:
    message = f"These leap from their places on some frames, which count as gaps: {listed(labels)}."
    return [Finding(Severity.WARNING, message)] if labels else []


def _key_frames(points: Array, interval: float) -> IntArray:
    """In each interval, the frame on which most markers are seen."""
    counts = seen_in(points).sum(axis=1)
    parts = np.array_split(np.arange(len(points)), max(1, int(len(points) / max(interval, 1))))
    return np.array([part[counts[part].argmax()] for part in parts])


def _fullest(points: Array, count: int) -> Array:
    seen = seen_in(points).sum(axis=1)
    full = np.flatnonzero(seen == seen.max())
    return points[np.unique(full[np.linspace(0, len(full) - 1, count).astype(int)])]


def _unmarked(subject: Subject, model: MarkerModel) -> Iterator[Finding]:
    """What was assumed of the parts that carry no marker."""
    tree = subject.tree
    followed = tree.ancestry[model.links].any(axis=0)
    assumptions = {
        "chest": "the trunk is upright, and follows only slow turns of the pelvis",
        "head": "the head is held straight on the chest",
        "upper_arm_l": "the left arm hangs at the side",
        "upper_arm_r": "the right arm hangs at the side",
        "foot_l": "the left ankle is held square",
        "foot_r": "the right ankle is held square",
    }
    missing = [name for name in assumptions if not followed[tree.index(name)]]
    if missing:
        severity = Severity.NOTE if missing == ["head"] else Severity.WARNING
        assumed = "; ".join(assumptions[name] for name in missing)
        yield Finding(severity, f"Markers are missing, so {assumed}.")
