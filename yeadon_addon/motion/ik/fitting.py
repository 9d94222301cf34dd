"""The nearest motion that the body's own joints can make.

A character shrugs, has more spine bones, and bends its knees sideways. Each frame is fitted alone,
by Gauss-Newton steps on where its joints are and how its segments are turned.
"""

from dataclasses import dataclass
from functools import partial

import numpy as np

from ...body.body import Body
from ...mechanics import kinematics
from ...mechanics.arrays import Array, IntArray, multiply, transposed
from ...mechanics.jacobians import lock_free_axes, point_jacobians
from ...mechanics.rotations import from_rotation_vector, sequence_angles, to_rotation_vector
from ...mechanics.transform import Transform, joined_frames
from ...mechanics.tree import Tree
from ...optimize.least_squares import least_squares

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
_ITERATIONS, _TOLERANCE = 6, 1e-9
_BLOCK = 256  # frames at a time, which keeps the Jacobians small


@dataclass(frozen=True, eq=False)
class Fit:
    """Fitted `segments` (frames, segments), and their joints' `distances` in m from the targets."""

    segments: Transform
    joints: tuple[str, ...]
    distances: Array

    def summary(self, first_frame: int) -> str:
        frame, joint = np.unravel_index(self.distances.argmax(), self.distances.shape)
        rms, most = 1000 * np.sqrt(np.mean(self.distances**2)), 1000 * self.distances.max()
        return (
            f"The fitted joints are {rms:.1f} mm RMS from the animated ones, and at most "
            f"{most:.1f} mm ({self.joints[joint]}, frame {first_frame + frame})."
        )


def fit_segments(body: Body, targets: Transform) -> Fit:
    """The poses that the joints of `body` can make nearest to `targets` (frames, segments).

    These are in the world, in meters. Every segment's turn counts, but only the limbs' origins.
    """
    weights = np.array([_WEIGHTS[segment.kind] for segment in body.segments]) * (1.0, body.stature)
    blocks = [
        _fit_block(body.tree, targets[start : start + _BLOCK], weights)
        for start in range(0, len(targets.translation), _BLOCK)
    ]
    fitted = joined_frames(blocks)
    placed = np.flatnonzero(weights[:, 0])
    distances = np.linalg.norm(fitted.translation - targets.translation, axis=-1)[:, placed]
    return Fit(fitted, tuple(body.tree.joints[link].name for link in placed), distances)


def _fit_block(tree: Tree, targets: Transform, weights: Array) -> Transform:
    """The fitted frames. The unknowns (links, 3, 4) are the joints' turns and the root's frame."""
    links, scales = np.arange(len(tree.names)), np.repeat(weights[:, ::-1], 3, axis=1)

    def linearize(poses: Array, rows: IntArray) -> tuple[Array, Array]:
        frames, wanted = _link_frames(tree, poses), targets[rows]
        turns = to_rotation_vector(frames.rotation @ transposed(wanted.rotation))
        residuals = np.concatenate([turns, frames.translation - wanted.translation], axis=-1)
        jacobians = point_jacobians(tree, frames, lock_free_axes(tree, frames), links, np.zeros(3))
        jacobians *= scales[..., None]
        shape = len(rows), scales.size
        return (residuals * scales).reshape(shape), jacobians.reshape(*shape, -1)

    start = Transform(_first_turns(tree, targets), targets.translation).matrix[..., :3, :]
    start[:, 0, :, :3] = targets.rotation[:, 0]
    poses, _ = least_squares(
        linearize,
        start,
        iterations=_ITERATIONS,
        damping=0.0,
        adaptive=False,
        tolerance=_TOLERANCE,
        advance=partial(_advanced, tree),
    )
    return _link_frames(tree, poses)


def _link_frames(tree: Tree, poses: Array) -> Transform:
    root = Transform(poses[:, 0, :, :3], poses[:, 0, :, 3])
    return kinematics.link_frames(tree, poses[..., :3], root)


def _first_turns(tree: Tree, targets: Transform) -> Array:
    wanted = kinematics.rotations_between(tree, targets)
    angles = kinematics.joint_angles(tree, wanted)
    for link, joint in enumerate(tree.joints):
        # A wrist cannot twist. Unless that is taken out last, a large twist flips the hand.
        if len(joint.hinges) == 2 and not joint.axes[:, 2].any():
            with_twist = sequence_angles(np.vstack([joint.axes, (0, 0, 1)]), wanted[:, link])
            angles[:, tree.angle_slices[link]] = with_twist[:, :2]
    return kinematics.joint_rotations(tree, angles)


def _advanced(tree: Tree, poses: Array, steps: Array) -> Array:
    """`poses` moved by `steps` of the root and about the `lock_free_axes`."""
    turns = steps[:, 6:, None] * np.vstack([joint.axes for joint in tree.joints])
    members = tree.hinge_links == np.arange(len(tree.names))[:, None]
    in_link = tree.fixed_axes[0] == tree.hinge_links
    before, after = (members * ~in_link) @ turns, (members * in_link) @ turns
    after[:, 0] = steps[:, :3]
    moved = poses.copy()
    moved[..., :3] = from_rotation_vector(before) @ poses[..., :3] @ from_rotation_vector(after)
    moved[:, 0, :, 3] += multiply(poses[:, 0, :, :3], steps[:, 3:6])
    return moved
