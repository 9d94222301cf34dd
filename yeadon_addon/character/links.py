"""A character's links: one for each mapped bone, and which of them carries each solid."""

from typing import NamedTuple

import numpy as np

from ..body.joints import make_joint
from ..body.model import STANDING_FOOT
from ..body.segments import FINEST_SEGMENTS
from ..body.solids import SOLID_INDEX, SOLIDS
from ..mechanics.arrays import Array, IntArray
from ..mechanics.tree import Hinge, Joint
from .layout import Layout

_SEGMENT_OF_SOLID = {solid.name: s for s in FINEST_SEGMENTS for solid in s.solids}
_DIGITS = {"fingers": "hand", "toes": "foot"}
_LAST_TRUNK_SOLID, _NECK_SOLID = SOLID_INDEX["s5"], SOLID_INDEX["s6"]


class Link(NamedTuple):
    """A mapped bone as a link, with the axes of `span`. `zero` is its rotation at zero angles."""

    name: str
    bone: int
    parent: int
    segment: str
    span: str
    joint: Joint
    zero: Array = np.eye(3)


def links_of(layout: Layout, solid_heights: Array) -> tuple[list[Link], IntArray]:
    """The links, and each solid's, given the height of every solid's center above the hips.

    The links come depth first, which is the order in which engines number their joints.
    """
    links, torso_links = _torso(layout, solid_heights)
    chest = len(layout.mapping.bones.get("spine", ()))
    numbers = {link.name: number for number, link in enumerate(links)}
    for segment in FINEST_SEGMENTS:
        if segment.side and segment.name in layout.mapping:
            side = segment.name[-2:]
            parent = numbers.get(str(segment.parent), chest)
            if segment.kind == "upper_arm":
                parent = chest
                if (name := "clavicle" + side) in layout.mapping:
                    joint, parent = _free_joint("clavicle", side, like="shoulder"), len(links)
                    links.append(
                        Link(name, layout.bone(name), chest, links[chest].segment, "trunk", joint)
                    )
            numbers[segment.name] = len(links)
            span = _DIGITS.get(segment.kind, segment.kind) + side
            joint, bone = _with_three_hinges(segment.joint, side), layout.bone(segment.name)
            zero = STANDING_FOOT if segment.kind == "foot" else np.eye(3)
            links.append(Link(segment.name, bone, parent, segment.name, span, joint, zero))
    owners = (_SEGMENT_OF_SOLID[solid.name] for solid in SOLIDS[len(torso_links) :])
    limb_links = [numbers[s.name if s.name in numbers else str(s.parent)] for s in owners]
    return links, np.array(torso_links + limb_links)


def _torso(layout: Layout, solid_heights: Array) -> tuple[list[Link], list[int]]:
    """The torso's links, and each solid's: the highest bone that starts below its center."""
    mapping, skeleton = layout.mapping, layout.skeleton
    bones = mapping.numbers(skeleton, "pelvis", "spine", "neck", "head")
    starts = layout.spans["trunk"].local(skeleton.heads[bones])[:, 2]
    chest, head = len(mapping.bones.get("spine", ())), len(bones) - 1

    def carrier(solid: int, lowest: int, highest: int) -> int:
        below = [
            link for link in range(lowest, highest + 1) if starts[link] <= solid_heights[solid]
        ]
        return max(below, default=lowest)

    solid_links = [
        0,
        *(carrier(solid, 0, chest) for solid in range(1, _LAST_TRUNK_SOLID)),
        chest,
        carrier(_NECK_SOLID, chest + 1, head),
        head,
        head,
    ]
    names = [
        "pelvis",
        *(f"spine_{number + 1}" for number in range(chest)),
        *(f"neck_{number + 1}" for number in range(head - chest - 1)),
        "head",
    ]
    links = [Link("pelvis", bones[0], -1, "pelvis", "trunk", make_joint("root", ""))]
    for link in range(1, head + 1):
        # A bone without solids belongs with the next one above it.
        first_solid = next(solid for solid, own in enumerate(solid_links) if own >= link)
        segment = _SEGMENT_OF_SOLID[SOLIDS[first_solid].name].name
        joint = _free_joint(names[link], "", like="lumbar" if link <= chest else "neck")
        links.append(Link(names[link], bones[link], link - 1, segment, "trunk", joint))
    return links, solid_links


def _free_joint(name: str, side: str, like: str) -> Joint:
    """A joint with the axes of the model's joint `like`, but no ranges."""
    hinges = make_joint(like, side).hinges
    return Joint(name + side, tuple(Hinge(name + h.name[len(like) :], h.axis) for h in hinges))


def _with_three_hinges(joint: Joint, side: str) -> Joint:
    """The joint with the axes that it lacks added, since a character's knee is no hinge."""
    return joint.filled(_free_joint(joint.name.removesuffix(side), side, like="hip").hinges)
