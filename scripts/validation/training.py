"""Try the training profile at length: stability, speed beside a peer, MJX and Gymnasium.

    python -m scripts.validation.training HUMANOID.xml

HUMANOID.xml is model/humanoid/humanoid.xml of MuJoCo's repository. This needs no Blender, but
`pip install mujoco-mjx "gymnasium[mujoco]"` in an environment of its own.
"""

import argparse
import contextlib
import tempfile
from pathlib import Path

import mujoco
import numpy as np

from testbed.documents import code_with
from testbed.training import attached, episode, is_stable, structure
from yeadon_addon import ExportOptions, build_body, export_body, load_body, sample_measurements

EPISODES = 100
BATCH = 4  # MJX is slow without a graphics card


def compiled(body, **options):
    export_body(body, "human.xml", ExportOptions(**{"profile": "training"} | options))
    return mujoco.MjModel.from_xml_path("human_scene.xml")


def stability(people):
    for actuators in "torque", "position":
        models = [compiled(body, actuators=actuators) for body in people]
        for title, extreme in ("uniform", False), ("at their limits, held for up to 0.2 s", True):
            runs = (
                episode(models[n % len(models)], n, hold=1 + extreme * (n % 10), extreme=extreme)
                for n in range(EPISODES)
            )
            stable = sum(is_stable(data) for data, _ in runs)
            yield f"{actuators}, actions {title}: {stable} of {EPISODES} episodes are stable"
        for count in 1, 2:
            scene = attached(["human.xml"] * count)
            stable = sum(is_stable(episode(scene, seed)[0]) for seed in range(5))
            yield f"{actuators}, {count} in a default scene: {stable} of 5 episodes are stable"


def speed(peer):
    body = load_body("male")
    models = {
        "humanoid.xml": mujoco.MjModel.from_xml_path(str(peer)),
        "torque": compiled(body),
        "position": compiled(body, actuators="position"),
    }
    times = np.sum([[episode(m, seed)[1] for m in models.values()] for seed in range(20)], axis=0)
    for name, time in zip(models, times, strict=True):
        yield f"{name}: {200 / time:.0f} s a processor second, {times[0] / time:.2f} of the peer's"


def in_mjx(people):
    """One compiled step for several bodies at once, against MuJoCo's own."""
    models = list(map(compiled, people))
    yield f"{len(models)} people have {len(set(map(structure, models)))} structure"
    models = models[:BATCH]
    exec(code_with("training.md", "mjx"), names := {"models": models})
    batch, step, controls = names["batch"], names["step"], np.full(models[0].nu, 0.05, np.float32)
    datas = names["datas"].replace(ctrl=np.tile(controls, (len(models), 1)))
    for count in range(1, 201):
        datas = step(batch, datas)
        if count == 10:
            early = np.array(datas.qpos)
    misses = []
    for model, qpos in zip(models, early, strict=True):
        data = mujoco.MjData(model)
        mujoco.mj_step(model, data)
        data.ctrl = controls
        mujoco.mj_step(model, data, 10)
        misses.append(np.abs(data.qpos - qpos).max())
    finite = np.isfinite(datas.qpos).all()
    yield f"MJX, batched: {max(misses):.0e} from MuJoCo after 0.1 s; finite after 2 s: {finite}"


def in_gymnasium():
    compiled(load_body("male"))
    exec(code_with("training.md", "gymnasium"), names := {})
    environment, steps, ended = names["env"], 0, False
    while not ended:
        *_, fell, timed_out, _ = environment.step(environment.action_space.sample())
        steps, ended = steps + 1, fell or timed_out
    yield f"Gymnasium: {environment.unwrapped.dt} s a step, and the figure falls after {steps}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peer", type=Path, metavar="HUMANOID.xml")
    peer = parser.parse_args().peer.resolve()
    people = [build_body(person) for person in sample_measurements(None, 40, seed=7)]
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        for trial in speed(peer), in_gymnasium(), stability(people), in_mjx(people):
            for line in trial:
                print(line, flush=True)


if __name__ == "__main__":
    main()
