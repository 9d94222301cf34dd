"""Forward-mode automatic differentiation, by dual numbers with many variables (jets)."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Numbers: TypeAlias = NDArray[Any]  # real or complex
Constant: TypeAlias = Numbers | complex


@dataclass(frozen=True, eq=False, slots=True)
class Jet:
    """A `value` (times, columns) with its `derivatives` (variables, times, columns).

    The variables are real, and without any a jet costs little. Indexing picks columns.
    """

    value: Numbers
    derivatives: Numbers

    __array_ufunc__ = None  # makes `array * jet` call `__rmul__`

    @classmethod
    def variables(cls, values: Numbers) -> "Jet":
        """A jet in which each column is a variable of its own."""
        count = values.shape[-1]
        return cls(values, np.broadcast_to(np.eye(count)[:, None], (count, *values.shape)))

    @classmethod
    def constants(cls, values: Numbers) -> "Jet":
        return cls(values, np.empty((0, *values.shape)))

    @classmethod
    def joined(cls, jets: Sequence["Jet"]) -> "Jet":
        return cls(
            np.concatenate([jet.value for jet in jets], axis=-1),
            np.concatenate([jet.derivatives for jet in jets], axis=-1),
        )

    def __getitem__(self, columns: int | slice | Sequence[int]) -> "Jet":
        chosen = slice(columns, columns + 1) if isinstance(columns, int) else columns
        return Jet(self.value[..., chosen], self.derivatives[..., chosen])

    def __add__(self, other: "Jet | Constant") -> "Jet":
        if isinstance(other, Jet):
            return Jet(self.value + other.value, self.derivatives + other.derivatives)
        value = self.value + other
        widened = value.shape != self.value.shape
        return Jet(value, self.derivatives * np.ones(value.shape) if widened else self.derivatives)

    def __mul__(self, other: "Jet | Constant") -> "Jet":
        if isinstance(other, Jet):
            derivatives = self.derivatives * other.value + self.value * other.derivatives
            return Jet(self.value * other.value, derivatives)
        return Jet(self.value * other, self.derivatives * other)

    __radd__ = __add__
    __rmul__ = __mul__

    def __neg__(self) -> "Jet":
        return Jet(-self.value, -self.derivatives)

    def __sub__(self, other: "Jet | Constant") -> "Jet":
        if isinstance(other, Jet):
            return Jet(self.value - other.value, self.derivatives - other.derivatives)
        return self + -other

    def __rsub__(self, other: Constant) -> "Jet":
        return -self + other

    def __matmul__(self, matrix: Numbers) -> "Jet":
        """Linear combinations of the columns."""
        value = self.value @ matrix
        derivatives = self.derivatives.reshape(-1, len(matrix)) @ matrix
        return Jet(value, derivatives.reshape(len(self.derivatives), *value.shape))

    @property
    def real(self) -> "Jet":
        return Jet(self.value.real, self.derivatives.real)

    @property
    def imag(self) -> "Jet":
        return Jet(self.value.imag, self.derivatives.imag)

    def conjugate(self) -> "Jet":
        return Jet(self.value.conjugate(), self.derivatives.conjugate())

    def turn(self) -> "Jet":
        """exp(iθ) of a real angle."""
        value = np.exp(1j * self.value)
        return Jet(value, 1j * value * self.derivatives)

    def mapped(self, value: Numbers, gradient: Numbers) -> "Jet":
        """A real function of this point, given its value and its gradient as a plane vector."""
        inner = self.derivatives
        return Jet(value, inner.real * gradient.real + inner.imag * gradient.imag)


def cross(arm: Jet, force: Jet) -> Jet:
    """The moment of a plane force."""
    return (arm.conjugate() * force).imag
