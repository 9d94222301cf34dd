"""Directed ragdolls in Blender, and what is measured on their baked poses."""

import bpy
import numpy as np
from mathutils import Quaternion
from scipy.spatial.transform import Rotation

from yeadon_addon.blender.animation.baking import bake_motion
from yeadon_addon.blender.animation.sampling import sample_motion
from yeadon_addon.blender.data.meshes import temporary_mesh, triangle_mesh
from yeadon_addon.blender.figure.character.meshes import character_meshes
from yeadon_addon.blender.figure.kinds import current_figure
from yeadon_addon.blender.headless.blend_files import quietly
from yeadon_addon.geometry.shapes import BOX_FACES
from yeadon_addon.mechanics import kinematics
from yeadon_addon.mechanics.arrays import CUBE_CORNERS
from yeadon_addon.mechanics.motion import Motion
from yeadon_addon.mechanics.transform import Transform
from yeadon_addon.simulation.own_links import on_own_links

RISE, RUN, STEPS = 0.18, 0.28, 10


def direct(armature, first, last, pushes=(), holds=(), **settings):
    """`pushes` are (part, frame, impulse), and `holds` (part, first, last)."""
    fields = armature.yeadon_simulation
    fields.use_frames, fields.frame_start, fields.frame_end = True, first, last
    for name, value in settings.items():
        setattr(fields, name, value)
    for values in pushes:
        row = fields.pushes.add()
        row.part, row.frame, row.impulse = values
    for values in holds:
        row = fields.holds.add()
        row.part, row.frame_start, row.frame_end = values


def fall(flatten=False):
    with quietly():
        assert bpy.ops.yeadon.simulate_fall() == {"FINISHED"}
        assert bpy.ops.yeadon.bake_fall(flatten=flatten) == {"FINISHED"}


def played(armature, first, last):
    """The subject, and its motion as Blender plays it."""
    figure = current_figure(bpy.context, armature)
    return figure.subject, sample_motion(figure, bpy.context.scene, first, last)


def skin_points(armature, frame):
    """The vertices of all its meshes as Blender deforms them, in scene units."""
    scene, points = bpy.context.scene, []
    scene.frame_set(frame)
    for skin in character_meshes(armature, scene):
        shown = skin.evaluated_get(bpy.context.evaluated_depsgraph_get())
        with temporary_mesh(shown) as mesh:
            points.append(triangle_mesh(mesh, np.array(shown.matrix_world)).vertices)
    return np.vstack(points)


def add_to_set(armature, name, vertices, faces):
    fields = armature.yeadon_analysis
    if fields.set_collection is None:
        fields.set_collection = bpy.data.collections.new("Set")
        bpy.context.scene.collection.children.link(fields.set_collection)
    item = bpy.data.objects.new(name, bpy.data.meshes.new(name))
    item.data.from_pydata(np.asarray(vertices).tolist(), [], np.asarray(faces).tolist())
    fields.set_collection.objects.link(item)
    return item


def add_block(armature, center, half_size):
    block = add_to_set(armature, "Block", CUBE_CORNERS * half_size, BOX_FACES)
    block.location = center
    return block


def add_stairs(armature, as_sheet):
    """Down toward -y, from a landing at height zero: as blocks, or as one folded sheet."""
    edges, bottom = -RUN * np.arange(1, STEPS + 1), -RISE * STEPS
    if not as_sheet:
        for step, edge in enumerate(edges):
            top = -RISE * step
            add_block(
                armature,
                (0, (6 + edge) / 2, (top + bottom) / 2),
                (6, (6 - edge) / 2, (top - bottom) / 2),
            )
        return
    drops = [(edge, -RISE * (step + down)) for step, edge in enumerate(edges) for down in (0, 1)]
    vertices = [(x, y, z) for y, z in [(6, 0), *drops] for x in (-6, 6)]
    add_to_set(
        armature, "Stairs", vertices, [(n, n + 2, n + 3, n + 1) for n in range(0, 4 * STEPS, 2)]
    )


def depth_in_stairs(points):
    """How far the deepest of the `points` is from the open air."""
    ahead = points[:, 1, None] + RUN * np.arange(STEPS + 1)
    ahead[:, 0] = -np.inf
    under = -RISE * np.arange(STEPS + 1) - points[:, 2, None]
    return float(np.hypot(np.maximum(ahead, 0), np.maximum(under, 0)).min(axis=1).max())


