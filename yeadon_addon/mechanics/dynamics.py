"""Inverse and forward dynamics, mass matrix and momentum of a linkage on a floating base.

Arguments and results have any leading batch axes. A vector of velocities, accelerations or forces
(..., freedoms) begins with the base's spatial vector in the base's own frame, angular part first,
and goes on with one number for each step. Accelerations are the velocities' time derivatives.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from math import prod

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Array, multiply, transposed
from .inertia import MassProperties
from .linkage import BASE, Linkage, Step
from .spatial import FixedTransform, Screw, cross_force, inertia_matrix, mass_properties, other_axes
from .transform import Transform

EARTH_GRAVITY = 9.81  # as in Blender and MuJoCo, so that a motion replays there as it was found
GRAVITY = (0.0, 0.0, -EARTH_GRAVITY)
_BLOCK = 4000  # frames at a time, so that the work stays in the processor's cache


@dataclass(frozen=True, eq=False)
class State:
    """The `base` in the world, joint `positions` (..., steps) and `velocities` (..., freedoms)."""

    base: Transform
    positions: Array
    velocities: Array


def inverse_dynamics(
    linkage: Linkage,
    state: State,
    accelerations: Array,
    gravity: ArrayLike = GRAVITY,
    external: Mapping[int, Array] | None = None,
) -> Array:
    """The forces (..., degrees of freedom) that a motion needs, by recursive Newton-Euler.

    Args:
        state: The positions and velocities, in meters, radians and seconds.
        accelerations: The velocities' time derivatives.
        gravity: In m/s², in the world's axes.
        external: By link, a moment and a force (..., 6) that act on it, in the link's own frame.

    Returns:
        In N·m and N, what the base needs beyond the external loads, then each joint's effort.
    """
    lift = -multiply(transposed(state.base.rotation), np.asarray(gravity, dtype=float))
    loads = _step_loads(linkage, external or {})
    inputs = (state.positions, state.velocities, accelerations, lift, *loads.values())
    batch = _batch_shape(*inputs)
    forces = np.empty((linkage.freedoms, prod(batch)))
    for block, (positions, rates, changes, base_lift, *block_loads) in _blocks(*inputs):
        screws = _screws(linkage, positions)
        needs = _link_forces(linkage, screws, rates, changes, base_lift)
        for step, load in zip(loads, block_loads, strict=True):
            needs[step] -= load
        forces[:, block] = _joint_forces(linkage, screws, needs)
    return forces.T.reshape(*batch, linkage.freedoms)


def forward_dynamics(
    linkage: Linkage,
    state: State,
    forces: Array,
    gravity: ArrayLike = GRAVITY,
    external: Mapping[int, Array] | None = None,
    *,
    fixed_base: bool = False,
) -> Array:
    """The accelerations (..., freedoms) that `forces` (..., freedoms) give."""
    spare = forces - inverse_dynamics(linkage, state, np.zeros(linkage.freedoms), gravity, external)
    free = slice(6 if fixed_base else 0, None)
    matrix = mass_matrix(linkage, state.positions)[..., free, free]
    matrix = np.broadcast_to(matrix, (*spare.shape[:-1], *matrix.shape[-2:]))
    accelerations = np.zeros_like(spare)
    accelerations[..., free] = np.linalg.solve(matrix, spare[..., free, None])[..., 0]
    return accelerations


def mass_matrix(linkage: Linkage, positions: Array) -> Array:
    """The joint-space inertia (..., freedoms, freedoms), from composite rigid bodies."""
    size, batch = linkage.freedoms, positions.shape[:-1]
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


def momentum(linkage: Linkage, state: State) -> Array:
    """Angular momentum about the center of mass, then linear momentum (..., 6), in world axes."""
    # The impulse that takes a body from rest to these velocities is its momentum.
    at_rest = State(state.base, state.positions, np.zeros(linkage.freedoms))
    impulse = inverse_dynamics(linkage, at_rest, state.velocities, gravity=(0, 0, 0))
    com = total_inertia(linkage, state.positions).com
    linear = impulse[..., 3:6]
    parts = impulse[..., :3] - np.cross(com, linear), linear
    return np.concatenate([multiply(state.base.rotation, part) for part in parts], axis=-1)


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
    return [step.screw(position) for step, position in zip(linkage.steps, positions, strict=True)]


def _step_loads(linkage: Linkage, external: Mapping[int, Array]) -> dict[int, Array]:
    """The links' external loads, summed in the frames of the steps that carry them."""
    loads: dict[int, Array] = {}
    for link, load in external.items():
        step, placement = linkage.mounts[link]
        loads[step] = loads.get(step, 0.0) + load @ FixedTransform.of(placement).for_motions
    return loads


