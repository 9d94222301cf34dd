"""Random people, with the survey's correlations."""

from collections.abc import Iterator

import numpy as np

from ...errors import YeadonError
from ...mechanics.arrays import Array
from ..levels import NAMES
from ..measurements import Measurements, Sex
from .constraints import apply_constraints
from .population import SEXES, SIZE, population
from .size_ranges import Range, SizeGrid, size_grid

MAX_COUNT = 1_000_000
_BATCH = 1000


def sample_measurements(
    sex: Sex | None,
    count: int,
    seed: int = 0,
    *,
    stature: Range | None = None,
    mass: Range | None = None,
) -> Iterator[Measurements]:
    """Draw random people, symmetric and weighed, with the correlations of ANSUR II.

    Args:
        sex: "female", "male" or None for both in turn.
        count: How many, from 1 to 1,000,000.
        seed: From 0 up. A larger count with the same seed begins with the same people.
        stature: The least and the greatest in m, or None for any.
        mass: The same in kg. Within the ranges, people are as frequent as in the survey.

    Returns:
        Their measurements, made as they are asked for.

    Raises:
        YeadonError: The count or the seed is out of range, or nobody has such a size.
    """
    if not 1 <= count <= MAX_COUNT:
        raise YeadonError(f"The count is {count}; expected 1 to {MAX_COUNT:,}.")
    sexes = SEXES if sex is None else (sex,)
    sizes = {one: size_grid(one, stature, mass) if stature or mass else None for one in sexes}
    return _people(sizes, count, seeded(seed))


def seeded(seed: int) -> np.random.Generator:
    if seed < 0:
        raise YeadonError(f"The seed is {seed}; expected a whole number from 0 up.")
    return np.random.default_rng(seed)


def _people(
    sizes: dict[Sex, SizeGrid | None], count: int, rng: np.random.Generator
) -> Iterator[Measurements]:
    sexes = list(sizes)
    for start in range(0, count, _BATCH * len(sexes)):
        batches = [_batch(sex, sizes[sex], rng) for sex in sexes]
        for index in range(min(count - start, _BATCH * len(sexes))):
            row, turn = divmod(index, len(sexes))
            values, masses = batches[turn]
            yield Measurements(
                dict(zip(NAMES, values[row].tolist(), strict=True)),
                mass=float(masses[row]),
                name=f"{sexes[turn]}_{start + index + 1}",
                sex=sexes[turn],
            )


def _batch(sex: Sex, sizes: SizeGrid | None, rng: np.random.Generator) -> tuple[Array, Array]:
    """Measurements to 0.1 mm and masses to 10 g, which keeps a table of them short."""
    people = population(sex)
    logs = people.mean + rng.normal(size=(_BATCH, people.factor.shape[1])) @ people.factor.T
    if sizes:  # each person is moved to a drawn size along the regression, which keeps the spread
        shifts = sizes.draw(_BATCH, rng) - logs[:, SIZE]
        logs += people.conditional(SIZE, people.mean[SIZE] + shifts, np.zeros(2))[0] - people.mean
    drawn = np.exp(logs)
    values, (stature, mass) = drawn[:, : len(NAMES)], drawn[:, SIZE].T
    apply_constraints(values, np.ones(len(NAMES), dtype=bool), stature)
    return values.round(4), mass.round(2)
