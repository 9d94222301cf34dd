"""One person's measurements."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from operator import countOf, itemgetter
from typing import Literal, TypeAlias

import numpy as np

from ..errors import YeadonError
from ..mechanics.arrays import Array
from .alterations import Alterations, KnownInertia
from .levels import COLUMNS, NAMES

Sex: TypeAlias = Literal["female", "male"]
_IN_ORDER = itemgetter(*NAMES)


class AllValues(Mapping[str, float]):
    """The 95 values as a read-only view of an array, which is far cheaper to make than a dict."""

    def __init__(self, array: Array) -> None:
        self.array = array

    def __getitem__(self, name: str) -> float:
        return self.array.item(COLUMNS[name])

    def __iter__(self) -> Iterator[str]:
        return iter(NAMES)

    def __len__(self) -> int:
        return len(NAMES)


@dataclass(frozen=True)
class Measurements:
    """One person's measurements. They may be incomplete or wrong: only building a body refuses.

    Attributes:
        values: Meters, by the names in `MEASUREMENT_NAMES`.
        mass: The weighed mass in kg, with any prostheses, or None; the densities are scaled to it.
        name: The subject's name.
        sex: "female", "male" or None. Estimates and checks use it; the model does not.
        estimated: The standard deviation, in m, of each value that was estimated instead of taken.
        age: In years, or None for an adult. Estimates and checks use it; the model does not.
        extrapolation: Why the estimate is outside the surveys, if it is. It becomes a warning.
        any_size: Whether it is meant to be a giant or a doll, so that its size is no mistake.
        amputations: By a segment such as "shank_l", the length in m at which its limb ends, from
            the segment's upper joint. Zero removes the whole segment.
        prostheses: By segment, what is worn in addition to the flesh that remains of it.
        known_segments: By segment, its whole inertia. Scaling leaves these and prostheses alone.
    """

    values: Mapping[str, float]
    mass: float | None = None
    name: str = "human"
    sex: Sex | None = None
    estimated: Mapping[str, float] = field(default_factory=dict)
    age: float | None = None
    extrapolation: str = ""
    any_size: bool = False
    amputations: Mapping[str, float] = field(default_factory=dict)
    prostheses: Mapping[str, KnownInertia] = field(default_factory=dict)
    known_segments: Mapping[str, KnownInertia] = field(default_factory=dict)

    def __post_init__(self) -> None:
        # Copies, so that the caller's later edits cannot reach a body that was built from these.
        try:
            for name in "values", "estimated":
                numbers = _floats(getattr(self, name))
                object.__setattr__(self, name, numbers)
            for name in Alterations._fields:
                object.__setattr__(self, name, dict(getattr(self, name)))
        except (AttributeError, TypeError, ValueError) as error:
            raise YeadonError(f"The {name} must be a dict by name, in meters: {error}.") from error

    def __repr__(self) -> str:
        weighed = "not weighed" if self.mass is None else f"{self.mass} kg"
        counts = f"{len(self.values)} values, {len(self.estimated)} estimated"
        return f"<Measurements {self.name!r}: {counts}, {weighed}>"

    @property
    def alterations(self) -> Alterations:
        return Alterations(self.amputations, self.prostheses, self.known_segments)

    def as_array(self) -> Array:
        """The values (95,) in m, in the order of `MEASUREMENT_NAMES`; NaN for a missing one."""
        if isinstance(self.values, AllValues):
            return self.values.array.copy()
        try:
            return np.fromiter(_IN_ORDER(self.values), float, len(NAMES))
        except KeyError:
            return np.array([self.values.get(name, np.nan) for name in NAMES])

    def with_values(self, values: Mapping[str, float]) -> "Measurements":
        """A copy with these `values` (meters by name), which count as taken, not estimated."""
        estimated = {name: spread for name, spread in self.estimated.items() if name not in values}
        warning = "" if self.estimated and not estimated else self.extrapolation
        values = {**self.values, **values}
        return replace(self, values=values, estimated=estimated, extrapolation=warning)

    def scaled(self, factor: float) -> "Measurements":
        """A copy of the same proportions and densities, `factor` times as tall."""
        return replace(
            self,
            values={name: value * factor for name, value in self.values.items()},
            mass=None if self.mass is None else self.mass * factor**3,
            estimated={name: spread * factor for name, spread in self.estimated.items()},
            amputations={name: length * factor for name, length in self.amputations.items()},
            prostheses={name: one.scaled(factor) for name, one in self.prostheses.items()},
            known_segments={name: one.scaled(factor) for name, one in self.known_segments.items()},
        )


def _floats(numbers: Mapping[str, float]) -> Mapping[str, float]:
    if type(numbers) is AllValues:
        return numbers
    if countOf(map(type, numbers.values()), float) == len(numbers):  # then a copy is enough
        return dict(numbers)
    return {name: float(number) for name, number in numbers.items()}
