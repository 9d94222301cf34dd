"""Forward kinematics, and its inverse for orientations. Leading axes count frames or bodies."""

from dataclasses import replace

import numpy as np

from .arrays import Array, multiply, transposed
from .inertia import MassProperties, point_masses
from .rotations import from_terms
from .transform import Transform
from .tree import Tree

_UNMOVED = Transform.of()


def joint_rotations(tree: Tree, angles: Array) -> Array:
    """Each joint's turn (..., links, 3, 3) at `angles` (..., hinges)."""
    padded = np.zeros((*angles.shape[:-1], len(tree.joints), 3))
    padded[..., np.arange(3) < [[len(joint.hinges)] for joint in tree.joints]] = angles
    turns = from_terms(np.array([joint.terms for joint in tree.joints]), padded)
    return turns[..., 0, :, :] @ turns[..., 1, :, :] @ turns[..., 2, :, :]


def joint_angles(tree: Tree, rotations: Array) -> Array:
    """The angles (..., hinges) nearest to each joint's turn (..., links, 3, 3)."""
    parts = [joint.angles(rotations[..., link, :, :]) for link, joint in enumerate(tree.joints)]
    return np.concatenate(parts, axis=-1)


def link_frames(tree: Tree, rotations: Array, root: Transform | None = None) -> Transform:
    """Every link's frame (..., links), given the joints' turns and the root link's frame (...)."""
    root = root or _UNMOVED
    # Bodies in one pose share their axes, so those are worked out once.
    local = _unrepeated(tree.rest.rotation) @ rotations
    batch = np.broadcast_shapes(local.shape[:-3], root.rotation.shape[:-2])
    axes = np.empty((*batch, len(tree.names), 3, 3))
    axes[..., 0, :, :] = root.rotation
    for link, parent in enumerate(tree.parents[1:], start=1):
        np.matmul(axes[..., parent, :, :], local[..., link, :, :], out=axes[..., link, :, :])
    return frames_with_axes(tree, axes, root.translation)


def frames_with_axes(tree: Tree, axes: Array, root: Array) -> Transform:
    """The links' frames (..., links), given their world `axes` and the `root`'s origin (..., 3).

    Each link stays at its rest offset in its parent, so that bones keep their lengths.
    """
    offsets = _turned(axes.take(tree.parents, axis=-3), tree.rest.translation)
    offsets[..., 0, :] = 0.0
    return Transform.of(axes, tree.ancestry @ offsets + root[..., None, :])


def rotations_between(tree: Tree, frames: Transform) -> Array:
    """The joints' turns (..., links, 3, 3) that give the links' `frames` their orientations."""
    at_rest = frames.rotation[..., list(tree.parents), :, :] @ tree.rest.rotation
    rotations = transposed(at_rest) @ frames.rotation
    rotations[..., 0, :, :] = np.eye(3)
    return rotations


def composite(tree: Tree, frames: Transform) -> MassProperties:
    """The whole tree as one rigid body, in the frame that `frames` are given in."""
    links, axes = tree.inertias, _unrepeated(frames.rotation)
    if axes.ndim > 3 or frames.translation.shape != links.com.shape:
        return links.transformed(frames).combined()
    # In one pose, turning and adding all tensors of all bodies is a single matrix product.
    columns = transposed(axes)
    turning = (columns[:, :, None, :, None] * columns[:, None, :, None, :]).reshape(-1, 9)
    batch = links.mass.shape[:-1]
    own = (links.inertia.reshape(*batch, -1) @ turning).reshape(*batch, 3, 3)
    points = point_masses(links.mass, frames.translation + _turned(axes, links.com))
    return replace(points, inertia=points.inertia + own)


def _turned(axes: Array, vectors: Array) -> Array:
    """`multiply` for (..., links), many times quicker where all bodies share their axes."""
    if axes.ndim == 3 and vectors.ndim == 3:
        return (vectors.swapaxes(0, 1) @ transposed(axes).copy()).swapaxes(0, 1)
    return multiply(axes, vectors)


def _unrepeated(rotations: Array) -> Array:
    """`rotations` without the leading axes along which broadcasting only repeats them."""
    while rotations.ndim > 3 and len(rotations) and rotations.strides[0] == 0:
        rotations = rotations[0]
    return rotations
