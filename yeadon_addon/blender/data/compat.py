"""What differs between the Blender versions that we support."""

from typing import Any

import bpy
from bpy.types import Action, FCurve, Material, Object, World

_HAS_ACTION_SLOTS = bpy.app.version >= (4, 4, 0)
# Without this option, newer versions mark a path that starts with "//" as an error.
PATH_OPTIONS: set[Any] = {"PATH_SUPPORTS_BLEND_RELATIVE"} if bpy.app.version >= (4, 5, 0) else set()
# The handlers that run once data is linked or appended. Blender 4.2 has none.
AFTER_APPENDING = (
    [bpy.app.handlers.blend_import_post] if hasattr(bpy.app.handlers, "blend_import_post") else []
)


def action_curves(action: Action) -> list[FCurve]:
    if not _HAS_ACTION_SLOTS:
        return list(action.fcurves)
    strips: list[Any] = [strip for layer in action.layers for strip in layer.strips]
    return [curve for strip in strips for bag in strip.channelbags for curve in bag.fcurves]


def assign_action(target: Object, action: Action | None) -> None:
    animation = target.animation_data or target.animation_data_create()
    animation.action = action
    if _HAS_ACTION_SLOTS and action and animation.action_slot is None:
        animation.action_slot = next(iter(animation.action_suitable_slots), None)


def match_slot(action: Action, target: Object) -> None:
    """Name our action's slot as the object's is, since Blender switches actions by that name."""
    if _HAS_ACTION_SLOTS and action.slots:
        slot = target.animation_data.action_slot if target.animation_data else None
        action.slots[0].name_display = slot.name_display if slot else target.name


def new_curve(action: Action, data_path: str, index: int = 0, group: str = "") -> FCurve:
    """A curve of an action for one object, which need not be assigned yet."""
    if not _HAS_ACTION_SLOTS:
        return action.fcurves.new(data_path, index=index, action_group=group)
    slot = action.slots[0] if action.slots else action.slots.new("OBJECT", action.name)
    layer = action.layers[0] if action.layers else action.layers.new("Layer")
    strip: Any = layer.strips[0] if layer.strips else layer.strips.new(type="KEYFRAME")
    bag = strip.channelbag(slot, ensure=True)
    curve = bag.fcurves.new(data_path, index=index)
    if group:
        curve.group = bag.groups.get(group) or bag.groups.new(group)
    return curve


def copy_own_action(target: Object) -> Action:
    """A copy of its action, without the slots that animate other things."""
    animation = target.animation_data
    action = animation.action.copy()
    if _HAS_ACTION_SLOTS:
        own = animation.action_slot and animation.action_slot.identifier
        for slot in [slot for slot in action.slots if slot.identifier != own]:
            action.slots.remove(slot)
    return action


def remove_curves(action: Action, data_paths: set[str]) -> None:
    holders: list[Any] = [action]
    if _HAS_ACTION_SLOTS:
        strips: list[Any] = [strip for layer in action.layers for strip in layer.strips]
        holders = [bag for strip in strips for bag in strip.channelbags]
    for holder in holders:
        for path in data_paths:  # Blender searches a control rig's thousands of curves quicker
            for index in range(4):
                if (curve := holder.fcurves.find(path, index=index)) is not None:
                    holder.fcurves.remove(curve)


def shader_node(owner: Material | World, node_type: str) -> Any:
    """The default shader node of a new material or world."""
    if bpy.app.version < (5, 0, 0):
        owner.use_nodes = True
    return next(node for node in owner.node_tree.nodes if node.type == node_type)
