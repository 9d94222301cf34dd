"""Keeps the user's objects in place on a rig's bones while the number of segments changes."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from bpy.types import Object
from mathutils import Matrix

from ...data import keys


@contextmanager
def keeping_hangers(armature: Object, removed: set[str]) -> Iterator[None]:
    """Objects on the `removed` bones move to the nearest that stays, until theirs is back."""
    bones: Any = armature.data.bones
    children = [c for c in armature.children if c.parent_type == "BONE" and c.parent_bone in bones]
    hangers = [
        (child, _tail(bones[child.parent_bone]))
        for child in children
        if not (child.get(keys.SOLID) or child.get(keys.SOLE))
    ]
    for child, _ in hangers:
        if child.parent_bone in removed:
            child[keys.HUNG_FROM] = child.get(keys.HUNG_FROM, child.parent_bone)
    # Our own too: Blender prints a warning for each object whose bone is gone.
    for child in children:
        if child.parent_bone in removed:
            ancestors = bones[child.parent_bone].parent_recursive
            _hang(child, next(bone.name for bone in ancestors if bone.name not in removed))
    yield
    bones = armature.data.bones
    for child, tail in hangers:
        if home := bones.get(child.get(keys.HUNG_FROM, "")):
            del child[keys.HUNG_FROM]
            if bones[child.parent_bone] in home.parent_recursive:  # or the user has moved it since
                _hang(child, home.name)
        if (moved := _tail(bones[child.parent_bone])) != tail:
            child.matrix_parent_inverse = moved.inverted() @ tail @ child.matrix_parent_inverse


def _hang(child: Object, bone: str) -> None:
    inverse = child.matrix_parent_inverse.copy()  # which setting the bone clears
    child.parent_bone, child.matrix_parent_inverse = bone, inverse


def _tail(bone: Any) -> Matrix:
    """What Blender parents to, at rest."""
    return bone.matrix_local @ Matrix.Translation((0.0, bone.length, 0.0))