def _link_forces(
    linkage: Linkage, screws: list[Screw], rates: Array, changes: Array, lift: Array
) -> dict[int, Array]:
    """The outward pass: the force (6, frames) that each step's own links need, in its frame."""
    base_acceleration = changes[:6].copy()
    base_acceleration[3:] += lift  # lifting the base stands in for gravity on every link
    motions = {BASE: (rates[:6], base_acceleration)}
    needs = {BASE: _rigid_body_force(linkage.carried_matrices[BASE], *motions[BASE])}
    last_children = {step.parent: index for index, step in enumerate(linkage.steps)}
    for index, step in enumerate(linkage.steps):
        velocity, acceleration = motions[index] = (
            _motion_in_child(step, screws[index], motions[step.parent][0]),
            _motion_in_child(step, screws[index], motions[step.parent][1]),
        )
        if last_children[step.parent] == index:
            del motions[step.parent]  # its memory, still in the cache, serves the next step
        velocity[step.component] += rates[6 + index]
        acceleration[step.component] += changes[6 + index]
        _add_coriolis(step, rates[6 + index], velocity, acceleration)
        if index in linkage.carried:
            needs[index] = _rigid_body_force(linkage.carried_matrices[index], *motions[index])
    return needs


def _motion_in_child(step: Step, screw: Screw, motion: Array) -> Array:
    moved = step.fixed.motion_in(motion) if step.fixed else motion
    screw.carry_motion_in(moved)
    return moved


def _add_coriolis(step: Step, rate: Array, velocity: Array, acceleration: Array) -> None:
    u, v = other_axes(step.axis)
    for source, target in [(0, 3)] if step.slides else [(0, 0), (3, 3)]:
        acceleration[target + u] += rate * velocity[source + v]
        acceleration[target + v] -= rate * velocity[source + u]


def _rigid_body_force(inertia: Array, velocity: Array, acceleration: Array) -> Array:
    force = inertia @ acceleration
    force += cross_force(velocity, inertia @ velocity)
    return force


def _joint_forces(linkage: Linkage, screws: list[Screw], needs: dict[int, Array]) -> Array:
    """The inward pass, which uses up `needs`."""
    forces = np.empty((linkage.freedoms, needs[BASE].shape[-1]))
    for index, step in reversed(list(enumerate(linkage.steps))):
        force = needs.pop(index)
        forces[6 + index] = force[step.component]
        _add(needs, step.parent, _force_in_parent(step, screws[index], force))
    forces[:6] = needs[BASE]
    return forces


def _force_in_parent(step: Step, screw: Screw, force: Array) -> Array:
    screw.carry_force_out(force)
    return step.fixed.force_out(force) if step.fixed else force


def _add(totals: dict[int, Array], key: int, part: Array) -> None:
    if key in totals:
        part += totals[key]
    totals[key] = part


def _composites(linkage: Linkage, screws: list[Screw], frames: int) -> Iterator[tuple[int, Array]]:
    """Each step's composite inertia (10, frames), from the last step to the base."""
    totals = {step: inertia[:, None] for step, inertia in linkage.carried.items()}
    for index, step in reversed(list(enumerate(linkage.steps))):
        inertia = np.broadcast_to(totals.pop(index), (10, frames))
        yield index, inertia
        moved = inertia.copy()
        screws[index].carry_inertia_out(moved)
        _add(totals, step.parent, step.fixed.inertia_out(moved) if step.fixed else moved)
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
        force = unit_forces[:, linkage.steps[index].component] @ inertia
        while joint != BASE:
            step = linkage.steps[joint]
            matrix[6 + joint, column] = matrix[column, 6 + joint] = force[step.component]
            force, joint = _force_in_parent(step, screws[joint], force), step.parent
        matrix[:6, column] = matrix[column, :6] = force
