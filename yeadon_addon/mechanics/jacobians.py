"""Jacobians of points on a tree with a floating root. Leading axes count frames."""

import numpy as np

from .arrays import Array, IntArray, cross, cross_matrix, multiply, transposed
from .transform import Transform
from .tree import Tree


def point_jacobians(
    tree: Tree, frames: Transform, axes: Array, links: IntArray, points: Array
) -> Array:
    """The matrices J (..., points, 6, 6 + hinges) of (ω, v) = J u, in the world's axes.

    ω is the angular velocity of a point's link, and v the point's velocity. u is the root's angular
    and linear velocity in its own frame, as in `dynamics`, and then the rates about `axes`.

    Args:
        frames: The links' frames (..., links) in the world.
        axes: The hinges' axes in those frames, such as their `lock_free_axes`.
        links: The link (points) that carries each point.
        points: Where each point (..., points, 3) is in its link's frame.
    """
    twists, owners = root_twists(tree, frames, axes)
    levers = frames[..., links].apply(points) - frames.translation[..., :1, :]
    shifts = np.tile(np.eye(6), (*levers.shape[:-1], 1, 1))
    shifts[..., 3:, :3] = cross_matrix(-levers)
    jacobians = shifts @ twists[..., None, :, :]
    jacobians *= tree.ancestry[links][:, None, owners]
    return jacobians


def root_twists(tree: Tree, frames: Transform, axes: Array) -> tuple[Array, IntArray]:
    """Each degree of freedom's (ω, v) at the root's origin (..., 6, 6 + hinges), and its link."""
    root, root_axes = frames.translation[..., :1, :], transposed(frames.rotation[..., 0, :, :])
    owners = np.concatenate([[0] * 6, tree.hinge_links])
    angular = np.concatenate([root_axes, np.zeros_like(root_axes), axes], axis=-2)
    linear = cross(frames.translation[..., owners, :] - root, angular)
    linear[..., 3:6, :] = root_axes
    return transposed(np.concatenate([angular, linear], axis=-1)).copy(), owners


def lock_free_axes(tree: Tree, frames: Transform) -> Array:
    """Each hinge's axis (..., hinges, 3). A ball joint's are fixed in its link: none line up."""
    holders, axes = tree.fixed_axes
    return multiply(frames.rotation[..., holders, :, :], axes)
