"""Borrows Blender's modes, and gives the user's mode and selection back."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import bpy
from bpy.types import Armature, Context, Object

from ...errors import YeadonError


@contextmanager
def object_mode(context: Context) -> Iterator[None]:
    """Leaves Edit Mode and the like, which keep copies of the data. Pose Mode keeps none."""
    active = context.view_layer.objects.active
    with ExitStack() as restore:
        if active is not None and active.mode not in {"OBJECT", "POSE"}:
            restore.callback(_set_mode, context, active, active.mode)
            _set_mode(context, active, "OBJECT")
        yield


@contextmanager
def editing_bones(context: Context, armature: Object) -> Iterator[Any]:
    """The armature's edit bones, even if it is hidden or something else is active."""
    objects = context.view_layer.objects
    with ExitStack() as restore:
        restore.callback(setattr, objects, "active", objects.active)
        if armature.name not in objects:
            raise YeadonError(f"{armature.name} is not in this view layer, so it cannot change.")
        _reveal(armature, restore)
        # Other selected armatures would enter Edit Mode too.
        for other in [o for o in objects.selected if o.type == "ARMATURE" and o != armature]:
            other.select_set(False)
            restore.callback(other.select_set, True)
        mode = armature.mode
        _set_mode(context, armature, "EDIT")
        restore.callback(_set_mode, context, armature, mode)
        data = armature.data
        assert isinstance(data, Armature)
        restore.callback(setattr, data, "use_mirror_x", data.use_mirror_x)
        data.use_mirror_x = False
        yield data.edit_bones


@contextmanager
def alone(context: Context, new: Object) -> Iterator[None]:
    """A scene of its own for a `new` object, since each change of mode evaluates a whole scene."""
    scene = bpy.data.scenes.new("Yeadon")
    try:
        scene.collection.objects.link(new)
        scene.view_layers[0].update()
        with context.temp_override(scene=scene, view_layer=scene.view_layers[0]):
            yield
    finally:
        bpy.data.scenes.remove(scene)


def _reveal(armature: Object, restore: ExitStack) -> None:
    if armature.hide_viewport:
        armature.hide_viewport = False
        restore.callback(setattr, armature, "hide_viewport", True)
    if armature.hide_get():
        armature.hide_set(False)
        restore.callback(armature.hide_set, True)


def _set_mode(context: Context, target: Object, mode: Any) -> None:
    context.view_layer.objects.active = target
    with context.temp_override(active_object=target, object=target):
        try:
            bpy.ops.object.mode_set(mode=mode)
        except RuntimeError as error:
            raise YeadonError(f"{target.name} cannot be edited now: {error}") from error
