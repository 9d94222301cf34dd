"""Momentum, its rate of change and energy, from the links' frames alone. All in the world's axes.

Each point of a link moves linearly with the link's axes and origin, so filtering and
differentiating those is doing so to every point. No joint angles are needed, and a tree whose
bones stretch or leave their hinges is treated exactly.
"""

from dataclasses import dataclass

import numpy as np

from ..mechanics.arrays import Array, axial, cross, dot, transposed
from ..mechanics.inertia import MassProperties, spread_from_inertia
from ..mechanics.motion import Motion
from .time_series import derivatives


@dataclass(frozen=True, eq=False)
class Kinetics:
    """Arrays are (frames, ...). Angular quantities are about the center of mass, `whole.com`.

    `link_forces` and `link_moments` (frames, links, 3) are the rates of change of each link's
    momentum, and `link_spins` its angular velocity.
    """

    mass: float
    whole: MassProperties
    velocity: Array
    acceleration: Array
    angular_momentum: Array
    kinetic_energy: Array
    link_coms: Array
    link_forces: Array
    link_moments: Array
    link_spins: Array

    @property
    def com(self) -> Array:
        return self.whole.com

    @property
    def linear_momentum(self) -> Array:
        return self.mass * self.velocity

    @property
    def moment(self) -> Array:
        """The rate of change of the angular momentum."""
        return self.link_moments.sum(axis=1)


def center_of_mass(inertias: MassProperties, motion: Motion) -> Array:
    """The center of mass's path (frames, 3), given the links' `inertias` in their own frames."""
    return inertias.mass @ motion.links.apply(inertias.com) / inertias.mass.sum()


def kinetics_of(inertias: MassProperties, motion: Motion, cutoff: float) -> Kinetics:
    """A motion's kinetics. Only derivatives are filtered, at `cutoff` Hz, or not at all at 0."""
    masses, mass = inertias.mass, float(inertias.mass.sum())
    placed, axes = inertias.transformed(motion.links), motion.links.rotation
    whole = placed.combined()
    velocities, accelerations = derivatives(placed.com, motion.rate, cutoff)
    axes_rates, axes_accelerations = derivatives(axes, motion.rate, cutoff)
    spreads = spread_from_inertia(inertias.inertia)
    carried = spreads @ transposed(axes)
    arms = masses[:, None] * (placed.com - whole.com[:, None])
    momenta = axial(axes_rates @ carried) + cross(arms, velocities)
    turning = np.einsum("flij,flij->f", axes_rates @ spreads, axes_rates)
    return Kinetics(
        mass=mass,
        whole=whole,
        velocity=masses @ velocities / mass,
        acceleration=masses @ accelerations / mass,
        angular_momentum=momenta.sum(axis=1),
        kinetic_energy=(dot(velocities, velocities) @ masses + turning) / 2,
        link_coms=placed.com,
        link_forces=masses[:, None] * accelerations,
        link_moments=axial(axes_accelerations @ carried) + cross(arms, accelerations),
        link_spins=axial(axes_rates @ transposed(axes)) / 2,
    )


def kinetics_at_rest(inertias: MassProperties, motion: Motion) -> Kinetics:
    """The kinetics if each frame's pose were held still."""
    placed = inertias.transformed(motion.links)
    each, total = np.zeros_like(placed.com), np.zeros((len(motion), 3))
    return Kinetics(
        mass=float(inertias.mass.sum()),
        whole=placed.combined(),
        velocity=total,
        acceleration=total,
        angular_momentum=total,
        kinetic_energy=np.zeros(len(motion)),
        link_coms=placed.com,
        link_forces=each,
        link_moments=each,
        link_spins=each,
    )
