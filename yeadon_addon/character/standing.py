"""The pose in which a character is measured: its rest pose, or one derived from its take.

Many captured skeletons have a zero pose that is no pose at all, with every bone along one axis, and
an FBX file without a skin rests in some frame of its clip. The derived pose starts as the mean of
the take's straightest frames. Its trunk is then set upright, its limbs straight and its feet flat.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import pairwise
from math import cos, radians, sin

import numpy as np

from ..body.levels import SIDES
from ..mechanics.arrays import Array, Mask, length, multiply, transposed, unit
from ..mechanics.rotations import (
    about_axis,
    angle_between,
    from_quaternion,
    shortest_turn,
    to_quaternion,
)
from ..mechanics.spatial import Z
from ..mechanics.transform import Transform, frame_along
from .mapping import BoneMapping, check_names, stands
from .roles import ARM, LEG
from .skeleton import Skeleton
from .take import Take

_LEFT, _BACK, _UP = np.eye(3)
_UPRIGHT = cos(radians(30))
_STRAIGHT_LEG = 0.9  # of its length, from the hip to the ankle
_STEEPEST_SPINE = radians(30)  # the neck of someone who stands leans that far
_SHORTEST_VERTEBRA = 0.05  # of the trunk; a shorter bone has no direction to speak of
_CLEARLY_BENT = sin(radians(15))
_ARM_SPREAD = radians(45)  # which keeps a skin's arms off its hips
# How far the line from the ankle to the ball dips in a flat foot: typically, and at the extremes.
_FOOT_PITCH, _FOOT_PITCHES = radians(25), (radians(-5), radians(50))
_PLANTED_SHARE = 0.3  # of the upright frames: those in which an ankle is lowest
# The most that a wrist or the head, and a joint of the trunk, turn from neutral.
_END_REACH, _TRUNK_REACH = radians(100), radians(45)
# Beyond these, the rest pose is not the skeleton that the take moves.
_LENGTH_MISMATCH = 0.1
_RESTING_PITCHES = radians(-15), radians(65)  # up to high heels
_SOLE_MISMATCH, _FEWEST_POSES = cos(radians(50)), 10
_ASYMMETRY = 0.1  # of the trunk
_BOUND_STOOP = cos(radians(18))
_SIDEWAYS_LEAN = sin(radians(4))
_SCALE_NOISE = 1e-3


@dataclass(frozen=True)
class StandingPose:
    """How the bones differ from rest: all by `scale`, and the mapped ones by `moves`, if any.

    For each bone of a role, a move is a quaternion and a translation in the armature's own space.
    """

    scale: float = 1.0
    moves: Mapping[str, tuple[tuple[float, ...], ...]] = field(default_factory=dict)

    def bone_moves(self, skeleton: Skeleton, mapping: BoneMapping, unit: float) -> Transform:
        """Each bone's move, with `unit` meters to the unit. Unmapped ones go with their parents."""
        check_names(skeleton, mapping)
        rows = np.array([row for role in mapping.bones for row in self.moves[role]])
        own = {bone: row for row, bone in enumerate(mapping.numbers(skeleton, *mapping.bones))}
        for bone, parent in enumerate(skeleton.parents):
            own.setdefault(bone, own.get(parent, 0))
        chosen = rows[[own[bone] for bone in range(len(skeleton.names))]]
        return Transform(from_quaternion(chosen[:, :4]), unit * chosen[:, 4:])

    def applied(self, skeleton: Skeleton, mapping: BoneMapping, unit: float) -> Skeleton:
        return skeleton.moved(self.bone_moves(skeleton, mapping, unit)) if self.moves else skeleton

    def with_longer_bones(self, factor: float) -> "StandingPose":
        """The same pose, for an armature whose bones are `factor` times as long."""
        moves = {
            role: tuple((*row[:4], *(factor * part for part in row[4:])) for row in rows)
            for role, rows in self.moves.items()
        }
        return replace(self, moves=moves)


def standing_pose(
    skeleton: Skeleton, mapping: BoneMapping, take: Take, *, has_skin: bool
) -> StandingPose:
    """The pose for a skeleton in its armature's own units, given a take that has z up."""
    size = take.scale_of(mapping["thigh_l"])
    if not (size > 0 and take.scales[-1] > 0):
        return StandingPose()
    scale = size / float(take.scales[-1])
    scale = 1.0 if abs(scale - 1) < _SCALE_NOISE else float(f"{scale:.6g}")
    rest = skeleton.frames[mapping.numbers(skeleton, *mapping.bones)]
    poses = take.of([name for names in mapping.bones.values() for name in names])
    poser = _Poser(mapping, rest, Transform(poses.rotation, poses.translation / size))
    derived = poser.stand()
    fits = poser.skin_fits if has_skin else poser.rest_fits
    if stands(skeleton, mapping) and poser.rest_has_lengths() and fits():
        return StandingPose(scale)
    up = take.poses.rotation[0, -1, 2]  # in the armature's axes
    nearest = np.sign(up) * np.eye(3)[np.abs(up).argmax()]
    moves = Transform.of(shortest_turn(_UP, nearest)) @ derived @ rest.inverse()
    rows = iter(np.hstack([to_quaternion(moves.rotation), moves.translation]).round(9).tolist())
    by_role = {
        role: tuple(tuple(next(rows)) for _ in mapping.bones[role]) for role in mapping.bones
    }
    return StandingPose(scale, by_role)


