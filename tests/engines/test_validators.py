"""Each format's own checkers, and what the conformance suite cannot see."""

import json
import shutil
import subprocess
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pytest
import yaml

from support.engines import SET_UP, VALIDATE_GLTF, load, require
from testbed.engines.catalog import ENGINES, ENVIRONMENT
from testbed.subjects import random_pose, random_subject
from yeadon_addon.body.body import build_body
from yeadon_addon.body.options import BodyOptions
from yeadon_addon.formats.models.export import export_body
from yeadon_addon.simulation.options import ExportOptions

pytestmark = pytest.mark.engines

VARIANTS = {
    "11": (11, {}),
    "16-fixed-hinges": (16, {"base": "fixed", "joints": "hinge"}),
    "20-primitive-balls": (20, {"colliders": "primitive", "joints": "ball"}),
}


@pytest.fixture(params=VARIANTS)
def export(request, tmp_path):
    segments, options = VARIANTS[request.param]
    body = build_body(random_subject(5), BodyOptions(segments, symmetric=False))
    return lambda name, chosen=None: export_body(
        body, tmp_path / name, ExportOptions(chosen, **options), random_pose(5)
    )


def output_of(*command, **options):
    return subprocess.run(command, capture_output=True, text=True, check=True, **options).stdout


@pytest.mark.parametrize("name", ["urdf", "ros2"])
def test_check_urdf_finds_every_link(export, name):
    require(shutil.which("check_urdf"), f"check_urdf is not installed: {SET_UP}")
    written = export("human", name)
    tree = output_of("check_urdf", written.path).split()
    assert {link.name for link in written.description.links} <= set(tree)


def test_the_ros_package_holds_all_that_it_names(export):
    package = export("My Human", "ros2").folder / "My Human"
    assert ElementTree.parse(package / "package.xml").findtext("name") == "my_human"
    assert "project(my_human " in (package / "CMakeLists.txt").read_text()
    meshes = [
        m.get("filename") for m in ElementTree.parse(package / "urdf/my_human.urdf").iter("mesh")
    ]
    assert len({mesh.replace("_narrowed", "") for mesh in meshes}) == 40
    assert all((package / mesh.removeprefix("package://my_human/")).is_file() for mesh in meshes)
    compile((package / "launch/display.launch.py").read_text(), "display.launch.py", "exec")
    assert yaml.safe_load((package / "config/display.rviz").read_text())["Visualization Manager"]


def test_the_khronos_validator_finds_nothing(export):
    require((ENVIRONMENT / "node_modules").is_dir(), f"gltf-validator is not installed: {SET_UP}")
    written = export("human.glb")
    report = json.loads(output_of("node", "-e", VALIDATE_GLTF, written.path, cwd=ENVIRONMENT))
    assert (report["numErrors"], report["numWarnings"]) == (0, 0), report["messages"]


def test_gltf_colliders_and_filters_are_those_described(export):
    written = export("human.glb")
    description = written.description
    colliders = load(ENGINES["gltf-read-back"], written).call("colliders")
    for link in description.links:
        excluded = {
            a if b == link.name else b for a, b in description.exclusions if link.name in (a, b)
        }
        assert [set(c["ignores"]) for c in colliders[link.name]] == [excluded] * len(link.colliders)
        assert_same_bounds(colliders[link.name], link)


def test_gltf_bodies_are_siblings_whose_joints_hold_in_any_pose(export):
    """The reference loader would join nested bodies into one."""
    written = export("human.glb")
    model, articulation = load(ENGINES["gltf-read-back"], written), written.description.articulation
    assert model.call("depths") == [1] * len(written.description.links)
    rng = np.random.default_rng(0)
    for _ in range(3):
        gaps = model.call("joint_gaps")
        assert "elbow_l_brace" in gaps
        assert np.abs(list(gaps.values())).max() < 1e-9
        model.place(articulation.names, rng.uniform(-1, 1, len(articulation.names)))


def test_the_usd_validators_find_nothing(export):
    assert load(ENGINES["usd-core"], export("human.usda")).call("validate") == []


def test_usd_colliders_are_those_described(export):
    written = export("human.usda")
    colliders = load(ENGINES["usd-core"], written).call("colliders")
    for link in written.description.segment_links:
        assert_same_bounds(colliders[link.name], link)


def assert_same_bounds(colliders, link):
    for collider, shape in zip(colliders, link.colliders, strict=True):
        bounds = [-shape.reach(-np.eye(3)), shape.reach(np.eye(3))]
        np.testing.assert_allclose(collider["bounds"], bounds, rtol=0, atol=1e-6)


def test_newton_lets_all_but_the_excluded_pairs_collide(export):
    written = export("human.usda")
    pairs = load(ENGINES["newton"], written).call("may_collide")
    every = combinations([link.name for link in written.description.segment_links], 2)
    expected = set(map(frozenset, every)) - set(map(frozenset, written.description.exclusions))
    assert set(map(frozenset, pairs)) == expected


@pytest.mark.parametrize(("name", "file"), [("opensim", "human.osim"), ("biorbd", "human.bioMod")])
def test_the_biomechanics_engines_find_the_meshes(export, name, file):
    written = export(file)
    counts = load(ENGINES[name], written).call("vertex_counts")
    for link in written.description.links:
        shapes = (*link.meshes, *link.soles)
        assert counts[link.name] == sum(len(shape.surface.vertices) for shape in shapes)
