"""Keeps each armature's last results while the file is open, and notices when they go stale."""

from array import array
from collections.abc import Callable
from dataclasses import dataclass, field
from os import urandom
from typing import TYPE_CHECKING, Any, Generic, TypeVar
from zlib import crc32

import bpy
from bpy.app.handlers import persistent
from bpy.types import ID, Action, Depsgraph, Object, Scene

from ...errors import YeadonError
from .compat import action_curves
from .overrides import is_own
from .selection import holders_of, props_of, set_members

if TYPE_CHECKING:
    from ...motion.analysis import Analysis
    from ...motion.flight.planning import Plan

_Value = TypeVar("_Value")
STALE_MARK = " (stale)"


# Subscript it only in quotes: `typing` caches the alias, which would keep `bpy` from being freed,
# and Blender's module then hangs at exit.
@dataclass
class Result(Generic[_Value]):
    """A `value` that rests on `inputs`, and on `sources` (by session ID) that may get `edited`."""

    value: _Value
    inputs: object
    sources: frozenset[int]  # actions, and the meshes of a set
    checksum: int  # of the actions' keys
    seconds: float  # that it took, if that is known
    edited: bool = False
    stamp: str = field(default_factory=lambda: urandom(8).hex())  # tells it from any other

    def is_stale(self, inputs: object) -> bool:
        return self.edited or inputs != self.inputs

    def check_keys(self) -> None:
        """A script can edit keys and change the frame before Blender tells of it."""
        self.edited |= self.checksum != _checksum(self.sources)


class Results(dict[int, "Result[_Value]"]):
    """One kind of result, by its armature's session ID. `first_step` says how to get one."""

    def __init__(self, first_step: str) -> None:
        self.first_step = first_step

    def of(self, armature: Object | None) -> "Result[_Value] | None":
        return self.get(armature.session_uid) if armature else None

    def fresh(self, armature: Object, read_inputs: Callable[[], object]) -> _Value | None:
        """The kept value, unless it is stale or its inputs can no longer be read."""
        if (result := self.of(armature)) is None:
            return None
        try:
            inputs = read_inputs()
        except YeadonError:
            return None
        return None if result.is_stale(inputs) else result.value

    def keep(self, armature: Object, value: _Value, inputs: object, seconds: float = 0.0) -> None:
        bpy.context.view_layer.update()  # or an earlier edit would be noticed after this
        sources = _sources_of(armature)
        self[armature.session_uid] = Result(value, inputs, sources, _checksum(sources), seconds)

    def discard(self, armature: Object) -> None:
        self.pop(armature.session_uid, None)


ANALYSES: "Results[Analysis]" = Results("Analyze the animation first")
PREVIEWS: "Results[Plan]" = Results("Preview the flight first")
REPAIRS: "Results[Any]" = Results("Press Make Physical first")  # of `repair.Proposal`
FALLS: "Results[Any]" = Results("Press Simulate first")  # of `ragdoll.previews.Take`
_ALL: "tuple[Results[Any], ...]" = ANALYSES, PREVIEWS, REPAIRS, FALLS


def discard_results(armature: Object) -> None:
    for results in _ALL:
        results.discard(armature)


@persistent  # type: ignore[untyped-decorator]
def _forget_all(*_: object) -> None:
    for results in _ALL:
        results.clear()


@persistent  # type: ignore[untyped-decorator]
def _notice_edits(scene: Scene, depsgraph: Depsgraph) -> None:
    updated = depsgraph.id_type_updated
    if not (any(_ALL) and (updated("ACTION") or updated("MESH"))):
        return
    changed = {update.id.original.session_uid for update in depsgraph.updates}
    for uid, result in [pair for results in _ALL for pair in results.items()]:
        if result.sources & changed and not result.edited:
            result.edited = True
            if result is ANALYSES.get(uid):
                for armature in (item for item in scene.objects if item.session_uid == uid):
                    mark_curves(armature)


def mark_curves(armature: Object) -> None:
    """Says in their object's name that they are of an earlier analysis."""
    curves = _curves_of(armature)
    if curves is not None and is_own(curves) and STALE_MARK not in curves.name:
        curves.name += STALE_MARK


def _curves_of(armature: Any) -> Any:
    return armature.yeadon_analysis.curves


def _sources_of(armature: Object) -> frozenset[int]:
    """The actions of the armature and of all that it refers to: parents, IK targets, drivers.

    Also the actions of its props, of whoever shares those and of its set, and the set's meshes.
    """
    users = bpy.data.user_map(key_types={"OBJECT", "ACTION"}, value_types={"OBJECT"})
    users.pop(_curves_of(armature), None)
    props, members = props_of(armature, bpy.context.scene), set_members(armature)
    reached: set[ID] = {armature, *props, *members, *(o for p in props for o in holders_of(p))}
    while found := {used for used in users.keys() - reached if users[used] & reached}:
        reached |= found
    actions = (item for item in reached if isinstance(item, Action))
    return frozenset(i.session_uid for i in (*actions, *(m.data for m in members if m.data)))


def _checksum(session_ids: frozenset[int]) -> int:
    total = 0
    for action in (action for action in bpy.data.actions if action.session_uid in session_ids):
        for curve in action_curves(action):
            keys = array("f", [0.0]) * (2 * len(curve.keyframe_points))
            curve.keyframe_points.foreach_get("co", keys)
            total = crc32(keys, total)
    return total


HOOKS = (
    (bpy.app.handlers.depsgraph_update_post, _notice_edits),
    (bpy.app.handlers.load_pre, _forget_all),
)
