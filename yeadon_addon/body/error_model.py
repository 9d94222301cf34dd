"""The errors that a body's measurements and densities may have, and random draws of them."""

from dataclasses import dataclass
from itertools import pairwise
from statistics import NormalDist

import numpy as np

from ..errors import YeadonError
from ..mechanics.arrays import Array
from . import error_limits as limits
from .body import Body
from .densities import DENSITY_REGIONS
from .estimation.population import INDEX, population
from .estimation.tape_errors import READING_VARIANCE
from .levels import COLUMNS, LENGTH_RUNS, NAMES
from .measurements import Measurements
from .sections import PERIMETER_COLUMNS, WIDTH_COLUMNS
from .solids import SOLID_INDEX

COVERAGE = 0.95

_COVERED_DEVIATIONS = NormalDist().inv_cdf((1 + COVERAGE) / 2)
_REGIONS = np.array(
    [[name in solids.split() for name in SOLID_INDEX] for solids in DENSITY_REGIONS.values()], float
)
_THORAX = _REGIONS[list(DENSITY_REGIONS).index("thorax")]
# A small body neither breathes a whole liter nor is taped to within its own length.
_DEEPEST_BREATH = 0.15
_WIDEST_SPREAD = 0.5
_THINNEST_SOLID = 0.1
_FLATTEST_STADIUM = 2.001

_SUCCESSIVE_LENGTHS = [pair for run in LENGTH_RUNS for pair in pairwise(COLUMNS[n] for n in run)]


@dataclass(frozen=True)
class ErrorModel:
    """`tape` is the standard deviation of one taped value, in meters, and `density` that of a
    region's density, as a share of it. The lungs hold up to `lung_air` m³ more or less, 95 times
    in 100.
    """

    tape: float = limits.TAPE_ERROR
    density: float = limits.DENSITY_ERROR
    lung_air: float = limits.LUNG_AIR

    def __post_init__(self) -> None:
        for label, value, limit, scale, unit in (
            ("tape error", self.tape, limits.MAX_TAPE_ERROR, 1000, " mm"),
            ("density error", self.density, limits.MAX_DENSITY_ERROR, 100, "%"),
            ("lung air", self.lung_air, limits.MAX_LUNG_AIR, 1000, " L"),
        ):
            if not 0 <= value <= limit:
                raise YeadonError(
                    f"The {label} is {value * scale:g}{unit}; "
                    f"expected 0 to {limit * scale:g}{unit}."
                )

    def spreads(self, measurements: Measurements) -> Array:
        """The standard deviation (95,) of each value, in meters: its own, if it was estimated."""
        spreads = [measurements.estimated.get(name, self.tape) for name in NAMES]
        return np.minimum(spreads, _WIDEST_SPREAD * measurements.as_array())

    def draw_values(self, body: Body, count: int, rng: np.random.Generator) -> Array:
        """Measurements (count, 95) that this body might truly have."""
        values = body.measurements.as_array()
        relative = self.spreads(body.measurements) / values
        noise = rng.standard_normal((count, len(NAMES)))
        estimated = np.array([name in body.measurements.estimated for name in NAMES])
        if estimated.any():
            correlation = _correlation(body.measurements, estimated, relative[estimated])
            noise[:, estimated] = noise[:, estimated] @ np.linalg.cholesky(correlation).T
        return kept_in_shape(values * np.exp(relative * noise), values)

    def draw_density_factors(self, body: Body, count: int, rng: np.random.Generator) -> Array:
        """Factors (count, 40), alike within a region and on both sides."""
        by_region = self.density * rng.standard_normal((count, len(_REGIONS)))
        # Air swells the taped thorax without adding mass, which is an error in its density.
        thorax_volume = body.solids.mass / body.densities @ _THORAX
        breath = min(self.lung_air / thorax_volume, _DEEPEST_BREATH) / _COVERED_DEVIATIONS
        return np.exp(by_region @ _REGIONS + breath * rng.standard_normal((count, 1)) * _THORAX)


def kept_in_shape(varied: Array, values: Array) -> Array:
    """`varied` (..., 95), with the levels in order and no section flattened into a circle.

    At a perimeter of twice the width the model jumps from a flat section to a round one. That jump
    answers a recording mistake, and is no error of the tape.
    """
    varied = varied.copy()
    for near, far in _SUCCESSIVE_LENGTHS:
        thinnest = _THINNEST_SOLID * (values[far] - values[near])
        varied[..., far] = np.maximum(varied[..., far], varied[..., near] + thinnest)
    perimeters, widths = varied[..., PERIMETER_COLUMNS], varied[..., WIDTH_COLUMNS]
    ratios = values[PERIMETER_COLUMNS] / values[WIDTH_COLUMNS]
    varied[..., WIDTH_COLUMNS] = np.where(
        ratios > 2,
        np.minimum(widths, perimeters / np.minimum(ratios, _FLATTEST_STADIUM)),
        np.maximum(widths, perimeters / 2),
    )
    return varied


def _correlation(measurements: Measurements, estimated: Array, spreads: Array) -> Array:
    """Between the errors of the estimated values: a longer thigh is longer on both sides.

    No file says whether the stature or the mass was known, but the spreads betray it.
    """
    covariance = population(measurements.sex).covariance
    free, taken = np.flatnonzero(estimated), np.flatnonzero(~estimated).tolist()

    def remaining(sizes: tuple[str, ...]) -> Array:
        known = taken + [INDEX[name] for name in sizes]
        across = covariance[known]
        gain = np.linalg.solve(across[:, known] + np.diag(READING_VARIANCE[known]), across)
        return (covariance - across.T @ gain + np.diag(READING_VARIANCE))[np.ix_(free, free)]

    candidates = map(remaining, (("stature", "mass"), ("stature",), ("mass",), ()))
    best = min(candidates, key=lambda c: float(np.abs(np.sqrt(c.diagonal()) - spreads).sum()))
    deviations = np.sqrt(best.diagonal())
    return best / np.outer(deviations, deviations)
