"""Rigs to animate, export and let fall."""

import bpy
import numpy as np

from testbed.rigs import make_rig
from testbed.subjects import random_subject
from yeadon_addon.blender.animation.baking import bake_motion
from yeadon_addon.blender.figure.kinds import figure_of
from yeadon_addon.blender.workflows.exporting import export_steps
from yeadon_addon.body.pose import Pose
from yeadon_addon.mechanics import kinematics
from yeadon_addon.mechanics.motion import Motion
from yeadon_addon.mechanics.transform import Transform
from yeadon_addon.simulation.options import ExportOptions, FigureExport
from yeadon_addon.steps import finish


def plain_rig(**options):
    rig = make_rig(random_subject(3), **options)
    bpy.context.view_layer.update()
    return rig


def tumbling(body, count=48, rate=24):
    """Two twisting somersaults, while every hinge swings through its range."""
    shares, tree = np.linspace(0, 1, count), body.tree
    lower, upper = np.array([(hinge.lower, hinge.upper) for hinge in tree.hinges]).T
    phases = np.random.default_rng(0).uniform(0, 2 * np.pi, len(lower))
    angles = lower + (upper - lower) * (1 + np.sin(4 * shares[:, None] + phases)) / 2
    turns = [Pose({"somersault": 4 * np.pi * s, "twist": 0.5 * s}).root.rotation for s in shares]
    root = Transform(np.array(turns), (0.2, 0.1, 1.5) + shares[:, None] * (0.5, -2.0, 0.3))
    return Motion(
        kinematics.link_frames(tree, kinematics.joint_rotations(tree, angles), root), rate
    )


def tumbling_rig(count=48, **options):
    rig = plain_rig(**options)
    figure = figure_of(rig, bpy.context.scene)
    bake_motion(figure, tumbling(figure.body, count), "Tumble")
    return rig


def export_motion(armature, path, count, **options):
    figure, scene = figure_of(armature, bpy.context.scene), bpy.context.scene
    steps = export_steps(
        figure, scene, path, ExportOptions(**options), FigureExport(frames=(1, count))
    )
    return finish(steps)


def boxes_in(scene):
    return [body for body in scene.objects if body.rigid_body and body.rigid_body.type == "ACTIVE"]


def joint_path(armature, first, last):
    """The heads (frames, bones, 3) of the figure's bones as Blender has them, in scene units."""
    scene, heads = bpy.context.scene, []
    bones = [armature.pose.bones[name] for name in figure_of(armature, scene).bones]
    for frame in range(first, last + 1):
        scene.frame_set(frame)
        heads.append([armature.matrix_world @ bone.head for bone in bones])
    return np.array(heads)
