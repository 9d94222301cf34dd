"""The engines that prove each format."""

import re
from dataclasses import dataclass

import numpy as np

from testbed import ROOT

ENVIRONMENT = ROOT / ".venv-engines"
# Rows are the engine's x, y and z in Blender's axes, written out so as not to trust the exporter.
_X_FORWARD_Z_UP = np.array([[0.0, -1, 0], [1, 0, 0], [0, 0, 1]])
_AXES = {
    "osim": np.array([[0.0, -1, 0], [0, 0, 1], [-1, 0, 0]]),
    "gltf": np.array([[1.0, 0, 0], [0, 0, 1], [0, -1, 0]]),
}


@dataclass(frozen=True)
class Engine:
    """`heading` finds its lines in the docs. One that is `apart` runs in `ENVIRONMENT`.

    Newton's `precision` is that of single floats, and its collision code is slow to compile.
    """

    name: str
    adapter: str
    format: str
    heading: str
    apart: bool = True
    simulates: bool = True
    damps: bool = True
    collides: bool = True
    precision: float = 1e-6
    renames: tuple[tuple[str, str], ...] = ()

    @property
    def axes(self):
        return _AXES.get(self.format, _X_FORWARD_Z_UP)

    def lines(self):
        page = (ROOT / "docs" / "engines.md").read_text(encoding="utf-8")
        code = re.search(rf"^## {self.heading}\n.*?```python\n(.*?)```", page, re.M | re.S)[1]
        for old, new in self.renames:
            code = code.replace(old, new)
        return code


_SDF_TO_URDF = ("human.sdf", "human.urdf"), ("human_sdf.srdf", "human.srdf")
_ROWS = (
    Engine("mujoco", "mujoco", "mjcf", "MuJoCo", apart=False),
    Engine("mujoco-urdf", "mujoco", "urdf", "MuJoCo from URDF", apart=False),
    Engine("pinocchio", "pinocchio", "urdf", "Pinocchio", apart=False),
    Engine("pinocchio-ros2", "pinocchio", "ros2", "ROS 2 package", apart=False, simulates=False),
    Engine("pybullet", "pybullet", "urdf", "PyBullet"),
    Engine("drake", "drake", "sdf", "Drake"),
    Engine("drake-urdf", "drake", "urdf", "Drake", simulates=False, renames=_SDF_TO_URDF),
    Engine("usd-core", "usd", "usd", "USD", simulates=False, collides=False),
    Engine("newton", "newton", "usd", "Newton", collides=False, precision=1e-5),
    Engine("opensim", "opensim", "osim", "OpenSim", damps=False, collides=False),
    Engine("biorbd", "biorbd", "biomod", "biorbd", damps=False, collides=False),
    Engine("gltf-read-back", "gltf", "gltf", "glTF", apart=False, simulates=False, collides=False),
)
ENGINES = {engine.name: engine for engine in _ROWS}
