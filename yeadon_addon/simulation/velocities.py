"""The velocities of a format's coordinates, as MuJoCo's `qvel` has them."""

import numpy as np

from ..mechanics.arrays import Array, transposed
from ..mechanics.rotations import from_quaternion, to_rotation_vector
from .articulation import ROOT_POSITION, Articulation

ROOT_VELOCITY = ("pelvis_vx", "pelvis_vy", "pelvis_vz")


def velocity_names(articulation: Articulation) -> tuple[str, ...]:
    """The pelvis's velocity in the world, then each angle's rate or a ball's angular velocity."""
    names = list(ROOT_VELOCITY if ROOT_POSITION[0] in articulation.names else ())
    for joint, coordinates in zip(articulation.turns, articulation.link_coordinates, strict=True):
        rates = [f"{hinge.name}_rate" for hinge in joint.hinges]
        if coordinates:
            names += rates or [f"{joint.name}_w{axis}" for axis in "xyz"]
    return tuple(names)


def coordinate_velocities(articulation: Articulation, coordinates: Array, rate: float) -> Array:
    """The velocities (frames, names) of continuous `coordinates`, by central differences.

    An angular velocity is in the turning link's own axes. A single frame is at rest.
    """
    steps = [np.diff(coordinates[:, :3], axis=0)] if articulation.fixed_base is None else []
    for joint, values in articulation.turn_columns(coordinates):
        if joint.hinges:
            steps.append(np.diff(values, axis=0))
        else:
            turns = from_quaternion(values)
            steps.append(to_rotation_vector(transposed(turns[:-1]) @ turns[1:]))
    between = rate * np.hstack(steps)
    if not len(between):
        return np.zeros((1, between.shape[1]))
    padded = np.pad(between, ((1, 1), (0, 0)), mode="edge")
    return (padded[:-1] + padded[1:]) / 2
