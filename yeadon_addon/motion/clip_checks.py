"""Faults of a clip as a whole, which would otherwise show up as nonsense in every result."""

from dataclasses import replace

import numpy as np

from ..body.regions import FEET
from ..body.solids import SOLIDS
from ..body.subject import Subject
from ..body.validation import HUMAN_STATURES
from ..errors import Finding, Severity, YeadonError
from ..mechanics.arrays import Array, unit
from ..mechanics.motion import Motion
from ..mechanics.rotations import orthonormal
from ..mechanics.transform import Transform
from .contacts import Contacts
from .kinetics import center_of_mass
from .thresholds import (
    ARC_PER_MISFIT,
    FLOATING_SHARE,
    FLOOR_REACH,
    GLUED_JUMP,
    GLUED_RATIO,
    HIGHEST_LEAP,
    LEAST_ARC,
    LONGEST_BOUNCING,
    LYING_LEAN,
    ODD_GRAVITY,
)
from .time_series import stretches

FEWEST_FRAMES = 5
_MOST_GLUED = 2
_MOST_SETTLING = 4  # frames in which a converter's filter eases out of that pose
GLUED_FRAMES = _MOST_GLUED + _MOST_SETTLING + FEWEST_FRAMES  # that tell whether one is glued on
_ARMS = [number for number, solid in enumerate(SOLIDS) if solid.name in ("a1", "a3", "b1", "b3")]
_LEVEL_ARM = np.sin(np.radians(20))
_SET_FLOOR = "To set its height, give --floor."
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
    opening = motion.links.translation[:GLUED_FRAMES]
    steps = np.linalg.norm(np.diff(opening, axis=0), axis=-1).max(axis=-1)
    held = int(np.argmax(steps > _STILL)) if len(steps) else 0  # some repeat the pose
    after = steps[held + 1 :]
    if held >= _MOST_GLUED or len(after) < FEWEST_FRAMES - 2:
        return motion, []
    least = GLUED_RATIO * after[: FEWEST_FRAMES - 1].max()
    # A clip that opens on a landing slows down as ringing does, but not from a T-pose.
    arms = subject.solid_frames(motion.links[0]).rotation[_ARMS, 2, 2]
    if np.abs(arms).max() < _LEVEL_ARM and (ringing := _ringing(after)):
        least = GLUED_RATIO / 2 * after[ringing:][: FEWEST_FRAMES - 1].max()
    if steps[held] < max(GLUED_JUMP * subject.stature, least):
        return motion, []
    first, last = motion.first_frame, motion.first_frame + held
    frames = f"Frames {first} to {last} look" if held else f"Frame {first} looks"
    message = (
        f"{frames} like a T-pose glued on before the take: the body jumps "
        f"{steps[held]:.2f} m from it to the next frame. It is left out."
    )
    return motion.between(last + 1, motion.last_frame), [Finding(Severity.WARNING, message)]


def settled(take: Motion) -> tuple[Motion, list[Finding]]:
    """A take that followed a glued-on pose, without the ringing of the filter that met that."""
    opening = take.links.translation[: GLUED_FRAMES - 1]
    count = _ringing(np.linalg.norm(np.diff(opening, axis=0), axis=-1).max(axis=-1))
    if not count:
        return take, []
    translation, rotation = take.links.translation.copy(), take.links.rotation.copy()
    for part in translation, rotation:
        step = (part[count + 3] - part[count]) / 3
        part[:count] = part[count] - np.multiply.outer(np.arange(count, 0, -1), step)
    rotation[:count] = orthonormal(rotation[:count])
    message = (
        f"The next {count} frames still swing out of that pose, so the motion that follows them is "
        "judged in their place."
    )
    return replace(take, links=Transform(rotation, translation)), [Finding(Severity.NOTE, message)]


def _ringing(steps: Array) -> int:
    """How many of the first `steps` are far larger than those that follow."""
    if len(steps) < _MOST_SETTLING + FEWEST_FRAMES - 1:
        return 0
    large = steps[:_MOST_SETTLING] > 2 * steps[_MOST_SETTLING:].max() + _STILL
    return int(np.cumprod(large).sum()) if large[:2].all() else 0


def odd_fall(com: Array, contacts: Contacts, rate: float, gravity: float) -> float | None:
    """The gravity that the flights of the center of mass `com` show, if it is very different."""
    arcs = [com[run, 2] for run in stretches(contacts.airborne, FEWEST_FRAMES)]
    falls = [fall for arc in arcs if (fall := _fall(arc, rate, contacts.stature))]
    shown = float(np.median(falls)) if falls else 0.0
    if min(shown, gravity) <= 0 or 1 / ODD_GRAVITY < shown / gravity < ODD_GRAVITY:
        return None
    return shown


