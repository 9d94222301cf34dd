"""Puts an analysis in the Graph Editor, on an object of its own, which exporters pass over.

It is a lattice, which FBX has no place for, in the collection that the glTF exporter leaves out.
"""

import bpy
import numpy as np
from bpy.types import Action, Context, FCurve, Object

from ...formats.motions.analysis_table import analysis_columns
from ...mechanics.arrays import Array, IntArray
from ...motion.analysis import Analysis
from ..animation.curves import write_keys
from ..data import compat, keys, unexported
from ..data.actions import action_of
from ..data.overrides import is_own
from ..data.results import ANALYSES, STALE_MARK
from ..data.settings.analysis import fields_of

# By how a column's name begins or ends. Only the first group is visible at first.
_GROUPS = {
    "Ground Force": ("grf_",),
    "Balance": ("zmp_", "balance_margin", "free_moment"),
    "Center of Mass": ("com_", "velocity_", "acceleration_"),
    "Momentum": ("h_", "p_"),
    "Inertia": ("ix", "iy", "iz"),
    "Energy": ("_energy",),
    "Contacts": ("_contact",),
    "Contact Forces": ("contact_", "_force_x", "_force_y", "_force_z"),
    "Centers of Pressure": ("_cop_x", "_cop_y", "_cop_z"),
    "Joint Reactions": ("_reaction_x", "_reaction_y", "_reaction_z"),
    "Joint Angles": ("_angle",),
    "Joint Torques": ("_torque",),
    "Joint Powers": ("_power",),
    "Joint Loads": ("_load",),
    "Back Load": ("l5s1_",),
}
_EDITORS = "GRAPH_EDITOR", "DOPESHEET_EDITOR"


def write_curves(context: Context, armature: Object) -> None:
    """Of its kept analysis, on an object and an action that are made if need be."""
    holder = _holder(context, armature)
    action = action_of(holder)
    if action is None or action.users > 1:
        compat.assign_action(holder, bpy.data.actions.new(f"{armature.name} Analysis"))
    update_curves(armature)


def update_curves(armature: Object) -> None:
    """Redraws those that it has. This adds and removes no data-block, so needs no step of undo."""
    result, holder = ANALYSES.of(armature), _own_holder(armature)
    action = action_of(holder) if holder else None
    if result is None or holder is None or action is None or action.users > 1:
        return
    # An undo can bring back the curves of an earlier analysis, which only the stamp tells.
    if action.get(keys.CURVES) != result.stamp or STALE_MARK in holder.name:
        holder.name = f"{armature.name} Analysis"
        _fill(holder, action, result.value)
        action[keys.CURVES] = result.stamp


def _fill(holder: Object, action: Action, analysis: Analysis) -> None:
    """A custom property for each column of the CSV, joined by a line where it is undefined."""
    former = {curve.data_path: curve for curve in compat.action_curves(action)}
    columns = analysis_columns(analysis)
    for number, (group, marks) in enumerate(_GROUPS.items()):
        for name in (name for name in columns if name.startswith(marks) or name.endswith(marks)):
            holder[name] = 0.0
            if curve := former.pop(f'["{name}"]', None):  # it stays as the user has set it up
                if curve.sampled_points:
                    curve.convert_to_keyframes(0, 1)
                curve.keyframe_points.clear()
            else:
                curve = compat.new_curve(action, f'["{name}"]', group=group)
                curve.hide = number > 0
            _sample(curve, analysis.motion.frame_numbers, columns[name])
    compat.remove_curves(action, set(former))
    compat.assign_action(holder, action)


def show_curves(context: Context, armature: Object) -> bool:
    """Selects their object. False if the screen has no editor that can show them."""
    holder = fields_of(armature).curves
    holder.hide_set(False)
    holder.select_set(True)
    areas = [a for kind in _EDITORS for a in context.screen.areas if a.type == kind]
    if areas and not bpy.app.background:
        areas[0].ui_type = "FCURVES"
        region = next(region for region in areas[0].regions if region.type == "WINDOW")
        with context.temp_override(area=areas[0], region=region):
            bpy.ops.graph.view_all()
    return bool(areas)


def remove_curves(armature: Object) -> None:
    if (holder := _own_holder(armature)) is not None:
        owned = action_of(holder), holder.data
        bpy.data.objects.remove(holder)
        bpy.data.batch_remove([block for block in owned if block and not block.users])
    unexported.remove_if_unused()


def _sample(curve: FCurve, frames: IntArray, values: Array) -> None:
    """Samples are drawn as a plain line, where keys would bury it in dots."""
    defined = np.isfinite(values)
    if defined.any() and not np.ptp(values[defined]):  # as for most regions, which touch nothing
        write_keys(curve, frames[:1], values[defined][:1])
    elif defined.any():
        write_keys(curve, frames[defined], values[defined])
        curve.convert_to_samples(int(frames[0]), int(frames[-1]) + 1)


def _holder(context: Context, armature: Object) -> Object:
    holder = _own_holder(armature)
    if holder is not None and holder.type == "EMPTY" and not holder.children:  # release 0.1's
        remove_curves(armature)
        holder = None
    if holder is None:
        point = bpy.data.lattices.new("Analysis")
        point.points_u = point.points_v = point.points_w = 1
        holder = fields_of(armature).curves = bpy.data.objects.new("Analysis", point)
        holder.hide_render = True
        holder[keys.CURVES] = True
    if holder not in context.scene.objects.values():
        context.scene.collection.objects.link(holder)
    unexported.keep_from_gltf([holder])
    return holder


def _own_holder(armature: Object) -> Object | None:
    """A duplicated rig begins with its original's."""
    holder = fields_of(armature).curves
    # Merely reading an object's settings would create them on it.
    analyzed = [other for other in bpy.data.objects if other.is_property_set("yeadon_analysis")]
    sharers = sum(fields_of(other).curves == holder for other in analyzed)
    return None if holder is None or not is_own(holder) or sharers > 1 else holder
