"""When each foot and hand is on the floor, and when the body flies.

Captured feet miss the floor by centimeters, floors slope, and a cycle may run in place. So a limb
is first found *planted*, where it is low, still, and the body needs support; its height there is
its own floor, from which its landings and take-offs are then told closely.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..body.subject import Subject
from ..errors import YeadonError, suggestion
from ..mechanics.arrays import Array, IntArray, Mask, length
from ..mechanics.dynamics import EARTH_GRAVITY
from ..mechanics.motion import Motion
from . import thresholds
from .kinetics import center_of_mass
from .time_series import derivatives, stretches


@dataclass(frozen=True)
class ContactOverride:
    """The user's word that a limb does or does not touch, from frame `first` to `last`."""

    limb: str
    first: int
    last: int
    touching: bool = True


@dataclass(frozen=True, eq=False)
class Contacts:
    """`touching` is (frames, limbs), and `corners` holds each limb's (frames, corners, 3).

    `heights` (frames, limbs) are those of each limb's lowest corner above the floor.
    """

    limbs: tuple[str, ...]
    corners: tuple[Array, ...]
    touching: Mask
    floor: float
    heights: Array

    @property
    def airborne(self) -> Mask:
        return ~self.touching.any(axis=1)


def detect_contacts(
    subject: Subject,
    motion: Motion,
    floor: float | None = None,
    gravity: float = EARTH_GRAVITY,
    overrides: Sequence[ContactOverride] = (),
) -> Contacts:
    """Which limbs touch on each frame, under `gravity` in m/s² and after the user's `overrides`.

    Without a `floor` height in meters that is found from the motion.
    """
    if floor is None and gravity == 0:  # a weightless body does not rest on what it is level with
        floor = min(find_floor(subject, motion), 0.0)
    held = contacts_at_rest(subject, motion, floor)
    low, heights = held.touching, held.heights / subject.stature
    _, acceleration = derivatives(
        center_of_mass(subject.tree.inertias, motion), motion.rate, thresholds.CONTACT_CUTOFF
    )
    supported = acceleration[:, 2] + gravity >= thresholds.PLANTED_SUPPORT * gravity
    bearing = low & supported[:, None]
    speeds = _speeds(held.corners, bearing, motion.rate) / subject.stature
    planted = bearing & (speeds < thresholds.PLANTED_SPEED)
    near = planted | (low & (heights < _own_floors(heights, planted) + thresholds.TOUCH_HEIGHT))
    slowest = np.where(near, speeds, np.inf).min(axis=1, keepdims=True)
    touching = near & (speeds < slowest + thresholds.SWING_SPEED)
    for override in overrides:
        frames = (motion.frame_numbers >= override.first) & (motion.frame_numbers <= override.last)
        touching[frames, _limb_index(override.limb, held.limbs)] = override.touching
    return replace(held, touching=touching)


def flights(contacts: Contacts, motion: Motion) -> list[tuple[int, int]]:
    """The first and last frame number of each stretch in which nothing touches."""
    runs = stretches(contacts.airborne, shortest=max(2, thresholds.SHORTEST_FLIGHT * motion.rate))
    return [(motion.first_frame + run.start, motion.first_frame + run.stop - 1) for run in runs]


def find_floor(subject: Subject, motion: Motion) -> float:
    """The floor's height in meters: zero, unless the body stands well below or above that."""
    links, stature = motion.links[floor_samples(len(motion))], subject.stature
    left, right, *hands = (contact.corners(links) for contact in subject.contacts)
    # A captured hand that leans on the floor often points into it, so only its middle counts.
    corners = np.hstack([left, right, *(hand.mean(axis=1, keepdims=True) for hand in hands)])
    lowest, reach = corners[..., 2].min(axis=1), thresholds.FLOOR_REACH * stature
    level = float(np.sort(lowest)[len(lowest) // 4])
    if level < -reach:
        return level
    resting = np.abs(lowest - np.quantile(lowest, 0.1)) < thresholds.PLANTED_RISE * stature
    if lowest.min() < reach or resting.mean() < thresholds.RESTING_SHARE:
        return 0.0
    # A body that is moved as one piece does not stand on anything.
    pelvis = links.translation[resting, :1]
    sway = np.ptp(length(corners[resting] - pelvis), axis=0).max()
    return float(np.median(lowest[resting])) if sway > thresholds.LEAST_SWAY * stature else 0.0


def floor_samples(frames: int) -> IntArray:
    """The indices of the frames that decide the floor of a clip of this length."""
    return np.linspace(0, frames - 1, min(frames, thresholds.FLOOR_SAMPLES)).round().astype(int)


def contacts_at_rest(subject: Subject, motion: Motion, floor: float | None = None) -> Contacts:
    """The contacts if each frame's pose were held still."""
    corners = tuple(contact.corners(motion.links) for contact in subject.contacts)
    lowest = np.array([points[..., 2].min(axis=-1) for points in corners]).T
    if floor is None:
        floor = find_floor(subject, motion)
    heights = (lowest - floor) / subject.stature
    lowest_above_floor = np.maximum(heights.min(axis=1, keepdims=True), 0)
    low = heights < np.minimum(thresholds.FLOOR_REACH, lowest_above_floor + thresholds.PLANTED_RISE)
    limbs = tuple(contact.name for contact in subject.contacts)
    return Contacts(limbs, corners, low, floor, lowest - floor)


def _speeds(corners: Sequence[Array], bearing: Mask, rate: float) -> Array:
    """The speed of each limb's slowest corner, over a floor that may move like a treadmill."""
    velocities = [derivatives(points, rate, thresholds.CONTACT_CUTOFF)[0] for points in corners]
    carried = np.concatenate(
        [v[bearing[:, limb]].mean(axis=1) for limb, v in enumerate(velocities)]
    )
    belt = np.median(carried, axis=0) * (1, 1, 0) if len(carried) else np.zeros(3)
    return np.stack([np.linalg.norm(v - belt, axis=-1).min(axis=-1) for v in velocities], axis=-1)


def _own_floors(heights: Array, planted: Mask) -> Array:
    floors, frames = np.zeros_like(heights), np.arange(len(heights))
    for limb in np.flatnonzero(planted.any(axis=0)):
        known = planted[:, limb]
        floors[:, limb] = np.interp(frames, frames[known], heights[known, limb])
    return floors


def _limb_index(name: str, limbs: tuple[str, ...]) -> int:
    if name not in limbs:
        raise YeadonError(
            f"There is no contact named {name!r}; expected one of {', '.join(limbs)}."
            + suggestion(name, limbs)
        )
    return limbs.index(name)
