"""The bones of a generated rig. The one place where segment axes become bone axes."""

from functools import cache, lru_cache
from typing import Any

import numpy as np
from bpy.types import Object

from ....body.body import Body
from ....body.segments import segmentation
from ....body.subject import subject_of
from ....character.placement import Placement
from ....mechanics.rotations import about_axis
from ....mechanics.transform import Transform
from ...data import keys
from ...data.bulk import read_matrices
from ...data.copies import original_bones
from ...data.matrices import to_transform

# A joint turns about the segment's x, then y, then z, which are the bone's X, Z and Y.
# Blender names an order from the last turn to the first.
EULER_ORDER = "YZX"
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
    """The name of each segment's bone, spare ones included, but not the user's copies."""
    return original_bones(armature, keys.SEGMENT)


def rig_placement(body: Body, names: dict[str, str]) -> Placement:
    """The body on a generated rig, whose `segment_bones` are `names`."""
    bones = tuple(names[segment] for segment in body.tree.names)
    return Placement(_subject_of(body), bones, bones_in_segments(len(bones)).inverse())


def bones_match(
    armature: Object, names: dict[str, str], body: Body, meters_per_unit: float, tolerance: float
) -> bool:
    """Whether the `segment_bones` in `names` are the body's, to `tolerance` times its stature."""
    if not names.keys() >= set(body.tree.names):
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
