"""What follows from inverse dynamics, the mass matrix and Jacobians, to check them by."""

import numpy as np

from yeadon_addon.mechanics import kinematics
from yeadon_addon.mechanics.arrays import multiply, transposed
from yeadon_addon.mechanics.dynamics import State, inverse_dynamics, mass_matrix, total_inertia
from yeadon_addon.mechanics.jacobians import lock_free_axes, point_jacobians
from yeadon_addon.mechanics.rotations import about_axis


def hinge_axes(tree, frames, angles):
    """Each hinge's axis (..., hinges, 3) in the world, at the `angles` that gave the `frames`."""
    axes = lock_free_axes(tree, frames)
    for joint, part in zip(tree.joints, tree.angle_slices, strict=True):
        if len(joint.hinges) == 3:
            first, middle, last = range(part.start, part.stop)
            for later, earlier in (middle, [first]), (last, [first, middle]):
                back = about_axis(axes[..., later, :], -angles[..., later])
                axes[..., earlier, :] = axes[..., earlier, :] @ transposed(back)
    return axes


def forward_dynamics(linkage, state, forces, fixed_base=False):
    """The accelerations; without the base's six if that is fixed."""
    free = slice(6 if fixed_base else 0, None)
    spare = forces - inverse_dynamics(linkage, state, np.zeros(linkage.dof_count))
    matrix = mass_matrix(linkage, state.positions)[..., free, free]
    return np.linalg.solve(matrix, spare[..., free, None])[..., 0]


def momentum(linkage, state):
    """Angular momentum about the center of mass, then linear momentum (..., 6), in world axes."""
    # The impulse that takes a body from rest to these velocities is its momentum.
    at_rest = State(state.base, state.positions, np.zeros(linkage.dof_count))
    impulse = inverse_dynamics(linkage, at_rest, state.velocities, gravity=(0, 0, 0))
    linear = impulse[..., 3:6]
    parts = impulse[..., :3] - np.cross(total_inertia(linkage, state.positions).com, linear), linear
    return np.concatenate([multiply(state.base.rotation, part) for part in parts], axis=-1)


def generalized_forces(tree, state, links, loads):
    """J'f of `loads` (..., links, 6): world moments and forces at the origins of `links`."""
    turns = kinematics.joint_rotations(tree, state.positions)
    frames = kinematics.link_frames(tree, turns, state.base)
    axes = hinge_axes(tree, frames, state.positions)
    jacobians = point_jacobians(tree, frames, axes, np.array(links), np.zeros(3))
    return np.einsum("...pij,...pi->...j", jacobians, loads)
