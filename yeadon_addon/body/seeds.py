"""Random numbers that a user can have again."""

import numpy as np

from ..errors import YeadonError


def seeded(seed: int) -> np.random.Generator:
    if seed < 0:
        raise YeadonError(f"The seed is {seed}; expected a whole number from 0 up.")
    return np.random.default_rng(seed)
