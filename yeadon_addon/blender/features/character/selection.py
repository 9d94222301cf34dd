"""Which character the user means, whether or not it has a body yet."""

from bpy.types import Context, Object

from ...data.selection import active_armature, is_generated


def active_character(context: Context) -> Object | None:
    """The user's armature that the active object is, hangs from or is skinned to."""
    candidate = active_armature(context) or context.view_layer.objects.active
    while candidate is not None and candidate.type != "ARMATURE":
        candidate = candidate.find_armature() or candidate.parent
    return None if candidate is None or is_generated(candidate) else candidate
