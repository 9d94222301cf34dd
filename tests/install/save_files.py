"""Writes one of each file that this release saves, for `test_saved_files` to open for ever.

Run it with the oldest Blender and SciPy, in an empty folder, and keep that as `saved/VERSION`.
A released folder is never written again.
"""

import os
import shutil
import sys
from dataclasses import replace
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))

import bpy

import yeadon_addon
from testbed.characters import add_box, make_armature
from testbed.rigs import make_rig
from yeadon_addon.blender.data.selection import select_only
from yeadon_addon.blender.headless.blend_files import new_blend, save_blend
from yeadon_addon.resources import presets_folder


def save_subjects(folder):
    subject = replace(
        yeadon_addon.estimate_measurements("female", 1.68, 61, {"Lj3p": 0.36}), name="Zoë"
    )
    for suffix in "txt", "json", "csv":
        yeadon_addon.write_measurements(subject, folder / f"subject.{suffix}")
    yeadon_addon.write_subjects([subject, replace(subject, name="Ann")], folder / "cohort.csv")
    pose = yeadon_addon.Pose({"neck_flexion": 0.25, "hip_flexion_l": 0.5})
    yeadon_addon.write_pose(pose, folder / "pose.txt")
    return subject


def save_figures(subject, folder):
    scene = new_blend().scene
    rig = make_rig(subject, segments=20, symmetric=False, densities={"thigh": 1000})
    rig.yeadon.resolution, rig.yeadon.joint_limits = 8, True
    for frame, height in (1, 0.0), (6, 0.5):
        rig.pose.bones["pelvis"].location.y = height
        rig.pose.bones["pelvis"].keyframe_insert("location", frame=frame)
    bpy.ops.yeadon.export_model(filepath=str(folder / "export" / "human.xml"), use_motion=True)
    (folder / "export" / "human_mjcf.csv").replace(folder / "trajectory.csv")
    shutil.rmtree(folder / "export")
    rig.yeadon_analysis.friction = 0.5
    rig.yeadon.Lj3L = 0.9  # an edit that makes no body

    hero = make_armature()
    bpy.ops.yeadon.attach(sex="MALE", mass=70)
    bpy.ops.yeadon.export_mapping(filepath=str(folder / "mapping.json"))
    add_box("Pack", (0.3, 0.2, 0.4), (0, 0.2, 1.2)).select_set(True)
    bpy.ops.yeadon.add_prop(mass=5)
    select_only(bpy.context, hero)
    scene.frame_set(1)
    save_blend(folder / "figures.blend")


def save_lift(folder):
    shutil.copyfile(presets_folder() / "scenarios" / "solo-table.toml", folder / "scenario.toml")
    scene = new_blend().scene
    bpy.ops.yeadon.add_scenario(preset="solo-table")
    scene.yeadon_lift.a.rig.yeadon.resolution = 8
    bpy.ops.yeadon.predict_lift()
    save_blend(folder / "lift.blend")


if __name__ == "__main__":
    yeadon_addon.register()
    save_figures(save_subjects(Path.cwd()), Path.cwd())
    save_lift(Path.cwd())
    os._exit(0)  # some versions of Blender's module crash or hang in a normal exit
