"""Writes a motion as keyframes on bones that are posed directly, without IK or constraints."""

import bpy
import numpy as np
from bpy.types import Action, FCurve, Object, PoseBone
from mathutils import Euler, Matrix

from ...mechanics.arrays import Array, IntArray
from ...mechanics.motion import Motion
from ...mechanics.rotations import continuous_quaternions, to_quaternion, to_rotation_vector
from ...mechanics.transform import Transform
from ..data import compat
from ..data.matrices import to_matrices, to_transform
from ..figure.figure import Figure

_LINEAR = 1  # of `Keyframe.interpolation`, which `foreach_set` takes as a number


def bake_motion(figure: Figure, motion: Motion, name: str) -> Action:
    """A new action, assigned to the armature, whose object is taken to stay where it is now."""
    armature = figure.armature
    world = np.array(armature.matrix_world)
    links = motion.links[:, : len(figure.bones)]  # props follow by themselves
    posed = to_matrices(links @ figure.links_in_bones.inverse(), figure.meters_per_unit)
    in_armature = to_transform(np.linalg.inv(world) @ posed, 1.0)
    poses = {bone: in_armature[:, link] for link, bone in enumerate(figure.bones)}
    action = bpy.data.actions.new(name)
    for bone_name, pose in poses.items():
        bone = armature.pose.bones[bone_name]
        basis = _unposed(bone, poses).inverse() @ pose
        if not bone.bone.use_connect:
            write_curves(action, bone, "location", motion.frame_numbers, basis.translation)
        write_rotations(action, bone, motion.frame_numbers, basis.rotation)
    use_action(armature, action)
    return action


def use_action(target: Object, action: Action) -> None:
    """Assign `action`, and keep the one that it replaces from being dropped on saving."""
    previous = target.animation_data.action if target.animation_data else None
    if previous is not None:
        previous.use_fake_user = True
    compat.assign_action(target, action)


def write_curves(
    action: Action, owner: PoseBone | Object, attribute: str, frames: IntArray, values: Array
) -> None:
    """One linear curve for each column of `values` (frames, n)."""
    group = owner.name if isinstance(owner, PoseBone) else "Object Transforms"
    for index, column in enumerate(values.T):
        curve = compat.new_curve(action, owner.path_from_id(attribute), index, group)
        write_keys(curve, frames, column)


def write_keys(curve: FCurve, frames: IntArray, values: Array) -> None:
    """Linear keys on a curve that has none."""
    points = curve.keyframe_points
    points.add(len(frames))
    points.foreach_set("co", np.column_stack([frames, values]).astype(np.float32).ravel())
    points.foreach_set("interpolation", np.full(len(frames), _LINEAR, dtype=np.int32))
    curve.update()


def write_rotations(
    action: Action, owner: PoseBone | Object, frames: IntArray, rotations: Array
) -> None:
    """Rotation matrices (frames, 3, 3) in the owner's own rotation mode, without jumps."""
    if owner.rotation_mode == "QUATERNION":
        attribute, values = "rotation_quaternion", continuous_quaternions(to_quaternion(rotations))
    elif owner.rotation_mode == "AXIS_ANGLE":
        vectors = to_rotation_vector(rotations)
        angles = np.linalg.norm(vectors, axis=-1, keepdims=True)
        attribute, values = "rotation_axis_angle", np.hstack([angles, vectors])
    else:
        attribute, values = "rotation_euler", _continuous_eulers(rotations, owner.rotation_mode)
    write_curves(action, owner, attribute, frames, values)


def _unposed(bone: PoseBone, poses: dict[str, Transform]) -> Transform:
    """Where the bone would be with no pose of its own; bones in between count as at rest."""
    carrier = next((parent for parent in bone.parent_recursive if parent.name in poses), None)
    if carrier is None:
        return _rest(bone)
    return poses[carrier.name] @ (_rest(carrier).inverse() @ _rest(bone))


def _rest(bone: PoseBone) -> Transform:
    return to_transform(np.array(bone.bone.matrix_local), 1.0)


def _continuous_eulers(rotations: Array, order: str) -> Array:
    eulers = [Euler((0, 0, 0), order)]
    for rotation in rotations.tolist():
        eulers.append(Matrix(rotation).to_euler(order, eulers[-1]))
    return np.array(eulers[1:])
