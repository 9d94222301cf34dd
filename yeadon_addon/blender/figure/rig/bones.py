"""The bones of a generated rig. The one place where segment axes become bone axes."""

from functools import cache, lru_cache
from typing import Any

import numpy as np
from bpy.types import Context, Object
from mathutils import Matrix

from ....body.body import Body
from ....body.naming import bone_name
from ....body.segments import Segment, segmentation
from ....body.subject import subject_of
from ....character.placement import Placement
from ....mechanics.arrays import Array
from ....mechanics.rotations import about_axis
from ....mechanics.transform import Transform
from ...data import keys
from ...data.bulk import read_matrices
from ...data.followers import make_data_own
from ...data.matrices import to_matrices, to_transform
from ...data.modes import editing_bones

# A joint turns about the segment's x, then y, then z, which are the bone's X, Z and Y.
# Blender names an order from the last turn to the first.
EULER_ORDER = "YZX"
_SINGLE_PRECISION = 1e-6
_AXIS_TOLERANCE = 1e-4
_subject_of = lru_cache(maxsize=256)(subject_of)


@cache
def bones_in_segments(count: int) -> Transform:
    """Each bone's frame in its segment's: X is kept, and Y runs along the segment."""
    turns = [segment.direction * np.pi / 2 for segment in segmentation(count)]
    return Transform.of(about_axis((1, 0, 0), turns).round())


@lru_cache(maxsize=16)
def rest_frames(body: Body) -> Transform:
    """The bones in the armature's space, whose origin is on the floor."""
    lift = Transform.of(translation=(0.0, 0.0, body.root_height))
    return lift @ body.segment_frames() @ bones_in_segments(body.options.segments)


def segment_bones(armature: Object) -> dict[str, str]:
    """Each segment's bone by name. Of copies that the user made, the original comes first."""
    bones: Any = armature.data.bones
    tagged = [(bone.name, segment) for bone in bones if (segment := bone.get(keys.SEGMENT))]
    return {segment: name for name, segment in sorted(tagged, reverse=True)}


def rig_placement(body: Body, names: dict[str, str]) -> Placement:
    """The body on a generated rig, whose `segment_bones` are `names`."""
    bones = tuple(names[segment] for segment in body.tree.names)
    return Placement(_subject_of(body), bones, bones_in_segments(len(bones)).inverse())


def bones_match(
    armature: Object, names: dict[str, str], body: Body, meters_per_unit: float, tolerance: float
) -> bool:
    """Whether the `segment_bones` in `names` are the body's, to `tolerance` times its stature."""
    if set(names) != set(body.tree.names):
        return False
    bones: Any = armature.data.bones
    order = [bones.find(names[name]) for name in body.tree.names]
    actual = to_transform(read_matrices(bones, "matrix_local")[order], meters_per_unit)
    lengths = np.array([bones[index].length for index in order]) * meters_per_unit
    expected = rest_frames(body)
    reach = tolerance * body.stature
    return bool(
        np.abs(actual.translation - expected.translation).max() < reach
        and np.abs(lengths - body.segment_lengths).max() < reach
        and np.abs(actual.rotation - expected.rotation).max() < _AXIS_TOLERANCE
    )


def shape_bones(context: Context, armature: Object, body: Body, meters_per_unit: float) -> None:
    """Add, move and remove bones to fit the body. Bones that the user added stay."""
    make_data_own(armature)
    if bones_match(armature, segment_bones(armature), body, meters_per_unit, _SINGLE_PRECISION):
        return
    names = segment_bones(armature)
    added = [segment for segment in body.segments if segment.name not in names]
    surplus = [bone for segment, bone in names.items() if segment not in body.tree.names]
    moved = _rehang_children(context, armature, surplus)
    matrices = to_matrices(rest_frames(body), meters_per_unit)
    with editing_bones(context, armature) as edit_bones:
        for name in surplus:
            edit_bones.remove(edit_bones[name])
        for segment in added:
            names[segment.name] = edit_bones.new(bone_name(segment)).name
            edit_bones[names[segment.name]][keys.SEGMENT] = segment.name
        lengths = body.segment_lengths / meters_per_unit
        for segment, matrix, length in zip(body.segments, matrices, lengths, strict=True):
            parent = edit_bones[names[segment.parent]] if segment.parent else None
            _place(edit_bones[names[segment.name]], parent, segment, matrix, length)
    for segment in added:
        pose_bone = armature.pose.bones[names[segment.name]]
        pose_bone.lock_location = (segment.parent is not None,) * 3
        pose_bone.lock_scale = (True, True, True)
    if moved:
        context.view_layer.update()
        for child, world in moved:
            child.matrix_world = world


def _place(bone: Any, parent: Any, segment: Segment, matrix: Array, length: float) -> None:
    bone.use_connect = False
    bone.head = matrix[:3, 3]
    bone.tail = matrix[:3, 3] + length * matrix[:3, 1]
    bone.align_roll(matrix[:3, 2])
    if parent is not None:  # the root keeps any parent that the user gave it
        bone.parent = parent
        # A limb's first bone starts beside the torso; every other continues its parent.
        bone.use_connect = segment.solids[0].number > 1


def _rehang_children(
    context: Context, armature: Object, removed_bones: list[str]
) -> list[tuple[Object, Matrix]]:
    """Move the user's objects from bones that go to the nearest that stay; say where they were."""
    if not removed_bones:
        return []
    context.view_layer.update()
    moved = []
    for child in armature.children:
        ours = child.get(keys.SOLID) or child.get(keys.SOLE)
        if child.parent_type == "BONE" and child.parent_bone in removed_bones and not ours:
            moved.append((child, child.matrix_world.copy()))
            ancestors = armature.pose.bones[child.parent_bone].parent_recursive
            child.parent_bone = next(b.name for b in ancestors if b.name not in removed_bones)
    return moved
