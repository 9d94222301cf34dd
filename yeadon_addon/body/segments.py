"""How the solids group into 11, 16 or 20 segments, and how those connect."""

from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from ..errors import YeadonError
from ..mechanics.tree import Joint
from .joints import make_joint
from .levels import RIGHT_OF_LEFT
from .options import SEGMENT_COUNTS
from .solids import SOLIDS, Solid


class _Row(NamedTuple):
    kind: str
    parent: str | None
    joint: str
    first_solid: int
    from_count: int  # the coarsest segmentation that splits this one off


# A segment runs from its first solid to the next segment of its part. Limbs are the left ones.
_TABLE = {
    "s": (
        _Row("pelvis", None, "root", 1, 11),
        _Row("thorax", "pelvis", "lumbar", 3, 11),
        _Row("chest", "thorax", "thoracic", 4, 11),
        _Row("head", "chest", "neck", 6, 16),
    ),
    "a": (
        _Row("upper_arm", "chest", "shoulder", 1, 11),
        _Row("forearm", "upper_arm", "elbow", 3, 11),
        _Row("hand", "forearm", "wrist", 5, 16),
        _Row("fingers", "hand", "knuckles", 7, 20),
    ),
    "j": (
        _Row("thigh", "pelvis", "hip", 1, 11),
        _Row("shank", "thigh", "knee", 4, 11),
        _Row("foot", "shank", "ankle", 6, 16),
        _Row("toes", "foot", "ball", 9, 20),
    ),
}


@dataclass(frozen=True)
class Segment:
    """A group of solids. `kind` is its name without a side; `side`: 1 left, -1 right or 0."""

    name: str
    kind: str
    side: int
    parent: str | None
    joint: Joint
    solids: tuple[Solid, ...]

    @property
    def direction(self) -> int:
        """Whether the segment extends along +z or -z of its own frame."""
        return self.solids[0].part.direction


@cache
def segmentation(count: int) -> tuple[Segment, ...]:
    """The segments, each parent before its children."""
    if count not in SEGMENT_COUNTS:
        raise YeadonError(f"A body has 11, 16 or 20 segments, not {count!r}.")
    segments = _chain("s", _TABLE["s"], count, "", 0)
    for left, right in RIGHT_OF_LEFT.items():
        segments += _chain(left, _TABLE[left], count, "_l", 1)
        segments += _chain(right, _TABLE[left], count, "_r", -1)
    return tuple(segments)


def _chain(
    letter: str, rows: tuple[_Row, ...], count: int, suffix: str, side: int
) -> list[Segment]:
    kept = [row for row in rows if row.from_count <= count]
    solids = [solid for solid in SOLIDS if solid.part.letter == letter]
    ends = [*(row.first_solid - 1 for row in kept[1:]), len(solids)]
    return [
        Segment(
            name=row.kind + suffix,
            kind=row.kind,
            side=side,
            parent=row.parent if row is kept[0] else f"{row.parent}{suffix}",
            joint=make_joint(row.joint, suffix),
            solids=tuple(solids[row.first_solid - 1 : end]),
        )
        for row, end in zip(kept, ends, strict=True)
    ]


FINEST_SEGMENTS = segmentation(max(SEGMENT_COUNTS))
