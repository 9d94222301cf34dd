"""One suite for every format: what its engine makes of the files equals the body model."""

from functools import cache

import numpy as np
import pytest

from support.comparing import assert_near, assert_same_properties
from support.engines import load
from testbed.engines.catalog import ENGINES
from testbed.subjects import random_pose, random_subject
from yeadon_addon.body.body import build_body
from yeadon_addon.body.options import BodyOptions
from yeadon_addon.body.pose import HINGES, Pose
from yeadon_addon.formats.models.export import export_body
from yeadon_addon.formats.models.registry import FORMATS
from yeadon_addon.mechanics import kinematics
from yeadon_addon.mechanics.inertia import MassProperties
from yeadon_addon.mechanics.transform import Transform
from yeadon_addon.simulation.options import ExportOptions

CASES = {
    "11": (BodyOptions(11), {}),
    "16": (BodyOptions(16), {}),
    "20": (BodyOptions(20), {}),
    "asymmetric-hinges-primitives": (
        BodyOptions(16, symmetric=False),
        {"joints": "hinge", "colliders": "primitive"},
    ),
    "asymmetric-balls": (BodyOptions(20, symmetric=False), {"joints": "ball"}),
    "fixed": (BodyOptions(16), {"base": "fixed"}),
}
# Limbs apart and every joint well inside its range, so that nothing is struck in half a second.
FLYING = Pose(
    {name: (h.lower + h.upper) / 2 for name, h in HINGES.items() if np.isfinite(h.lower)}
    | {f"shoulder_{movement}_{side}": 0.8 for movement in ("flexion", "abduction") for side in "lr"}
    | {"hip_abduction_l": 0.35, "hip_abduction_r": 0.3}
)
SPIN = np.array([0.5, -0.3, 0.4])  # rad/s, in Blender's axes
FLIGHT = 0.5


def engines(wanted=lambda engine: True):
    chosen = [
        pytest.param(engine, id=name, marks=[pytest.mark.engines] if engine.apart else [])
        for name, engine in ENGINES.items()
        if wanted(engine)
    ]
    return pytest.mark.parametrize("engine", chosen)


@cache
def body_with(options):
    return build_body(random_subject(3), options)


def export_for(engine, folder, body, pose=None, **options):
    path = folder / f"human{FORMATS[engine.format].extension}"
    return export_body(body, path, ExportOptions(engine.format, **options), pose)


def placed(body, pose, position=(0.3, -0.2, 2.0)):
    return Transform.of(translation=position) @ body.segment_frames(pose)


def to_blender(engine):
    return Transform.of(engine.axes.T)


def mass_properties(engine, links):
    parts = (np.array([link[key] for link in links]) for key in ("mass", "com", "inertia"))
    return MassProperties(*parts).transformed(to_blender(engine))


def joint_positions(engine, links, body):
    return to_blender(engine).apply([links[name]["origin"] for name in body.tree.names])


def assert_agrees(engine, links, body, frames):
    """Every segment, and the whole body, which dummy links make a little heavier."""
    assert_near(joint_positions(engine, links, body), frames.translation, engine.precision)
    ours = body.tree.inertias.transformed(frames)
    theirs = mass_properties(engine, [links[name] for name in body.tree.names])
    for segment in range(len(body.segments)):
        assert_same_properties(theirs[segment], ours[segment], engine.precision)
    whole = mass_properties(engine, links.values()).combined()
    tolerance = 1e-3 if FORMATS[engine.format].conventions.dummy_links else 1e-6
    expected = kinematics.composite(body.tree, frames)
    assert_same_properties(whole, expected, tolerance)
    pairs = zip(vars(whole).values(), vars(expected).values(), strict=True)
    worst = max(np.abs(a - b).max() / np.abs(b).max() for a, b in pairs)
    print(f"{engine.name} is off by {worst:.0e}")


def test_every_format_has_an_engine():
    assert {engine.format for engine in ENGINES.values()} == set(FORMATS)


