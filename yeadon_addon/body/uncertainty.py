"""How far a body's mass properties can be trusted, and which measurements matter most."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ..errors import YeadonError
from ..mechanics.arrays import Array
from .body import Body
from .error_model import COVERAGE, ErrorModel, kept_in_shape
from .levels import NAMES
from .model import InertiaModel, inertia_model
from .seeds import seeded

DEFAULT_SAMPLES = 10_000
SAMPLES_RANGE = (100, 100_000)

# Small enough for the processor's cache.
_BATCH = 1000


@dataclass(frozen=True, eq=False)
class Interval:
    """The body's own `value`, and the bounds that hold 95% of the samples."""

    value: Array
    low: Array
    high: Array

    def __getitem__(self, index: Any) -> "Interval":
        return Interval(self.value[index], self.low[index], self.high[index])


@dataclass(frozen=True, eq=False)
class Uncertainty:
    """One row for each segment, in its own frame, and a last for the whole body in the zero pose.

    `mass` is (rows,); `com` and the `moments` about it are (rows, 3). A weighed body is scaled to
    its mass in every sample, so `unscaled_mass` is the one that shows the total's uncertainty.
    """

    errors: ErrorModel
    samples: int
    seed: int
    mass: Interval
    com: Interval
    moments: Interval
    unscaled_mass: Interval


class Influence(NamedTuple):
    """What an error of one standard deviation, `spread`, in one measurement does.

    `mass` is the change of the unscaled mass in kg, and `moment` the largest relative change among
    the whole body's moments. `share` is this measurement's part in the variance that all 95 cause,
    averaged over those four results. `segment_masses` are relative changes.
    """

    name: str
    spread: float
    share: float
    mass: float
    moment: float
    segment_masses: Array


def uncertainty(
    body: Body, errors: ErrorModel | None = None, *, samples: int = DEFAULT_SAMPLES, seed: int = 0
) -> Uncertainty:
    """95% intervals by Monte Carlo; the same seed gives the same result."""
    if not SAMPLES_RANGE[0] <= samples <= SAMPLES_RANGE[1]:
        raise YeadonError(
            f"There are {samples} samples; expected {SAMPLES_RANGE[0]} to {SAMPLES_RANGE[1]:,}."
        )
    errors = errors or ErrorModel()
    rng = seeded(seed)
    values = errors.draw_values(body, samples, rng)
    factors = errors.draw_density_factors(body, samples, rng)
    batches = [
        _results(inertia_model(values[rows], body.options, body.measurements.mass, factors[rows]))
        for rows in (slice(start, start + _BATCH) for start in range(0, samples, _BATCH))
    ]
    intervals = (
        _interval(value, np.concatenate(drawn))
        for value, *drawn in zip(_results(body), *batches, strict=True)
    )
    return Uncertainty(errors, samples, seed, *intervals)


def influences(body: Body, errors: ErrorModel | None = None) -> list[Influence]:
    """All 95 measurements, the one that matters most first."""
    values = body.measurements.as_array()
    spreads = (errors or ErrorModel()).spreads(body.measurements)
    varied = kept_in_shape(values + np.multiply.outer([1, -1], np.diag(spreads)), values)
    results = _results(inertia_model(varied, body.options, body.measurements.mass))
    masses, _, moments, unscaled = ((more - less) / 2 for more, less in results)
    own_masses, _, own_moments, _ = _results(body)
    moments = np.abs(moments[:, -1] / own_moments[-1])
    variances = np.column_stack([unscaled, moments]) ** 2
    shares = (variances / np.maximum(variances.sum(axis=0), np.finfo(float).tiny)).mean(axis=1)
    rows = np.column_stack([spreads, shares, unscaled, moments.max(axis=1)]).tolist()
    found = [
        Influence(name, spread, share, mass, moment, changes[:-1])
        for name, (spread, share, mass, moment), changes in zip(
            NAMES, rows, masses / own_masses, strict=True
        )
    ]
    # Rounding keeps left before right where the two differ only by rounding errors.
    return sorted(found, key=lambda influence: -round(influence.share, 9))


def _interval(value: Array, samples: Array) -> Interval:
    bounds = np.quantile(samples, [(1 - COVERAGE) / 2, (1 + COVERAGE) / 2], axis=0)
    # What is exact, such as a weighed mass, must not round differently at its two bounds.
    return Interval(value, *np.where(np.abs(bounds - value) < 1e-12 * np.abs(value), value, bounds))


def _results(model: InertiaModel) -> tuple[Array, Array, Array, Array]:
    """In the order and shapes of `Uncertainty`'s intervals, after the model's batch axes."""
    segments, whole = model.tree.inertias, model.mass_properties()[..., None]
    return (
        np.concatenate([segments.mass, whole.mass], axis=-1),
        np.concatenate([segments.com, whole.com], axis=-2),
        np.concatenate([segments.moments, whole.moments], axis=-2),
        model.unscaled_mass,
    )
