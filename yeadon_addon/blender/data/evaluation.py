"""Has Blender evaluate objects that it would skip, without changing what the user has hidden."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import bpy
from bpy.types import Object

from .compat import action_curves


def may_be_skipped(target: Object) -> bool:
    """Blender leaves an object as it last was if it is disabled, or its collection is excluded."""
    animation: Any = target.animation_data
    if not target.visible_get():
        return True
    if animation is None:
        return False
    strips: list[Any] = [strip for track in animation.nla_tracks for strip in track.strips]
    actions = [user.action for user in (animation, *strips) if user.action]
    curves = [*animation.drivers, *(curve for action in actions for curve in action_curves(action))]
    return any(curve.data_path == "hide_viewport" for curve in curves)


@contextmanager
def evaluating(objects: Iterable[Object], meshes: bool = False) -> Iterator[None]:
    """Within the block, their places and poses, and if asked their `meshes`, follow the frame.

    Blender evaluates whatever a visible object depends on, so an empty mesh depends on them.
    """
    skipped = [target for target in objects if may_be_skipped(target)]
    if not skipped:
        yield
        return
    mesh = bpy.data.meshes.new("Yeadon probe")
    probe: Any = bpy.data.objects.new(mesh.name, mesh)
    try:
        for target in skipped:
            probe.constraints.new("COPY_LOCATION").target = target
            if target.type == "ARMATURE":
                skinning = probe.modifiers.new("Pose", "ARMATURE")
                skinning.object, skinning.use_bone_envelopes = target, True  # so on every bone
            elif target.type == "MESH" and meshes:
                probe.modifiers.new("Mesh", "MESH_DEFORM").object = target
        bpy.context.scene.collection.objects.link(probe)
        bpy.context.view_layer.update()
        yield
    finally:
        bpy.data.batch_remove([probe, mesh])
