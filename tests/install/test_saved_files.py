"""What a release saved opens whole in every later one. The .blend files are Blender 4.2's."""

from pathlib import Path

import bpy
import numpy as np
import pytest

from support.blender import properties_from_bones
from support.comparing import assert_same_properties
from testbed.rigs import solids_of
from yeadon_addon import load_motion, load_pose, read_measurements, read_subjects, simulate_flight
from yeadon_addon.blender.data.selection import select_only
from yeadon_addon.blender.figure.kinds import figure_of
from yeadon_addon.blender.headless.blend_files import open_blend
from yeadon_addon.blender.workflows.lifting.results import parse_result
from yeadon_addon.formats.scenarios import load_scenario

RELEASES = sorted(Path(__file__).with_name("saved").iterdir())
since_0_2 = pytest.mark.parametrize("saved", RELEASES[1:], ids=lambda path: path.name)


@pytest.fixture(params=RELEASES, ids=lambda path: path.name)
def saved(request):
    return request.param


def table(path):
    return np.genfromtxt(path, delimiter=",", names=True, encoding="utf-8-sig")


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
    scene = open_blend(saved / "lift.blend").scene
    assert scene.yeadon_lift.mass == 8
    bpy.ops.yeadon.export_lift(filepath=str(tmp_path / "lift.csv"))
    exported = table(tmp_path / "lift.csv")
    assert exported["a_grasp_z"][0] == pytest.approx(8 * 9.81, rel=0.01)
    lift_off = parse_result(scene.yeadon_lift.result).first_frame
    for second in 0.5, 1, 1.5, 2:  # the export solves again, and must find the lift that was baked
        scene.frame_set(lift_off + round(second * scene.render.fps))
        height = scene.yeadon_lift.box.matrix_world.translation.z
        assert exported["box_z"][round(100 * second)] == pytest.approx(height, abs=0.03)


@since_0_2
def test_a_child_with_a_prosthesis_and_a_flight(saved):
    first, *others = (read_measurements(path).measurements for path in saved.glob("child.*"))
    assert others == [first] * 2
    assert (first.age, first.amputations) == (8, {"shank_l": 0.1})
    assert first.prostheses["foot_l"].mass == 0.4
    assert abs(simulate_flight(saved / "flight.toml")["twist"][-1]) == pytest.approx(6.28, abs=0.3)


@since_0_2
def test_a_repaired_jump_and_a_directed_fall(addon, saved):
    scene, jumper = opened(saved / "shot.blend", "Jumper")
    assert [pin.part for pin in jumper.yeadon_repair.pins] == ["POSE"]
    for influence, falling in (1, 9.81), (0, 0):
        jumper.yeadon_repair_influence = influence
        before, peak, after = (hip_height(scene, jumper, frame) for frame in (25, 29, 33))
        assert (2 * peak - before - after) * 6**2 == pytest.approx(falling, abs=0.8)
    faller = scene.objects["Faller"]
    assert (faller.yeadon_simulation.tone, faller.yeadon_simulation.pushes[0].impulse[1]) == (
        0.125,
        60,
    )
    assert hip_height(scene, faller, 60) < 0.4


@since_0_2
def test_a_trial_with_its_forces_and_a_marker_map(addon, saved, sample, tmp_path):
    open_blend(saved / "trial.blend")
    bpy.ops.yeadon.analyze()
    bpy.ops.yeadon.export_analysis(filepath=str(tmp_path / "trial.csv"))
    newtons = np.nanmean(table(tmp_path / "trial.csv")["measured_z"])
    assert newtons == pytest.approx(61 * 9.81, rel=0.05)
    findings = load_motion(sample("squat.c3d"), mapping=saved / "markers.txt").findings
    assert any("marker set: markers" in finding.message for finding in findings)