def timing_finding(
    fall: float, contacts: Contacts, rate: float, gravity: float, is_keyed: bool
) -> Finding:
    """An odd `fall` is the animator's timing in keyed motion, and the frame rate in a capture."""
    falls = f"the body falls at {fall:.1f} m/s², not {gravity:.1f}"
    fitting = f"{rate * np.sqrt(gravity / fall):.0f} fps would fit"
    if is_keyed:
        message = (
            f"The timing is {'floaty' if fall < gravity else 'rushed'}: {falls}. In Blender, "
            "Retime (under Make Physical) gives each jump the time that suits its height. If this "
            f"is a capture, check its frame rate instead: about {fitting}."
        )
    else:
        message = (
            f"The frame rate is at odds with gravity: at {rate:g} fps {falls}. About {fitting}. "
            "Check the frame rate (files often state double or half the true one) and the scale."
        )
    if not HUMAN_STATURES[0] <= contacts.stature <= HUMAN_STATURES[1]:
        message += f" At this size, motion takes {contacts.time_scale:.2g} times a person's time."
    return Finding(Severity.WARNING, message)


def _fall(heights: Array, rate: float, stature: float) -> float | None:
    """The downward acceleration, if the `heights` rise and fall along a parabola."""
    time = np.arange(len(heights)) / rate
    parabola = np.polyfit(time, heights, 2)
    rise = heights.max() - max(heights[0], heights[-1])
    misfit = (heights - np.polyval(parabola, time)).std()
    return -2 * parabola[0] if rise > max(LEAST_ARC * stature, ARC_PER_MISFIT * misfit) else None


def found_floor_findings(floor: float) -> list[Finding]:
    message = (
        f"The body stands {'above' if floor > 0 else 'below'} zero, so the floor is taken at "
        f"{floor:.2f} m. {_SET_FLOOR}"
    )
    return [Finding(Severity.NOTE, message)] if floor else []


def floor_findings(contacts: Contacts, has_set: bool) -> list[Finding]:
    floor = contacts.scenery.floor
    if not floor.is_there:
        return []
    findings = [] if floor.is_exact else found_floor_findings(floor.height)
    if has_set and not floor.is_exact:
        message = (
            f"The set has no ground under the feet, so a level floor at {floor.height:.2f} m "
            f"counts too. {_SET_FLOOR}"
        )
        findings = [Finding(Severity.NOTE, message)]
    depth = floor.height - (contacts.near.centers[..., 2] - contacts.probes.radii).min()
    if depth > 2 * FLOOR_REACH * contacts.stature:
        message = f"The body sinks up to {depth:.2f} m into the floor. {_SET_FLOOR}"
        findings.append(Finding(Severity.WARNING, message))
    return findings


def misreadings(
    subject: Subject, motion: Motion, contacts: Contacts, gravity: float
) -> list[Finding]:
    """Warnings of what is so absurd that the file was more likely misread than meant so."""
    com, stature, messages = center_of_mass(subject.tree.inertias, motion), subject.stature, []
    soles = contacts.near.centers[:, contacts.probes.regions < FEET.stop].mean(axis=1)
    uprights = np.maximum(unit(com - soles)[:, 2], motion.links.rotation[:, 0, 2, 2])
    if uprights.max() < np.cos(LYING_LEAN):
        messages.append(
            "The body lies or is upside down throughout. Unless it is meant to, its up axis is "
            "likely misread: attach it with another (--up)."
        )
    if not contacts.airborne.all():
        for run in stretches(contacts.airborne, FEWEST_FRAMES):
            seconds = (run.stop - run.start) / motion.rate
            if (
                rise := max(gravity * seconds**2 / 8, np.ptp(com[run, 2]))
            ) > HIGHEST_LEAP * stature:
                first, last = motion.frame_numbers[run][[0, -1]]
                messages.append(
                    f"The body touches nothing in frames {first} to {last}, which as a leap "
                    f"would be {rise:.0f} m high. That is likely a misreading: the body rests on "
                    "something else, or the floor, the scale or the frame rate is wrong."
                )
    gaps = contacts.near.centers[..., 2].min(axis=1) - contacts.floor
    floating = (contacts.airborne & (gaps > FLOOR_REACH * stature)).mean()
    mostly = floating > FLOATING_SHARE and motion.times[-1] > LONGEST_BOUNCING * subject.time_scale
    if contacts.scenery.floor.is_there and (floating == 1 or mostly):
        when = "throughout" if floating == 1 else f"in {100 * floating:.0f}% of the frames"
        messages.append(
            f"The body floats {when}, about {np.median(gaps):.2f} m above the floor. Unless it is "
            "meant to, the floor is likely misread, or it stands on a Set that is not chosen. "
            f"{_SET_FLOOR}"
        )
    return [Finding(Severity.WARNING, message) for message in messages if gravity > 0]
