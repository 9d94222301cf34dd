"""The add-on. The only package that imports bpy.

Each package in `features` is one feature, which lists what it adds to Blender:

- `CLASSES`: property groups, operators, menus and panels, in the order of registration;
- `PROPERTIES`: `(owner type, name, property)` triples;
- `MENU_ITEMS`: `(menu type, draw function)` pairs;
- `HANDLERS`: `(list in bpy.app.handlers, function)` pairs;
- `OVERLAYS`: functions that draw on a `Sketch` (see `overlay`) while a figure is active;
- `SCENE_OVERLAYS`: `(test, function)` pairs, which draw whenever the test of the context holds.
"""

import atexit
import pkgutil
from contextlib import ExitStack
from importlib import import_module
from types import ModuleType

import bpy

from . import features
from .ui import overlay

_registration = ExitStack()


def register() -> None:
    """All or nothing. Registering again, without unregistering, is harmless."""
    unregister()
    names = sorted(module.name for module in pkgutil.iter_modules(features.__path__))
    with ExitStack() as undo:
        for name in names:
            _register_feature(import_module(f".{name}", features.__name__), undo)
        overlay.start(undo)
        if not bpy.app.binary_path:  # as a Python module, Blender crashes at exit on a draw handler
            atexit.register(unregister)
            undo.callback(atexit.unregister, unregister)
        _registration.push(undo.pop_all())


def unregister() -> None:
    _registration.close()


def _register_feature(feature: ModuleType, undo: ExitStack) -> None:
    for blender_class in getattr(feature, "CLASSES", ()):
        bpy.utils.register_class(blender_class)
        undo.callback(bpy.utils.unregister_class, blender_class)
    for owner, name, definition in getattr(feature, "PROPERTIES", ()):
        setattr(owner, name, definition)
        undo.callback(delattr, owner, name)
    for target, function in (
        *getattr(feature, "MENU_ITEMS", ()),
        *getattr(feature, "HANDLERS", ()),
        *((overlay.PAINTERS, painter) for painter in getattr(feature, "OVERLAYS", ())),
        *((overlay.SCENE_PAINTERS, pair) for pair in getattr(feature, "SCENE_OVERLAYS", ())),
    ):
        target.append(function)
        undo.callback(target.remove, function)
