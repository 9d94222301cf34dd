"""Analyzing a clip, and the live overlay."""

from time import process_time

import bpy
import numpy as np

import yeadon_addon
from scripts.benchmark.timing import Case, Work
from testbed.performances import clock, on_left_foot, performed
from testbed.rigs import make_rig
from testbed.subjects import typical_subject
from yeadon_addon.blender.animation.baking import bake_motion
from yeadon_addon.blender.animation.curves import write_rotations
from yeadon_addon.blender.data.selection import select_only
from yeadon_addon.blender.features.analysis.panels import paint_overlay
from yeadon_addon.blender.figure.kinds import figure_of
from yeadon_addon.blender.headless.blend_files import new_blend, quietly
from yeadon_addon.mechanics.rotations import about_axis
from yeadon_addon.reports.sketching.sketch import Sketch

BONES = 100


def squatting_rig(frames):
    """With extra bones, as a character has for fingers and face; all are keyed on every frame."""
    scene, rig = new_blend().scene, make_rig(typical_subject())
    time = clock((frames - 1) / 24, 24)
    bend = np.sin(time) ** 2
    angles = {"hip_flexion": 1.2, "knee_flexion": 1.2, "ankle_dorsiflexion": 0.4}
    legs = {f"{name}_{side}": most * bend for name, most in angles.items() for side in "lr"}
    motion = on_left_foot(performed(time, **legs))
    bake_motion(figure_of(rig, scene), motion, "Squats")
    action = rig.animation_data.action
    bpy.ops.object.mode_set(mode="EDIT")
    extras = [f"extra_{number}" for number in range(BONES - len(rig.data.bones))]
    for name in extras:
        bone = rig.data.edit_bones.new(name)
        bone.tail, bone.parent = (0, 0, 0.1), rig.data.edit_bones[0]
    bpy.ops.object.mode_set(mode="OBJECT")
    for name in extras:
        turns = about_axis((1, 0, 0), bend)
        write_rotations(action, rig.pose.bones[name], motion.frame_numbers, turns)
    return rig


def on_rough_ground(rig, triangles):
    """A set of that many triangles, which the figure stands on."""
    side = round((triangles / 2) ** 0.5)
    bpy.ops.mesh.primitive_grid_add(x_subdivisions=side, y_subdivisions=side, size=6)
    ground = bpy.context.object
    for vertex in ground.data.vertices:
        vertex.co.z = 0.005 * np.sin(20 * vertex.co.x) * np.sin(20 * vertex.co.y)
    rig.yeadon_analysis.set_collection = bpy.data.collections.new("Set")
    rig.yeadon_analysis.set_collection.objects.link(ground)
    select_only(bpy.context, rig)


def analyze():
    with quietly():
        bpy.ops.yeadon.analyze()


def paint():
    paint_overlay(bpy.context, Sketch())


def paint_a_new_pose(rig):
    rig.location.x = 0.001 - rig.location.x
    bpy.context.view_layer.update()
    start = process_time()
    paint()
    return process_time() - start


def cases():
    yeadon_addon.register()
    rig = squatting_rig(2_000)
    rig.yeadon_analysis.show_overlay = True
    posing = Work(lambda: paint_a_new_pose(rig), times_itself=True)
    yield Case("Analysis overlay, while posing", posing, target="2 ms")
    yield Case("Analysis overlay, of a pose that stays", Work(paint), target="2 ms")
    yield Case("Analyze 2,000 frames of 100 bones", Work(analyze), target="2 s")
    yield Case("Analysis overlay, in playback", Work(paint), target="2 ms")
    on_rough_ground(rig, 100_000)
    yield Case("Analyze 2,000 frames on a set of 100,000 triangles", Work(analyze), target="5 s")
    rig = squatting_rig(20_000)
    yield Case("Analyze 20,000 frames of 100 bones", Work(analyze), target="linear")
    on_rough_ground(rig, 100_000)
    title = "Analyze 20,000 frames on a set of 100,000 triangles"
    yield Case(title, Work(analyze), target="linear")
