from dataclasses import replace
from math import pi, radians, tau

import numpy as np
import pytest
from scipy.integrate import quad
from scipy.special import ellipk

from support.oracle import Oracle, yeadon_turns
from support.peers import needs_pinocchio
from support.people import MAN
from testbed.flights import Twister, degrees_between, jointed, momentum_drift, named_angles
from yeadon_addon import build_body
from yeadon_addon.body.options import BodyOptions
from yeadon_addon.body.subject import subject_of
from yeadon_addon.errors import YeadonError
from yeadon_addon.formats.sources import load_body
from yeadon_addon.mechanics.inertia import MassProperties
from yeadon_addon.mechanics.motion import Motion
from yeadon_addon.mechanics.rotations import about_axis
from yeadon_addon.mechanics.transform import Transform
from yeadon_addon.mechanics.tree import Joint, Tree
from yeadon_addon.motion.flight.simulation import (
    Launch,
    animated_launch,
    momentum_of_rates,
    simulate,
)
from yeadon_addon.motion.kinetics import kinetics_of

STILL = np.zeros(3)


def rigid_flight(moments, start, momentum, seconds, rate=100):
    inertias = MassProperties(np.ones(1), np.zeros((1, 3)), np.diag(moments)[None] * 1.0)
    tree = Tree(("block",), (-1,), (Joint("root"),), Transform.of(np.eye(3)[None]), inertias)
    links = Transform.of(np.broadcast_to(start, (round(seconds * rate) + 1, 1, 3, 3)))
    return simulate(
        replace(subject_of(load_body("male")), tree=tree),
        Motion(links, rate),
        Launch(STILL, momentum),
    )


def held(subject, count=61, rate=60):
    return jointed(subject.tree, named_angles(subject.tree, count), rate)


def turn_from_lowering_the_left_arm(body):
    """Somersault, tilt and twist in degrees. The arm comes down about +y, from overhead."""
    subject, lowered = subject_of(body), pi * (1 + np.cos(np.linspace(0, pi, 61))) / 2
    angles = named_angles(subject.tree, 61, shoulder_abduction_l=lowered, shoulder_abduction_r=pi)
    flight = simulate(subject, jointed(subject.tree, angles, 60), Launch(STILL, STILL))
    return np.degrees(flight.angles[-1])


def test_lowering_one_arm_turns_the_trunk_the_other_way(sample):
    turn = turn_from_lowering_the_left_arm(load_body(sample("male1"), BodyOptions(segments=11)))
    assert turn == pytest.approx([0, -5.2435, 0], abs=5e-5)


def test_the_trunks_turn_cancels_the_momentum_of_the_oracles_points():
    oracle = Oracle(MAN.values, 11)

    def tilt_per_radian(arm, step=1e-5):
        before, now, after = (
            oracle.posed(yeadon_turns({"CA1adduction": arm + change, "CB1abduction": pi}))
            for change in (-step, 0, step)
        )
        velocities = (after.points - before.points) / (2 * step)
        return -(now.masses @ np.cross(now.points - now.com, velocities))[1] / now.inertia[1, 1]

    tilt = np.degrees(quad(tilt_per_radian, -pi, 0)[0])
    turn = turn_from_lowering_the_left_arm(build_body(MAN, BodyOptions(segments=11)))
    assert turn == pytest.approx([0, tilt, 0], abs=5e-5)


@pytest.mark.parametrize("tilt", [-20, 3, 10])
def test_an_axisymmetric_body_twists_as_its_tilt_says(tilt):
    a, c, h = 12.0, 1.0, 80.0
    flight = rigid_flight((a, a, c), about_axis((0, 1, 0), radians(tilt)), (h, 0, 0), 1.0)
    twist_rate = h * (1 / c - 1 / a) * np.sin(radians(tilt))
    expected = np.outer(flight.motion.times, (h / a, 0, twist_rate))
    expected[:, 1] = radians(tilt)
    assert flight.angles == pytest.approx(expected, abs=1e-4)


