"""Finds the angular momentum that takes a body from its take-off to its landing orientation.

Many momenta end in the same orientation, with other numbers of somersaults and twists, so a
shooting method runs from many guesses at once. After a whole somersault the body is upright again
whichever way the axis points, and a degree more at the landing could cost a wildly skewed flight.
So the search first holds the axis near the animated one, and lets go only if that is cheap.
"""

from math import pi, tau

import numpy as np

from ...body.subject import Subject
from ...errors import YeadonError
from ...mechanics.arrays import Array
from ...mechanics.motion import Motion
from ...mechanics.rotations import from_quaternion, orthonormal, to_rotation_vector
from ...optimize.least_squares import forward_differences, least_squares
from ..kinetics import kinetics_of
from ..thresholds import STRAYING_COST, WORST_LANDING, WORST_SKEW
from .angles import body_angles, somersault_axes
from .integration import Integrator
from .mass_distribution import mass_distribution

# Steps a second, and at least as many to a radian of spin.
_ROUGH, _FINE = (40.0, 2.0), (120.0, 6.0)
_ROUGH_ITERATIONS, _FINE_ITERATIONS = 20, 7
_FINALISTS = 8
_TOLERANCE, _DIFFERENCE_STEP, _MAX_STEP = 1e-5, 1e-6, 1.0  # radians
_FIRST_DAMPING = 1e-4
# Guesses, as further twists over the flight and as factors on the rest of the momentum.
_MORE_TWISTS = np.array([0, -0.03, 0.03, -0.1, 0.1, -0.25, 0.25, -0.5, 0.5, -1, 1])
_FACTORS = np.array([1.0, 0.85])
_UNFIT = 100.0


def aim(subject: Subject, motion: Motion) -> Array:
    """The angular momentum (3) in kg·m²/s for `motion`, which runs from take-off to landing."""
    search = _MomentumSearch(subject, motion)
    rough, _ = search.solve(search.guesses(), _ROUGH, _ROUGH_ITERATIONS, hold=True)
    held, held_costs = search.solve(rough, _FINE, _FINE_ITERATIONS, hold=True)
    free, free_costs = search.solve(held[:1], _FINE, _FINE_ITERATIONS, hold=False)
    if min(held_costs[0], free_costs[0]) >= _UNFIT:
        somersaults, _, twists = np.abs(search.turns) / tau
        raise YeadonError(
            f"No spin takes the body from frame {motion.first_frame} to within "
            f"{np.degrees(WORST_LANDING):.0f}° of its landing on frame {motion.last_frame} with "
            f"{somersaults:.1f} somersaults and {twists:.1f} twists. Check that nothing is touched "
            "in between, or bring the landing nearer to the way the body turns at take-off."
        )
    return search.scale @ (free if free_costs[0] < held_costs[0] else held)[0]


class _MomentumSearch:
    """Searches among points: the rotation vectors that momenta would give a stiff body."""

    def __init__(self, subject: Subject, motion: Motion) -> None:
        inertias = subject.tree.inertias
        self.masses = mass_distribution(inertias, motion)
        self.roots = orthonormal(motion.links.rotation[:, 0])
        momenta = kinetics_of(inertias, motion, cutoff=0).angular_momentum
        momentum = (momenta[1:] + momenta[:-1]).mean(axis=0) / 2
        self.axes = somersault_axes(self.roots, momentum)
        angles = body_angles(self.roots, self.axes)
        self.turns = angles[-1] - angles[0]
        usual = np.linalg.inv(np.linalg.inv(self.masses.inertia).mean(axis=0))
        self.scale = self.roots[0] @ usual @ self.roots[0].T / self.masses.duration
        self.animated = np.linalg.solve(self.scale, momentum)
        # Takes a change of the point to the angle by which it swings the somersault's axis.
        pulls = self.axes.T @ self.scale
        self.skew = pulls[1] / max(np.linalg.norm(momentum), np.linalg.norm(pulls[1]))

    def guesses(self) -> Array:
        """Starting points, near the animation's mean momentum and its numbers of turns."""
        long_axis = self.roots[0, :, 2]
        counted = self.turns[0] * self.axes[:, 0] + self.turns[2] * long_axis
        across = np.array([self.animated, counted])
        twists = across @ long_axis
        across -= twists[:, None] * long_axis
        along = (twists[:, None] + tau * _MORE_TWISTS)[..., None] * long_axis
        return (_FACTORS[:, None, None, None] * across[:, None] + along).reshape(-1, 3)

    def solve(
        self, points: Array, steps: tuple[float, float], iterations: int, hold: bool
    ) -> tuple[Array, Array]:
        """The best few solutions and their costs. Unless it `hold`s the axis, only exact ones."""
        spin = np.linalg.norm(points, axis=-1).max() / self.masses.duration
        integrator = Integrator(self.masses, max(steps[0], steps[1] * spin))
        weights = np.array([1, 1, 1, STRAYING_COST * hold])

        def residuals(trials: Array) -> Array:
            """The rotation vector from the animated landing, and the weighted skew (n, 4)."""
            ends = integrator.quaternions(self.roots[0], trials @ self.scale.T)[:, -1]
            errors = to_rotation_vector(from_quaternion(ends) @ self.roots[-1].T)
            return weights * np.column_stack([errors, (trials - self.animated) @ self.skew])

        points, errors = least_squares(
            lambda trials, _: forward_differences(residuals, trials, _DIFFERENCE_STEP),
            points,
            iterations=iterations,
            damping=_FIRST_DAMPING,
            tolerance=_TOLERANCE,
            max_step=_MAX_STEP,
        )
        costs = self._costs(integrator, points, np.linalg.norm(errors[:, :3], axis=-1))
        if not hold:
            costs[np.linalg.norm(errors, axis=-1) > 10 * _TOLERANCE] = np.inf
        cheapest = costs.argsort()[:_FINALISTS]
        return points[cheapest], costs[cheapest]

    def _costs(self, integrator: Integrator, points: Array, errors: Array) -> Array:
        roots = from_quaternion(integrator.quaternions(self.roots[0], points @ self.scale.T))
        cosines = (np.einsum("nfij,fij->nf", roots[:, :: integrator.substeps], self.roots) - 1) / 2
        straying = np.sqrt((np.arccos(np.clip(cosines, -1, 1)) ** 2).mean(axis=-1))
        skews = np.abs((points - self.animated) @ self.skew)
        angles = body_angles(roots, self.axes)
        other_counts = (np.abs(angles[:, -1] - angles[:, 0] - self.turns) > pi).any(axis=-1)
        other_somersault = (skews > WORST_SKEW) & (abs(self.turns[0]) > pi)
        unfit = other_counts | other_somersault | (errors > WORST_LANDING)
        return errors + STRAYING_COST * (straying + skews) + _UNFIT * unfit
