"""The kinds of figure, and what each does to be read and to be changed."""

from collections.abc import Callable
from typing import NamedTuple

from bpy.types import Context, Object, Scene

from ...errors import YeadonError
from ...formats.saved.definition import Definition
from ..data import keys
from ..data.evaluation import evaluating
from ..data.overrides import remember
from ..data.selection import active_armature, props_of
from ..data.storage import check_editable, check_version
from .character import attaching
from .character.reading import figure as character_figure
from .figure import Figure
from .props import add_props
from .rig import build, reading


class _Kind(NamedTuple):
    figure: Callable[[Object, Scene], Figure]
    update: Callable[[Context, Object, Definition], None]


_KINDS = {
    keys.GENERATED_RIG: _Kind(reading.figure, build.update),
    keys.ATTACHED_CHARACTER: _Kind(character_figure, attaching.update),
}


def figure_of(armature: Object, scene: Scene) -> Figure:
    """Raises `YeadonError`, with the remedy, if the armature no longer is its body."""
    return add_props(_kind(armature).figure(armature, scene), scene)


def current_figure(context: Context, armature: Object) -> Figure:
    """The figure after evaluating it, even if it or a prop is hidden. Not for use while drawing."""
    with evaluating([armature, *props_of(armature, context.scene)], meshes=True):
        context.view_layer.update()
        return figure_of(armature, context.scene)


def active_figure(context: Context) -> Figure:
    armature = active_armature(context)
    if armature is None:
        raise YeadonError("Select a rig that has a Yeadon body.")
    return current_figure(context, armature)


def update_figure(context: Context, armature: Object, definition: Definition) -> None:
    """Give the armature the body of `definition`, or raise and change nothing."""
    kind = _kind(armature)
    check_editable(armature)
    with evaluating([armature]):
        kind.update(context, armature, definition)
    remember()


def _kind(armature: Object) -> _Kind:
    check_version(armature)
    name = str(armature.get(keys.KIND))
    if name not in _KINDS:
        raise YeadonError(f"{armature.name} has an unknown {keys.KIND}: {name!r}.")
    return _KINDS[name]
