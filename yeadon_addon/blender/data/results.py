"""Keeps each armature's last analysis while the file is open, and notices when it goes stale."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from bpy.app.handlers import persistent
from bpy.types import Depsgraph, Object, Scene

from .settings.analysis import fields_of

if TYPE_CHECKING:
    from ...motion.analysis import Analysis

_STALE_MARK = " (stale)"


@dataclass
class Result:
    """It rests on `inputs`, and on the `actions` (by session ID), which may since be `edited`."""

    analysis: "Analysis"
    inputs: object
    actions: frozenset[int]
    checksum: int  # of their keys
    edited: bool = False


_RESULTS: dict[int, Result] = {}


def result_of(armature: Object) -> Result | None:
    return _RESULTS.get(armature.session_uid)


def keep(armature: Object, result: Result) -> None:
    _RESULTS[armature.session_uid] = result


def forget(armature: Object) -> None:
    _RESULTS.pop(armature.session_uid, None)


@persistent  # type: ignore[untyped-decorator]
def forget_all(*_: object) -> None:
    _RESULTS.clear()


@persistent  # type: ignore[untyped-decorator]
def notice_edits(scene: Scene, depsgraph: Depsgraph) -> None:
    fresh = {uid: result for uid, result in _RESULTS.items() if not result.edited}
    if not fresh or not depsgraph.id_type_updated("ACTION"):
        return
    changed = {update.id.original.session_uid for update in depsgraph.updates}
    for uid, result in fresh.items():
        if result.actions & changed:
            result.edited = True
            _mark_curves(scene, uid)


def _mark_curves(scene: Scene, uid: int) -> None:
    for armature in scene.objects:
        curves = fields_of(armature).curves if armature.session_uid == uid else None
        if curves is not None and not curves.library:
            curves.name += _STALE_MARK
