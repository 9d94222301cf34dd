"""A character's bones at rest."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..mechanics.arrays import Array, Mask
from ..mechanics.transform import Transform, joined_frames


@dataclass(frozen=True, eq=False)
class Skeleton:
    """Bones with each parent before its children; a root's parent is -1.

    `frames` (bones) have their origins at the bones' heads, which are the joints. Rolls and `tails`
    are often an importer's guess, so almost nothing may depend on them. `deform` marks the bones
    that can move a skin.
    """

    names: tuple[str, ...]
    parents: tuple[int, ...]
    frames: Transform
    tails: Array
    deform: Mask

    @property
    def heads(self) -> Array:
        return self.frames.translation

    @cached_property
    def index(self) -> dict[str, int]:
        return {name: bone for bone, name in enumerate(self.names)}

    def scaled(self, factor: float) -> "Skeleton":
        frames = Transform(self.frames.rotation, self.heads * factor)
        return replace(self, frames=frames, tails=self.tails * factor)

    def turned(self, rotation: Array) -> "Skeleton":
        return self.moved(Transform.of(rotation))

    def moved(self, moves: Transform) -> "Skeleton":
        """After one rigid move of all bones, or one of each."""
        return replace(self, frames=moves @ self.frames, tails=moves.apply(self.tails))

    def with_root(self, name: str) -> "Skeleton":
        """With a new first bone at the origin, from which all the present roots hang."""
        tail = 0.0, float(np.ptp(self.heads)) / 20, 0.0
        return Skeleton(
            (name, *self.names),
            (-1, *(parent + 1 for parent in self.parents)),
            joined_frames([Transform.of()[None], self.frames]),
            np.vstack([tail, self.tails]),
            np.append(True, self.deform),
        )

    def distance(self, first: int, second: int) -> float:
        return float(np.linalg.norm(self.heads[first] - self.heads[second]))
