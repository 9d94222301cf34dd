"""A character's bones at rest."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..mechanics.arrays import Array, Mask
from ..mechanics.transform import Transform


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
        turn = Transform.of(rotation)
        return replace(self, frames=turn @ self.frames, tails=turn.apply(self.tails))

    def distance(self, first: int, second: int) -> float:
        return float(np.linalg.norm(self.heads[first] - self.heads[second]))
