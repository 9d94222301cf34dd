"""The MJCF figure stands, falls and tumbles."""

import mujoco
import numpy as np
import pytest

from support.people import MAN
from testbed.subjects import random_pose, random_subject
from yeadon_addon.body.body import build_body
from yeadon_addon.body.options import BodyOptions
from yeadon_addon.body.pose import Pose
from yeadon_addon.body.subject import subject_of
from yeadon_addon.formats.models.export import export_body
from yeadon_addon.formats.sources import load_body, load_measurements
from yeadon_addon.simulation.options import ExportOptions


@pytest.fixture
def simulation(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # MuJoCo logs its warnings in the current folder

    def start(body, pose=None, passive=False, **options):
        export_body(body, tmp_path / "human.xml", ExportOptions(**options), pose)
        model = mujoco.MjModel.from_xml_path(str(tmp_path / "human_scene.xml"))
        if passive:
            model.opt.disableflags |= mujoco.mjtDisableBit.mjDSBL_ACTUATION
        data = mujoco.MjData(model)
        mujoco.mj_resetDataKeyframe(model, data, model.key("initial").id)
        return model, data

    return start


def run(model, data, seconds):
    """MuJoCo answers a blow-up with a warning and a reset."""
    start = data.time
    mujoco.mj_step(model, data, round(seconds / model.opt.timestep))
    assert not data.warning.number.any()
    assert data.time == pytest.approx(start + seconds)


def assert_stands(simulation, body, **options):
    model, data = simulation(body, **options)
    run(model, data, 10)
    assert data.body("pelvis").xpos == pytest.approx([0, 0, body.root_height], abs=0.005)
    assert np.abs(data.qvel).max() < 0.02
    on_soles = sum(data.sensor(f"{sole.name}_sole").data[0] for sole in subject_of(body).soles)
    assert on_soles == pytest.approx(9.81 * body.mass, rel=0.01)


@pytest.mark.parametrize("symmetric", [True, False])
@pytest.mark.parametrize("segments", [16, 20])
@pytest.mark.parametrize("name", ["male1", "male4", "female1_corrected", "woman.txt"])
def test_measured_people_stand(simulation, sample, name, segments, symmetric):
    body = load_body(sample(name), BodyOptions(segments, symmetric=symmetric))
    assert_stands(simulation, body)


@pytest.mark.parametrize(
    ("preset", "scale", "options"),
    [
        ("male", 1.0, {}),
        ("female", 1.0, {"joints": "hinge"}),
        ("male", 1.0, {"joints": "ball", "colliders": "primitive"}),
        ("female", 0.5, {}),
        ("male", 1.5, {}),
    ],
)
def test_presets_stand_at_any_size(simulation, preset, scale, options):
    body = build_body(load_measurements(preset).measurements.scaled(scale))
    assert_stands(simulation, body, **options)


@pytest.mark.parametrize("joints", ["auto", "hinge", "ball"])
def test_the_servos_hold_the_initial_pose(simulation, joints):
    body = build_body(random_subject(2), BodyOptions(20))
    model, data = simulation(body, random_pose(2), base="fixed", joints=joints)
    mujoco.mj_kinematics(model, data)
    start = data.xpos.copy()
    model.opt.gravity = 0
    data.qvel = 1.0
    run(model, data, 5)
    assert np.abs(data.xpos - start).max() < 0.005


@pytest.mark.parametrize("joints", ["auto", "hinge", "ball"])
def test_any_control_is_stable(simulation, joints):
    model, data = simulation(build_body(random_subject(2), BodyOptions(20)), joints=joints)
    rng = np.random.default_rng(0)
    for _ in range(10):
        data.ctrl = rng.uniform(*model.actuator_ctrlrange.T)
        run(model, data, 0.2)


@pytest.mark.parametrize("options", [{}, {"joints": "hinge", "colliders": "primitive"}])
@pytest.mark.parametrize("segments", [11, 16, 20])
def test_a_passive_figure_falls_and_lies_on_the_floor(simulation, segments, options):
    body = build_body(MAN, BodyOptions(segments))
    model, data = simulation(body, Pose({"tilt": 0.1}), passive=True, **options)
    run(model, data, 5)
    assert data.subtree_com[1, 2] < 0.25
    assert data.xipos[1:, 2].min() > 0
    assert np.linalg.norm(data.qvel[:3]) < 0.05


def tumble(model, data, seed, speed, seconds):
    mujoco.mj_resetData(model, data)
    data.qpos[2] = 100
    data.qvel[3:] = np.random.default_rng(seed).normal(0, speed, model.nv - 3)
    run(model, data, seconds)


@pytest.mark.engines
@pytest.mark.parametrize("segments", [11, 16, 20])
def test_a_passive_figure_survives_100_tumbles(simulation, segments):
    model, data = simulation(build_body(MAN, BodyOptions(segments)), passive=True)
    for seed in range(100):
        tumble(model, data, seed, speed=5, seconds=2)


@pytest.mark.engines
@pytest.mark.parametrize("joints", ["hinge", "ball"])
def test_other_joints_survive_violent_tumbles(simulation, joints):
    model, data = simulation(build_body(MAN, BodyOptions(20)), passive=True, joints=joints)
    for seed in range(25):
        tumble(model, data, seed, speed=10, seconds=1)