class _Poser:
    """Stands the mapped bones up. It numbers them as the mapping lists them, parents first."""

    def __init__(self, mapping: BoneMapping, rest: Transform, poses: Transform) -> None:
        self.roles = [role for role, names in mapping.bones.items() for _ in names]
        self.parents = [self._parent(bone) for bone in range(len(self.roles))]
        self.rest, self.poses = rest, poses
        hips, shoulders, ankles = (
            self._middle(poses, kind) for kind in ("thigh", "upper_arm", "foot")
        )
        self.trunk = float(length(shoulders - hips).max())
        self.upright = np.minimum(unit(shoulders - hips), unit(hips - ankles))[:, 2] > _UPRIGHT
        legs = [poses.translation[:, [self._bone(kind + side) for kind in LEG]] for side in SIDES]
        spans = [
            length(leg[:, 2] - leg[:, 0]) - _STRAIGHT_LEG * length(np.diff(leg, axis=1)).sum(axis=1)
            for leg in legs
        ]
        self.upright &= np.max(spans, axis=0) > 0
        heights = length(poses.translation[:, self._bone("head")] - hips) + length(hips - ankles)
        usable = self.upright if self.upright.any() else ~self.upright
        self.frames = self._mean_pose(usable & (heights >= np.median(heights[usable])))

    def stand(self) -> Transform:
        self._set_upright()
        self._straighten_spine()
        self._set_upright()
        for side, outward in zip(SIDES, (1, -1), strict=True):
            self._hang([self._bone(kind + side) for kind in LEG], _LEFT)
            self._flatten_foot(side)
            self._hang([self._bone(kind + side) for kind in ARM], -_LEFT)
            self._turn(self._bone("upper_arm" + side), about_axis(_BACK, -outward * _ARM_SPREAD))
        return self.frames

    def rest_has_lengths(self) -> bool:
        """Whether the limbs are as long at rest as in the take, whose channels may move joints."""
        for side in SIDES:
            for kinds in ARM, LEG:
                joints = [self._bone(kind + side) for kind in kinds]
                at_rest, taken = (
                    np.median(length(np.diff(frames.translation[..., joints, :], axis=-2)).sum(-1))
                    for frames in (self.rest, self.poses)
                )
                if abs(taken - at_rest) > _LENGTH_MISMATCH * taken:
                    return False
        return True

    def rest_fits(self) -> bool:
        """Whether the rest pose is symmetric, with its soles as level as the derived pose's."""
        heads, axes = self.rest.translation, self._body_axes(self.rest)
        if not self._is_symmetric():
            return False
        feet = [self._bone("foot" + side) for side in SIDES]
        if "toes_l" in self.roles:
            _, back, up = (heads[self._bone("toes_l")] - heads[feet[0]]) @ axes
            return bool(_RESTING_PITCHES[0] < np.arctan2(-up, -back) < _RESTING_PITCHES[1])
        soles = self.frames.rotation[feet] @ transposed(self.rest.rotation[feet]) @ axes[:, 2]
        return bool(self.upright.sum() < _FEWEST_POSES or soles[:, 2].max() > _SOLE_MISMATCH)

    def skin_fits(self) -> bool:
        """A skin was made for its rest pose, unless it was bound in the middle of a take."""
        legs = unit(self._middle(self.rest, "thigh") - self._middle(self.rest, "foot"))
        is_straight = legs @ self._body_axes(self.rest)[:, 2] > _BOUND_STOOP
        return bool(self.upright.sum() < _FEWEST_POSES or (is_straight and self._is_symmetric()))

    def _is_symmetric(self) -> bool:
        """Whether the sides are alike at rest, with the trunk not leaning toward either."""
        axes = self._body_axes(self.rest)
        spans = [self._span(self.rest, kind) for kind in ("upper_arm", *LEG)]
        gaps, lean = length((spans @ axes)[:, 1:]), axes[np.abs(axes[:, 2]).argmax(), 0]
        return bool(gaps.max() <= _ASYMMETRY * self.trunk and abs(lean) < _SIDEWAYS_LEAN)

    def _bone(self, role: str) -> int:
        return self.roles.index(role)

    def _parent(self, bone: int) -> int:
        """Each bone hangs from the one before it, but for the first of a limb."""
        role = self.roles[bone]
        if role.startswith("thigh") or not bone:
            return 0
        starts_arm = role.startswith(("clavicle", "upper_arm"))
        if starts_arm and self.roles[bone - 1] != "clavicle" + role[-2:]:
            return self.roles.count("spine")
        return bone - 1

    def _middle(self, frames: Transform, kind: str) -> Array:
        return frames.translation[..., [self._bone(kind + side) for side in SIDES], :].mean(axis=-2)

    def _span(self, frames: Transform, kind: str) -> Array:
        return np.subtract(*frames.translation[[self._bone(kind + side) for side in SIDES]])

    def _body_axes(self, frames: Transform) -> Array:
        rise = self._middle(frames, "upper_arm") - self._middle(frames, "thigh")
        return frame_along(unit(rise), self._span(frames, "thigh"), Z)

    def _mean_pose(self, chosen: Mask) -> Transform:
        local = (self.poses[:, self.parents].inverse() @ self.poses)[chosen]
        quaternions = to_quaternion(local.rotation)
        scatter = np.einsum("fbi,fbj->bij", quaternions, quaternions)
        turns = from_quaternion(np.linalg.eigh(scatter)[1][..., -1])  # Markley's mean rotation
        if not self.upright.any():
            # Someone who crawls bends the wrists and the neck, and shrugs, throughout.
            neutral = transposed(self.rest.rotation[self.parents]) @ self.rest.rotation
            ends = np.isin(self.roles, ("head", "hand_l", "hand_r", "toes_l", "toes_r"))
            trunk = np.isin(self.roles, ("spine", "neck", "clavicle_l", "clavicle_r"))
            is_near = angle_between(neutral, turns) < ends * _END_REACH + trunk * _TRUNK_REACH
            turns[is_near] = neutral[is_near]
        joints = Transform(turns, np.median(local.translation, axis=0))
        frames = [Transform.of()]
        for bone, parent in list(enumerate(self.parents))[1:]:
            frames.append(frames[parent] @ joints[bone])
        return Transform.stack(frames)

    def _turn(self, bone: int, rotation: Array) -> None:
        """Turns the bone about its head, with all that hangs from it."""
        family = [bone]
        for child in range(bone + 1, len(self.roles)):
            family += [child] * (self.parents[child] in family)
        axes, heads = self.frames.rotation, self.frames.translation
        heads[family] = heads[bone] + (heads[family] - heads[bone]) @ rotation.T
        axes[family] = rotation @ axes[family]

    def _toward(self, bone: int, child: int) -> Array:
        return self.frames.translation[child] - self.frames.translation[bone]

    def _aim(self, bone: int, child: int, direction: Array) -> None:
        self._turn(bone, shortest_turn(unit(self._toward(bone, child)), direction))

    def _roll(self, bone: int, vector: Array, direction: Array) -> None:
        """Turns the bone about z, until `vector` has the heading of `direction`."""
        angle = np.arctan2(direction[1], direction[0]) - np.arctan2(vector[1], vector[0])
        self._turn(bone, about_axis(_UP, angle))

    def _set_upright(self) -> None:
        self._turn(0, self._body_axes(self.frames).T)

    def _straighten_spine(self) -> None:
        for bone in range(1, self._bone("head")):
            _, back, up = along = self._toward(bone, bone + 1)
            if length(along) > _SHORTEST_VERTEBRA * self.trunk:
                lean = np.clip(np.arctan2(back, up), -_STEEPEST_SPINE, _STEEPEST_SPINE)
                self._aim(bone, bone + 1, np.array([0.0, sin(lean), cos(lean)]))
        if chest := self.roles.count("spine"):
            self._roll(chest, self._span(self.frames, "upper_arm"), _LEFT)

    def _hang(self, limb: list[int], hinge: Array) -> None:
        """Hangs a limb straight down, so that its middle joint flexes about `hinge`."""
        upper, lower = np.moveaxis(unit(np.diff(self.poses.translation[:, limb], axis=1)), 1, 0)
        bends = np.cross(upper, lower)
        for bone, child in pairwise(limb):
            self._aim(bone, child, -_UP)
            if length(bends).max() > _CLEARLY_BENT:
                in_bone = length(bends) @ multiply(transposed(self.poses.rotation[:, bone]), bends)
                self._roll(bone, self.frames.rotation[bone] @ in_bone, hinge)

    def _flatten_foot(self, side: str) -> None:
        foot = self._bone("foot" + side)
        if self.upright.any():
            poses = self.poses[self.upright, foot]
            heights = poses.translation[:, 2]
            planted = heights <= np.quantile(heights, _PLANTED_SHARE)
            sole = unit(np.median(poses.rotation[planted, 2], axis=0))
            self._turn(foot, shortest_turn(self.frames.rotation[foot] @ sole, _UP))
        if "toes" + side in self.roles:
            toes = self._bone("toes" + side)
            _, back, up = self._toward(foot, toes)
            is_flat = _FOOT_PITCHES[0] < np.arctan2(-up, -back) < _FOOT_PITCHES[1]
            if not (is_flat and self.upright.any()):
                self._aim(foot, toes, np.array([0.0, -cos(_FOOT_PITCH), -sin(_FOOT_PITCH)]))
