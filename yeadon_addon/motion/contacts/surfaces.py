"""What a body can touch besides a level floor: shapes that stand still or move."""

from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

from ...mechanics.arrays import Array, IntArray, dot, length, multiply, unit
from ...mechanics.transform import Transform


class Sights(NamedTuple):
    """Probes (n) that each look as far as `reach` from a lookout, on the frame with some number."""

    frames: IntArray
    anchors: Array
    lookouts: Array
    reach: Array

    def only(self, chosen: IntArray) -> "Sights":
        return Sights._make(values[chosen] for values in self)


class Meetings(NamedTuple):
    """The sights that `found` a surface, with its nearest points.

    The `normals` point to the body's side, and `steps` are how far the points move in a frame.
    """

    found: IntArray
    points: Array
    normals: Array
    steps: Array


class Surface(Protocol):
    @property
    def name(self) -> str: ...

    def meet(self, sights: Sights) -> Meetings: ...


class Shape(Protocol):
    """A surface in its own frame. Results (n, 3) are NaN where nothing is found."""

    @property
    def bounds(self) -> Array:
        """Its least and its greatest corner (2, 3)."""

    def nearest(self, points: Array, reach: Array) -> Array: ...

    def first_hits(self, starts: Array, ends: Array) -> tuple[Array, Array]:
        """Where each line first crosses it, and a normal there that may point either way."""


@dataclass(frozen=True, eq=False)
class Box:
    half_size: Array

    @property
    def bounds(self) -> Array:
        return np.array([-self.half_size, self.half_size])

    def nearest(self, points: Array, reach: Array) -> Array:
        nearest = points.clip(*self.bounds)
        return np.where((length(points - nearest) <= reach)[:, None], nearest, np.nan)

    def first_hits(self, starts: Array, ends: Array) -> tuple[Array, Array]:
        with np.errstate(divide="ignore", invalid="ignore"):
            shares = (self.bounds[:, None] - starts) / (ends - starts)
        entries, leaving = shares.min(axis=0), shares.max(axis=0).min(axis=1)
        entering = entries.max(axis=1)
        share = np.where((entering >= 0) & (entering <= np.minimum(leaving, 1)), entering, np.nan)
        return starts + share[:, None] * (ends - starts), np.eye(3)[entries.argmax(axis=1)]


@dataclass(frozen=True, eq=False)
class RigidSurface:
    """A shape at one `placement`, or at one for each frame from `first_frame` on."""

    name: str
    shape: Shape
    placement: Transform
    first_frame: int = 1

    def meet(self, sights: Sights) -> Meetings:
        count = len(self.placement.translation) if self.placement.translation.ndim > 1 else 0
        if not count:
            back, shift = self.placement.rotation, self.placement.translation
            anchors, lookouts = (
                (ends - shift) @ back for ends in (sights.anchors, sights.lookouts)
            )
            found, points, normals = meet_shape(self.shape, anchors, lookouts, sights.reach)
            return Meetings(found, points @ back.T + shift, normals @ back.T, 0 * points)
        radius = length(np.abs(self.shape.bounds).max(axis=0))
        index = sights.frames - self.first_frame
        apart = length(sights.lookouts - self.placement.translation[index])
        near = np.flatnonzero(apart < radius + sights.reach)
        sights, inverse = sights.only(near), self.placement.inverse()[index[near]]
        anchors, lookouts = map(inverse.apply, (sights.anchors, sights.lookouts))
        found, points, normals = meet_shape(self.shape, anchors, lookouts, sights.reach)
        now = index[near[found]]
        before, after = np.maximum(now - 1, 0), np.minimum(now + 1, count - 1)
        moves = self.placement[after].apply(points) - self.placement[before].apply(points)
        return Meetings(
            near[found],
            self.placement[now].apply(points),
            multiply(self.placement.rotation[now], normals),
            moves / np.maximum(after - before, 1)[:, None],
        )


def meet_shape(
    shape: Shape, anchors: Array, lookouts: Array, reach: Array
) -> tuple[IntArray, Array, Array]:
    """The probes that find the shape, with its points and normals.

    Sets have open sheets and flipped faces, so the outside is wherever the body comes from.
    """
    lowest, highest = shape.bounds
    beyond = np.maximum(lowest - lookouts, lookouts - highest)
    near = np.flatnonzero((beyond <= reach[:, None]).all(axis=1))
    points = shape.nearest(lookouts[near], reach[near])
    found, points = near[np.isfinite(points[:, 0])], points[np.isfinite(points[:, 0])]
    anchors, lookouts = anchors[found], lookouts[found]
    hits, faces = shape.first_hits(anchors, lookouts)
    behind = np.isfinite(hits[:, :1])
    facing = faces * np.sign(dot(faces, anchors - lookouts))[:, None]
    normals = np.where(behind, facing, unit(lookouts - points))
    # A lookout that is right on the surface has no direction from it.
    normals = np.where(normals.any(axis=1)[:, None], normals, unit(anchors - lookouts))
    sound = normals.any(axis=1)
    return found[sound], np.where(behind, hits, points)[sound], normals[sound]
