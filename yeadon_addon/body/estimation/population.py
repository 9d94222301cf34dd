"""The survey as a normal distribution of logarithms, so that it extends by power laws."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from ...errors import YeadonError
from ...mechanics.arrays import Array, IntArray, freeze
from ..levels import NAMES, opposite
from ..measurements import Sex

SEXES: tuple[Sex, ...] = ("female", "male")
FIT_FILE = Path(__file__).with_name("survey_fit.json")

# The 95 come first, so that their columns are those of `NAMES`.
VARIABLES = (*NAMES, "stature", "mass", "inseam")
INDEX = {name: index for index, name in enumerate(VARIABLES)}
SIZE = np.array([INDEX["stature"], INDEX["mass"]])


@dataclass(frozen=True, eq=False)
class Population:
    """A normal distribution of the logarithms of `VARIABLES`, in m and kg, alike on both sides.

    The covariance is `factor @ factor.T`.
    """

    mean: Array
    factor: Array
    covariance: Array

    def conditional(self, columns: IntArray, logs: Array, noise: Array) -> tuple[Array, Array]:
        """Every mean and variance, once `columns` were observed with the variances `noise`."""
        across = self.covariance[columns]
        gain = np.linalg.solve(across[:, columns] + np.diag(noise), across)
        variance = self.covariance.diagonal() - (gain * across).sum(axis=0)
        return self.mean + (logs - self.mean[columns]) @ gain, np.maximum(variance, 0.0)


@cache
def population(sex: Sex | None) -> Population:
    """The distribution of women, of men or, with None, of as many of one as of the other."""
    if sex is None:
        women, men = map(population, SEXES)
        mean = (women.mean + men.mean) / 2
        factor = np.column_stack(
            [women.factor / np.sqrt(2), men.factor / np.sqrt(2), men.mean - mean]
        )
    elif sex in SEXES:
        mean, factor = _read_fit(sex)
    else:
        raise YeadonError(f"The sex is {sex!r}; expected {' or '.join(SEXES)}.")
    covariance = np.dot(factor, factor.T)
    freeze(mean, factor, covariance)
    return Population(mean, factor, covariance)


def _read_fit(sex: Sex) -> tuple[Array, Array]:
    """Read the mean and the Cholesky factor. The file has a row of both per left-side variable."""
    fit = json.loads(FIT_FILE.read_text(encoding="utf-8"))[sex]
    table = np.zeros((len(VARIABLES), 1 + len(fit)))
    for target, name in zip(table, VARIABLES, strict=True):
        row = fit[name if name in fit else opposite(name)]
        target[: len(row)] = row
    return table[:, 0], table[:, 1:]
