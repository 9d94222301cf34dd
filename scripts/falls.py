"""Render the falls of docs/motion.md and docs/ragdoll.md, and measure the ragdoll's contacts.

python scripts/falls.py
"""

import os
import sys
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

import bpy
import numpy as np
from PIL import Image

ROOT = Path(__file__).resolve().parents[1]
sys.path[:0] = [str(ROOT), str(ROOT / "tests")]

from cameras import aim_camera  # noqa: E402

import yeadon_addon  # noqa: E402
from support.animating import boxes_in  # noqa: E402
from support.blender import solids_of, world_mesh  # noqa: E402
from support.documents import code_with  # noqa: E402
from support.engines.catalog import ENGINES  # noqa: E402
from yeadon_addon.blender.headless import studio  # noqa: E402
from yeadon_addon.blender.headless.blend_files import new_blend, quietly  # noqa: E402
from yeadon_addon.blender.materials import plain_material  # noqa: E402
from yeadon_addon.blender.rig.build import create_rig  # noqa: E402
from yeadon_addon.formats.definition import Definition  # noqa: E402
from yeadon_addon.formats.sources import load_body  # noqa: E402

_GAP = 0.15  # m, between the figures of a picture
_VIEW = (-1.0, -0.12, 0.16)


def new_rig():
    return create_rig(new_blend(), Definition(load_body("male").measurements))


def flesh(rig):
    return list(solids_of(rig).values())


def points(objects):
    return np.vstack([world_mesh(member).vertices for member in objects])


def draw(rig, frames, name):
    """The figure at each of `frames`, in a row on a floor."""
    copies, edge = [], 0.0
    for frame in frames:
        bpy.context.scene.frame_set(frame)
        along = points(flesh(rig))[:, 1]
        for solid in rig.children:
            copy = bpy.data.objects.new(solid.name, solid.data)
            copy.matrix_world = solid.matrix_world
            copy.location.y += edge - along.max()
            copies.append(copy)
        edge -= np.ptp(along) + _GAP
    floor = bpy.data.objects.new("Floor", bpy.data.meshes.new("Floor"))
    corners = [(-0.9, 0.3, 0), (-0.9, edge, 0), (0.9, edge, 0), (0.9, 0.3, 0)]
    floor.data.from_pydata(corners, [], [range(4)])
    floor.data.materials.append(plain_material("Floor", (0.72, 0.72, 0.72)))
    path = ROOT / "docs" / "images" / name
    with studio.studio([*copies, floor], (1100, 340)) as scene:
        aim_camera(scene, _VIEW)
        studio.render(scene, path)
    Image.open(path).quantize(128).save(path, optimize=True)


def fall_in_mujoco():
    rig = new_rig()
    with TemporaryDirectory() as folder, chdir(folder), quietly():
        bpy.ops.yeadon.export_model(filepath="human.xml", use_motion=True)
        exec(ENGINES["mujoco"].lines() + code_with("motion.md", "savetxt"), {})
        exec(code_with("motion.md", "import_motion"))
    draw(rig, (1, 8, 12, 15, 19, 48), "mujoco-fall.png")


def fall_as_ragdoll():
    rig, scene = new_rig(), bpy.context.scene
    scene.frame_end = 72
    for frame, place in (1, (0, 0.3, 0)), (7, (0, 0, 0)):
        rig.location = place
        rig.keyframe_insert("location", frame=frame)
    scene.frame_set(4)
    with quietly():
        bpy.ops.yeadon.add_ragdoll()
    print(f"Standing, the lowest box is {100 * points(boxes_in(scene))[:, 2].min():.1f} cm up")
    depths = []
    for frame in range(4, scene.frame_end + 1):
        scene.frame_set(frame)
        depths.append(-points(flesh(rig))[:, 2].min())
    print(f"Solids sink {100 * max(depths):.1f} cm at most, and {100 * depths[-1]:.1f} cm at rest")
    draw(rig, (4, 10, 13, 16, 20, 72), "ragdoll-fall.png")


def compare_sizes():
    rig, scene = new_rig(), bpy.context.scene
    scene.frame_end = 5
    scene.frame_set(4)
    with quietly():
        bpy.ops.yeadon.add_ragdoll()
    for box in boxes_in(scene):
        bone = box.name.removesuffix(" box")
        if not bone.endswith(".R"):
            own = points(solid for solid in flesh(rig) if solid.parent_bone == bone)
            local = (own - box.matrix_world.translation) @ np.array(box.matrix_world.to_3x3())
            shares = np.array(box.dimensions) / np.ptp(local, axis=0)
            beyond = (np.abs(local).max(axis=0) - np.array(box.dimensions) / 2).max()
            print(f"{bone}: {shares.min():.0%} to {shares.max():.0%}, {100 * beyond:.1f} cm")


if __name__ == "__main__":
    yeadon_addon.register()
    fall_in_mujoco()
    fall_as_ragdoll()
    compare_sizes()
    sys.stdout.flush()
    os._exit(0)  # some versions of Blender's module hang in a normal exit
