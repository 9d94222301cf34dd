"""The generalized forces that a corrected motion needs, from second differences of its frames.

A link's points are a matrix (3, 4) times (x, y, z, 1), so all its dynamics follows from the
moments (4, 4) of its mass. A set of forces is kept likewise, as Σ force ⊗ (x, y, z, 1), and its
work along a twist is the sum of the two matrices' products, entry by entry.
"""

from functools import cached_property
from typing import Any

import numpy as np

from ...mechanics.arrays import Array, Mask, outer, transposed
from ...mechanics.inertia import MassProperties, spread_from_inertia
from .corrections import ROOT, Posed

_STENCIL = 1.0, -2.0, 1.0


def mass_moments(inertias: MassProperties) -> Array:
    """∫ (x, y, z, 1) ⊗ (x, y, z, 1) dm of each link (links, 4, 4), in its own frame."""
    centers = with_one(inertias.com)
    moments = inertias.mass[:, None, None] * outer(centers, centers)
    moments[:, :3, :3] += spread_from_inertia(inertias.inertia)
    return moments


def with_one(points: Array) -> Array:
    return np.concatenate([points, np.ones((*points.shape[:-1], 1))], axis=-1)


class Loads:
    """Of every frame but the first and the last. `carried` (frames, links, 3, 4) adds to them."""

    def __init__(self, posed: Posed, masses: Array, gravity: Array, carried: Array) -> None:
        self.posed, self.corrections = posed, posed.corrections
        self.rate = self.corrections.animated.rate
        self._matrices = posed.links.matrix
        self._spreads = masses @ transposed(self._matrices[1:-1])
        accelerations = self.rate**2 * np.diff(self._matrices[..., :3, :], 2, axis=0)
        accelerations[..., 3] -= gravity
        self.needs = accelerations @ self._spreads + carried[1:-1]
        self.twists = posed.joint_twists[1:-1]

    @cached_property
    def forces(self) -> Array:
        """(frames, size): the force on the root, the moment about it, and the joints' torques."""
        return (self.twists * self._beyond(self.needs)).sum(axis=(-1, -2))

    def jacobians(self, contacts: Array) -> list[Array]:
        """Of `forces` less `contacts` (frames, links, 3, 4), by the frames before, at and after."""
        count, rows = len(self.needs), _flat(self.twists)
        deeper, higher = self._order
        jacobians: list[Any] = []
        for offset, factor in enumerate(_STENCIL):
            frames = slice(offset, offset + count)
            twists = self.posed.twists[frames]
            inertias = self._beyond(self._matrices[frames] @ self._spreads) * (
                factor * self.rate**2
            )
            by_deeper, of_deeper = twists @ inertias, self.twists @ transposed(inertias)
            if offset == 1:  # the forces' levers and the joints' axes move too
                forces = self._beyond(self.needs - contacts)
                by_deeper[..., :3] += forces @ transposed(twists)
                of_deeper[..., :3] += forces @ transposed(self.twists)
            jacobians.append(
                rows @ transposed(_flat(by_deeper)) * deeper
                + _flat(of_deeper) @ transposed(_flat(twists)) * higher
            )
        return jacobians

    @cached_property
    def _order(self) -> tuple[Mask, Mask]:
        """Where an unknown (size, size) lies beyond a row's joint, and where it carries that."""
        carries = self.corrections.moved[:, self.corrections.links] > 0
        higher = carries.T.copy()
        higher[:ROOT, 3:ROOT] = False  # the root's rows keep the world's axes
        return carries & ~higher, higher

    def _beyond(self, values: Array) -> Array:
        """Sums (frames, size, ...) over the links that each unknown moves."""
        sums = self.corrections.moved @ values.reshape(*values.shape[:2], -1)
        return sums.reshape(*sums.shape[:2], *values.shape[2:])


def _flat(matrices: Array) -> Array:
    return matrices.reshape(*matrices.shape[:2], -1)
