import numpy as np
import pytest
from scipy.optimize import lsq_linear

from yeadon_addon.reports.labels import space_apart


@pytest.mark.parametrize("seed", range(5))
def test_spreading_moves_labels_no_more_than_a_solver_does(seed):
    positions, gap = np.sort(np.random.default_rng(seed).uniform(0, 100, 12)), 7.0
    sums = np.tril(np.ones((12, 12)))
    best = sums @ lsq_linear(sums, positions, ([-np.inf] + [gap] * 11, np.inf), "bvls").x
    assert space_apart(positions[::-1], gap)[::-1] == pytest.approx(best)


def test_spread_labels_stay_within_bounds():
    assert space_apart(np.array([0.0, 1, 99, 100]), 10, 0, 100) == pytest.approx([0, 10, 90, 100])
