"""Registers what a module lists, in a way that can be taken back."""

from contextlib import ExitStack
from types import ModuleType
from typing import Any

import bpy

# For a property on an object. Without it, a library override can neither edit nor save it.
OVERRIDABLE: Any = {"LIBRARY_OVERRIDABLE"}


def register_listed(module: ModuleType, undo: ExitStack) -> None:
    """Add these lists of the module to Blender, where it has them.

    - `CLASSES`: property groups, operators, menus and panels, in the order of registration.
    - `PROPERTIES`: `(owner type, name, property group or property)` triples.
    - `HOOKS`: `(target, item)` pairs, where the target is a menu type, a list in
      `bpy.app.handlers`, or a list of painters in `ui.overlay`.
    """
    for blender_class in getattr(module, "CLASSES", ()):
        bpy.utils.register_class(blender_class)
        undo.callback(bpy.utils.unregister_class, blender_class)
    for owner, name, kind in getattr(module, "PROPERTIES", ()):
        setattr(
            owner, name, bpy.props.PointerProperty(type=kind) if isinstance(kind, type) else kind
        )
        undo.callback(delattr, owner, name)
    for target, item in getattr(module, "HOOKS", ()):
        target.append(item)
        undo.callback(target.remove, item)
