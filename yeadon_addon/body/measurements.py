"""One person's measurements."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal, TypeAlias

import numpy as np

from ..mechanics.arrays import Array
from .levels import NAMES

Sex: TypeAlias = Literal["female", "male"]


@dataclass(frozen=True)
class Measurements:
    """One person's measurements. They may be incomplete or wrong: only building a body refuses.

    Attributes:
        values: Meters, by the names in `MEASUREMENT_NAMES`.
        mass: The weighed mass in kg, if any; the densities are scaled to it.
        name: The subject's name.
        sex: "female", "male" or None. Estimates and checks use it; the model does not.
        estimated: The standard deviation, in m, of each value that was estimated instead of taken.
    """

    values: Mapping[str, float]
    mass: float | None = None
    name: str = "human"
    sex: Sex | None = None
    estimated: Mapping[str, float] = field(default_factory=dict)

    def __post_init__(self) -> None:
        # Copies, so that the caller's later edits cannot reach a body that was built from these.
        object.__setattr__(self, "values", {key: float(v) for key, v in self.values.items()})
        object.__setattr__(self, "estimated", {key: float(v) for key, v in self.estimated.items()})

    def as_array(self) -> Array:
        """The values (95,) in m, in the order of `MEASUREMENT_NAMES`; NaN for a missing one."""
        return np.array([self.values.get(name, np.nan) for name in NAMES])

    def with_values(self, values: Mapping[str, float]) -> "Measurements":
        """A copy with these `values` (meters by name), which count as taken, not estimated."""
        estimated = {name: spread for name, spread in self.estimated.items() if name not in values}
        return replace(self, values={**self.values, **values}, estimated=estimated)

    def scaled(self, factor: float) -> "Measurements":
        """A copy of the same proportions and densities, `factor` times as tall."""
        return replace(
            self,
            values={name: value * factor for name, value in self.values.items()},
            mass=None if self.mass is None else self.mass * factor**3,
            estimated={name: spread * factor for name, spread in self.estimated.items()},
        )
