"""Where the parts of the model lie on a character at rest.

A span is a straight run of solids, as from the hip to the knee. Its frame has the axes that those
solids have in the model, found from the joints alone: bones' rolls and tails play no part.
"""

from dataclasses import dataclass
from math import cos, radians, sin
from typing import NamedTuple

import numpy as np

from ..body.levels import PARTS, SIDES
from ..mechanics.arrays import Array, across, unit
from ..mechanics.rotations import about_axis, shortest_turn
from ..mechanics.spatial import Z
from ..mechanics.transform import Transform, frame_along
from .hierarchy import Hierarchy, hierarchies
from .mapping import BoneMapping
from .roles import ARM, LEG
from .skeleton import Skeleton

ARM_PARTS = dict(zip(SIDES, "ab", strict=True))
LEG_PARTS = dict(zip(SIDES, "jk", strict=True))

_UPRIGHT = cos(radians(12))
_CLEARLY_BENT = sin(radians(20))
_THREE_KNUCKLES = 3


class Span(NamedTuple):
    """A part from level `first` to level `last`; `length` is None where no joint ends it."""

    part: str
    first: int
    last: int
    frame: Transform
    length: float | None

    @property
    def direction(self) -> int:
        return PARTS[self.part].direction

    @property
    def axis(self) -> Array:
        """The direction from the first level toward the last."""
        return self.direction * self.frame.rotation[:, 2]

    @property
    def levels(self) -> list[str]:
        return [PARTS[self.part].level(number) for number in range(self.first, self.last + 1)]

    def local(self, points: Array) -> Array:
        """Points (..., 3) as x, y and the distance along the span."""
        return (points - self.frame.translation) @ self.frame.rotation * (1.0, 1.0, self.direction)


@dataclass(frozen=True, eq=False)
class Layout:
    """`spans` are named `trunk`, `top` (above the shoulder joints) and as the limbs' roles."""

    skeleton: Skeleton
    mapping: BoneMapping
    hierarchy: Hierarchy
    spans: dict[str, Span]

    def bone(self, role: str) -> int:
        return self.skeleton.index[self.mapping[role]]

    def joint(self, role: str) -> Array:
        return self.skeleton.heads[self.bone(role)]

    def length(self, *spans: str) -> float:
        return sum(self.spans[name].length or 0.0 for name in spans)

    @property
    def size(self) -> float:
        """The height from the ankles to the shoulder joints, if the legs were straight."""
        legs = self.length("thigh_l", "shank_l", "thigh_r", "shank_r")
        return legs / 2 + self.length("trunk")


def lay_out(
    skeleton: Skeleton, mapping: BoneMapping, hand_rolls: tuple[float, float] = (0.0, 0.0)
) -> Layout:
    """`hand_rolls` turn the hands about their z, where the skin shows better how they lie."""
    mapped = set(mapping.numbers(skeleton, *mapping.bones))
    hierarchy = next(option for option in hierarchies(skeleton) if mapped <= set(option.bones))
    layout = Layout(skeleton, mapping, hierarchy, {})
    hips, shoulders = (
        np.array([layout.joint(kind + side) for side in SIDES]) for kind in ("thigh", "upper_arm")
    )
    rise = shoulders.mean(axis=0) - hips.mean(axis=0)
    axes = frame_along(_upright(unit(rise)), hips[0] - hips[1] + shoulders[0] - shoulders[1], Z)
    height = float(rise @ axes[:, 2])
    layout.spans["trunk"] = Span("s", 0, 4, Transform(axes, hips.mean(axis=0)), height)
    top = Transform(axes, hips.mean(axis=0) + height * axes[:, 2])
    layout.spans["top"] = Span("s", 4, 8, top, None)
    for side, roll in zip(SIDES, hand_rolls, strict=True):
        layout.spans.update(_arm(layout, axes, side, roll) | _leg(layout, axes, side))
    return layout


def _upright(trunk: Array) -> Array:
    """A trunk that is nearly along an axis stands along it: shoulders lie behind the hips."""
    nearest = np.eye(3)[np.abs(trunk).argmax()]
    return np.sign(nearest @ trunk) * nearest if abs(nearest @ trunk) > _UPRIGHT else trunk


def _swung(axes: Array, z: Array) -> Array:
    """`axes` turned the shortest way until their third is `z`."""
    return frame_along(z, shortest_turn(axes[:, 2], z) @ axes[:, 0], Z)


def _limb_span(part: str, levels: tuple[int, int], axes: Array, start: Array, end: Array) -> Span:
    return Span(part, *levels, Transform(axes, start), float(np.linalg.norm(end - start)))


