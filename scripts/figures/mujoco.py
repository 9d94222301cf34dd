"""Render an exported preset in MuJoCo: standing, collapsing, fallen and tumbling.

python -m scripts.figures.mujoco
"""

import os
import tempfile
from pathlib import Path

os.environ.setdefault("MUJOCO_GL", "egl")

import mujoco
import numpy as np
from PIL import Image

from scripts.figures import IMAGES
from yeadon_addon.formats.models.export import export_body
from yeadon_addon.formats.sources import load_body


def after(model, seconds, spin=0.0):
    data = mujoco.MjData(model)
    if spin:
        data.qpos[2] += 1
        data.qvel[3:] = np.random.default_rng(4).normal(0, spin, model.nv - 3)
    mujoco.mj_step(model, data, round(seconds / model.opt.timestep))
    camera = mujoco.MjvCamera()
    mujoco.mjv_defaultFreeCamera(model, camera)
    camera.lookat, camera.distance = data.subtree_com[1], 2.7
    with mujoco.Renderer(model, 320, 240) as renderer:
        renderer.update_scene(data, camera)
        return renderer.render()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        export_body(load_body("male"), Path(folder, "human.xml"))
        model = mujoco.MjModel.from_xml_path(f"{folder}/human_scene.xml")
    standing = after(model, 10)
    model.opt.disableflags |= mujoco.mjtDisableBit.mjDSBL_ACTUATION
    passive = after(model, 0.7), after(model, 4), after(model, 0.3, spin=3)
    Image.fromarray(np.hstack([standing, *passive])).save(IMAGES / "mujoco.png", optimize=True)
