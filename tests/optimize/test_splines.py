import numpy as np
import pytest
from scipy.interpolate import BSpline

from yeadon_addon.optimize.splines import basis, resting_basis


@pytest.mark.parametrize(("degree", "derivative"), [(1, 0), (3, 0), (3, 1), (3, 2)])
def test_the_basis_equals_scipys(degree, derivative):
    shares, knots = np.linspace(0, 1, 57), np.pad(np.linspace(0, 1, 8), degree, mode="edge")
    expected = BSpline(knots, np.eye(7 + degree), degree)(shares, derivative)
    assert basis(shares, 7, degree, derivative) == pytest.approx(expected, abs=1e-10)


@pytest.mark.parametrize("derivative", [1, 2])
def test_the_resting_basis_is_still_at_both_ends(derivative):
    start, middle, end = resting_basis(np.array([0, 0.4, 1]), 10, derivative)
    assert np.abs([start, end]).max() < 1e-10
    assert np.abs(middle).max() > 1
