"""Inverse dynamics, mass matrix and total inertia of a linkage on a floating base.

Arguments and results have any leading batch axes. A vector of velocities, accelerations or forces
(..., dof_count) begins with the base's spatial vector in the base's own frame, angular part first,
and goes on with one number for each dof. Accelerations are the velocities' time derivatives.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from math import prod

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Array, multiply, transposed
from .inertia import MassProperties
from .linkage import BASE, DegreeOfFreedom, Linkage
from .spatial import Screw, cross_force, inertia_matrix, mass_properties, other_axes
from .transform import Transform

EARTH_GRAVITY = 9.81  # as in Blender and MuJoCo, so that a motion replays there as it was found
GRAVITY = (0.0, 0.0, -EARTH_GRAVITY)
_BLOCK = 4000  # frames at a time, so that the work stays in the processor's cache


@dataclass(frozen=True, eq=False)
class State:
    """The `base` in the world, joint `positions` (..., dofs) and `velocities` (..., dof_count)."""

    base: Transform
    positions: Array
    velocities: Array


def inverse_dynamics(
    linkage: Linkage, state: State, accelerations: Array, gravity: ArrayLike = GRAVITY
) -> Array:
    """The generalized forces (..., dof_count) that a motion needs, by recursive Newton-Euler.

    `state` and `accelerations` are in meters, radians and seconds, and `gravity` is in the world.
    The result is in N·m and N: what the base wrenches from outside, then each joint's effort.
    """
    upward = -multiply(transposed(state.base.rotation), np.asarray(gravity, dtype=float))
    inputs = state.positions, state.velocities, accelerations, upward
    batch = _batch_shape(*inputs)
    forces = np.empty((linkage.dof_count, prod(batch)))
    for block, (positions, *motion) in _blocks(*inputs):
        screws = _screws(linkage, positions)
        forces[:, block] = _joint_forces(linkage, screws, _link_forces(linkage, screws, *motion))
    return forces.T.reshape(*batch, linkage.dof_count)


def mass_matrix(linkage: Linkage, positions: Array) -> Array:
    """The joint-space inertia (..., dof_count, dof_count), from composite rigid bodies."""
    size, batch = linkage.dof_count, positions.shape[:-1]
    # Before NumPy 2, `zeros` gets small memory pages, and touching them doubles the time.
    matrix = np.full((size, size, prod(batch)), 0.0)
    for block, (block_positions,) in _blocks(positions):
        _fill_mass_matrix(linkage, block_positions, matrix[..., block])
    return np.moveaxis(matrix, -1, 0).reshape(*batch, size, size)


def total_inertia(linkage: Linkage, positions: Array) -> MassProperties:
    """The whole linkage as one rigid body (...), in the base's frame."""
    batch = positions.shape[:-1]
    totals = np.empty((10, prod(batch)))
    for block, (block_positions,) in _blocks(positions):
        screws = _screws(linkage, block_positions)
        for _, inertia in _composites(linkage, screws, block_positions.shape[-1]):
            totals[:, block] = inertia  # the base's comes last
    return mass_properties(totals.reshape(10, *batch))


def _batch_shape(*vectors: Array) -> tuple[int, ...]:
    return np.broadcast_shapes(*(vector.shape[:-1] for vector in vectors))


def _blocks(*vectors: Array) -> Iterator[tuple[slice, list[Array]]]:
    """Vectors (..., size) as contiguous (size, frames), a block of their common batch at a time."""
    batch = _batch_shape(*vectors)
    count = prod(batch)
    flat = [np.broadcast_to(v, (*batch, v.shape[-1])).reshape(count, v.shape[-1]) for v in vectors]
    for start in range(0, count, _BLOCK):
        block = slice(start, start + _BLOCK)
        yield block, [np.ascontiguousarray(vector[block].T, dtype=float) for vector in flat]


def _screws(linkage: Linkage, positions: Array) -> list[Screw]:
    return [dof.screw(position) for dof, position in zip(linkage.dofs, positions, strict=True)]


