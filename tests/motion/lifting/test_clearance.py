import numpy as np
import pytest

from yeadon_addon.motion.lifting.clearance import from_limbs, from_rectangle
from yeadon_addon.optimize.jets import Jet


def points(*values):
    return Jet.constants(np.array([values], dtype=complex))


def test_the_distance_from_a_rectangle_is_signed():
    found = from_rectangle(points(-5 + 5j, 0.5 - 3j, 1.9 + 0j), 2 + 1j)
    assert found.value[0] == pytest.approx([5, 2, -0.1])


def test_a_limb_is_all_the_circles_between_its_ends():
    rng = np.random.default_rng(0)
    others, starts, ends = rng.normal(size=(3, 200, 2)) @ (1, 1j)
    radii, shares = rng.uniform(0.02, 0.15, (2, 200)), np.linspace(0, 1, 5001)[:, None]
    gaps = np.abs(others - starts - shares * (ends - starts))
    expected = (gaps - radii[0] - shares * (radii[1] - radii[0])).min(axis=0)
    found = from_limbs(points(*others), points(*starts), points(*ends), tuple(radii))
    assert found.value[0] == pytest.approx(expected, abs=1e-5)
