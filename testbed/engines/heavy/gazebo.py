"""Gazebo with DART. It announces itself on the network, so give it a namespace of its own."""

import json
import os
import sys
import tempfile
from pathlib import Path

import gz.math8  # noqa: F401 (registers the types of poses)
from gz.sim9 import Link, Model, TestFixture, World, world_entity

STEP = 0.001
WORLD = """<sdf version="1.9"><world name="trial">
<physics name="fine" type="dart">
  <max_step_size>{step}</max_step_size><real_time_factor>0</real_time_factor>
</physics>
<plugin filename="gz-sim-physics-system" name="gz::sim::systems::Physics"/>
<gravity>0 0 -{gravity}</gravity>{floor}
<include><uri>{file}</uri><name>figure</name></include>
</world></sdf>"""
FLOOR = """<model name="floor"><static>true</static><link name="floor"><collision name="floor">
<geometry><plane><normal>0 0 1</normal><size>100 100</size></plane></geometry>
</collision></link></model>"""


def main(file, gravity, seconds, *names):
    steps, places = round(float(seconds) / STEP), {}

    def record(info, components):
        if info.iterations in {1, steps}:
            model = Model(World(world_entity(components)).model_by_name(components, "figure"))
            links = {name: Link(model.link_by_name(components, name)) for name in names}
            poses = {name: link.world_pose(components) for name, link in links.items()}
            when = "start" if info.iterations == 1 else "end"
            places[when] = {name: [p.x(), p.y(), p.z()] for name, p in poses.items()}

    with tempfile.TemporaryDirectory() as folder:
        floor, world = FLOOR if float(gravity) else "", Path(folder, "world.sdf")
        world.write_text(WORLD.format(step=STEP, gravity=gravity, floor=floor, file=file))
        fixture = TestFixture(str(world))
        fixture.on_post_update(record)
        fixture.finalize()
        fixture.server().run(True, steps, False)
    print(json.dumps(places), flush=True)
    os._exit(0)


if __name__ == "__main__":
    main(*sys.argv[1:])
