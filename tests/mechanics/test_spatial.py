import numpy as np
import pytest

from support.comparing import assert_near, assert_same_properties
from support.peers import needs_pinocchio
from testbed.pinocchio_model import (
    pin,
    pinocchio_inertia,
    random_inertias,
    random_placements,
    swapped,
)
from yeadon_addon.mechanics import spatial
from yeadon_addon.mechanics.spatial import FixedTransform, Screw
from yeadon_addon.mechanics.transform import Transform


def assert_carried_like_pinocchio(placement, before, after):
    frame = pin.SE3(placement.matrix)
    (motion, force, body), (motion_in, force_out, inertia_out) = before, after
    assert_near(swapped(motion_in), frame.actInv(pin.Motion(swapped(motion))).vector, 1e-13)
    assert_near(swapped(force_out), frame.act(pin.Force(swapped(force))).vector, 1e-13)
    expected = frame.act(pinocchio_inertia(body)).matrix()
    assert_near(swapped(swapped(spatial.inertia_matrix(inertia_out)).T), expected, 1e-13)


@needs_pinocchio
@pytest.mark.parametrize("axis", range(3))
def test_screws(axis):
    rng = np.random.default_rng(axis)
    angles, shifts = np.array([0, 0.7, np.pi, -np.pi, 40]), rng.normal(size=5)
    motions, forces, bodies = *rng.normal(size=(2, 6, 5)), random_inertias(rng, 5)
    screw = Screw.of(axis, angles, shifts)
    after = motions.copy(), forces.copy(), spatial.spatial_inertia(bodies)
    screw.carry_motion_in(after[0])
    screw.carry_force_out(after[1])
    screw.carry_inertia_out(after[2])
    for n, angle in enumerate(angles):
        placement = Transform(pin.utils.rotate("xyz"[axis], angle), shifts[n] * np.eye(3)[axis])
        before = motions[:, n], forces[:, n], bodies[n]
        assert_carried_like_pinocchio(placement, before, [a[:, n] for a in after])


@needs_pinocchio
def test_fixed_transform():
    rng = np.random.default_rng(4)
    placement, body = random_placements(rng), random_inertias(rng)
    motion, force = rng.normal(size=(2, 6))
    fixed = FixedTransform(placement)
    inertia = fixed.inertia_out(spatial.spatial_inertia(body))
    after = fixed.motion_in(motion), fixed.force_out(force), inertia
    assert_carried_like_pinocchio(placement, (motion, force, body), after)
    assert_same_properties(spatial.mass_properties(inertia), body.transformed(placement), 1e-13)


@needs_pinocchio
def test_cross_force():
    motion, force = np.random.default_rng(5).normal(size=(2, 6))
    expected = pin.Motion(swapped(motion)).cross(pin.Force(swapped(force))).vector
    assert_near(swapped(spatial.cross_force(motion, force)), expected, 1e-14)
