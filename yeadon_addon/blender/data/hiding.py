"""Hides objects so that Blender does not evaluate them, but never while the user is looking."""

from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager

from bpy.types import Object, Scene

_hidden: dict[ExitStack, tuple[Collection[Object], Scene]] = {}  # by the stack that shows them


@contextmanager
def hidden(objects: Collection[Object], scene: Scene) -> Iterator[None]:
    with ExitStack() as undo:
        _hidden[undo] = objects, scene
        try:
            _hide(undo)
            yield
        finally:
            del _hidden[undo]


@contextmanager
def slice_of_work() -> Iterator[None]:
    """What a paused job holds `hidden` is so only within this block, and shows between slices."""
    for undo in _hidden:
        _hide(undo)
    try:
        yield
    finally:
        for undo in reversed(_hidden):
            undo.close()


def _hide(undo: ExitStack) -> None:
    objects, scene = _hidden[undo]
    for layer in scene.view_layers:  # hiding deselects
        for target in set(layer.objects.selected).intersection(objects):
            undo.callback(target.select_set, True, view_layer=layer)
    for target in objects:
        target.hide_viewport = True
        undo.callback(setattr, target, "hide_viewport", False)
