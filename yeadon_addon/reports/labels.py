"""Keeps labels from covering one another."""

from typing import NamedTuple

import numpy as np

from ..mechanics.arrays import Array


class Rectangle(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float

    def overlaps(self, other: "Rectangle") -> bool:
        across = self.left < other.right and other.left < self.right
        return across and self.bottom < other.top and other.bottom < self.top

    def holds(self, points: Array) -> Array:
        return ((points >= self[:2]) & (points <= self[2:])).all(axis=-1)


def space_apart(positions: Array, gap: float, low: float = -np.inf, high: float = np.inf) -> Array:
    """The `positions` moved as little as can be, in order, until neighbors are `gap` apart.

    They stay between `low` and `high`, if there is room for them all.
    """
    order = np.argsort(positions, kind="stable")
    steps = gap * np.arange(len(order))
    # Less the steps, the positions need only ascend: runs that do not are pooled at their mean.
    pools: list[tuple[float, int]] = []
    for total in (positions[order] - steps).tolist():
        count = 1
        while pools and pools[-1][0] / pools[-1][1] > total / count:
            earlier_total, earlier_count = pools.pop()
            total, count = total + earlier_total, count + earlier_count
        pools.append((total, count))
    packed = np.array([total / count for total, count in pools for _ in range(count)])
    return (np.clip(packed, low, high - gap * (len(order) - 1)) + steps)[np.argsort(order)]
