"""Which armature the user means."""

from bpy.types import Context, Object, Scene

from . import keys
from .overrides import counterpart


def has_body(candidate: Object | None) -> bool:
    return bool(candidate and candidate.type == "ARMATURE" and candidate.get(keys.VERSION))


def is_generated(armature: Object) -> bool:
    return armature.get(keys.KIND) == keys.GENERATED_RIG


def is_ragdoll(candidate: Object | None) -> bool:
    return bool(candidate and candidate.get(keys.RAGDOLL))


def owning_armature(candidate: Object | None) -> Object | None:
    """The armature with a body that `candidate` is, hangs from, is skinned to or is a prop of."""
    while candidate is not None and not has_body(candidate):
        owners = _carrier(candidate), candidate.find_armature()
        bodies = (owner for owner in owners if isinstance(owner, Object) and has_body(owner))
        # A prop's reference keeps a deleted armature in the file.
        candidate = next((body for body in bodies if body.users_collection), candidate.parent)
    return candidate


def props_of(armature: Object, scene: Scene) -> list[Object]:
    props = (member for member in scene.objects if _carrier(member) == armature)
    return sorted(props, key=lambda prop: prop.name)


def active_armature(context: Context) -> Object | None:
    return owning_armature(context.view_layer.objects.active)


def select_only(context: Context, chosen: Object) -> None:
    for other in list(context.view_layer.objects.selected):
        other.select_set(False)
    chosen.select_set(True)
    context.view_layer.objects.active = chosen


def _carrier(prop: Object) -> Object | None:
    armature = prop.get(keys.PROP)
    return counterpart(armature, prop) if isinstance(armature, Object) else None
