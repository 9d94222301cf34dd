"""Reads one attribute of all items in one of Blender's collections, in a single call."""

from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from ...mechanics.arrays import Array


def read_column(
    collection: Any, attribute: str, width: int = 1, dtype: DTypeLike = np.float32
) -> NDArray[Any]:
    """(items, width). Blender is quick only if `dtype` is the attribute's own."""
    flat = np.empty(len(collection) * width, dtype=dtype)
    collection.foreach_get(attribute, flat)
    return flat.reshape(-1, width)


def read_matrices(collection: Any, attribute: str) -> Array:
    return read_column(collection, attribute, 16).reshape(-1, 4, 4).swapaxes(-1, -2).astype(float)
