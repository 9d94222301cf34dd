"""What a release saved opens whole in every later one. The .blend files are Blender 4.2's."""

import csv
from pathlib import Path

import bpy
import pytest

from support.blender import properties_from_bones
from support.comparing import assert_same_properties
from testbed.rigs import solids_of
from yeadon_addon import load_pose, read_measurements, read_subjects
from yeadon_addon.blender.data.selection import select_only
from yeadon_addon.blender.figure.kinds import figure_of
from yeadon_addon.blender.headless.blend_files import open_blend
from yeadon_addon.formats.scenarios import load_scenario


@pytest.fixture(params=sorted(Path(__file__).with_name("saved").iterdir()), ids=lambda p: p.name)
def saved(request):
    return request.param


def opened(path, name):
    context = open_blend(path)
    select_only(context, context.scene.objects[name])
    return context.scene, context.scene.objects[name]


def hip_height(scene, rig, frame):
    scene.frame_set(frame)
    return figure_of(rig, scene).link_frames().translation[0, 2]


def test_measurements_and_poses(saved):
    subjects = [read_measurements(path).measurements for path in saved.glob("subject.*")]
    first, second = (reading.measurements for reading in read_subjects(saved / "cohort.csv"))
    assert subjects == [first] * 3
    assert (first.name, first.sex, first.mass, second.name) == ("Zoë", "female", 61, "Ann")
    assert (first.values["Lj3p"], len(first.values), len(first.estimated)) == (0.36, 95, 94)
    pose = load_pose(saved / "pose.txt")
    assert {n: a for n, a in pose.angles.items() if a} == {
        "neck_flexion": 0.25,
        "hip_flexion_l": 0.5,
    }


def test_a_rig(addon, saved):
    scene, rig = opened(saved / "figures.blend", "Zoë")
    body = figure_of(rig, scene).body
    assert body.measurements == read_measurements(saved / "subject.txt").measurements
    assert (body.options.segments, body.options.densities) == (20, {"thigh": 1000})
    assert (rig.yeadon.joint_limits, rig.yeadon_analysis.friction) == (True, 0.5)
    assert rig.yeadon.Lj3L == pytest.approx(0.9)
    assert hip_height(scene, rig, 6) - hip_height(scene, rig, 1) == pytest.approx(0.5)
    as_saved = properties_from_bones(rig)
    bpy.ops.yeadon.rebuild()
    assert_same_properties(properties_from_bones(rig), as_saved, 1e-6)
    assert len(solids_of(rig)) == 40


def test_a_trajectory(addon, saved):
    scene, rig = opened(saved / "figures.blend", "Zoë")
    rig.animation_data_clear()
    bpy.ops.yeadon.import_motion(filepath=str(saved / "trajectory.csv"))
    assert hip_height(scene, rig, 6) - hip_height(scene, rig, 1) == pytest.approx(0.5, abs=1e-5)


def test_a_character_with_its_prop_and_mapping(addon, saved):
    scene, hero = opened(saved / "figures.blend", "Hero")
    assert figure_of(hero, scene).mass_properties().mass == pytest.approx(75)
    as_saved, thigh = properties_from_bones(hero), hero.yeadon_character.thigh_l
    bpy.ops.yeadon.rebuild()
    assert_same_properties(properties_from_bones(hero), as_saved, 1e-6)
    hero.yeadon_character.thigh_l = ""
    bpy.ops.yeadon.import_mapping(filepath=str(saved / "mapping.json"))
    assert hero.yeadon_character.thigh_l == thigh != ""


def test_a_scenario_and_its_predicted_lift(addon, saved, tmp_path):
    assert load_scenario(saved / "scenario.toml").box.mass == 8
    assert open_blend(saved / "lift.blend").scene.yeadon_lift.mass == 8
    bpy.ops.yeadon.export_lift(filepath=str(tmp_path / "lift.csv"))
    with (tmp_path / "lift.csv").open(encoding="utf-8-sig") as table:
        assert float(next(csv.DictReader(table))["a_grasp_z"]) == pytest.approx(8 * 9.81, rel=0.01)