def height_over_stairs(points):
    """How far the nearest of the `points` is from the stairs, or from the floor below them."""
    ahead = -RUN * np.arange(1, STEPS + 1) - points[:, 1, None]
    over = points[:, 2, None] + RISE * np.arange(STEPS)
    nearest = np.hypot(np.maximum(ahead, 0), np.maximum(over, 0)).min()
    return float(min(nearest, points[:, 2].min() + RISE * STEPS))


def flight_errors(subject, motion, gravity=9.81):
    """The relative errors of the fall's acceleration, and of the angular momentum at its worst."""
    links, step = subject.tree.inertias.transformed(motion.links), 1 / motion.rate
    center = np.average(links.com, axis=1, weights=subject.tree.inertias.mass)
    acceleration = 2 * np.polyfit(motion.times, center[:, 2], 2)[0]
    axes, arms = motion.links.rotation, links.com - center[:, None]
    turns = (axes[1:] @ axes[:-1].swapaxes(-1, -2)).reshape(-1, 3, 3)
    spins = Rotation.from_matrix(turns).as_rotvec().reshape(arms[1:].shape) / step
    own = ((links.inertia[1:] + links.inertia[:-1]) / 2 @ spins[..., None])[..., 0]
    orbits = subject.tree.inertias.mass[:, None] * np.cross(arms[:-1], arms[1:]) / step
    momenta = (own + orbits).sum(axis=1)
    drift = np.linalg.norm(momenta - momenta[0], axis=1).max() / np.linalg.norm(momenta[0])
    return abs(acceleration / -gravity - 1), drift


def joint_errors(subject, motion, wanted):
    """The angle (frames, joints) in degrees by which each joint's turn differs."""
    own, other = (
        kinematics.rotations_between(subject.tree, m.links)[:, 1:] for m in (motion, wanted)
    )
    angles = Rotation.from_matrix((own.swapaxes(-1, -2) @ other).reshape(-1, 3, 3)).magnitude()
    return np.degrees(angles).reshape(own.shape[:2])


def overbending(subject, motion):
    """The most degrees by which a knee or an elbow bends the wrong way, beyond its first pose."""
    tree, worst = subject.tree, 0.0
    turns = kinematics.rotations_between(tree, motion.links)
    for link, joint in enumerate(tree.joints):
        if joint.name.startswith(("knee", "elbow")):
            flexion = np.degrees(joint.angles(turns[:, link])[:, 0])
            flexion = (flexion + 90) % 360 - 90
            worst = max(worst, min(flexion[0], 0) - flexion.min())
    return worst


def toss(armature, first, velocity, spin, height=0.0):
    """Keys the object so that it has these velocities on the frame `first`, in its own place."""
    rate = bpy.context.scene.render.fps
    world, armature.parent = armature.matrix_world.copy(), None
    armature.matrix_world = world
    place, turn = np.array(world.translation), world.to_quaternion()
    armature.rotation_mode = "QUATERNION"
    for frame in range(1, first + 1):
        time = (frame - first) / rate
        armature.location = place + (0, 0, height) + time * np.array(velocity)
        armature.rotation_quaternion = Quaternion(time * np.array(spin)) @ turn
        for path in "location", "rotation_quaternion":
            armature.keyframe_insert(path, frame=frame)


def start_at_random(armature, rng, speed):
    """Keys three frames of a random pose that leans, spins and flies toward -y, above the floor."""
    figure, rate = current_figure(bpy.context, armature), bpy.context.scene.render.fps
    tree, times = on_own_links(figure.subject).tree, np.arange(-2, 1) / rate
    lower, upper = np.array([(hinge.lower, hinge.upper) for hinge in tree.hinges]).T
    is_own = np.isfinite([hinge.lower for hinge in figure.tree.hinges])
    angles = rng.uniform(lower, upper) * 0.5 * is_own
    lean = Rotation.from_rotvec(rng.normal(size=3) * (0.5, 0.5, 2))
    turns = Rotation.from_rotvec(np.outer(times, 2 * rng.normal(size=3))) * lean
    velocity = rng.normal(size=3) * (0.4, 0.3, 1) - (0, speed, 0)
    height = figure.subject.stature * rng.uniform(0.75, 1.5)
    root = Transform(turns.as_matrix(), np.outer(times, velocity) + (0, 0, height))
    links = kinematics.link_frames(tree, kinematics.joint_rotations(tree, angles), root)
    bake_motion(figure, Motion(links, rate), "Start")
