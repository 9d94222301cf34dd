"""Runs of consecutive frames."""

import numpy as np

from ..mechanics.arrays import Mask


def stretches(mask: Mask, shortest: float = 1, bridge: float = 0) -> list[slice]:
    """The runs of true frames, joined over gaps of up to `bridge`, of at least `shortest`."""
    edges = np.flatnonzero(np.diff(mask, prepend=False, append=False))
    apart = np.ones(len(edges), dtype=bool)
    apart[1:-1] = np.repeat(edges[2::2] - edges[1:-1:2] > bridge, 2)
    runs = edges[apart].reshape(-1, 2).tolist()
    return [slice(start, stop) for start, stop in runs if stop - start >= shortest]
