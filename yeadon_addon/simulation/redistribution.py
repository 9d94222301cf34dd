"""Divides a body's mass among the bodies of a biomechanical model that is not ours.

Each limb segment starts at the model's joint and points at its next one, and keeps its own size.
The trunk stands upright on the hips, and is cut level at the height of each of the model's joints.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..body.body import Body, build_body
from ..body.levels import SIDES
from ..body.slabs import trunk_below
from ..errors import Finding, Severity, YeadonError
from ..mechanics.arrays import Array, length, unit
from ..mechanics.inertia import MassProperties, concatenated, reweighted
from ..mechanics.rotations import shortest_turn
from ..mechanics.spatial import Z
from ..mechanics.transform import Transform, frame_along

# By our segment, the words that models have for its bodies.
_NAMES = {
    "pelvis": "pelvis",
    "trunk": r"torso|trunk|thorax|abdomen|hat|lumbar\d*|neck|head|skull|head_?neck",
    "thigh": "femur|thigh|patella",
    "shank": "tibia|shank|fibula",
    "foot": "calcn|calcaneus|foot|talus",
    "toes": "toes?",
    "upper_arm": "humerus|upper_?arm",
    "forearm": "ulna|radius|forearm|ulna_radius(_hand)?",
    "hand": "hand|lunate|proximal_row",
}
_SIDE = r"(?:(?P<before>l|r)(?:eft|ight)?[-_. ]?)?(?:{})(?:[-_. ]?(?P<after>l|r)(?:eft|ight)?)?"
_SMALL_BONE = re.compile("patella|talus")
_LIMBS = ("thigh", "shank", "foot", "toes"), ("upper_arm", "forearm", "hand", "fingers")
_LONG_SEGMENTS = "thigh", "shank", "upper_arm", "forearm"
_LENGTH_MISMATCH = 0.1  # of a length; models and tapes disagree by less on where a joint is
_SHORTEST = 0.1  # of a length; the joints of a shorter segment cannot be where they were read
_SAME_LEVEL = 0.001  # m
_MOST_UNMATCHED = 0.9  # of the mass of the body that it is taken from


class ForeignBody(NamedTuple):
    """A body at zero angles: its `frame` and `joint` in the world, and `inertia` in that frame."""

    name: str
    parent: str
    frame: Transform
    joint: Array
    inertia: MassProperties


@dataclass
class _Division:
    """The `groups` of bodies by our segments' names, and the `parts` that each body has got.

    All are in the frame of the standing `body`: between the hips, with Blender's axes.
    """

    body: Body
    groups: dict[str, list[ForeignBody]]
    parts: dict[str, list[MassProperties]]

    def add_trunk(self) -> list[ForeignBody]:
        """The result is the trunk's bodies, from the pelvis up."""
        above = sorted(self.groups.get("trunk", []), key=lambda bone: bone.joint[2])
        # Bodies that start at one height, or no higher than the hips, have no cut between them.
        levels, heights = [self.groups["pelvis"][:1]], [0.0]
        for bone in above:
            if bone.joint[2] > heights[-1] + _SAME_LEVEL:
                levels.append([])
                heights.append(bone.joint[2])
            levels[-1].append(bone)
        below = [trunk_below(self.body, height) for height in (*heights, np.inf)]
        for level, (lower, upper) in zip(levels, pairwise(below), strict=True):
            if upper.mass > lower.mass:
                self._share(_joined(upper, reweighted(lower, -1)), level)
        return [bone for level in levels for bone in level]

    def add_limb(self, segments: Sequence[str], carrier: str) -> Iterator[str]:
        """A segment that the model lacks rides on the one before. Yields lengths that differ."""
        tree, frames, move = self.body.tree, self.body.segment_frames(), Transform.of()
        for segment, following in zip(segments, [*segments[1:], ""], strict=True):
            index, group = tree.index(segment), self.groups.get(segment, [])
            if group:
                turn = np.eye(3) if segment.startswith(("foot", "toes")) else move.rotation
                if following in self.groups:
                    ours = frames.translation[tree.index(following)] - frames.translation[index]
                    theirs = self.groups[following][0].joint - group[0].joint
                    turn = shortest_turn(unit(ours), unit(theirs))
                    ratio = length(theirs) / length(ours)
                    if segment[:-2] in _LONG_SEGMENTS and ratio < _SHORTEST:
                        raise YeadonError(
                            f"With the model's coordinates at zero, {group[0].name} has no length: "
                            f"{self.groups[following][0].name} starts at the same place."
                        )
                    if segment[:-2] in _LONG_SEGMENTS and abs(ratio - 1) > _LENGTH_MISMATCH:
                        yield f"{group[0].name} ({ratio - 1:+.0%})"
                move = Transform(turn, group[0].joint - turn @ frames.translation[index])
            inertia = tree.inertias[index].transformed(move @ frames[index])
            if group:
                carrier = self._share(inertia, group)
            else:
                self.parts[carrier].append(inertia)

    def _share(self, inertia: MassProperties, group: list[ForeignBody]) -> str:
        """Divide a segment as the model divides its mass. The result is its last large body."""
        masses = np.maximum([bone.inertia.mass for bone in group], 1e-6)
        shares = dict(zip((bone.name for bone in group), masses / masses.sum(), strict=True))
        large = [bone.name for bone in group if not _SMALL_BONE.search(bone.name.lower())]
        large, whole = large or list(shares), inertia
        for bone in (bone for bone in group if bone.name not in large):
            share, center = shares[bone.name], bone.frame.apply(bone.inertia.com)
            small = MassProperties(share * whole.mass, center, share ** (5 / 3) * whole.inertia)
            self.parts[bone.name], inertia = [small], _less(inertia, small)
        for name in large:
            self.parts[name] = [
                reweighted(inertia, shares[name] / sum(map(shares.__getitem__, large)))
            ]
        return large[-1]


