"""Gauss-Newton sequential quadratic programming, damped as by Levenberg and Marquardt."""

from math import exp
from typing import NamedTuple, Protocol

import numpy as np

from ..mechanics.arrays import Array, IntArray
from ..steps import Steps
from .quadratic import QuadraticProgram, Step

FEASIBLE = 2e-5
# The search ends when a step promises less than this share of the merit.
_SETTLED, _HOPELESS = 4e-5, 1e-3
_FIRST_DAMPING, _LEAST_DAMPING, _MOST_DAMPING = 0.1, 1e-6, 1e6
# Of the gain that a step brings to the gain that it promised.
_ACCEPTABLE, _POOR, _FAIR, _GOOD = 0.02, 0.3, 0.5, 0.7
_CORRECTIONS = 2
_USUAL_ITERATIONS, _MOST_ITERATIONS = 10, 120


class Terms(NamedTuple):
    """Minimize the sum of squared `residuals`, with `equations` zero and no `margins` negative."""

    residuals: Array
    equations: Array
    margins: Array


class Program(Protocol):
    """The equations must be linear. Margins come in `groups`, each with a price for giving way."""

    @property
    def bounds(self) -> tuple[Array, Array]: ...
    @property
    def groups(self) -> IntArray: ...
    @property
    def prices(self) -> Array: ...
    def values(self, x: Array) -> Terms: ...
    def jacobians(self, x: Array) -> Terms: ...


class Outcome(NamedTuple):
    """`settled` means that no step improves on `x`, whether or not it keeps the margins."""

    x: Array
    cost: float
    feasible: bool
    settled: bool
    iterations: int


class _Trial(NamedTuple):
    change: Array
    values: Terms
    gain: float


def minimize(program: Program, x: Array) -> Steps[Outcome]:
    """Where the margins cannot be kept, ends nearest to them."""
    search = _Search(program, x)
    iteration = 0
    while iteration < _MOST_ITERATIONS and search.going:
        iteration += 1
        yield 1 - exp(-iteration / _USUAL_ITERATIONS)
        search.advance()
    residuals, _, margins = search.values
    feasible = bool(margins.min() >= -FEASIBLE)
    return Outcome(search.x, float(residuals @ residuals), feasible, search.settled, iteration)


class _Search:
    """The merit is the cost, plus each group's worst shortfall times that group's weight."""

    def __init__(self, program: Program, x: Array) -> None:
        self._program = program
        # Once met, linear equations stay met, so the merit can leave them out.
        slopes, errors = program.jacobians(x).equations, program.values(x).equations
        self.x = x - slopes.T @ np.linalg.solve(slopes @ slopes.T, errors)
        self.values = program.values(self.x)
        self.settled = False
        self._members = [program.groups == group for group in range(len(program.prices))]
        self._weights = np.zeros(len(program.prices))
        self._damping = _FIRST_DAMPING
        self._duals: Array | None = None

    @property
    def going(self) -> bool:
        return not self.settled and self._damping < _MOST_DAMPING

    def advance(self) -> None:
        slopes = self._program.jacobians(self.x)
        while self.going and not self._try_step(slopes):
            self._damping *= 5

    def _try_step(self, slopes: Terms) -> bool:
        quadratic = self._quadratic_program(slopes)
        step = quadratic.solve(self.values.margins, self._duals)
        self._duals = step.duals if step else None
        if step is None:
            return False
        self._weigh_groups(step)
        linear = Terms(*(v + s @ step.change for v, s in zip(self.values, slopes, strict=True)))
        merit = self._merit(self.values)
        promise = merit - self._merit(linear)
        if linear.margins.min() < -FEASIBLE:
            self.settled = promise < _HOPELESS * merit
        else:
            self.settled = promise < _SETTLED * merit and self.values.margins.min() >= -FEASIBLE
        if self.settled:
            return True
        trial = self._corrected(quadratic, slopes.margins, step.change, _FAIR * promise)
        if not trial.gain > _ACCEPTABLE * promise:
            return False
        self.x, self.values = self.x + trial.change, trial.values
        factor = 1 / 3 if trial.gain > _GOOD * promise else 2 if trial.gain < _POOR * promise else 1
        self._damping = max(_LEAST_DAMPING, self._damping * factor)
        return True

    def _quadratic_program(self, slopes: Terms) -> QuadraticProgram:
        program, rows = self._program, slopes.residuals
        hessian = 2 * (rows.T @ rows) + self._damping * np.eye(len(self.x))
        lower, upper = program.bounds
        return QuadraticProgram(
            (hessian, 2 * (self.values.residuals @ rows)),
            (lower - self.x, upper - self.x),
            (slopes.equations, self.values.equations),
            slopes.margins,
            program.groups,
            program.prices,
        )

    def _weigh_groups(self, step: Step) -> None:
        """A weight above the group's multipliers makes the merit least at the true optimum."""
        duals = np.abs(step.duals[-len(self.values.margins) :])
        needed = 1.5 * np.array([duals[members].sum() for members in self._members])
        self._weights = np.maximum(needed, (self._weights + needed) / 2)

    def _merit(self, values: Terms) -> float:
        shortfalls = [-values.margins[members].min(initial=0) for members in self._members]
        return float(values.residuals @ values.residuals + self._weights @ shortfalls)

    def _corrected(
        self, quadratic: QuadraticProgram, margin_slopes: Array, change: Array, enough: float
    ) -> _Trial:
        """A straight step leaves a curved limit; solving again with the miss brings it back."""
        trial = self._trial(change)
        for _ in range(_CORRECTIONS):
            if trial.gain >= enough:
                break
            step = quadratic.solve(trial.values.margins - margin_slopes @ trial.change, self._duals)
            if step is None or (corrected := self._trial(step.change)).gain <= trial.gain:
                break
            trial = corrected
        return trial

    def _trial(self, change: Array) -> _Trial:
        values = self._program.values(self.x + change)
        return _Trial(change, values, self._merit(self.values) - self._merit(values))
