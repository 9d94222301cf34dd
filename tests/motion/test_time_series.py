import numpy as np
import pytest

from support.comparing import assert_near
from yeadon_addon.motion.time_series import derivatives, smooth


@pytest.mark.parametrize("count", [4, 5, 7, 64, 101])
def test_smoothing_solves_the_penalized_least_squares(count):
    values = np.random.default_rng(count).normal(size=(count, 2, 3)).cumsum(axis=0)
    third = np.diff(np.eye(count), 3, axis=0)
    penalties = (np.sqrt(2) - 1) / (2 * np.sin(np.pi * 0.06 * np.array([0.826, 1.652]))) ** 6
    fits = [np.linalg.inv(np.eye(count) + penalty * third.T @ third) for penalty in penalties]
    assert_near(smooth(values, 100, 6), np.tensordot(np.mean(fits, axis=0), values, 1), 1e-10)


def test_half_the_power_passes_at_the_cutoff_without_lag():
    wave = np.sin(2 * np.pi * 7 * np.arange(600) / 120)
    assert_near(smooth(wave, 120, 7)[200:400], wave[200:400] / np.sqrt(2), 5e-3)


@pytest.mark.parametrize(("rate", "cutoff"), [(24, 0), (24, 6), (24, 12), (120, 2), (1000, 6)])
def test_free_fall_far_from_the_origin_is_exact_to_the_ends(rate, cutoff):
    time = np.arange(2 * rate) / rate
    velocity, acceleration = derivatives(500 + 3 * time - 4.9 * time**2, rate, cutoff)
    assert_near(velocity, 3 - 9.8 * time, 1e-5)
    assert_near(acceleration, np.full_like(time, -9.8), 1e-4)


def test_a_fast_spin_at_a_low_frame_rate_keeps_its_speed():
    angle = 10 * np.arange(24) / 24
    velocity, _ = derivatives(np.sin(angle), 24)
    assert_near(velocity[2:-2], 10 * np.cos(angle[2:-2]), 2e-3)
