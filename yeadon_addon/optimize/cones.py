"""Least squares over forces that must stay within friction cones, for many frames at once.

Each problem is to minimize |b - Σ Aᵢ fᵢ|² + Σ |fᵢ|² / cᵢ, where a force's size counts its
shear divided by the friction. In those terms every cone is a right-angled one, and at the optimum
each force is cᵢ times the projection of Aᵢ' y onto it, where y is the residual. That leaves a
convex problem in y alone, with no constraints, which Newton's method solves.
"""

from typing import NamedTuple

import numpy as np

from ..mechanics.arrays import Array, IntArray, Mask, dot, length, multiply, transposed

_QUICK_STEPS, _MOST_STEPS = 12, 60
_EASING = 0.01, 0.05, 0.2, 1.0
_MOST_CUTS = 12
_TOLERANCE = 1e-7  # of the target's size, left in the gradient
_FLAT_ENOUGH = 0.3  # of its slope at the start, at which a line search stops
_TINY = 1e-150


class ConeProblems(NamedTuple):
    """Problems (n) with forces (k) in their cones' own axes, of which z is the normal.

    `effects` (n, k, 3, m) holds each Aᵢ', and `targets` (n, m) b. A force whose compliance c (n, k)
    is zero is absent, and one that is `free` (n, k) has no cone.
    """

    effects: Array
    targets: Array
    compliances: Array
    free: Mask


def forces_in_cones(problems: ConeProblems, friction: float) -> tuple[Array, Array]:
    """The forces (n, k, 3), and the residuals (n, m)."""
    widths = np.where(problems.free[..., None], 1.0, (friction, friction, 1.0))
    scales = np.sqrt(problems.compliances)[..., None] * widths
    dual = _Dual(problems.effects * scales[..., None], problems.targets, problems.free)
    residuals = _solved(dual.effects, dual.targets)  # as if there were no cones
    hard = dual.settle(residuals, _QUICK_STEPS)
    # Where much is missing, steps creep along a cone's bend, but far less so if forces are dear.
    for scale in _EASING if len(hard) else ():
        part, eased = dual.only(hard), residuals[hard]
        part._replace(effects=scale * part.effects).settle(eased, _MOST_STEPS)
        residuals[hard] = eased
    forces = _projected(dual.pushes(residuals), dual.free)
    return forces * scales, dual.targets - dual.supplied(forces)


class _Dual(NamedTuple):
    """The problems, with their forces scaled so that every compliance and friction is 1."""

    effects: Array
    targets: Array
    free: Mask

    def only(self, chosen: IntArray) -> "_Dual":
        return _Dual(self.effects[chosen], self.targets[chosen], self.free[chosen])

    def pushes(self, residuals: Array) -> Array:
        return multiply(_rows(self.effects), residuals).reshape(*self.free.shape, 3)

    def supplied(self, forces: Array) -> Array:
        return (forces.reshape(len(forces), 1, -1) @ _rows(self.effects))[:, 0]

    def settle(self, residuals: Array, most_steps: int) -> IntArray:
        """Moves the `residuals` toward the optimum. Returns the problems that are not there."""
        unsettled, part = np.arange(len(residuals)), self
        for _ in range(most_steps):
            now = residuals[unsettled]
            pushes = part.pushes(now)
            gradients = now - part.targets + part.supplied(_projected(pushes, part.free))
            going = np.flatnonzero(length(gradients) > _TOLERANCE * (1 + length(part.targets)))
            unsettled, part, now, pushes = (
                unsettled[going],
                part.only(going),
                now[going],
                pushes[going],
            )
            if not len(going):
                break
            steps = -_solved(_slopes(pushes, part.free) @ part.effects, gradients[going])
            shares = part.line_search(now, steps, pushes, dot(gradients[going], steps))
            residuals[unsettled] = now + shares[:, None] * steps
        return unsettled

    def line_search(self, residuals: Array, steps: Array, pushes: Array, slopes: Array) -> Array:
        """Shares of the `steps` near which the cost is least, by false position on its slope."""
        constants, squares = dot(residuals - self.targets, steps), dot(steps, steps)
        changes = self.pushes(steps)
        shares, rows = np.ones(len(steps)), np.arange(len(steps))
        ends, rates = np.outer(shares, (0.0, 1.0)), np.outer(slopes, (1.0, 0.0))
        for _ in range(_MOST_CUTS):
            share, change = shares[rows], changes[rows]
            forces = _projected(pushes[rows] + share[:, None, None] * change, self.free[rows])
            rate = constants[rows] + share * squares[rows] + (forces * change).sum(axis=(1, 2))
            going = (np.abs(rate) > -_FLAT_ENOUGH * slopes[rows]) & ((share < 1) | (rate > 0))
            rows, share, rate = rows[going], share[going], rate[going]
            if not len(rows):
                break
            side = (rate > 0).astype(int)
            ends[rows, side], rates[rows, side] = share, rate
            (low, high), (below, above) = ends[rows].T, rates[rows].T
            # The slope has sharp bends, at which false position alone would creep.
            shares[rows] = low + (high - low) * np.clip(below / (below - above), 0.2, 0.8)
        return shares


def _rows(effects: Array) -> Array:
    return effects.reshape(len(effects), -1, effects.shape[-1])


def _solved(effects: Array, right: Array) -> Array:
    """x from (1 + R'R) x = right, where R has the rows of the `effects`."""
    matrices = transposed(_rows(effects)) @ _rows(effects) + np.eye(right.shape[1])
    return np.linalg.solve(matrices, right[..., None])[..., 0]


def _projected(pushes: Array, free: Mask) -> Array:
    """A push is a sum along two opposite edges of the cone. This drops any negative part."""
    shear = length(pushes[..., :2])
    far, near = np.maximum(pushes[..., 2] + shear, 0), np.maximum(pushes[..., 2] - shear, 0)
    forces = pushes * np.where(near > 0, 1.0, far / (2 * shear + _TINY))[..., None]
    forces[..., 2] = (far + near) / 2
    forces[free] = pushes[free]
    return forces


def _slopes(pushes: Array, free: Mask) -> Array:
    """Matrices S (n, k, 3, 3) such that S'S is the derivative of the projection."""
    shear = length(pushes[..., :2])
    heading = np.arctan2(pushes[..., 1], pushes[..., 0])
    x, y = np.cos(heading), np.sin(heading)
    edges = np.array([pushes[..., 2] + shear, pushes[..., 2] - shear])
    sizes = np.abs(edges) + _TINY
    far, near = np.sqrt((1 + edges / sizes) / 4)
    around = np.sqrt(np.maximum(1 + edges.sum(axis=0) / sizes.sum(axis=0), 0) / 2)
    rows = far * x, far * y, far, -near * x, -near * y, near, -around * y, around * x, 0 * x
    slopes = np.stack(rows, axis=-1).reshape(*free.shape, 3, 3)
    slopes[free] = np.eye(3)
    return slopes
