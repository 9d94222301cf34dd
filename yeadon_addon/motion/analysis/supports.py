"""Builds a block under a part that rests, or a bar in a hand, where nobody passes through it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from ...body.probes import Probes
from ...body.regions import ENDS, HANDS, REGIONS, in_words
from ...mechanics.arrays import Array, IntArray, length
from ...mechanics.motion import Motion
from ...mechanics.rotations import about_axis
from ...mechanics.transform import Transform
from .. import thresholds
from ..contacts.floor import Floor
from ..contacts.nearness import UP, Scenery, nearness_of, reach_of
from ..contacts.surfaces import Box, RigidSurface
from ..time_series import stretches
from .footing import allowed_depths

# In statures.
_THICKNESS = 0.02  # of a block, and of a bar
_RIM = 0.006  # by which a block reaches beyond what rests on it
_BAR_LENGTH = 0.08
_SAME_LEVEL = 0.012
_JOINED_WITHIN = 0.3
_ROOM_BELOW = 0.15  # that must be free of the body, under a part that sits, kneels or lies
_END_RADIUS = 0.03  # by which a foot or a hand fills the room between its probes

_HEADINGS = about_axis(UP, np.radians(np.arange(0, 90, 5)))
_SIDEWAYS = np.array([(1, 0, 0), (-1, 0, 0), (0, 1, 0), (0, -1, 0)])


@dataclass(frozen=True, eq=False)
class Support:
    """A box at `placement` that `region` rests on or grips, which makes some `frames` possible."""

    region: str
    half_size: Array
    placement: Transform
    frames: IntArray
    outline: Array  # the points that rest on it

    @property
    def is_grip(self) -> bool:
        return self.region in REGIONS[HANDS]

    @property
    def name(self) -> str:
        return "Grip" if self.is_grip else "Seat" if self.region == "pelvis" else "Support"

    @property
    def surface(self) -> RigidSurface:
        return RigidSurface(self.name, Box(self.half_size), self.placement)

    def __str__(self) -> str:
        what = "a grip for" if self.is_grip else "a surface under"
        return f"{what} the {in_words(self.region)} at a height of {self.outline[0, 2]:.2f} m"


class Builder:
    """The `supports` so far. A `run` indexes the `motion`, and `frames` are frame numbers."""

    def __init__(self, probes: Probes, motion: Motion, stature: float) -> None:
        self.probes, self.motion, self.stature = probes, motion, stature
        self.centers = probes.placed(motion.links)
        self.supports: list[Support] = []

    def add(self, region: int, run: slice, frames: IntArray) -> bool:
        """False if there is no room for it."""
        build = self._add_bar if REGIONS[region] in REGIONS[HANDS] else self._add_block
        return build(region, run, frames)

    def is_beside_a_block(self, region: int, run: slice) -> bool:
        return any(True for _ in self._neighbors(self._outline(region, run)))

    def _add_bar(self, region: int, run: slice, frames: IntArray) -> bool:
        """Level, across the hand, and through the palm."""
        own, thickness = self.centers[run, self.probes.of(region)], _THICKNESS * self.stature
        palm, (x, y, _) = np.median(own[:, 0], axis=0), (own[:, 2] - own[:, 1]).mean(axis=0)
        for number, known in enumerate(self.supports):
            if known.is_grip and length(known.placement.translation - palm) < thickness:
                self.supports[number] = replace(known, frames=np.append(known.frames, frames))
                return True
        half_size = np.array([_BAR_LENGTH * self.stature, thickness, thickness]) / 2
        placement = Transform(about_axis(UP, np.arctan2(y, x)), palm)
        bar = Support(REGIONS[region], half_size, placement, frames, palm[None])
        has_room = not len(self._intrusions(bar))
        self.supports += [bar] * has_room
        return has_room

    def _add_block(self, region: int, run: slice, frames: IntArray) -> bool:
        """As part of a block beside it, or else on its own and as wide as there is room for."""
        outline = self._outline(region, run)
        if region >= ENDS.stop and self._is_over_the_body(outline, (run.start + run.stop) // 2):
            return False
        for number, known in self._neighbors(outline):
            both = np.vstack([known.outline, outline]), np.append(known.frames, frames)
            if not len(self._intrusions(block := self._block(known.region, *both))):
                self.supports[number] = block
                return True
        fewest = 1 if region < ENDS.stop else len(outline) / 2
        while len(outline) >= fewest:
            block = self._block(REGIONS[region], outline, frames)
            if not len(intrusions := self._intrusions(block)):
                self.supports.append(block)
                return True
            outline = np.delete(outline, length(outline - intrusions.mean(axis=0)).argmin(), axis=0)
        return False

    def _outline(self, region: int, run: slice) -> Array:
        """The points (n, 3) on which the region rests, all at the height of its lowest."""
        own = self.probes.of(region)
        centers, radii = self.centers[run, own], self.probes.radii[own]
        lowest = (centers[..., 2] - radii).min(axis=1, keepdims=True)
        low = centers[..., 2] - radii - lowest < thresholds.SOLE_GIVE * self.stature
        often = np.flatnonzero(low.mean(axis=0) >= min(0.25, low.mean(axis=0).max()))
        points = np.array([np.median(centers[low[:, probe], probe], axis=0) for probe in often])
        points[:, 2] = np.quantile(lowest, 0.3)
        if region < ENDS.stop:
            return points
        return (points[:, None] + radii.mean() / 2 * _SIDEWAYS).reshape(-1, 3)

    def _is_over_the_body(self, outline: Array, frame: int) -> bool:
        """As a seat is while its legs stand, or a shin over its foot."""
        offsets = self.centers[frame] - outline.mean(axis=0)
        radii = np.where(self.probes.is_flesh, self.probes.radii, _END_RADIUS * self.stature)
        beside = length(offsets[:, :2]) - radii - np.ptp(outline, axis=0).max() / 2
        depths = -offsets[:, 2] / self.stature
        return bool(((beside < 0) & (depths > _RIM) & (depths < _ROOM_BELOW)).any())

    def _neighbors(self, outline: Array) -> Iterator[tuple[int, Support]]:
        """The blocks that are near the `outline` and level with it, by their numbers."""
        for number, known in enumerate(self.supports):
            step = abs(known.outline[:, 2].mean() - outline[0, 2]) / self.stature
            apart = length(known.outline[:, None] - outline).min() / self.stature
            if not known.is_grip and step < _SAME_LEVEL and apart < _JOINED_WITHIN:
                yield number, known

    def _block(self, region: str, outline: Array, frames: IntArray) -> Support:
        """The smallest level one under the `outline`."""
        turned = outline @ _HEADINGS
        sizes = np.ptp(turned, axis=1) + 2 * _RIM * self.stature
        best = (sizes[:, 0] * sizes[:, 1]).argmin()
        half_size = np.array([*sizes[best, :2], _THICKNESS * self.stature]) / 2
        middle = (turned[best].min(axis=0) + turned[best].max(axis=0)) / 2
        middle[2] = outline[:, 2].mean() - half_size[2]
        placement = Transform(_HEADINGS[best], _HEADINGS[best] @ middle)
        return Support(region, half_size, placement, frames, outline)

    def _intrusions(self, support: Support) -> Array:
        """Where (n, 3) the body passes through it, unless only for an instant."""
        probes, reach = self.probes, reach_of(self.probes, self.stature)
        apart = length(self.centers - support.placement.translation) - length(support.half_size)
        near = np.flatnonzero((apart < reach).any(axis=1))
        if not len(near):
            return np.zeros((0, 3))
        scenery = Scenery(Floor(0.0, is_there=False), (support.surface,))
        met = nearness_of(probes, Motion(self.motion.links[near], 1.0), scenery, self.stature)
        deep = -met.gaps > allowed_depths(probes) * self.stature
        # Fingers are straight here, so they pass through what they curl around.
        deep &= ~(support.is_grip & np.isin(probes.regions, range(len(REGIONS))[HANDS]))
        deep &= deep.any(axis=1).sum() >= thresholds.SHORTEST_FAULT * self.motion.rate
        inside = (met.gaps + probes.radii)[deep][:, None] * met.normals[deep]
        return np.vstack([met.centers[deep] - inside, *self._risings(support)])

    def _risings(self, support: Support) -> Iterator[Array]:
        """Where a probe comes straight up through it, or goes down, however briefly."""
        local = (self.centers - support.placement.translation) @ support.placement.rotation
        in_line = (np.abs(local[..., :2]) < support.half_size[:2]).all(axis=-1)
        below, level = local[..., 2] < -thresholds.FLOOR_REACH * self.stature, local[..., 2] > 0
        for probe in np.flatnonzero((in_line & below).any(axis=0) & (in_line & level).any(axis=0)):
            for run in stretches(in_line[:, probe]):
                if below[run, probe].any() and level[run, probe].any():
                    yield self.centers[run, probe][np.abs(local[run, probe, 2]).argmin()]
