"""Faults of a clip as a whole, which would otherwise show up as nonsense in every result."""

import numpy as np

from ..body.subject import Subject
from ..errors import Finding, Severity, YeadonError
from ..mechanics.arrays import Array
from ..mechanics.motion import Motion
from .contacts import Contacts
from .thresholds import ARC_PER_MISFIT, FLOOR_REACH, GLUED_JUMP, GLUED_RATIO, LEAST_ARC, ODD_GRAVITY
from .time_series import stretches

FEWEST_FRAMES = 5
_STILL = 1e-6  # no more than rounding


def require_usable(motion: Motion) -> None:
    if len(motion) < FEWEST_FRAMES:
        raise YeadonError(
            f"Too few frames: {len(motion)} (from {motion.first_frame} to {motion.last_frame}). "
            f"Accelerations need at least {FEWEST_FRAMES}."
        )
    finite = np.isfinite(motion.links.translation + motion.links.rotation.sum(axis=-1))
    if not finite.all():
        frame = motion.frame_numbers[~finite.all(axis=(1, 2))][0]
        raise YeadonError(f"The pose on frame {frame} is not a number; look at its keys and scale.")


def stands_still(motion: Motion) -> bool:
    parts = motion.links.translation, motion.links.rotation
    return all(np.ptp(part, axis=0).max() < _STILL for part in parts)


def without_glued_pose(subject: Subject, motion: Motion) -> tuple[Motion, list[Finding]]:
    """The motion without the rest pose that many converters put first, and a warning if so."""
    steps = np.linalg.norm(np.diff(motion.links.translation[:6], axis=0), axis=-1).max(axis=-1)
    if steps[0] < max(GLUED_JUMP * subject.stature, GLUED_RATIO * steps[1:].max()):
        return motion, []
    message = (
        f"Frame {motion.first_frame} looks like a T-pose glued on before the take: the body jumps "
        f"{steps[0]:.2f} m from it to the next frame. It is left out."
    )
    rest = motion.between(motion.first_frame + 1, motion.last_frame)
    return rest, [Finding(Severity.WARNING, message)]


def frame_rate_findings(
    com: Array, contacts: Contacts, rate: float, gravity: float, stature: float
) -> list[Finding]:
    """A warning if the flights of the center of mass `com` show a very different gravity."""
    arcs = [com[run, 2] for run in stretches(contacts.airborne, FEWEST_FRAMES)]
    falls = [fall for arc in arcs if (fall := _fall(arc, rate, stature))]
    shown = float(np.median(falls)) if falls else 0.0
    if min(shown, gravity) <= 0 or 1 / ODD_GRAVITY < shown / gravity < ODD_GRAVITY:
        return []
    message = (
        f"The frame rate is at odds with gravity: at {rate:g} fps the body falls at {shown:.1f} "
        f"m/s², not {gravity:.1f}. About {rate * np.sqrt(gravity / shown):.0f} fps would fit. "
        "Check the frame rate (files often state double or half the true one) and the scale."
    )
    return [Finding(Severity.WARNING, message)]


def _fall(heights: Array, rate: float, stature: float) -> float | None:
    """The downward acceleration, if the `heights` rise and fall along a parabola."""
    time = np.arange(len(heights)) / rate
    parabola = np.polyfit(time, heights, 2)
    rise = heights.max() - max(heights[0], heights[-1])
    misfit = (heights - np.polyval(parabola, time)).std()
    return -2 * parabola[0] if rise > max(LEAST_ARC * stature, ARC_PER_MISFIT * misfit) else None


def floor_findings(contacts: Contacts, given: float | None, stature: float) -> list[Finding]:
    gap = contacts.heights.min()
    if given is None and contacts.floor != 0:
        message = f"The body stands below zero, so the floor is taken at {contacts.floor:.2f} m."
        return [Finding(Severity.NOTE, message)]
    if gap < -2 * FLOOR_REACH * stature:
        message = f"The body sinks up to {-gap:.2f} m into the floor. Check the floor height."
        return [Finding(Severity.WARNING, message)]
    if contacts.airborne.all() and gap > FLOOR_REACH * stature:
        message = (
            f"No foot or hand comes nearer the floor than {gap:.2f} m. If the body stands on "
            "something, set the floor height."
        )
        return [Finding(Severity.NOTE, message)]
    return []
