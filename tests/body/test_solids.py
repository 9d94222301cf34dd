"""Single solids against quadrature over their outline, which uses none of the area formulas."""

import numpy as np
import pytest
from numpy.polynomial.legendre import leggauss

from support.comparing import assert_same_properties
from testbed.subjects import random_subject, typical_subject
from yeadon_addon import BodyOptions, MassProperties, build_body
from yeadon_addon.body.meshes import solid_mesh
from yeadon_addon.body.solids import SOLID_INDEX, SOLIDS

NODES, WEIGHTS = leggauss(24)
NODES, WEIGHTS = (NODES + 1) / 2, WEIGHTS / 2


def integrate(radius, half_length, height):
    """Unit density. `radius` and `half_length` are functions of the relative height."""
    u, turn, across = np.meshgrid(NODES, np.pi * (NODES - 0.5), 2 * NODES - 1, indexing="ij")
    r = radius(u)
    half_chord = half_length(u) + r * np.cos(turn)
    points = np.stack([across * half_chord, r * np.sin(turn), u * height], axis=-1).reshape(-1, 3)
    weights = np.einsum("i,j,k->ijk", WEIGHTS, np.pi * WEIGHTS, 2 * WEIGHTS)
    masses = (weights * abs(height) * r * np.cos(turn) * half_chord).ravel()
    com = masses @ points / masses.sum()
    arms = points - com
    inertia = masses @ (arms**2).sum(axis=1) * np.eye(3) - (arms.T * masses) @ arms
    return MassProperties(masses.sum(), com, inertia)


def stadium(perimeter, width):
    return np.linalg.solve([[2 * np.pi, 4], [2, 2]], [perimeter, width])


def loft(start, end, height):
    return integrate(*(np.poly1d([b - a, a]) for a, b in zip(start, end, strict=True)), height)


def unit_solid(measurements, name):
    body = build_body(measurements, BodyOptions(symmetric=False))
    solid, density = body.solids[SOLID_INDEX[name]], body.densities[SOLID_INDEX[name]]
    return MassProperties(solid.mass / density, solid.com, solid.inertia / density)


@pytest.mark.parametrize("seed", range(10))
def test_stadium_solids_of_any_shape(seed):
    rng = np.random.default_rng(seed)
    widths, height = rng.uniform(0.1, 0.5, 2), rng.uniform(0.02, 0.2)
    perimeters = widths * rng.uniform(2.001, np.pi, 2)
    values = dict(zip(("Ls0p", "Ls1p", "Ls0w", "Ls1w"), (*perimeters, *widths), strict=True))
    expected = loft(*map(stadium, perimeters, widths), height)
    assert_same_properties(
        unit_solid(typical_subject(Ls1L=height, **values), "s1"), expected, 1e-12
    )


@pytest.mark.parametrize("flatness", [0, 1e-15, 1e-12, 1e-8, 1e-4])
@pytest.mark.parametrize("wrist", [0.16, 0.26, 1e-3])
def test_cones_cylinders_and_near_cones(flatness, wrist):
    width = wrist / np.pi * (1 + flatness)
    expected = loft((0.26 / (2 * np.pi), 0), stadium(wrist, width), -0.21)
    assert_same_properties(
        unit_solid(typical_subject(La4p=wrist, La4w=width), "a4"), expected, 1e-12
    )


def test_the_cranium():
    expected = integrate(lambda u: 0.56 / (2 * np.pi) * np.sqrt(1 - u**2), np.zeros_like, 0.11)
    assert_same_properties(unit_solid(typical_subject(), "s8"), expected, 1e-12)


def test_the_heel_is_long_from_front_to_back():
    expected = loft((0.24 / (2 * np.pi), 0), stadium(0.31, 0.12), -0.025)
    heel = unit_solid(typical_subject(), "j6")
    assert heel.moments == pytest.approx(expected.moments[[1, 0, 2]], rel=1e-12)


@pytest.mark.parametrize("width", [0.04, 0.08, 0.141])
def test_an_impossible_stadium_is_the_circle_of_its_perimeter(width):
    circle = unit_solid(typical_subject(La4w=0.16 / np.pi), "a4")
    assert_same_properties(unit_solid(typical_subject(La4w=width), "a4"), circle, 1e-12)


def test_every_mesh_converges_on_its_solid():
    body = build_body(random_subject(1), BodyOptions(symmetric=False))
    for index, solid in enumerate(SOLIDS):
        mesh = solid_mesh(body.sections, solid, resolution=256)
        assert_same_properties(
            mesh.mass_properties(body.densities[index]), body.solids[index], 1e-3
        )
