"""Registers the add-on. Each package in `features` lists what it adds, for `register_listed`."""

import atexit
import pkgutil
from contextlib import ExitStack
from importlib import import_module

import bpy

from . import features
from .data import copies, results, unkeyed
from .data.registration import register_listed
from .data.settings import register_settings
from .ui import overlay

_registration = ExitStack()


def register() -> None:
    """All or nothing. Registering again, without unregistering, is harmless."""
    unregister()
    with ExitStack() as undo:
        undo.push(register_settings())
        for module in copies, results, unkeyed:
            register_listed(module, undo)
        for name in sorted(module.name for module in pkgutil.iter_modules(features.__path__)):
            register_listed(import_module(f".{name}", features.__name__), undo)
        overlay.start(undo)
        if not bpy.app.binary_path:  # as a Python module, Blender crashes at exit on a draw handler
            atexit.register(unregister)
            undo.callback(atexit.unregister, unregister)
        _registration.push(undo.pop_all())
    _catch_up()


def _catch_up() -> None:
    """Blender hides the open file from an add-on that is being enabled.

    So this asks for an update, on which our handlers restore the bodies of linked characters.
    """
    for window in bpy.context.window_manager.windows:
        window.scene.update_tag()


def unregister() -> None:
    _registration.close()
