"""The MJCF scene that sets an exported model on a floor, under a light."""

from xml.etree.ElementTree import Element

import numpy as np

from ...simulation.description import Description
from .names import Target
from .text import add


def scene(description: Description, target: Target) -> Element:
    root = Element("mujoco", model=f"{target.model}_scene")
    add(root, "include", file=target.file)
    joints = description.articulation.link_frames(description.standing).translation
    hips, size = description.root_frame.translation, 1.5 * float(np.ptp(joints[:, 2]))
    add(root, "statistic", center=hips, extent=size)
    visual = add(root, "visual")
    add(visual, "headlight", ambient=(0.35,) * 3, diffuse=(0.45,) * 3, specular=(0,) * 3)
    add(visual, "global", azimuth=150, elevation=-15, offwidth=1920, offheight=1080)
    assets = add(root, "asset")
    sky = {"rgb1": (0.62, 0.72, 0.84), "rgb2": (0.95, 0.95, 0.95)}
    add(assets, "texture", type="skybox", builtin="gradient", width=64, height=64, **sky)
    tiles = {"rgb1": (0.7,) * 3, "rgb2": (0.62,) * 3}
    add(assets, "texture", name="floor", type="2d", builtin="checker", width=64, height=64, **tiles)
    add(assets, "material", name="floor", texture="floor", texuniform="true", texrepeat=(2, 2))
    world = add(root, "worldbody")
    lamp = size * np.array([1.0, -0.7, 2.5])
    add(world, "light", name="lamp", pos=hips + lamp, dir=-lamp, diffuse=(0.45,) * 3, exponent=1)
    add(world, "geom", name="floor", type="plane", size=(0, 0, 0.05), material="floor")
    return root
