"""The training profile in MuJoCo. `scripts.validation.training` runs the long trials."""

import re

import mujoco
import numpy as np
import pytest

from testbed.training import attached, episode, is_stable, structure
from yeadon_addon import (
    BodyOptions,
    ExportOptions,
    build_body,
    export_body,
    load_body,
    load_pose,
    sample_measurements,
)
from yeadon_addon.body.strength import torque_limits

MAN = load_body("male")
ACTUATORS = pytest.mark.parametrize("actuators", ["torque", "position"])


@pytest.fixture
def training(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # MuJoCo logs its warnings in the current folder

    def compiled(body=MAN, pose=None, **options):
        export = export_body(body, "human.xml", ExportOptions(profile="training", **options), pose)
        return mujoco.MjModel.from_xml_path("human_scene.xml"), export

    return compiled


@ACTUATORS
@pytest.mark.parametrize("segments", [11, 16, 20])
def test_no_action_makes_it_unstable(training, actuators, segments):
    model, _ = training(load_body("female", BodyOptions(segments)), actuators=actuators)
    for seed, hold in enumerate([1, 1, 5, 10]):
        assert is_stable(episode(model, seed, hold=hold, extreme=seed > 0)[0])


@ACTUATORS
@pytest.mark.parametrize("count", [1, 2])
def test_it_is_stable_in_a_scene_with_default_options(training, actuators, count):
    model = attached([training(actuators=actuators)[1].path] * count)
    assert (model.opt.timestep, model.opt.integrator) == (0.002, 0)
    assert is_stable(episode(model, 0, seconds=4, extreme=True)[0])


def test_everybody_has_one_structure_and_starts_clear(training):
    sizes = {}, {"mass": (135, 150)}, {"stature": (1.4, 1.45)}
    people = [person for size in sizes for person in sample_measurements(None, 8, **size)]
    models = [training(build_body(person))[0] for person in people]
    assert len({*map(structure, models), structure(training(pose=load_pose("tuck"))[0])}) == 1
    for model in models:
        data = mujoco.MjData(model)
        mujoco.mj_forward(model, data)
        assert all(model.geom("floor").id in contact.geom for contact in data.contact)
        assert (model.nmesh, model.ngeom) == (0, 17)


@ACTUATORS
def test_forces_stop_at_the_strength_table(training, actuators):
    model, _ = training(actuators=actuators)
    data = mujoco.MjData(model)
    for name in "knee_flexion_l", "lumbar_flexion", "wrist_abduction_r", "ankle_dorsiflexion_r":
        limits = torque_limits(name, MAN.mass, MAN.stature)
        for end, limit in enumerate(limits):
            data.actuator(name).ctrl = model.actuator(name).ctrlrange[end]
            data.joint(name).qpos = model.joint(name).range[1 - end]
            mujoco.mj_forward(model, data)
            assert data.joint(name).qfrc_actuator[0] == pytest.approx(limit, rel=0.005)


def test_the_stated_departure_is_that_of_the_mass_matrix(training):
    model, export = training()
    exact = mujoco.MjModel.from_xml_path(
        str(export_body(MAN, "exact.xml", ExportOptions(joints="hinge")).path)
    )
    assert not exact.dof_armature.any()
    assert np.array_equal(model.body_inertia, exact.body_inertia)
    shares = model.dof_M0[6:] / exact.dof_M0[6:] - 1
    stated = [float(x) / 100 for x in re.findall(r"([\d.]+)%", export.findings[-1].message)]
    assert stated == pytest.approx([shares.min(), shares.max(), np.median(shares)], rel=0.03)


def test_on_its_servos_it_stands_with_its_weight_on_the_touch_sensors(training):
    model, _ = training(actuators="position")
    data = mujoco.MjData(model)
    mujoco.mj_step(model, data, 1000)
    assert data.body("pelvis").xpos == pytest.approx([0, 0, MAN.root_height], abs=0.01)
    touch = {end: data.sensor(end).data[0] for end in ("foot_l", "foot_r", "hand_l", "head")}
    assert touch["foot_l"] + touch["foot_r"] == pytest.approx(9.81 * MAN.mass, rel=0.01)
    assert touch["head"] == 0
    assert data.site("head").xpos[2] > 1.5 > 1 > data.site("hand_r").xpos[2]


def test_joint_sensors_and_the_camera_follow_the_figure(training):
    model, _ = training()
    data, _ = episode(model, 0, seconds=2)
    mujoco.mj_forward(model, data)
    assert data.sensor("knee_flexion_r_pos").data == data.joint("knee_flexion_r").qpos
    assert data.sensor("knee_flexion_r_vel").data == data.joint("knee_flexion_r").qvel
    sight = data.subtree_com[1] - data.camera("track").xpos
    assert -data.camera("track").xmat[2::3] @ sight > 0.99 * np.linalg.norm(sight)