def redistributed(
    body: Body, bones: Sequence[ForeignBody], model: str
) -> tuple[dict[str, MassProperties], list[Finding]]:
    """By name, the new mass properties of the `bones` that were recognized, in their own frames.

    Those that hang from them and were not recognized stay as they are, and count as part of the
    body. `model` names the model in messages.
    """
    bones = _from_the_pelvis(bones)
    upright = _body_frame(bones, model).inverse()
    bones = [b._replace(frame=upright @ b.frame, joint=upright.apply(b.joint)) for b in bones]
    finest = build_body(body.measurements, replace(body.options, segments=20))
    division, odd = _Division(finest, _grouped(bones), {}), []
    stack = [bone for bone in division.add_trunk() if bone.name in division.parts]
    for side in SIDES:
        leg, arm = ([kind + side for kind in limb] for limb in _LIMBS)
        shoulder = finest.segment_frames().translation[finest.tree.index(arm[0]), 2]
        chest = [stack[0], *(bone for bone in stack if bone.joint[2] < shoulder)][-1]
        odd += [*division.add_limb(leg, stack[0].name), *division.add_limb(arm, chest.name)]
    inertias = {name: _joined(*parts) for name, parts in division.parts.items()}
    findings = list(_subtract_unmatched(inertias, bones, model))
    if odd:
        text = (
            f"{model} does not seem scaled to this person. These are longer or shorter than the "
            f"person's segments, whose own centers and tensors they get: {', '.join(odd)}."
        )
        findings.append(Finding(Severity.WARNING, text))
    if not all(f"upper_arm{side}" in division.groups for side in SIDES):
        text = f"The arms that {model} lacks hang from {chest.name}, as part of it."
        findings.append(Finding(Severity.NOTE, text))
    lacking = {"trunk": "upper body", "thigh_l": "left leg", "thigh_r": "right leg"}
    if parts := [words for name, words in lacking.items() if name not in division.groups]:
        text = (
            f"{model} has no {' and no '.join(parts)}. To keep the person's mass, {stack[0].name} "
            f"stands for what is missing, and so has {inertias[stack[0].name].mass:.1f} kg."
        )
        findings.append(Finding(Severity.WARNING, text))
    frames = {bone.name: bone.frame for bone in bones}
    return {name: inertia.in_frame(frames[name]) for name, inertia in inertias.items()}, findings


def _segment(name: str) -> str | None:
    """Our segment for a body's name. A limb without a side is the right one, as in SIMM."""
    for kind, words in _NAMES.items():
        if found := re.fullmatch(_SIDE.format(words), name.lower()):
            side = found["before"] or found["after"]
            if kind not in {"pelvis", "trunk"}:
                return f"{kind}_{side or 'r'}"
            if not side:
                return kind
    return None


def _grouped(bones: Sequence[ForeignBody]) -> dict[str, list[ForeignBody]]:
    groups: dict[str, list[ForeignBody]] = {}
    for bone in bones:
        if segment := _segment(bone.name):
            groups.setdefault(segment, []).append(bone)
    return groups


