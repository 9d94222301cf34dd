"""Values that carry their exact first derivatives through arithmetic, by the chain rule."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Numbers: TypeAlias = NDArray[Any]  # real or complex
Constant: TypeAlias = Numbers | complex


@dataclass(frozen=True, eq=False, slots=True)
class Jet:
    """`value` (times, columns), and its `slopes` (variables, times, columns) by real variables.

    With no variables, a jet costs little more than its value. Indexing picks columns.
    """

    value: Numbers
    slopes: Numbers

    __array_ufunc__ = None  # makes `array * jet` call `__rmul__`

    @classmethod
    def variables(cls, values: Numbers) -> "Jet":
        """Each column is a variable of its own."""
        count = values.shape[-1]
        return cls(values, np.broadcast_to(np.eye(count)[:, None], (count, *values.shape)))

    @classmethod
    def constants(cls, values: Numbers) -> "Jet":
        return cls(values, np.empty((0, *values.shape)))

    @classmethod
    def joined(cls, jets: Sequence["Jet"]) -> "Jet":
        return cls(
            np.concatenate([jet.value for jet in jets], axis=-1),
            np.concatenate([jet.slopes for jet in jets], axis=-1),
        )

    def __getitem__(self, columns: int | slice | Sequence[int]) -> "Jet":
        chosen = slice(columns, columns + 1) if isinstance(columns, int) else columns
        return Jet(self.value[..., chosen], self.slopes[..., chosen])

    def __add__(self, other: "Jet | Constant") -> "Jet":
        if isinstance(other, Jet):
            return Jet(self.value + other.value, self.slopes + other.slopes)
        value = self.value + other
        widened = value.shape != self.value.shape
        return Jet(value, self.slopes * np.ones(value.shape) if widened else self.slopes)

    def __mul__(self, other: "Jet | Constant") -> "Jet":
        if isinstance(other, Jet):
            slopes = self.slopes * other.value + self.value * other.slopes
            return Jet(self.value * other.value, slopes)
        return Jet(self.value * other, self.slopes * other)

    __radd__ = __add__
    __rmul__ = __mul__

    def __neg__(self) -> "Jet":
        return Jet(-self.value, -self.slopes)

    def __sub__(self, other: "Jet | Constant") -> "Jet":
        if isinstance(other, Jet):
            return Jet(self.value - other.value, self.slopes - other.slopes)
        return self + -other

    def __rsub__(self, other: Constant) -> "Jet":
        return -self + other

    def __matmul__(self, matrix: Numbers) -> "Jet":
        """Linear combinations of the columns."""
        value = self.value @ matrix
        slopes = self.slopes.reshape(-1, len(matrix)) @ matrix
        return Jet(value, slopes.reshape(len(self.slopes), *value.shape))

    @property
    def real(self) -> "Jet":
        return Jet(self.value.real, self.slopes.real)

    @property
    def imag(self) -> "Jet":
        return Jet(self.value.imag, self.slopes.imag)

    def conjugate(self) -> "Jet":
        return Jet(self.value.conjugate(), self.slopes.conjugate())

    def turn(self) -> "Jet":
        """exp(iθ) of a real angle."""
        value = np.exp(1j * self.value)
        return Jet(value, 1j * value * self.slopes)

    def mapped(self, value: Numbers, gradient: Numbers) -> "Jet":
        """A real function of this point, given its value and its gradient as a plane vector."""
        return Jet(value, self.slopes.real * gradient.real + self.slopes.imag * gradient.imag)


def cross(arm: Jet, force: Jet) -> Jet:
    """The moment of a plane force."""
    return (arm.conjugate() * force).imag