@pytest.mark.parametrize("case", CASES)
@engines()
def test_mass_properties_and_joint_positions(engine, case, tmp_path):
    body_options, options = CASES[case]
    body, start = body_with(body_options), random_pose(0)
    export = export_for(engine, tmp_path, body, placed(body, start), **options)
    model, articulation = load(engine, export), export.description.articulation
    assert_agrees(engine, model.links(), body, placed(body, start))

    held = {name: start[name] for name in ("somersault", "tilt", "twist") if case == "fixed"}
    for seed in range(1, 6):
        frames = placed(body, Pose(random_pose(seed).angles | held))
        links = model.place(articulation.names, articulation.coordinates(frames))
        assert_agrees(engine, links, body, frames)


@pytest.mark.parametrize("scale", [0.1, 5])
@engines(lambda engine: not engine.apart)
def test_a_doll_and_a_giant_are_as_exact(engine, scale, tmp_path):
    body = build_body(random_subject(3).scaled(scale))
    frames = placed(body, random_pose(0), (0, 0, 2 * scale))
    links = load(engine, export_for(engine, tmp_path, body, frames)).links()
    assert_agrees(engine, links, body, frames)


@engines()
def test_a_moved_export_stands_on_the_floor_with_its_limits(engine, tmp_path):
    body = body_with(BodyOptions(20))
    export = export_for(engine, tmp_path / "first", body)
    moved = (tmp_path / "first").rename(tmp_path / "other place")
    model = load(engine, export, moved)
    assert_agrees(engine, model.links(), body, placed(body, None, (0, 0, body.root_height)))

    limits = model.call("limits")
    for hinge in body.tree.hinges:
        if not hinge.name.startswith("shoulder"):
            assert limits[hinge.name] == pytest.approx([hinge.lower, hinge.upper], abs=1e-6)


@pytest.mark.parametrize("colliders", ["mesh", "primitive"])
@engines(lambda engine: engine.collides)
def test_nothing_collides_until_limbs_meet(engine, colliders, tmp_path):
    body = body_with(BodyOptions(20))
    export = export_for(engine, tmp_path, body, colliders=colliders)
    model, articulation = load(engine, export), export.description.articulation
    assert model.call("touching") == []

    crossed = placed(body, Pose({"hip_abduction_l": -0.12, "hip_abduction_r": -0.12}))
    model.place(articulation.names, articulation.coordinates(crossed))
    assert {"shank_l", "shank_r"} in map(set, model.call("touching"))


def flight(engine, folder, body, damped):
    export = export_for(engine, folder, body, placed(body, FLYING), joints="hinge")
    model = load(engine, export)
    if engine.damps and not damped:
        model.call("undamp")
    hinges = export.description.articulation.tree.hinges
    rng = np.random.default_rng(0)
    rates = {hinge.name: rng.uniform(-0.12, 0.12) * (hinge.upper - hinge.lower) for hinge in hinges}
    model.call("fly", to_blender(engine).inverse().apply(SPIN).tolist(), rates, FLIGHT)
    return joint_positions(engine, model.links(), body)


@pytest.mark.parametrize("segments", [11, 16, 20])
@engines(lambda engine: engine.simulates and engine.name != "mujoco")
def test_passive_flight_agrees_with_mujoco(engine, segments, tmp_path):
    body = body_with(BodyOptions(segments, symmetric=segments != 16))
    expected = flight(ENGINES["mujoco"], tmp_path, body, engine.damps)
    misses = np.linalg.norm(flight(engine, tmp_path, body, engine.damps) - expected, axis=-1)
    print(f"{engine.name} is within {1000 * misses.max():.3f} mm of MuJoCo")
    assert misses.max() < 0.005

    start = placed(body, FLYING).translation
    assert np.linalg.norm((expected - expected[0]) - (start - start[0]), axis=-1).max() > 0.15
