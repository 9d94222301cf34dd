"""The nearest motion that the body's own joints can make.

A character shrugs, has more spine bones, and bends its knees sideways. Each frame is fitted alone,
by Gauss-Newton steps on where its joints are and how its segments are turned.
"""

from dataclasses import dataclass

import numpy as np

from ...body.body import Body
from ...mechanics import kinematics
from ...mechanics.arrays import Array, multiply, transposed
from ...mechanics.rotations import (
    about_axis,
    from_rotation_vector,
    sequence_angles,
    to_rotation_vector,
)
from ...mechanics.transform import Transform, joined_frames
from ...mechanics.tree import Tree

# By kind of segment: the weight of its joint's place, and the share of the stature that a radian of
# its turn counts as. Feet count most, so that they neither slide nor sink.
_WEIGHTS = {
    "pelvis": (0.0, 0.12),
    "thorax": (0.0, 0.12),
    "chest": (0.0, 0.12),
    "head": (0.0, 0.06),
    "upper_arm": (1.0, 0.03),
    "forearm": (1.0, 0.03),
    "hand": (1.5, 0.03),
    "fingers": (0.0, 0.01),
    "thigh": (1.0, 0.04),
    "shank": (1.0, 0.04),
    "foot": (4.0, 0.15),
    "toes": (0.0, 0.02),
}
_STEPS = 6
_BLOCK = 256  # frames at a time, which keeps the Jacobians small


@dataclass(frozen=True, eq=False)
class Fit:
    """`segments` (frames, segments) obey the body's joints. `misses` (frames, joints) are in m."""

    segments: Transform
    joints: tuple[str, ...]
    misses: Array

    def summary(self, first_frame: int) -> str:
        frame, joint = np.unravel_index(self.misses.argmax(), self.misses.shape)
        return (
            f"The fitted joints are {1000 * np.sqrt(np.mean(self.misses**2)):.1f} mm RMS from the "
            f"animated ones, and at most {1000 * self.misses.max():.1f} mm ({self.joints[joint]}, "
            f"frame {first_frame + frame})."
        )


def fit_segments(body: Body, targets: Transform) -> Fit:
    """`targets` (frames, segments) are in the world. Only limbs' origins count, as their joints."""
    weights = np.array([_WEIGHTS[segment.kind] for segment in body.segments]) * (1.0, body.stature)
    blocks = [
        _fit_block(body.tree, targets[start : start + _BLOCK], weights)
        for start in range(0, len(targets.translation), _BLOCK)
    ]
    fitted = joined_frames(blocks)
    placed = np.flatnonzero(weights[:, 0])
    misses = np.linalg.norm(fitted.translation - targets.translation, axis=-1)[:, placed]
    return Fit(fitted, tuple(body.tree.joints[link].name for link in placed), misses)


def _fit_block(tree: Tree, targets: Transform, weights: Array) -> Transform:
    turns, root = _first_turns(tree, targets), targets[:, 0]
    for _ in range(_STEPS):
        frames = kinematics.link_frames(tree, turns, root)
        shifts = targets.translation - frames.translation
        twists = to_rotation_vector(targets.rotation @ transposed(frames.rotation))
        errors = np.stack([shifts, twists], axis=-2) * weights[..., None]
        jacobian = _jacobian(tree, frames, turns) * weights[..., None]
        rows = jacobian.reshape(*jacobian.shape[:2], -1)
        step = np.linalg.solve(rows @ transposed(rows), rows @ errors.reshape(len(rows), -1, 1))
        turns, root = _stepped(tree, turns, root, step[..., 0])
    return kinematics.link_frames(tree, turns, root)


def _first_turns(tree: Tree, targets: Transform) -> Array:
    wanted = kinematics.rotations_between(tree, targets)
    angles = kinematics.joint_angles(tree, wanted)
    for link, joint in enumerate(tree.joints):
        # A wrist cannot twist. Unless that is taken out last, a large twist flips the hand.
        if len(joint.hinges) == 2 and not joint.axes[:, 2].any():
            with_twist = sequence_angles(np.vstack([joint.axes, (0, 0, 1)]), wanted[:, link])
            angles[:, tree.angle_slices[link]] = with_twist[:, :2]
    return kinematics.joint_rotations(tree, angles)


def _is_ball(tree: Tree, link: int) -> bool:
    """Such a joint steps about its link's own axes, which cannot lock as its hinges can."""
    return link == 0 or len(tree.joints[link].hinges) == 3


def _jacobian(tree: Tree, frames: Transform, turns: Array) -> Array:
    """(frames, freedoms, links, shift or twist, 3). The root's shift is the first three."""
    carries = np.eye(len(tree.names))
    for link in range(len(tree.names) - 1, 0, -1):
        carries[tree.parents[link]] += carries[link]
    slide = np.zeros((len(turns), 3, len(tree.names), 2, 3))
    slide[..., 0, :] = np.eye(3)[:, None]
    parts = [slide]
    for link, joint in enumerate(tree.joints):
        own = frames.rotation[:, link]
        if _is_ball(tree, link):
            axes = transposed(own)
        else:  # the first hinge is fixed in the parent, and a second one in the link
            holders = own @ transposed(turns[:, link]), own
            axes = np.stack(list(map(multiply, holders, joint.axes)), axis=1)
        arms = frames.translation - frames.translation[:, [link]]
        twists = axes[:, :, None] * carries[link][:, None]
        parts.append(np.stack([np.cross(twists, arms[:, None]), twists], axis=-2))
    return np.concatenate(parts, axis=1)


def _stepped(tree: Tree, turns: Array, root: Transform, step: Array) -> tuple[Array, Transform]:
    moved = Transform(
        root.rotation @ from_rotation_vector(step[:, 3:6]), root.translation + step[:, :3]
    )
    turns = turns.copy()
    for link in range(1, len(tree.names)):
        angles = step[:, 6:][:, tree.angle_slices[link]]
        if _is_ball(tree, link):
            turns[:, link] = turns[:, link] @ from_rotation_vector(angles)
            continue
        first, *second = map(about_axis, tree.joints[link].axes, angles.T)
        turns[:, link] = first @ turns[:, link] @ (second[0] if second else np.eye(3))
    return turns, moved
