"""PhysX, through NVIDIA's ovphysx, at the 60 Hz that Isaac Sim starts with."""

import json
import os
import sys
import tempfile
from pathlib import Path

import numpy as np
import ovphysx
import ovstage
from ovphysx.samples.python_samples.schema_support import physx_schema_paths
from ovphysx.types import TensorType

RATE = 60
SCENE = """#usda 1.0
(
    metersPerUnit = 1
    upAxis = "Z"
    subLayers = [@{file}@]
)
over "PhysicsScene" {{
    float physics:gravityMagnitude = {gravity}
}}
{floor}"""
FLOOR = """def Plane "floor" (prepend apiSchemas = ["PhysicsCollisionAPI"]) {
    uniform token axis = "Z"
}"""


def main(file, gravity, seconds, *names):
    ovphysx.PhysX.set_cpu_mode(True)
    physx = ovphysx.PhysX()
    schemas = [*physx_schema_paths(), ovphysx.newton_schema_root()]
    ovstage.population.register_usd_schemas(list(map(str, schemas)))
    stage = ovstage.Stage("trial")
    with tempfile.TemporaryDirectory() as folder:
        floor, scene = FLOOR if float(gravity) else "", Path(folder, "scene.usda")
        scene.write_text(SCENE.format(file=file, gravity=gravity, floor=floor))
        everything = ovstage.PopulationDomain.ALL
        ovstage.population.open_usd(stage, str(scene), ordinal=1, domains=everything)
    stage.advance_write_floor(ordinal=1).wait()
    physx.wait_task(physx.attach_ovstage(stage, read_ordinal=1))
    kind = TensorType.ARTICULATION_LINK_POSE
    links = physx.create_tensor_binding(pattern=f"/{Path(file).stem}", tensor_type=kind)

    def after(steps):
        for _ in range(steps):
            physx.step_sync(1 / RATE)
        poses = np.zeros(links.shape, dtype=np.float32)
        links.read(poses)
        return {name: poses[0, links.body_names.index(name), :3].tolist() for name in names}

    print(json.dumps({"start": after(0), "end": after(round(float(seconds) * RATE))}), flush=True)
    os._exit(0)


if __name__ == "__main__":
    main(*sys.argv[1:])
