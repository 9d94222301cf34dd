"""Maps a skeleton's bones to roles: limbs by name or by shape, and the rest from the limbs."""

from collections import Counter
from collections.abc import Collection, Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..body.levels import SIDES
from ..errors import Finding, Severity, YeadonError, has_errors
from ..mechanics.arrays import Array, across, unit
from .hierarchy import NO_BONE, Hierarchy, hierarchies
from .limbs import guess_limbs
from .mapping import BoneMapping, is_biped, is_limb, mapping_findings
from .names import Names, count_named, named_side
from .roles import ARM, LEG, REQUIRED_ROLES, opposite_role
from .skeleton import Skeleton
from .take import Take

MOST_BONES = 5000
_POSES = 7
_FRONT = np.array([0.0, -1.0, 0.0])
# Relative to the arm's length, how far the knuckles are from the wrist.
_KNUCKLES = (0.13, 0.3)
# Relative to the shank's length, the least that the ball of the foot is ahead of the ankle.
_BALL = 0.15
_NO_FOOT = 0.01  # likewise; nearer than this, a toe's direction is only rounding
_BY_SHAPE = (
    "The bones' names do not tell the limbs, so those were found by their shape. Check the "
    "mapping: a twist bone can pass for a wrist."
)
_FOUR_LEGGED = "Its legs are as short as those of a four-legged animal."


class Recognition(NamedTuple):
    """A proposed mapping. If `findings` hold errors, it is a start for the user to complete."""

    mapping: BoneMapping
    findings: list[Finding]


def recognize(
    skeleton: Skeleton, skinned: Collection[int] = (), take: Take | None = None
) -> Recognition:
    """Map a skeleton that is in the world's axes. `skinned` are the bones that move some vertex.

    Poses of the `take` tell joints from twist bones, and stand in for a rest pose that misleads.
    """
    if not 0 < len(skeleton.names) <= MOST_BONES:
        raise YeadonError(
            f"The armature has {len(skeleton.names)} bones; expected 14 to {MOST_BONES}."
        )
    posed = [] if take is None else take.skeletons(skeleton, _telling_frames(take))
    at_rest = _recognize_pose(skeleton, skinned, posed, is_rest=True)
    is_sound = not has_errors(at_rest.findings)
    if is_sound and (skinned or (not at_rest.findings and "toes_l" in at_rest.mapping)):
        return at_rest
    attempts = (_recognize_pose(pose, skinned, posed, is_rest=False) for pose in posed)
    sound = [attempt for attempt in attempts if not has_errors(attempt.findings)]
    votes = Counter(map(_required_bones, sound))
    if is_sound:
        sound.insert(0, at_rest)
        votes[_required_bones(at_rest)] += len(posed)

    def merit(attempt: Recognition) -> tuple[int, ...]:
        return -len(attempt.findings), votes[_required_bones(attempt)], len(attempt.mapping.bones)

    return max(sound, key=merit, default=at_rest)


def origin_is_pelvis(skeleton: Skeleton, mapping: BoneMapping) -> bool:
    """Whether an importer has made the hips into the armature's object, as FBX's does."""
    limbs = [kind + side for kind in ("thigh", "upper_arm") for side in SIDES]
    if any(role not in mapping for role in limbs):
        return False
    every = Hierarchy(skeleton, list(range(len(skeleton.names))))
    bones = mapping.numbers(skeleton, *limbs)
    roots = [every.ancestry(bone)[0] for bone in bones]
    hips, shoulders = skeleton.heads[bones].reshape(2, 2, 3).mean(axis=1)
    is_near = np.linalg.norm(hips) < 0.5 * np.linalg.norm(shoulders - hips)
    is_apart = roots[0] != roots[1] and roots[2] == roots[3]
    return bool(is_near and is_apart and not Names(every).candidates("pelvis"))


