"""How high a doll's flesh is above the floor and the set, in poses that were not simulated."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...mechanics.arrays import Array, length
from ...mechanics.transform import Transform
from .doll import Doll
from .world import Stage

# In statures.
_SPACING = 0.012  # of the points that stand for the flesh
_GIVE = 0.025  # within which flesh touches the ground, from above or below
_STEP = 0.13  # above the ground that it touches, up to which the set is ground and not furniture


@dataclass(frozen=True, eq=False)
class Ground:
    """The floor, and the rigid objects of the set. An `index` counts the simulated frames."""

    doll: Doll
    stage: Stage

    def underside(self, pose: Transform) -> Array:
        """The flesh's lowest point (n, 3) over each cell of a grid, or without a set over all."""
        points = np.vstack([pose[link].apply(own) for link, own in self._flesh])
        if not self.stage.obstacles:
            return points[[points[:, 2].argmin()]]
        points = points[points[:, 2].argsort()]
        cells = np.floor(points[:, :2] / (_SPACING * self.doll.subject.stature)) @ (1, 1e6)
        return points[np.unique(cells, return_index=True)[1]]

    def ceiling(self, index: int, undersides: list[Array]) -> float:
        """The height up to which the set is ground, for a body on its way between two poses."""
        stature, lowest, highest, roofs = self.doll.subject.stature, [], [], []
        for points in undersides:
            above = points[:, 2] + _GIVE * stature
            heights = self._heights(index, points, above)
            gaps = points[:, 2] - heights
            touched = heights[gaps < gaps.min() + _GIVE * stature]
            lowest.append(touched.min())
            highest.append(touched.max())
            overhead = self._hits(index, points, above, above + stature)
            roofs.append(np.fmin.reduce(overhead, axis=None, initial=np.inf))
        ceiling = min(max(highest) + _STEP * stature, min(roofs) - _SPACING * stature)
        return float(max(ceiling, max(lowest) + _GIVE * stature))

    def clearance(self, index: int, underside: Array, ceiling: float) -> float:
        """How far the body could drop before it touches the ground. Negative if it is in it."""
        return float((underside[:, 2] - self._heights(index, underside, ceiling)).min())

    def _heights(self, index: int, points: Array, tops: Array | float) -> Array:
        hits = self._hits(index, points, tops, self.stage.floor - 1)
        return np.fmax.reduce(hits, axis=0, initial=self.stage.floor)

    def _hits(self, index: int, points: Array, start: Array | float, end: Array | float) -> Array:
        """The heights (obstacles, n) where plumb lines through the `points` meet each, or NaN."""
        lines = np.array([points, points])
        lines[0, :, 2], lines[1, :, 2] = start, end
        heights = np.full((len(self.stage.obstacles), len(points)), np.nan)
        for row, obstacle in zip(heights, self.stage.obstacles, strict=True):
            if obstacle.deformed is None:
                placement = obstacle.placement[index] if obstacle.moves else obstacle.placement
                own, (least, most) = placement.inverse().apply(lines), obstacle.shape.bounds
                near = ((own.max(axis=0) >= least) & (own.min(axis=0) <= most)).all(axis=1)
                row[near] = placement.apply(obstacle.shape.first_hits(*own[:, near])[0])[:, 2]
        return heights

    @cached_property
    def _flesh(self) -> list[tuple[int, Array]]:
        spacing = _SPACING * self.doll.subject.stature
        return [(link, _outline(corners, spacing)) for link, corners in self.doll.hulls]


def _outline(corners: Array, spacing: float) -> Array:
    """A hull's corners and lines along it, since the edge of a step fits between the corners."""
    centered = corners - corners.mean(axis=0)
    along = np.linalg.eigh(centered.T @ centered)[1][:, -1]
    mirrored = centered - 2 * np.outer(centered @ along, along)
    lines = corners[length(mirrored[:, None] - centered).argmin(axis=1)] - corners
    shares = np.linspace(0, 1, 1 + int(length(lines).max() / spacing), endpoint=False)
    return (corners + shares[:, None, None] * lines).reshape(-1, 3)
