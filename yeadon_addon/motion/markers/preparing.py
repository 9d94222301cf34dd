"""Makes a capture fit for use: its unit, the frames that show a body, and its up axis."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from ...body.subject import Subject
from ...errors import Finding, Severity, YeadonError
from ...mechanics.arrays import Array, length
from ...mechanics.motion import Motion
from ...mechanics.rotations import shortest_turn
from ..clip_checks import FEWEST_FRAMES
from ..time_series import stretches
from ..up_axis import AXES, axis_name, axis_named, find_up, floors_at_zero
from .capture import Capture, Plate, seen_in
from .labeling import Labeling, listed
from .landmarks import LANDMARKS, PLACES, REFERENCE_STATURE
from .sizing import apparent_stature

STATURES = 0.6, 2.4  # m
_UNIT_SLIPS = 1e-3, 1e-2, 0.0254, 1e-1, 10.0, 100.0, 1000.0
_LEAST_SEEN = 0.6  # of the markers that are usually seen
_LONGEST_BLACKOUT = 0.1  # s
_STALL = 0.06  # s, within which a filter's padding slows a trial's end
_TRAVELING = 0.8  # m/s
_ANKLE_HEIGHTS = 0.0, 0.2  # m, over a floor at zero
_PLATE_SIZE = 0.8  # m, from corner to corner
_LAB_AXES = "Z", "Y"  # no laboratory has another one up
_NEEDED = {
    "the pelvis": ("pelvis",),
    "the left knee or thigh": ("thigh_l",),
    "the right knee or thigh": ("thigh_r",),
    "the left ankle or foot": ("shank_l", "foot_l"),
    "the right ankle or foot": ("shank_r", "foot_r"),
}


def lacking_parts(places: Mapping[str, str]) -> list[str]:
    """The parts of the body on which a fit needs a marker, and has none.

    Between landmarks on the pelvis and the foot, a cluster is enough to find the knee.
    """
    known = (x for x in places.values() if x in LANDMARKS or x.startswith("thigh"))
    marked = {PLACES[place].segment for place in known}
    return [part for part, segments in _NEEDED.items() if marked.isdisjoint(segments)]


def require_landmarks(labeling: Labeling, name: str) -> None:
    if lacking := lacking_parts(labeling.places):
        unknown = f" These labels are unknown: {listed(labeling.unmatched)}."
        raise YeadonError(
            f"{name} has no known marker on {', '.join(lacking)}."
            + unknown * bool(labeling.unmatched)
            + " Say where each marker is in a marker map (--mapping)."
        )


def in_meters(capture: Capture, places: Mapping[str, str]) -> tuple[Capture, float]:
    """The capture at a person's size, whatever unit it claims; and the stature that it suggests."""
    own = {label: place for label, place in places.items() if label in capture.labels}
    stature = apparent_stature(list(own.values()), capture.paths(list(own)))
    if STATURES[0] < stature < STATURES[1]:
        return capture, stature
    factor = min(_UNIT_SLIPS, key=lambda slip: abs(np.log(slip * stature / REFERENCE_STATURE)))
    if not STATURES[0] < factor * stature < STATURES[1]:
        raise YeadonError(f"The markers span a body of {stature:.3g} m, which is no person's size.")
    message = (
        f"In the file's unit the person would be {stature:.3g} m tall, so its lengths are "
        f"multiplied by {factor:g}."
    )
    findings = *capture.findings, Finding(Severity.WARNING, message)
    plates = tuple(_resized(plate, factor) for plate in capture.plates)
    capture = replace(capture, points=capture.points * factor, plates=plates, findings=findings)
    return capture, factor * stature


def _resized(plate: Plate, factor: float) -> Plate:
    """Only if it shares the markers' slip, which a plate from another file does not."""
    if plate.corners is None:
        return plate
    size = length(plate.corners[0] - plate.corners[2]) / _PLATE_SIZE
    return plate.scaled(factor) if abs(np.log(factor * size)) < abs(np.log(size)) else plate


