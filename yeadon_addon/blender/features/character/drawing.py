"""Lays out the character panel."""

from typing import Any

import bpy
from bpy.types import Context, Object, UILayout

from ....character.roles import CHAIN_ROLES, REQUIRED_ROLES, ROLES, role_label
from ....character.wording import place_of
from ....errors import Severity, YeadonError
from ....formats.saved.attachment import Setup
from ...data import keys
from ...data.actions import action_of
from ...data.followers import tagged_children
from ...data.overrides import is_own
from ...data.selection import has_body
from ...data.storage import stored_definition
from ...figure.character.fit_view import FAR, NEAR
from ...figure.character.meshes import character_meshes, likely_extras
from ...figure.character.reading import stored_attachment
from ...figure.character.setups import setup_findings, stored_setup
from ...ui.panels import draw_message, main_row, with_labels_beside
from .properties import CHAIN_FIELDS, field_name
from .selection import active_character

_LABEL_SHARE = 0.4
_GROUPS = {
    "Trunk": [role for role in ROLES if not role.endswith(("_l", "_r"))],
    "Left": [role for role in ROLES if role.endswith("_l")],
    "Right": [role for role in ROLES if role.endswith("_r")],
}


def draw_scan(layout: UILayout, context: Context) -> None:
    main_row(layout).operator("yeadon.attach", icon="ARMATURE_DATA")
    message = "If this mesh is a person in an A-pose or a T-pose, it gets a skeleton and a body."
    draw_message(layout, context, message)


def draw_character(layout: UILayout, context: Context, armature: Object) -> None:
    row = main_row(layout)
    if len(bpy.data.actions) > bool(action_of(armature)):  # there may be another to choose
        layout.prop(armature.yeadon_character, "clip")  # type: ignore[attr-defined]
    if not has_body(armature):
        row.operator("yeadon.attach", icon="ARMATURE_DATA")
        return
    row.operator("yeadon.attach", text="Attach Again")
    row.operator("yeadon.detach")
    layout.operator("yeadon.transfer_motion")
    _draw_views(layout, context, armature)
    try:
        if stored_setup(armature) != stored_attachment(armature).setup:
            message = "Attach again to use the changed bones or meshes."
            draw_message(layout, context, message, Severity.WARNING)
    except YeadonError as error:
        draw_message(layout, context, str(error), Severity.ERROR)


def draw_bones(layout: UILayout, context: Context, armature: Object) -> None:
    layout.operator("yeadon.recognize_bones", icon="VIEWZOOM")
    row = layout.row(align=True)
    row.operator("yeadon.import_mapping", text="Load", icon="FILEBROWSER")
    row.operator("yeadon.export_mapping", text="Save", icon="FILE_TICK")
    setup = _readable_setup(armature)
    if setup is None:
        return
    for finding in setup_findings(armature, setup.mapping):
        draw_message(layout, context, finding.message, finding.severity)
    for heading, roles in _GROUPS.items():
        column = layout.column(align=True)
        column.label(text=heading)
        for role in roles:
            count = len(setup.mapping.bones.get(role, ())) + 1 if role in CHAIN_ROLES else 1
            for position in range(min(count, CHAIN_FIELDS)):
                _draw_field(column, armature, role, field_name(role, position))


def draw_meshes(layout: UILayout, context: Context, armature: Object) -> None:
    meshes = [mesh.name for mesh in character_meshes(armature, context.scene)]
    if not meshes:
        message = "There is no mesh, so lengths come from the bones and girths are estimated."
        draw_message(layout, context, message)
        return
    setup = _readable_setup(armature)
    left_out = setup.left_out if setup else likely_extras(armature, context.scene)
    column = layout.column(align=True)
    for name in dict.fromkeys([*meshes, *left_out]):
        row = column.row()
        row.alignment = "LEFT"
        icon: Any = "CHECKBOX_DEHLT" if name in left_out else "CHECKBOX_HLT"
        toggle = row.operator(
            "yeadon.leave_out", text=name, icon=icon, emboss=False, translate=False
        )
        toggle.part, toggle.left_out = name, name not in left_out
    layout.operator("yeadon.leave_out", text="Leave Out a Part...")


def draw_choices(layout: UILayout, context: Context) -> None:
    settings = context.window_manager.operator_properties_last("yeadon.attach")
    column = with_labels_beside(layout)
    column.prop(settings, "sex")
    fields: Any = context.view_layer.objects.active
    for name in "age", "stature", "mass":
        heading = settings.bl_rna.properties[name].name
        # Zero stands for a value that is to be found, but would look like one that was not.
        row, is_known = column.row(heading=heading), getattr(settings, name) > 0
        if is_own(fields):  # or Blender would lock the checkbox
            row.prop(fields.yeadon_character, f"knows_{name}", text="" if is_known else "Known")
        if is_known or not is_own(fields):
            row.prop(settings, name, text="")
    column.prop(settings, "any_size")
    column.prop(settings, "up")
    if has_body(active_character(context)):
        draw_message(layout, context, "Attach Again applies these.")


def _draw_views(layout: UILayout, context: Context, armature: Object) -> None:
    rings, fit = (tagged_children(armature, key) for key in (keys.RING, keys.FIT))
    row = layout.row(align=True)
    for operator, shown in (
        ("yeadon.show_solids", bool(tagged_children(armature, keys.SOLID))),
        ("yeadon.show_fit", bool(fit)),
        ("yeadon.show_rings", bool(rings)),
    ):
        icon: Any = "HIDE_OFF" if shown else "HIDE_ON"
        row.operator(operator, icon=icon, depress=shown).show = not shown
    row = layout.row(align=True)
    row.enabled = bool(rings)
    row.operator("yeadon.measure_rings")
    row.operator("yeadon.measure_rings", text="", icon="LOOP_BACK").reset = True
    if rings:
        moved = [place_of(level) for level, ring in rings.items() if ring.location.z]
        hint = f"Moved: {', '.join(moved)}." if moved else "Click a ring; G slides it."
        draw_message(layout, context, hint)
    if fit:
        near, far = (
            1000 * limit * stored_definition(armature).body.stature for limit in (NEAR, FAR)
        )
        legend = (
            f"White is within {near:.0f} mm of the skin. Blue is inside it and orange outside; "
            f"dark blue and red are over {far:.0f} mm off."
        )
        draw_message(layout, context, legend)


def _draw_field(layout: UILayout, armature: Any, role: str, field: str) -> None:
    name = getattr(armature.yeadon_character, field)
    row = layout.split(factor=_LABEL_SHARE, align=True)
    row.alert = name not in armature.data.bones and (bool(name) or role in REQUIRED_ROLES)
    row.label(text=role_label(field.removesuffix("_l").removesuffix("_r")))
    row.prop(armature.yeadon_character, field, text="")


def _readable_setup(armature: Object) -> Setup | None:
    try:
        return stored_setup(armature)
    except YeadonError:
        return None