def _telling_frames(take: Take) -> list[int]:
    """Frames from all over the take: of each stretch, the one in which the body is most spread."""
    spreads = take.poses.translation[:, :-1].var(axis=1).sum(axis=1)
    stretches = np.array_split(np.arange(len(take)), min(len(take), _POSES))
    return [int(frames[spreads[frames].argmax()]) for frames in stretches]


def _required_bones(attempt: Recognition) -> tuple[str, ...]:
    return tuple(attempt.mapping[role] for role in REQUIRED_ROLES)


def _recognize_pose(
    skeleton: Skeleton, skinned: Collection[int], posed: list[Skeleton], *, is_rest: bool
) -> Recognition:
    attempts = []
    for hierarchy in hierarchies(skeleton, skinned):
        names = Names(hierarchy)
        named = names.limbs()
        for limbs in _guesses(hierarchy, named, posed):
            by_name = limbs is named
            attempt = _complete(hierarchy, names, limbs, skinned, by_name=by_name)
            may_stoop = by_name and not is_rest
            problems = mapping_findings(skeleton, attempt.mapping, may_stoop=may_stoop)
            # A running dog is as straight as a person in some frames.
            if not (problems or is_rest or is_biped(skeleton, attempt.mapping)):
                problems = [Finding(Severity.ERROR, _FOUR_LEGGED)]
            if not problems:
                return attempt
            errors = [Finding(Severity.ERROR, problem.message) for problem in problems]
            attempts.append(Recognition(attempt.mapping, errors))
    return min(attempts, key=lambda attempt: len(attempt.mapping.missing))


def _guesses(
    hierarchy: Hierarchy, named: dict[str, int], posed: list[Skeleton]
) -> Iterator[dict[str, int]]:
    yield named
    # Where names are sound but some bones are absent, others must not be passed off as those.
    limbs = [[named.get(kind + side) for kind in kinds] for kinds in (ARM, LEG) for side in SIDES]
    whole = [[bone for bone in limb if bone is not None] for limb in limbs if None not in limb]
    sound = 2 <= len(whole) < 4 and all(is_limb(hierarchy.skeleton, limb) for limb in whole)
    certain = {role: bone for role, bone in named.items() if sound and "upper_arm" not in role}
    guess = guess_limbs(hierarchy, posed)
    if not guess or _has_legs_for_arms(hierarchy.skeleton, guess):
        return
    if all(bone in (guess[r], guess[opposite_role(r)]) for r, bone in certain.items()):
        yield guess


def _has_legs_for_arms(skeleton: Skeleton, limbs: dict[str, int]) -> bool:
    """Whether the arms are named as legs: an animal's tail passes for a neck."""
    arms = [skeleton.names[limbs[kind + side]] for kind in ARM for side in SIDES]
    return count_named(arms, LEG) > count_named(arms, ARM)


def _complete(
    hierarchy: Hierarchy,
    names: Names,
    limbs: dict[str, int],
    skinned: Collection[int],
    *,
    by_name: bool,
) -> Recognition:
    skeleton = hierarchy.skeleton
    bones = {role: [bone] for role, bone in limbs.items()}
    findings = []
    if len(limbs) < len(SIDES) * len(ARM + LEG):
        bones |= {role: names.candidates(role)[:1] for role in ("pelvis", "head")}
    else:
        finder = _BoneFinder(hierarchy, names, limbs)
        bones |= finder.trunk(skinned)
        for side in SIDES:
            bones["clavicle" + side] = finder.clavicle(side)
            bones["fingers" + side] = finder.fingers(side)
            bones["toes" + side] = finder.toes(side)
        if not by_name:
            findings.append(Finding(Severity.NOTE, _BY_SHAPE))
        if finder.is_mirrored():
            bones = {opposite_role(role): found for role, found in bones.items()}
            if by_name:
                message = "The bones named left are on the character's right, and are mapped so."
                findings.append(Finding(Severity.NOTE, message))
    mapped = {role: tuple(skeleton.names[bone] for bone in found) for role, found in bones.items()}
    return Recognition(BoneMapping(mapped), findings)