def _from_the_pelvis(bones: Sequence[ForeignBody]) -> list[ForeignBody]:
    """The bodies as they hang from the pelvis, also if the model is built up from a foot."""
    by_name = {bone.name: bone for bone in bones}
    path = _grouped(bones).get("pelvis", [])[:1]
    while path and path[-1].parent in by_name:
        path.append(by_name[path[-1].parent])
    while path and not _segment(path[-1].name):
        path.pop()  # a platform or the like
    turned = [bone._replace(parent=path[-1].parent) for bone in path[:1]]
    turned += [far._replace(parent=near.name, joint=near.joint) for near, far in pairwise(path)]
    names = {bone.name for bone in path}
    return turned + [bone for bone in bones if bone.name not in names]


def _body_frame(bones: Sequence[ForeignBody], model: str) -> Transform:
    """The frame between the hips, whose z is the pelvis's axis that the thighs hang along."""
    groups = _grouped(bones)
    groups |= _mirrored_leg(groups)
    needed = "pelvis", "thigh_l", "thigh_r", "shank_l", "shank_r"
    if missing := [name for name in needed if name not in groups]:
        raise YeadonError(
            f"{model} has no body for {', '.join(missing)}; expected names such as pelvis, femur_r "
            f"and tibia_r. Its bodies are: {', '.join(bone.name for bone in bones) or 'none'}."
        )
    left, right, *knees = (groups[name][0].joint for name in needed[1:])
    axes = groups["pelvis"][0].frame.rotation.T
    along = axes @ (left + right - np.sum(knees, axis=0))
    up = np.sign(along[main := np.abs(along).argmax()]) * axes[main]
    return Transform(frame_along(up, left - right, Z), (left + right) / 2)


def _mirrored_leg(groups: dict[str, list[ForeignBody]]) -> dict[str, list[ForeignBody]]:
    """The joints of a leg that is missing altogether, if the pelvis's z points to the right."""
    for side, other, sign in ("_l", "_r", 1), ("_r", "_l", -1):
        given = [groups[name][0] for name in ("pelvis", f"thigh{other}") if name in groups]
        if len(given) < 2 or any(kind + side in groups for kind in _LIMBS[0]):
            continue
        pelvis, hip = given[0].frame, given[1].joint
        if sign * pelvis.inverse().apply(hip)[2] > _SAME_LEVEL:
            mirror = pelvis @ Transform.of(np.diag([1.0, 1.0, -1.0])) @ pelvis.inverse()
            return {
                kind + side: [b._replace(joint=mirror.apply(b.joint)) for b in groups[kind + other]]
                for kind in _LIMBS[0]
                if kind + other in groups
            }
    return {}


def _subtract_unmatched(
    inertias: dict[str, MassProperties], bones: Sequence[ForeignBody], model: str
) -> Iterator[Finding]:
    """Take each body that was not recognized out of the nearest one that carries it."""
    hosts, inside, outside = {name: name for name in inertias}, [], []
    for bone in (bone for bone in bones if bone.name not in inertias):
        if (host := hosts.get(bone.parent)) is None:
            outside.append(bone.name)
            continue
        if bone.inertia.mass > _MOST_UNMATCHED * inertias[host].mass:
            raise YeadonError(
                f"The body {bone.name} of {model} is not recognized, and is too heavy to be "
                f"part of {host}. Give it a usual name, or add it after this export."
            )
        hosts[bone.name] = host
        inertias[host] = _less(inertias[host], bone.inertia.transformed(bone.frame))
        inside.append(f"{bone.name} ({bone.inertia.mass:.3g} kg, taken from {host})")
    if inside:
        yield Finding(
            Severity.WARNING,
            f"These bodies match no segment. They are unchanged, and count as part of the person's "
            f"mass: {', '.join(inside)}. If one is equipment, add it after this export instead.",
        )
    if outside:
        text = f"These bodies are no part of the person, and are unchanged: {', '.join(outside)}."
        yield Finding(Severity.WARNING, text)


def _joined(*parts: MassProperties) -> MassProperties:
    return concatenated(reweighted(part, 1)[None] for part in parts).combined()


def _less(whole: MassProperties, part: MassProperties) -> MassProperties:
    """What is left without the `part`. Where no real body is, the whole just gets lighter."""
    rest = _joined(whole, reweighted(part, -1))
    least, middle, greatest = np.linalg.eigvalsh(rest.inertia)
    return rest if least + middle > greatest else reweighted(whole, rest.mass / whole.mass)