def test_a_body_spun_near_its_middle_axis_flips_with_the_period_of_eulers_solution():
    (a, b, c), spin = (2.0, 3.0, 4.0), np.array([0.0, 10.0, 0.1])
    momentum = spin * (a, b, c)
    flight = rigid_flight((a, b, c), np.eye(3), momentum, 12.0)
    along = flight.motion.links.rotation[:, 0, :, 1] @ momentum / np.linalg.norm(momentum)
    before = np.flatnonzero(np.diff(np.sign(along)))
    flips = (before + along[before] / (along[before] - along[before + 1])) / 100
    h2, e2 = momentum @ momentum, momentum @ spin
    pace = np.sqrt((c - b) * (h2 - e2 * a) / (a * b * c))
    half_period = 2 * ellipk((b - a) * (e2 * c - h2) / ((c - b) * (h2 - e2 * a))) / pace
    assert len(flips) >= 4
    assert along.min() < -0.999
    assert np.diff(flips) == pytest.approx(half_period, rel=1e-4)


@needs_pinocchio
@pytest.mark.parametrize(("rate", "degrees"), [(12, 0.5), (24, 0.01), (60, 0.002), (1000, 0.002)])
def test_a_double_twisting_somersault_lands_as_in_pinocchio_at_any_rate(subject, rate, degrees):
    twister = Twister(subject.tree)
    flight = simulate(subject, twister.motion(rate), Launch(STILL, twister.momentum))
    assert flight.somersaults == pytest.approx(-2, abs=0.1)
    assert abs(flight.twists) > 2
    landing = flight.motion.links.rotation[-1, 0]
    assert degrees_between(landing, twister.pinocchio_landing()) < degrees


def test_momentum_recomputed_from_the_poses_drifts_by_less_than_a_millionth(subject):
    twister = Twister(subject.tree)
    flight = simulate(subject, twister.motion(240), Launch((1, 2, 9), twister.momentum))
    assert momentum_drift(subject, flight) < 1e-6


def test_the_center_of_mass_falls_freely_under_any_gravity(subject):
    twister = Twister(subject.tree)
    flight = simulate(subject, twister.motion(30), Launch((1, 0, 2), twister.momentum), (0, 1, -2))
    kinetics = kinetics_of(subject.tree.inertias, flight.motion, cutoff=0)
    assert kinetics.acceleration == pytest.approx(np.tile((0, 1, -2), (61, 1)), abs=1e-9)
    assert kinetics.velocity[0] == pytest.approx((1, 0, 2))


@pytest.mark.parametrize("heading", [0, 1.0, pi])
def test_rates_and_angles_follow_the_way_the_body_faces(subject, heading):
    motion = held(subject)
    motion = Motion(Transform.of(about_axis((0, 0, 1), heading)) @ motion.links, motion.rate)
    for rates in (-1.5, 0.0), (0.0, 2.0):
        momentum = momentum_of_rates(subject, motion, *np.multiply(rates, tau))
        flight = simulate(subject, motion, Launch(STILL, momentum))
        assert (flight.somersaults, flight.twists) == pytest.approx(rates, abs=0.02)


def test_a_side_somersault_counts_as_a_somersault(subject):
    flight = rigid_flight((12, 13, 1), np.eye(3), (0, 13 * tau, 0), 1.0)
    assert (abs(flight.somersaults), flight.twists) == pytest.approx((1, 0), abs=1e-6)


def test_the_launch_is_read_back_from_a_flight(subject):
    twister = Twister(subject.tree)
    flight = simulate(subject, twister.motion(120), Launch((1, -2, 5), twister.momentum))
    launch = animated_launch(subject, flight.motion)
    assert launch.velocity == pytest.approx((1, -2, 5))
    assert launch.momentum == pytest.approx(twister.momentum, abs=0.05)


@pytest.mark.parametrize(
    ("count", "rate", "momentum", "complaint"),
    [
        (2, 60, (0, 0, 0), "too short"),
        (100, 1, (0, 0, 0), "too long"),
        (61, 60, (np.nan, 0, 0), "three finite numbers"),
        (61, 60, (1e9, 0, 0), "slow the spin"),
    ],
)
def test_what_cannot_be_flown_is_refused(subject, count, rate, momentum, complaint):
    with pytest.raises(YeadonError, match=complaint):
        simulate(subject, held(subject, count, rate), Launch(STILL, momentum))