def _link_forces(
    linkage: Linkage, screws: list[Screw], velocities: Array, accelerations: Array, upward: Array
) -> dict[int, Array]:
    """The outward pass: the force (6, frames) that each dof's own links need, in its frame."""
    base_acceleration = accelerations[:6].copy()
    base_acceleration[3:] += upward  # accelerating the base stands in for gravity on every link
    motions = {BASE: (velocities[:6], base_acceleration)}
    wrenches = {BASE: _rigid_body_force(linkage.carried_matrices[BASE], *motions[BASE])}
    last_children = {dof.parent: index for index, dof in enumerate(linkage.dofs)}
    for index, dof in enumerate(linkage.dofs):
        velocity, acceleration = motions[index] = (
            _motion_in_child(dof, screws[index], motions[dof.parent][0]),
            _motion_in_child(dof, screws[index], motions[dof.parent][1]),
        )
        if last_children[dof.parent] == index:
            del motions[dof.parent]  # its memory, still in the cache, serves the next dof
        velocity[dof.component] += velocities[6 + index]
        acceleration[dof.component] += accelerations[6 + index]
        _add_coriolis(dof, velocities[6 + index], velocity, acceleration)
        if index in linkage.carried:
            wrenches[index] = _rigid_body_force(linkage.carried_matrices[index], *motions[index])
    return wrenches


def _motion_in_child(dof: DegreeOfFreedom, screw: Screw, motion: Array) -> Array:
    moved = dof.fixed.motion_in(motion) if dof.fixed else motion
    screw.carry_motion_in(moved)
    return moved


def _add_coriolis(dof: DegreeOfFreedom, rate: Array, velocity: Array, acceleration: Array) -> None:
    u, v = other_axes(dof.axis)
    for source, target in [(0, 3)] if dof.slides else [(0, 0), (3, 3)]:
        acceleration[target + u] += rate * velocity[source + v]
        acceleration[target + v] -= rate * velocity[source + u]


def _rigid_body_force(inertia: Array, velocity: Array, acceleration: Array) -> Array:
    force = inertia @ acceleration
    force += cross_force(velocity, inertia @ velocity)
    return force


def _joint_forces(linkage: Linkage, screws: list[Screw], wrenches: dict[int, Array]) -> Array:
    """The inward pass, which uses up `wrenches`."""
    forces = np.empty((linkage.dof_count, wrenches[BASE].shape[-1]))
    for index, dof in reversed(list(enumerate(linkage.dofs))):
        force = wrenches.pop(index)
        forces[6 + index] = force[dof.component]
        _add(wrenches, dof.parent, _force_in_parent(dof, screws[index], force))
    forces[:6] = wrenches[BASE]
    return forces


def _force_in_parent(dof: DegreeOfFreedom, screw: Screw, force: Array) -> Array:
    screw.carry_force_out(force)
    return dof.fixed.force_out(force) if dof.fixed else force


def _add(totals: dict[int, Array], key: int, part: Array) -> None:
    if key in totals:
        part += totals[key]
    totals[key] = part


def _composites(linkage: Linkage, screws: list[Screw], frames: int) -> Iterator[tuple[int, Array]]:
    """Each dof's composite inertia (10, frames), from the last dof to the base."""
    totals = {dof: inertia[:, None] for dof, inertia in linkage.carried.items()}
    for index, dof in reversed(list(enumerate(linkage.dofs))):
        inertia = np.broadcast_to(totals.pop(index), (10, frames))
        yield index, inertia
        moved = inertia.copy()
        screws[index].carry_inertia_out(moved)
        _add(totals, dof.parent, dof.fixed.inertia_out(moved) if dof.fixed else moved)
    yield BASE, np.broadcast_to(totals[BASE], (10, frames))


def _fill_mass_matrix(linkage: Linkage, positions: Array, matrix: Array) -> None:
    """Each joint's unit acceleration needs a force, which every joint nearer the base feels."""
    screws, frames = _screws(linkage, positions), positions.shape[-1]
    unit_forces = inertia_matrix(np.eye(10))
    for index, inertia in _composites(linkage, screws, frames):
        if index == BASE:
            matrix[:6, :6] = inertia_matrix(inertia)
            break
        column, joint = 6 + index, index
        force = unit_forces[:, linkage.dofs[index].component] @ inertia
        while joint != BASE:
            dof = linkage.dofs[joint]
            matrix[6 + joint, column] = matrix[column, 6 + joint] = force[dof.component]
            force, joint = _force_in_parent(dof, screws[joint], force), dof.parent
        matrix[:6, column] = matrix[column, :6] = force