def while_in_view(capture: Capture, places: Mapping[str, str]) -> Capture:
    """The longest stretch in which the pelvis, both legs and most other markers are seen."""
    seen = seen_in(capture.paths(list(places)))
    segments, counts = [PLACES[place].segment for place in places.values()], seen.sum(axis=1)
    visible = counts >= _LEAST_SEEN * np.quantile(counts[counts > 0], 0.9)
    bridge = _LONGEST_BLACKOUT * capture.rate
    run = max(stretches(visible, bridge=bridge), key=lambda run: run.stop - run.start)
    # At the ends nothing can be interpolated, so there every part of the legs must be seen.
    parts = [seen[run][:, np.isin(segments, own)] for own in _NEEDED.values()]
    whole = np.flatnonzero(np.all([2 * p.sum(axis=1) > p.any(axis=0).sum() for p in parts], axis=0))
    if len(whole) < FEWEST_FRAMES:
        raise YeadonError(
            f"The pelvis and both legs are seen on only {len(whole)} frames in a row; a motion "
            f"needs {FEWEST_FRAMES}. A static trial goes with a moving one, as --static."
        )
    part = capture.during(slice(run.start + int(whole[0]), run.start + int(whole[-1]) + 1))
    if len(part.points) == len(capture.points):
        return capture
    last = part.first_frame + len(part.points) - 1
    message = (
        f"Only frames {part.first_frame} to {last} are used: too few markers show in the rest."
    )
    severity = Severity.WARNING if visible.sum() > visible[run].sum() + bridge else Severity.NOTE
    return replace(part, findings=(*part.findings, Finding(severity, message)))


def without_stalled_ends(capture: Capture) -> Capture:
    """Some laboratories' filters brake every marker at a trial's ends, which would take a force."""
    count, step = len(capture.points), max(2, round(_STALL * capture.rate))
    if count <= 8 * step:
        return capture
    first, last = (2 * step * _stalls(capture.points[::way], step, capture.rate) for way in (1, -1))
    if not first and not last:
        return capture
    part = capture.during(slice(first, count - last))
    message = (
        f"Only frames {part.first_frame} to {part.first_frame + len(part.points) - 1} are used: "
        "beyond them all markers slow abruptly, as they do where a filter was applied."
    )
    return replace(part, findings=(*part.findings, Finding(Severity.NOTE, message)))


def _stalls(points: Array, step: int, rate: float) -> bool:
    """Whether the markers' middle travels steadily, but far slower on the first frame."""
    samples = points[[0, 1, step, 2 * step, 3 * step]]
    if not (seen := seen_in(samples).all(axis=0)).any():
        return False
    moves = rate * np.diff(samples[:, seen].mean(axis=1), axis=0)
    first, soon, later = moves[0], moves[2] / step, moves[3] / step
    speed = length(soon)
    is_steady = speed > _TRAVELING and length(later - soon) < 0.25 * speed
    return bool(is_steady and first @ soon < 0.65 * speed**2)


def _axis_of_floor(subject: Subject, motion: Motion) -> str | None:
    """The only axis, if any, with the ankles down at zero and the hips over them."""
    origins = motion.links.translation
    ankles = origins[:, [subject.tree.index("foot_l"), subject.tree.index("foot_r")]]
    lowest, rise = ankles.min(axis=(0, 1)), np.median(origins[:, 0] - ankles.mean(axis=1), axis=0)
    fits = (lowest > _ANKLE_HEIGHTS[0]) & (lowest < _ANKLE_HEIGHTS[1]) & (rise > _ANKLE_HEIGHTS[1])
    return "XYZ"[fits.argmax()] if fits.sum() == 1 else None


def upright_turn(
    subject: Subject, motion: Motion, usual: str, given: str | None
) -> tuple[Array, list[Finding]]:
    """The rotation that brings the file's up axis, `given` or else found, to Z."""
    if given is not None:
        return shortest_turn(axis_named(given), AXES["Z"]), []
    expected = shortest_turn(AXES[usual], AXES["Z"])
    joints = dict(zip(subject.tree.names, motion.links.translation.swapaxes(0, 1), strict=True))
    found = find_up({role: path @ expected.T for role, path in joints.items()}, None)
    name, findings = axis_name(expected.T @ found.direction), []
    if not found.is_certain:
        name = _axis_of_floor(subject, motion) or name
    # A straight body that lies looks like one that stands along another axis, but for the floor.
    floors = floors_at_zero(joints)
    others = [axis for axis in _LAB_AXES if axis in floors and axis != name]
    reason = ""
    if others and name not in floors:
        name = min(others, key=lambda axis: np.median(joints["pelvis"] @ AXES[axis]))
        reason = ", so that the body lies on the floor"
    elif others:
        reason = f", though the body may lie on the floor with {others[0]} up"
    is_certain = found.is_certain and not others
    if name != usual or not is_certain:
        severity = Severity.NOTE if is_certain else Severity.WARNING
        findings.append(Finding(severity, f"The file's {name} axis is taken as up{reason} (--up)."))
    return shortest_turn(AXES[name], AXES["Z"]), findings
