"""Limbs that overlap in the standing model still stop each other."""

from itertools import combinations
from xml.etree import ElementTree

import mujoco
import numpy as np
import pytest

from support.engines import load
from testbed.engines.catalog import ENGINES
from testbed.subjects import random_pose
from yeadon_addon import (
    BodyOptions,
    ExportOptions,
    Pose,
    build_body,
    export_body,
    load_body,
    load_pose,
    sample_measurements,
)

PEOPLE = [build_body(person) for person in sample_measurements(None, 6, seed=3)]


def in_mujoco(folder, body, **options):
    export = export_body(body, folder / "human.xml", ExportOptions(joints="hinge", **options))
    model = mujoco.MjModel.from_xml_path(str(export.path))
    return export, model, mujoco.MjData(model)


def touching(model, data):
    mujoco.mj_forward(model, data)
    return {frozenset(model.body(b).name for b in model.geom_bodyid[c.geom]) for c in data.contact}


@pytest.mark.parametrize("options", [{}, {"colliders": "primitive"}, {"profile": "training"}])
def test_thighs_and_hands_are_apart_when_standing_and_meet_when_moved(tmp_path, options):
    for body in PEOPLE:
        export, model, data = in_mujoco(tmp_path, body, **options)
        assert not touching(model, data)
        for side in "lr":
            pose = Pose({f"shoulder_abduction_{side}": -0.15, f"hip_abduction_{side}": -0.3})
            data.qpos = export.description.articulation.coordinates(body.segment_frames(pose))
            assert {"thigh_l", "thigh_r"} in touching(model, data)
            pose = Pose({f"shoulder_abduction_{side}": -0.2})
            data.qpos = export.description.articulation.coordinates(body.segment_frames(pose))
            assert {f"hand_{side}", f"thigh_{side}"} in touching(model, data)


def test_thighs_that_are_pressed_together_stop(tmp_path):
    """With bent knees and a fixed pelvis, nothing else is in their way."""
    _, model, data = in_mujoco(tmp_path, load_body("male"), base="fixed")
    for side, knee in ("l", 2.2), ("r", 0.0):
        data.actuator(f"hip_abduction_{side}").ctrl = -0.5
        data.actuator(f"knee_flexion_{side}").ctrl = data.joint(f"knee_flexion_{side}").qpos = knee
    model.geom_contype[model.geom_bodyid == model.body("shank_r").id] = 0
    model.geom_conaffinity[model.geom_bodyid == model.body("shank_r").id] = 0
    mujoco.mj_step(model, data, 1000)
    assert data.body("shank_l").xpos[1] - data.body("shank_r").xpos[1] > 0.05


def test_only_the_width_of_a_collider_changes(tmp_path):
    for link in export_body(load_body("male"), tmp_path / "human.xml").description.links:
        for solid, collider in zip(link.meshes, link.colliders, strict=False):
            before, after = solid.surface.vertices, collider.surface.vertices
            assert np.array_equal(before[:, [0, 2]], after[:, [0, 2]])
            assert np.abs(before - after).max() < 0.05
            assert (collider.reach(np.eye(3)) <= solid.reach(np.eye(3)) + 1e-12).all()


def test_limbs_that_start_in_each_other_are_named(tmp_path):
    crossed = Pose({"hip_abduction_l": -0.2, "hip_abduction_r": -0.2})
    export = export_body(load_body("male"), tmp_path / "human.xml", pose=crossed)
    assert any(
        "pass through" in str(f) and "shank_l and shank_r" in str(f) for f in export.findings
    )


@pytest.mark.parametrize("segments", [11, 16, 20])
@pytest.mark.parametrize("pose", ["standing", "tuck", "pike"])
def test_gazebos_masks_part_just_the_excluded_pairs(tmp_path, segments, pose):
    body = load_body("female", BodyOptions(segments))
    export = export_body(body, tmp_path / "human.sdf", pose=load_pose(pose))
    model = ElementTree.parse(export.path).find("model")
    assert model.findtext("self_collide") == "true"
    masks = {
        link.get("name"): int(mask)
        for link in model.iter("link")
        if (mask := link.findtext("collision/surface/contact/collide_bitmask"))
    }
    assert all(0 < mask <= 0xFFFF for mask in masks.values())
    apart = {(a, b) for a, b in combinations(masks, 2) if not masks[a] & masks[b]}
    lost = apart - set(export.description.exclusions)
    assert apart >= set(export.description.exclusions)
    assert all(f"{a} and {b}" in export.findings[1].message for a, b in lost)
    assert not lost or pose == "tuck"  # which has too many exclusions for 16 bits


@pytest.mark.parametrize("name", ["sdf", "urdf", "ros2"])
def test_meshes_for_gazebo_have_outward_normals(tmp_path, name):
    export = export_body(PEOPLE[0], tmp_path / "human", ExportOptions(name))
    for file in (file for file in export.files if file.suffix == ".obj"):
        rows = [line.replace("//", " ").split() for line in file.read_text().splitlines()]
        points, normals, faces = (
            np.array([row[1:] for row in rows if row[0] == kind], float)
            for kind in ("v", "vn", "f")
        )
        at, along = (faces.astype(int) - 1).reshape(-1, 2).T
        assert (np.sum((points[at] - points.mean(axis=0)) * normals[along], axis=1) > 0).all()


@pytest.mark.engines
@pytest.mark.parametrize("joints", ["hinge", "ball"])
def test_the_posed_file_has_the_pose_at_zero_and_the_other_one_stands(tmp_path, joints):
    body, options = PEOPLE[0], ExportOptions(joints=joints)
    export = export_body(body, tmp_path / "human.sdf", options, random_pose(1))
    assert ElementTree.parse(tmp_path / "model.config").findtext("sdf") == "human_posed.sdf"
    model = export.description
    for file, coordinates in ("human_posed.sdf", model.initial), ("human.sdf", model.standing):
        lines = ENGINES["drake"].lines().replace("human.sdf", file)
        without_state = (
            lines[: lines.index("for joint in")] + lines[lines.index("plant.Finalize") :]
        )
        links = load(ENGINES["drake"], export, lines=without_state).links()
        expected = model.articulation.link_frames(coordinates).translation
        np.testing.assert_allclose(
            [links[n]["origin"] for n in body.tree.names], expected, atol=1e-6
        )
