"""Builds a rig, and reshapes one in place."""

import bpy
from bpy.types import Context, Object

from ....body.meshes import check_resolution
from ....formats.saved.definition import Definition
from ...data import keys, storage
from ...data.modes import alone, object_mode
from ...data.selection import select_only
from ...data.units import meters_per_unit
from ..solids import shape_solids
from .bones import rig_placement, segment_bones
from .limits import set_limits
from .shaping import shape_bones
from .soles import shape_soles


def create_rig(context: Context, definition: Definition) -> Object:
    """A new, selected rig in a collection of its own, standing at the origin."""
    name = definition.body.name
    check_resolution(definition.resolution)
    active = context.view_layer.objects.active
    if active is not None and active.mode != "OBJECT":
        bpy.ops.object.mode_set(mode="OBJECT")
    data = bpy.data.armatures.new(name)
    data.display_type = "STICK"
    armature = bpy.data.objects.new(name, data)
    armature.show_in_front = True
    unit = meters_per_unit(context.scene)
    with alone(context, armature):
        shape_bones(context, armature, definition.body, unit)
    collection = bpy.data.collections.new(name)
    collection.objects.link(armature)
    context.scene.collection.children.link(collection)
    select_only(context, armature)
    update(context, armature, definition)
    return armature


def update(context: Context, armature: Object, definition: Definition) -> None:
    """Fit the rig to `definition`, remaking what is missing. Animation and children stay."""
    body = definition.body
    check_resolution(definition.resolution)
    unit = meters_per_unit(context.scene)
    with object_mode(context):
        shape_bones(context, armature, body, unit)
        placement = rig_placement(body, segment_bones(armature))
        storage.store_mass_properties(armature, placement.bones, placement.inertias_in_bones)
        set_limits(armature, body, placement.bones, definition.joint_limits)
        shape_solids(armature, placement, definition.resolution, unit)
        shape_soles(armature, placement, unit)
    storage.store_definition(armature, definition, keys.GENERATED_RIG)
