"""How the joints move mass about the root, which is all that a flight needs to know of them."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from ...mechanics.arrays import Array, axial, transposed
from ...mechanics.inertia import MassProperties, inertia_from_spread, principal_spreads
from ...mechanics.motion import Motion
from ...mechanics.rotations import orthonormal
from ...mechanics.transform import Transform
from ..kinetics import center_of_mass

# Between frames the body follows the polynomial through this many of them.
_STENCIL = 6


@dataclass(frozen=True, eq=False)
class MassDistribution:
    """`links` (frames, links) have the root's axes, with the origin at the center of mass.

    `arms` (frames, 4 * links, 3) stand for the mass: its second moments are the sum of their outer
    products, and its angular momentum is the sum of their cross products with their own rates.
    """

    links: Transform
    arms: Array
    rate: float

    def __len__(self) -> int:
        return len(self.arms)

    @property
    def duration(self) -> float:
        return (len(self) - 1) / self.rate

    @property
    def inertia(self) -> Array:
        """The whole body's tensor (frames, 3, 3)."""
        return inertia_from_spread(transposed(self.arms) @ self.arms)

    def between_frames(self, parts: int) -> tuple[Array, Array]:
        """The tensor, and the joints' own angular momentum, as (frames - 1, parts + 1, ...).

        Each step from frame to frame is cut into `parts`, and has both of its ends.
        """
        size, steps = min(_STENCIL, len(self)), np.arange(len(self) - 1)
        starts = np.clip(steps - size // 2 + 1, 0, len(self) - size)
        nearby = self.arms.reshape(len(self), -1)[starts[:, None] + np.arange(size)]
        arms, rates = (
            (weights[steps - starts] @ nearby).reshape(len(steps), parts + 1, -1, 3)
            for weights in _lagrange_weights(size, parts)
        )
        momentum = axial(self.rate * transposed(rates) @ arms)
        return inertia_from_spread(transposed(arms) @ arms), momentum


def mass_distribution(inertias: MassProperties, motion: Motion) -> MassDistribution:
    """The distribution over a motion, whatever the root's position and orientation."""
    com = center_of_mass(inertias, motion)
    body = Transform(orthonormal(motion.links.rotation[:, 0]), com).inverse()[:, None]
    links = body @ motion.links
    moments, axes = np.linalg.eigh(inertias.inertia)
    own = transposed(links.rotation @ (axes * np.sqrt(principal_spreads(moments))[:, None]))
    offsets = np.sqrt(inertias.mass)[:, None] * links.apply(inertias.com)
    arms = np.hstack([offsets, own.reshape(len(motion), -1, 3)])
    return MassDistribution(links, arms, motion.rate)


@cache
def _lagrange_weights(size: int, parts: int) -> tuple[Array, Array]:
    """Weights (size - 1, parts + 1, size) that interpolate `size` frames, and their derivative."""
    powers = np.arange(size)
    nodes = powers - (size - 1) / 2
    places = (nodes[:-1, None] + np.linspace(0, 1, parts + 1))[..., None]
    coefficients = np.linalg.inv(nodes[:, None] ** powers)
    derivatives = powers * places ** np.maximum(powers - 1, 0)
    return places**powers @ coefficients, derivatives @ coefficients
