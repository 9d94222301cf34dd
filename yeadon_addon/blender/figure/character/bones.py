"""Reads an armature's bones at rest."""

from typing import Any

import numpy as np
from bpy.types import Object, Scene

from ....character.mapping import BoneMapping
from ....character.skeleton import Skeleton
from ....character.standing import StandingPose
from ....errors import YeadonError
from ....formats.saved.attachment import parse_attachment
from ....mechanics.arrays import Array
from ...data import keys
from ...data.bulk import read_column, read_matrices
from ...data.matrices import to_transform
from ...data.units import meters_per_unit

_UNEVEN_SCALE = 1e-3


def bone_unit(armature: Object, scene: Scene) -> float:
    """The size in meters of one unit of an attached character's bones, as they are posed."""
    return object_unit(armature, scene) * stored_standing(armature).scale


def stored_standing(armature: Object) -> StandingPose:
    text = armature.get(keys.ATTACHMENT)
    return parse_attachment(str(text)).standing if text else StandingPose()


def object_unit(armature: Object, scene: Scene) -> float:
    """The size in meters of one unit of the armature's own space."""
    axes = np.array(armature.matrix_world)[:3, :3]
    scales = np.linalg.svd(axes, compute_uv=False)
    if np.linalg.det(axes) <= 0 or scales[0] - scales[-1] > _UNEVEN_SCALE * scales[0]:
        raise YeadonError(
            f"{armature.name} is scaled unevenly, mirrored or flattened, which distorts it as it "
            "moves. Apply its scale first (Object > Apply > Scale)."
        )
    return float(scales.mean()) * meters_per_unit(scene)


def world_axes(armature: Object) -> Array:
    return to_transform(np.array(armature.matrix_world), 1.0).rotation


def read_skeleton(armature: Object, unit: float) -> Skeleton:
    """The bones at rest, in the armature's axes, with its own unit taken as `unit` meters."""
    bones: Any = armature.data.bones  # Blender lists each parent before its children
    numbers = {name: number for number, name in enumerate(bones.keys())}
    return Skeleton(
        names=tuple(numbers),
        parents=tuple(numbers[bone.parent.name] if bone.parent else -1 for bone in bones),
        frames=to_transform(read_matrices(bones, "matrix_local"), unit),
        tails=read_column(bones, "tail_local", 3).astype(float) * unit,
        deform=read_column(bones, "use_deform", dtype=bool).ravel(),
    )


def object_bone(armature: Object) -> str:
    """The name by which a mapping puts the pelvis on the armature's object."""
    return armature.name + "_" * (armature.name in armature.pose.bones)


def mapped_skeleton(armature: Object, mapping: BoneMapping, unit: float) -> Skeleton:
    """As `read_skeleton`, with the object as the root if the mapping has the pelvis there."""
    skeleton, name = read_skeleton(armature, unit), object_bone(armature)
    return skeleton.with_root(name) if mapping.bones.get("pelvis") == (name,) else skeleton