def _arm(layout: Layout, body: Array, side: str, roll: float) -> dict[str, Span]:
    shoulder, elbow, wrist = (layout.joint(kind + side) for kind in ARM)
    upper = _swung(body, unit(shoulder - elbow))
    hinge = np.cross(unit(elbow - wrist), upper[:, 2])
    if np.linalg.norm(hinge) > _CLEARLY_BENT:
        upper = frame_along(upper[:, 2], hinge, Z)
    supinated = _swung(upper, unit(elbow - wrist))
    has_fingers = "fingers" + side in layout.mapping
    hand_z = unit(wrist - layout.joint("fingers" + side)) if has_fingers else supinated[:, 2]
    hand_z = hand_z if hand_z.any() else supinated[:, 2]
    hand_x = _across_the_palm(layout, side, supinated)
    hand = frame_along(hand_z, hand_x, Z) @ about_axis((0, 0, 1), roll)
    part = ARM_PARTS[side]
    return {
        "upper_arm" + side: _limb_span(part, (0, 2), upper, shoulder, elbow),
        "forearm" + side: _limb_span(part, (2, 4), _swung(hand, supinated[:, 2]), elbow, wrist),
        "hand" + side: Span(part, 4, 7, Transform(hand, wrist), None),
    }


def _across_the_palm(layout: Layout, side: str, supinated: Array) -> Array:
    """The hand's x: along the row of knuckles if there is one, or else with the thumb forward."""
    thumb_forward = supinated[:, 1] * (-1 if side == "_l" else 1)
    hierarchy, hand = layout.hierarchy, layout.bone("hand" + side)
    if "fingers" + side not in layout.mapping:
        return thumb_forward
    reach = layout.skeleton.distance(hand, layout.bone("fingers" + side))
    bones = hierarchy.subtree(hand)
    beyond = {bone for bone in bones if layout.skeleton.distance(hand, bone) > 0.75 * reach}
    starts = {bone for bone in beyond if hierarchy.parents[bone] not in beyond}
    knuckles = layout.skeleton.heads[sorted(starts - set(thumb_bones(layout, side)))]
    if len(knuckles) < _THREE_KNUCKLES:
        return thumb_forward
    along = unit(layout.joint("fingers" + side) - layout.joint("hand" + side))
    row = np.linalg.svd(across(knuckles - knuckles.mean(axis=0), along))[2][0]
    thumbs = layout.skeleton.heads[thumb_bones(layout, side)] - knuckles.mean(axis=0)
    toward_x = thumbs.mean(axis=0) * (1 if side == "_l" else -1) if len(thumbs) else thumb_forward
    return row if row @ toward_x > 0 else -row


def thumb_bones(layout: Layout, side: str) -> list[int]:
    """The digit that points farthest from the forearm's line or the middle finger's."""
    hierarchy, heads = layout.hierarchy, layout.skeleton.heads
    hand = layout.bone("hand" + side)
    tips = [bone for bone in hierarchy.subtree(hand)[1:] if not hierarchy.children[bone]]
    lines = [hierarchy.ancestry(tip) for tip in tips]
    shared = np.bincount([bone for line in lines for bone in line], minlength=len(heads)) > 1
    digits = [own for line in lines if len(own := [b for b in line if not shared[b]]) > 1]
    if len(digits) < 2 or "fingers" + side not in layout.mapping:
        return []
    along = unit(layout.joint("fingers" + side) - heads[hand])
    return min(digits, key=lambda digit: unit(heads[digit[1]] - heads[hand]) @ along)


def _leg(layout: Layout, body: Array, side: str) -> dict[str, Span]:
    hip, knee, ankle = (layout.joint(kind + side) for kind in LEG)
    thigh = _swung(body, unit(hip - knee))
    shank = _swung(thigh, unit(knee - ankle))
    # Feet stand flat, but where the legs are spread wide, as in CMU's skeletons, they roll along.
    leaning = unit(across(shank[:, 2], body[:, 1]))
    up = body[:, 2] if leaning @ body[:, 2] > _UPRIGHT else leaning
    has_toes = "toes" + side in layout.mapping
    back = unit(across(ankle - layout.joint("toes" + side), up)) if has_toes else body[:, 1]
    back = back if back.any() else body[:, 1]
    foot = frame_along(back, np.cross(back, up), Z)
    part = LEG_PARTS[side]
    return {
        "thigh" + side: _limb_span(part, (0, 3), thigh, hip, knee),
        "shank" + side: _limb_span(part, (3, 5), shank, knee, ankle),
        "foot" + side: Span(part, 5, 9, Transform(foot, ankle), None),
    }
