import numpy as np
import pytest
from scipy import optimize

from yeadon_addon.optimize.least_squares import forward_differences, least_squares

TIMES = np.linspace(0, 4, 25)


def decay(x):
    return x[..., :1] * np.exp(-x[..., 1:2] * TIMES) + x[..., 2:]


def valley(x):
    """Rosenbrock's function, as residuals."""
    return np.stack([10 * (x[..., 1] - x[..., 0] ** 2), 1 - x[..., 0]], axis=-1)


def differenced(function):
    return lambda x, _: forward_differences(function, x, 1e-8)


@pytest.mark.parametrize("adaptive", [True, False])
def test_each_noisy_fit_of_a_batch_equals_scipys(adaptive):
    rng = np.random.default_rng(0)
    data = decay(rng.uniform(0.7, 2, (20, 3))) + rng.normal(0, 0.02, (20, len(TIMES)))

    def linearize(x, rows):
        values, jacobians = forward_differences(decay, x, 1e-8)
        return values - data[rows], jacobians

    start = np.ones((20, 3))
    found, residuals = least_squares(
        linearize, start, iterations=50, damping=1e-3, adaptive=adaptive, tolerance=1e-8
    )
    for x, left, row in zip(found, residuals, data, strict=True):
        theirs = optimize.least_squares(
            lambda x, row=row: decay(x) - row, start[0], method="lm", ftol=1e-14, xtol=1e-14
        )
        assert x == pytest.approx(theirs.x, abs=1e-6)
        assert left == pytest.approx(theirs.fun, abs=1e-6)
    assert (start == 1).all()


def test_the_damping_never_lets_the_cost_rise_in_a_curved_valley():
    start = np.array([(-1.2, 1.0), (3.0, -4.0), (1.0, 1.0)])
    runs = [
        least_squares(differenced(valley), start, iterations=n, damping=1e-6) for n in range(80)
    ]
    assert (np.diff([np.linalg.norm(left, axis=1) for _, left in runs], axis=0) <= 0).all()
    assert runs[-1][0] == pytest.approx(np.ones((3, 2)), abs=1e-8)


def test_one_step_is_scipys_damped_step_cut_to_length():
    rng = np.random.default_rng(1)
    matrix, target = rng.normal(size=(2, 5)), rng.normal(size=2)
    linear, start = differenced(lambda x: x @ matrix.T - target), np.zeros((1, 5))
    step = optimize.lsq_linear(np.vstack([matrix, 2 * np.eye(5)]), np.pad(target, (0, 5))).x
    for most in np.inf, 0.01:
        (x,), _ = least_squares(linear, start, iterations=1, damping=4, max_step=most)
        assert x == pytest.approx(step * min(1, most / np.linalg.norm(step)), abs=1e-7)


def test_advance_keeps_the_points_within_bounds():
    (x,), _ = least_squares(
        differenced(lambda x: x - (3, -0.5)),
        np.zeros((1, 2)),
        iterations=9,
        damping=1e-6,
        advance=lambda x, step: np.clip(x + step, -1, 1),
    )
    assert x == pytest.approx([1, -0.5])
