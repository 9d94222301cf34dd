"""Trials of a model to train on, in MuJoCo."""

import time

import mujoco
import numpy as np

ACTION_RATE = 50
# Everything of a compiled model that a batched one must share.
STRUCTURE = (
    *("names", "body_parentid", "jnt_type", "jnt_bodyid", "jnt_limited", "geom_type"),
    *("geom_bodyid", "geom_contype", "geom_conaffinity", "geom_condim", "exclude_signature"),
    *("site_bodyid", "sensor_type", "sensor_objid", "actuator_trnid", "actuator_biastype"),
)


def structure(model):
    return tuple(np.asarray(getattr(model, name)).tobytes() for name in STRUCTURE)


def episode(model, seed, seconds=10, hold=1, extreme=False):
    """Run random actions, each for `hold` steps of control. Those that are `extreme` are limits.

    The result is the data at the end, and the processor's seconds. MuJoCo warns of a blow-up.
    """
    data, (low, high) = mujoco.MjData(model), model.actuator_ctrlrange.T
    shares = np.random.default_rng(seed).uniform(size=(seconds * ACTION_RATE // hold, model.nu))
    steps, start = hold * round(1 / ACTION_RATE / model.opt.timestep), time.process_time()
    for data.ctrl in low + (high - low) * (shares.round() if extreme else shares):
        mujoco.mj_step(model, data, steps)
    return data, time.process_time() - start


def is_stable(data):
    return not data.warning.number.any() and np.abs(data.qpos[:3]).max() < 30


def attached(files):
    """A scene with MuJoCo's default options, and the models side by side in it."""
    scene = mujoco.MjSpec()
    scene.worldbody.add_geom(type=mujoco.mjtGeom.mjGEOM_PLANE, size=(0, 0, 1))
    for number, file in enumerate(files):
        frame = scene.worldbody.add_frame(pos=(0, 0.8 * number, 0))
        scene.attach(mujoco.MjSpec.from_file(str(file)), prefix=f"{number}/", frame=frame)
    return scene.compile()