class _BoneFinder:
    """Finds the other bones, given the limbs. Each search gives a list, empty if it fails."""

    def __init__(self, hierarchy: Hierarchy, names: Names, limbs: dict[str, int]) -> None:
        self.hierarchy, self.names, self.limbs = hierarchy, names, limbs
        self.skeleton = hierarchy.skeleton
        heads = self.skeleton.heads
        hips, shoulders = heads[self._both("thigh")], heads[self._both("upper_arm")]
        trunk = shoulders.mean(axis=0) - hips.mean(axis=0)
        self.up = unit(trunk)
        self.left = unit(across(hips[0] - hips[1], self.up))
        offsets = (heads - hips.mean(axis=0)) / (np.linalg.norm(trunk) or 1.0)
        # In trunk lengths: the hips are at height 0 and the shoulders at 1.
        self.height: Array = offsets @ self.up
        self.lateral: Array = np.abs(offsets @ self.left)
        self.off_axis: Array = np.linalg.norm(across(offsets, self.up), axis=1)

    def trunk(self, skinned: Collection[int]) -> dict[str, list[int]]:
        head = self._head(skinned)
        line = self.hierarchy.ancestry(head[0])[:-1] if head else []
        pelvis = self._pelvis(line)
        below = self.hierarchy.ancestry(pelvis[0]) if pelvis else []
        between = [bone for bone in line if bone not in below and self.height[bone] > -0.3]
        chest = self.hierarchy.common_ancestor(*self._both("upper_arm"))
        to_chest = between[: between.index(chest) + 1] if chest in between else between
        # Some rigs hang the arms from the neck.
        spine = [bone for bone in to_chest if self.height[bone] < 1.05]
        neck = between[between.index(spine[-1]) + 1 :] if spine else between
        return {"pelvis": pelvis, "spine": spine, "neck": neck, "head": head}

    def clavicle(self, side: str) -> list[int]:
        shoulder = self.limbs["upper_arm" + side]
        other = self.hierarchy.ancestry(self.limbs[opposite_role("upper_arm" + side)])
        own = [bone for bone in self.hierarchy.ancestry(shoulder)[:-1] if bone not in other]
        named = [bone for bone in self.names.candidates("clavicle", side) if bone != shoulder]
        inward = (bone for bone in own + named if self.lateral[bone] < 0.8 * self.lateral[shoulder])
        return [bone for bone in inward if self.height[bone] > 0.5][:1]

    def fingers(self, side: str) -> list[int]:
        """The first bone of the middle finger, or else of the longest."""
        joints = [self.limbs[kind + side] for kind in ARM]
        arm = sum(self.skeleton.distance(*pair) for pair in pairwise(joints))
        hand = joints[-1]
        subtree = self.hierarchy.subtree(hand)
        named = [bone for bone in self.names.candidates("fingers", *SIDES) if bone in subtree]
        # A bone without children may as well be a grip for a prop.
        digits = self._joints(named[0]) if named else self._joints(hand)[1:-1]
        reach = {bone: self.skeleton.distance(hand, bone) / (arm or 1.0) for bone in digits}
        return [bone for bone in digits if _KNUCKLES[0] < reach[bone] < _KNUCKLES[1]][:1]

    def toes(self, side: str) -> list[int]:
        knee, ankle = self.limbs["shank" + side], self.limbs["foot" + side]
        shank, heads = self.skeleton.distance(knee, ankle), self.skeleton.heads
        return [
            bone
            for bone in self._joints(ankle)
            if _BALL * shank < np.linalg.norm(across(heads[bone] - heads[ankle], self.up)) < shank
        ][:1]

    def is_mirrored(self) -> bool:
        """Whether the limbs taken for the left ones are on the right, by a weighted vote."""
        heads, feet = self.skeleton.heads, self._both("foot")
        tips = [self.hierarchy.chain(foot)[-1] for foot in feet]
        hips, knees, ankles = (heads[self._both(kind)].mean(axis=0) for kind in LEG)
        front = np.cross(self.left, self.up)
        toes = across(heads[tips].mean(axis=0) - ankles, self.up)
        has_toes = np.linalg.norm(toes) > _NO_FOOT * np.linalg.norm(knees - ankles)
        # Limbs that were found by shape may still be named for their sides.
        sides = [(role, named_side(self.skeleton.names[b])) for role, b in self.limbs.items()]
        agreement = np.sign(sum(1 if role.endswith(side) else -1 for role, side in sides if side))
        votes = (
            (8.0 * has_toes, toes),
            (4.0 * agreement, front),
            (1.5, self.skeleton.tails[feet].mean(axis=0) - ankles),
            (1.0, _FRONT),
            (0.7, across(knees - hips, unit(ankles - hips))),
        )
        return bool(sum(weight * unit(forward) @ front for weight, forward in votes) < 0)

    def _joints(self, first: int) -> list[int]:
        """Its chain, without the leaves that Blender's FBX exporter adds to mark bones' tails."""
        names, parents = self.skeleton.names, self.skeleton.parents
        chain = self.hierarchy.chain(first)
        while chain and names[chain[-1]] == f"{names[parents[chain[-1]]]}_end":
            chain = chain[:-1]
        return chain

    def _both(self, kind: str) -> list[int]:
        return [self.limbs[kind + side] for side in SIDES]

    def _pelvis(self, spine: list[int]) -> list[int]:
        fork = self.hierarchy.common_ancestor(*self._both("thigh"))
        carriers = self.hierarchy.ancestry(fork)
        named = self.names.candidates("pelvis")
        candidates = [bone for bone in carriers[::-1] if bone in named] + carriers[-1:] + named
        near = (bone for bone in candidates + spine if abs(self.height[bone]) < 0.5)
        return [next(near, fork)] if fork != NO_BONE else list(near)[:1]

    def _head(self, skinned: Collection[int]) -> list[int]:
        hierarchy = self.hierarchy
        on_top = {
            bone
            for bone in hierarchy.bones
            if self.height[bone] > 0.9 and self.lateral[bone] < 0.1 and self.off_axis[bone] < 0.5
        }
        heads = self.names.candidates("head")
        bowed = [bone for bone in heads if self.height[bone] > 0.8 and self.off_axis[bone] < 0.6]
        if named := [bone for bone in heads if bone in on_top] + bowed:
            return named[:1]
        # The neck is the line of bones that rises farthest from the shoulders or from below them.
        chest = hierarchy.common_ancestor(*self._both("upper_arm"))
        head: list[int] = []
        bone = chest
        while True:
            above = {
                child: on_top.intersection(hierarchy.subtree(child))
                for child in hierarchy.children[bone]
                if set(self._both("upper_arm")).isdisjoint(hierarchy.subtree(child))
            }
            rises = {
                child: self.height[list(bones)].max() - min(self.height[child], 1.0)
                for child, bones in above.items()
                if bones
            }
            if not rises:
                return head
            bone = max(rises, key=rises.__getitem__)
            if head and self._is_past_head(head[0], bone, skinned):
                return head
            head = [bone] if bone in on_top else head

    def _is_past_head(self, head: int, child: int, skinned: Collection[int]) -> bool:
        """Whether `child` lies past the head, as the face, hair and the crown's marker do."""
        hierarchy, height = self.hierarchy, self.height
        offset = self.skeleton.heads[child] - self.skeleton.heads[head]
        turns_aside = np.linalg.norm(across(offset, self.up)) >= 0.8 * (offset @ self.up)
        rise, neck = height[child] - height[head], height[head] - height[hierarchy.parents[head]]
        is_stub = not hierarchy.children[child] and rise < 0.7 * min(neck, 0.25)
        is_bare = head in skinned and not any(bone in skinned for bone in hierarchy.subtree(child))
        return bool(
            is_bare
            or (height[head] > 1.12 and (turns_aside or height[child] > 1.52))
            or (height[head] > 1.2 and (is_stub or len(hierarchy.children[head]) > 1))
        )
