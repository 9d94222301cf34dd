from dataclasses import replace

import numpy as np
import pytest

from testbed.subjects import random_subject, typical_subject
from yeadon_addon.body.body import build_body
from yeadon_addon.body.estimation import estimate_measurements, sample_measurements
from yeadon_addon.body.model import inertia_model
from yeadon_addon.body.options import BodyOptions
from yeadon_addon.body.uncertainty import ErrorModel, influences, uncertainty
from yeadon_addon.errors import YeadonError

BODY = build_body(typical_subject())
Z = 1.959964


def half_width(interval):
    return (interval.high - interval.low) / 2


def test_without_errors_every_interval_is_a_point():
    found = uncertainty(build_body(random_subject(0)), ErrorModel(0, 0, 0), samples=100)
    for interval in found.mass, found.com, found.moments, found.unscaled_mass:
        np.testing.assert_allclose([interval.low, interval.high], [interval.value] * 2, atol=1e-12)


def test_a_density_error_moves_a_one_region_segment_by_just_that():
    found = uncertainty(BODY, ErrorModel(0, 0.05, 0))
    thigh = BODY.tree.index("thigh_l")
    for interval in found.mass[thigh], found.moments[thigh, 0]:
        ratios = np.log([interval.low, interval.high] / interval.value)
        assert ratios == pytest.approx([-Z * 0.05, Z * 0.05], rel=0.05)
    assert half_width(found.com[thigh, 2]) < 1e-12


def test_a_liter_of_air_is_a_liter_of_thorax():
    found = uncertainty(BODY, ErrorModel(0, 0, 0.001))
    assert half_width(found.unscaled_mass) == pytest.approx(0.92, rel=0.04)
    names = np.array([*BODY.tree.names, "whole"])
    assert list(names[half_width(found.mass) > 1e-12]) == ["thorax", "chest", "whole"]


def test_sampling_agrees_with_linear_propagation():
    errors = ErrorModel(0.001, 0, 0)
    found, ranked = uncertainty(BODY, errors), influences(BODY, errors)
    total = Z * np.linalg.norm([one.mass for one in ranked])
    segments = Z * np.linalg.norm([one.segment_masses for one in ranked], axis=0)
    assert half_width(found.unscaled_mass) == pytest.approx(total, rel=0.04)
    assert (half_width(found.mass) / found.mass.value)[:-1] == pytest.approx(segments, rel=0.05)


def test_an_influence_is_what_retaking_that_value_does():
    ranked = influences(BODY, ErrorModel(tape=0.001))
    assert sum(one.share for one in ranked) == pytest.approx(1)
    assert ranked[0].name.startswith("Ls")
    assert ranked[-1].name[:3] in ("La7", "Lb7", "La5", "Lb5", "La6", "Lb6", "Lj9", "Lk9")
    for one in ranked[:3]:
        changed = typical_subject(**{one.name: BODY.measurements.values[one.name] + 0.001})
        assert one.mass == pytest.approx(build_body(changed).mass - BODY.mass, rel=0.02)


def test_a_weighed_total_is_exact_and_the_seed_decides():
    body = build_body(replace(typical_subject(), mass=70.005))
    first, again, other = (uncertainty(body, samples=500, seed=seed) for seed in (1, 1, 2))
    assert first.mass.low[-1] == first.mass.high[-1] == pytest.approx(70.005)
    assert half_width(first.unscaled_mass) > 1
    assert np.array_equal(first.moments.low, again.moments.low)
    assert not np.array_equal(first.moments.low, other.moments.low)


def test_the_largest_errors_still_make_bodies():
    body = build_body(typical_subject(Ls5L=0.491), BodyOptions(20, symmetric=False))
    found = uncertainty(body, ErrorModel(0.05, 0.25, 0.005), samples=2000)
    assert (found.mass.low > 0).all()
    assert (found.moments.low > 0).all()


def test_a_nearly_flat_section_does_not_jump_to_a_circle():
    flat = {f"L{side}{level}w": 0.099 for side in "ab" for level in (5, 6)}
    body = build_body(typical_subject(**flat))
    hand = uncertainty(body, samples=2000).mass[body.tree.index("hand_l")]
    assert hand.high < 1.8 * hand.value


def test_an_estimates_intervals_hold_the_people_it_stands_for():
    inside = []
    for person in sample_measurements("female", 40, seed=3):
        truth = build_body(person)
        body = build_body(estimate_measurements("female", float(truth.stature), person.mass))
        found = uncertainty(body, ErrorModel(0, 0, 0), samples=400).mass[:-1]
        masses = inertia_model(person.as_array(), body.options, person.mass).tree.inertias.mass
        inside.append((found.low <= masses) & (masses <= found.high))
    assert 0.93 < np.mean(inside) < 0.995


@pytest.mark.parametrize("bad", [{"tape": -1}, {"tape": 3}, {"density": float("nan")}])
def test_nonsense_is_refused(bad):
    with pytest.raises(YeadonError, match="expected 0 to"):
        ErrorModel(**bad)
