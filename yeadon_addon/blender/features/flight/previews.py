"""Keeps each armature's preview until it is baked, or until what it rests on changes."""

from typing import TYPE_CHECKING

from bpy.app.handlers import persistent
from bpy.types import Action, Depsgraph, Object, Scene

from ...data.selection import owning_armature

if TYPE_CHECKING:
    from ...workflows.flight import Plan

_PLANS: dict[int, "Plan"] = {}


def plan_of(armature: Object | None) -> "Plan | None":
    return _PLANS.get(armature.session_uid) if armature else None


def keep(armature: Object, plan: "Plan") -> None:
    _PLANS[armature.session_uid] = plan


def discard(armature: Object) -> None:
    _PLANS.pop(armature.session_uid, None)


@persistent  # type: ignore[untyped-decorator]
def discard_all(*_: object) -> None:
    _PLANS.clear()


@persistent  # type: ignore[untyped-decorator]
def notice_edits(scene: Scene, depsgraph: Depsgraph) -> None:
    """An action matters to whatever is updated with it, such as a rig through its IK target."""
    changed = [update.id.original for update in depsgraph.updates] if _PLANS else []
    if any(isinstance(item, Action) for item in changed):
        for item in changed:
            if isinstance(item, Object) and (armature := owning_armature(item)):
                discard(armature)
