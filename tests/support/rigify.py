"""A generated Rigify human, made once for all tests, since generating takes many seconds."""

import tempfile
from functools import cache
from pathlib import Path

import addon_utils
import bpy

from yeadon_addon.blender.headless.blend_files import new_blend, open_blend, quietly, save_blend


@cache
def _folder():
    return tempfile.TemporaryDirectory(prefix="yeadon-rigify-")


def add_metarig(kind="human"):
    """In a new file."""
    new_blend()
    with quietly():
        addon_utils.enable("rigify", default_set=True)
        getattr(bpy.ops.object, f"armature_{kind}_metarig_add")()
    return bpy.context.object


@cache
def rigify_file():
    """A .blend with `metarig` and `rig`, and no body. The first call replaces the open file."""
    add_metarig()
    with quietly():
        bpy.ops.pose.rigify_generate()
    path = Path(_folder().name) / "rigify.blend"
    save_blend(path)
    return path


def open_rigify():
    """The generated rig, active, in a fresh copy of its file."""
    context = open_blend(rigify_file())
    context.view_layer.objects.active = bpy.data.objects["rig"]
    return context.view_layer.objects.active
