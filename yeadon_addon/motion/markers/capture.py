"""What a laboratory recorded: the paths of labeled markers, and the loads on its force plates."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...errors import Finding
from ...mechanics.arrays import Array, Mask
from ..time_series import stretches


@dataclass(frozen=True, eq=False)
class Plate:
    """The `force` and `moment` (samples, 3) on the body, at `times` on the file's clock.

    The moment is about the `point` (samples, 3) of the plate's surface. Only a C3D file tells the
    plate's `corners` (4, 3). The `stated_moment` is the part of the moment that has a unit of its
    own in the file, and so does not rest on the unit of length.
    `guesses` say what its reader assumed.
    """

    name: str
    times: Array
    force: Array
    moment: Array
    point: Array
    corners: Array | None = None
    stated_moment: Array | float = 0.0
    guesses: tuple[str, ...] = ()

    def scaled(self, factor: float) -> "Plate":
        """As it was read, but with a unit of length that is `factor` times as long."""
        moment = self.stated_moment + factor * (self.moment - self.stated_moment)
        corners = None if self.corners is None else factor * self.corners
        return replace(self, moment=moment, point=factor * self.point, corners=corners)

    def turned(self, turn: Array) -> "Plate":
        force, moment, point = (part @ turn.T for part in (self.force, self.moment, self.point))
        corners = None if self.corners is None else self.corners @ turn.T
        return Plate(self.name, self.times, force, moment, point, corners)

    @property
    def pushes_up(self) -> bool:
        return bool(self.force[:, 2].max() >= -self.force[:, 2].min())

    def pushing_up(self) -> "Plate":
        """With Z up. Some files give the force on the plate, and others its reaction."""
        sign = 1 if self.pushes_up else -1
        return replace(self, force=sign * self.force, moment=sign * self.moment)


@dataclass(frozen=True, eq=False)
class Capture:
    """`points` (frames, markers, 3) are in meters, and NaN where a marker was not seen.

    `start` is the time of `first_frame` on the file's clock. `up` is the axis that such files
    usually have upward, and `mass` and `stature` are the subject's, if the file notes them.
    """

    labels: tuple[str, ...]
    points: Array
    rate: float
    first_frame: int = 1
    start: float = 0.0
    up: str = "Z"
    plates: tuple[Plate, ...] = ()
    mass: float | None = None
    stature: float | None = None
    findings: tuple[Finding, ...] = ()

    @property
    def seen(self) -> Mask:
        return seen_in(self.points)

    def during(self, run: slice) -> "Capture":
        return replace(
            self,
            points=self.points[run],
            first_frame=self.first_frame + run.start,
            start=self.start + run.start / self.rate,
        )

    def paths(self, labels: Sequence[str]) -> Array:
        """The points (frames, labels, 3) of these markers; all NaN for one that is not here."""
        padded = np.concatenate([self.points, np.full((len(self.points), 1, 3), np.nan)], axis=1)
        return padded[:, [self.labels.index(x) if x in self.labels else -1 for x in labels]]


def seen_in(points: Array) -> Mask:
    return np.isfinite(points).all(axis=-1)


def bridged(points: Array, longest: float) -> Array:
    """The `points` (frames, markers, n) with cubics through gaps of up to `longest` frames."""
    filled, seen = points.copy(), seen_in(points)
    for marker in np.flatnonzero(~seen.all(axis=0)):
        known = np.flatnonzero(seen[:, marker])
        for gap in stretches(~seen[:, marker]):
            size = gap.stop - gap.start
            if size > longest or gap.start == 0 or gap.stop == len(points):
                continue
            after, reach = np.searchsorted(known, gap.stop), max(2, size // 3)
            near = known[max(after - reach, 0) : after + reach]
            curve = np.polyfit(near - gap.start, points[near, marker], min(3, len(near) - 1))
            path = np.vander(np.arange(-1, size + 1), len(curve)) @ curve
            misses = points[[gap.start - 1, gap.stop], marker] - path[[0, -1]]
            filled[gap, marker] = (path + np.linspace(misses[0], misses[1], size + 2))[1:-1]
    return filled


def interpolated(values: Array, known: Mask) -> Array:
    """The `values` (frames, n), with straight lines between the `known` frames."""
    frames = np.arange(len(values))
    return np.column_stack([np.interp(frames, frames[known], row[known]) for row in values.T])
