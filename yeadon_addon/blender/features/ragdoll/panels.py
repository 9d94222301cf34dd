"""The Ragdoll panel, and the way from the viewport to its preview."""

from typing import TYPE_CHECKING

from bpy.types import Context, Object

from ....errors import Severity
from ....simulation.ragdoll.engine import has_mujoco
from ....simulation.ragdoll.parts import FOLLOWERS, PARTS
from ...data import keys
from ...data.results import FALLS
from ...data.selection import active_armature, is_ragdoll
from ...data.settings import analysis
from ...data.settings.simulation import fields_of
from ...ui.lazy import LazyModule
from ...ui.panels import (
    FigurePanel,
    ResultPanel,
    draw_findings,
    draw_message,
    draw_own_frames,
    main_row,
    readable_armature,
)
from ...workflows.ragdoll.rigid_bodies.timing import starting_frame
from .aiming import shown_pushes

if TYPE_CHECKING:
    from ....reports.sketching.sketch import Sketch
    from ...workflows.ragdoll import previews
    from . import painting
else:
    previews = LazyModule("...workflows.ragdoll.previews", __package__)
    painting = LazyModule(".painting", __package__)

_FRAGILE = (
    "Remove it with its button, and bake it before you quit. Once you have changed a rigid body, "
    "deleting its parts by hand can crash Blender."
)
_NOT_HERE = (
    "This scene has no rigid body world. A linked copy cannot share one without crashing Blender, "
    "so bake the ragdoll in its first scene."
)


class YEADON_PT_ragdoll(FigurePanel):
    bl_label = "Ragdoll"
    page, tool = "MOTION", "RAGDOLL"
    bl_order = 70
    bl_options = set()

    def draw(self, context: Context) -> None:
        layout = self.layout
        if (armature := readable_armature(layout, context)) is None:
            return
        if is_ragdoll(armature):
            draw_message(layout, context, "It is a ragdoll of rigid bodies: see below.")
            return
        if not has_mujoco():
            text = "MuJoCo is not installed, or has no build for this computer. Use Rigid Bodies."
            draw_message(layout, context, text, Severity.WARNING)
            return
        self._draw_buttons(context, armature)
        layout.operator_menu_enum("yeadon.use_fall_preset", "preset", icon="PRESET")
        row = layout.row(align=True)
        row.operator("yeadon.add_push", icon="FORCE_FORCE")
        row.operator("yeadon.add_hold", icon="PINNED")
        layout.prop(fields_of(armature), "tone")
        layout.prop(analysis.fields_of(armature), "set_collection")

    def _draw_buttons(self, context: Context, armature: Object) -> None:
        layout, fields, result = self.layout, fields_of(armature), FALLS.of(armature)
        first = fields.frame_start if fields.use_frames else context.scene.frame_current
        column, text = layout.column(align=True), f"Simulate from Frame {first}"
        main_row(column).operator("yeadon.simulate_fall", text=text, icon="PLAY")
        row = column.row(align=True)
        row.enabled = result is not None and not fields.use_frames
        text = f"Again from Frame {result.value.falls[0].first_frame}" if result else "Again"
        row.operator("yeadon.simulate_fall", text=text, icon="FILE_REFRESH").again = True
        row = layout.row(align=True)
        bakes = row.row(align=True)
        bakes.enabled = result is not None and previews.fresh_take(context, armature) is not None
        bakes.operator("yeadon.bake_fall", text="Add Layer", icon="NLA")
        bakes.operator("yeadon.bake_fall", text="Flatten", icon="ACTION").flatten = True
        row.operator("yeadon.discard_fall", text="", icon="X")


class _DirectingPanel(FigurePanel):
    bl_parent_id = "YEADON_PT_ragdoll"

    @classmethod
    def applies(cls, context: Context) -> bool:
        armature = active_armature(context)
        return armature is not None and not is_ragdoll(armature) and has_mujoco()


class YEADON_PT_ragdoll_timing(_DirectingPanel):
    bl_label = "Timing"

    def draw(self, context: Context) -> None:
        layout, fields = self.layout, fields_of(active_armature(context))
        draw_own_frames(layout, fields)
        row = layout.row()
        row.prop(fields, "use_blend")
        row = row.row()
        row.active = fields.use_blend
        row.prop(fields, "blend_start")
        layout.prop(fields, "speed")


class YEADON_PT_ragdoll_parts(_DirectingPanel):
    bl_label = "Body Parts"

    def draw(self, context: Context) -> None:
        column, fields = self.layout.column(align=True), fields_of(active_armature(context))
        for part in FOLLOWERS:
            row = column.split(factor=0.68, align=True)
            tone = row.row(align=True)
            if part in PARTS:
                tone.active = not getattr(fields, f"follow_{part}") and fields.tone > 0
                tone.prop(fields, f"tone_{part}")
            else:
                tone.label(text="Pelvis")
            row.prop(fields, f"follow_{part}", toggle=True)


class YEADON_PT_ragdoll_forces(_DirectingPanel):
    bl_label = "Pushes and Holds"
    bl_options = set()

    @classmethod
    def applies(cls, context: Context) -> bool:
        if not super().applies(context):
            return False
        fields = fields_of(active_armature(context))
        return bool(fields.pushes or fields.holds)

    def draw(self, context: Context) -> None:
        layout, fields = self.layout, fields_of(active_armature(context))
        for index, push in enumerate(fields.pushes):
            column = layout.column(align=True)
            row = column.row(align=True)
            row.label(icon="FORCE_FORCE")
            row.prop(push, "part", text="")
            row.prop(push, "frame", text="")
            row.operator("yeadon.remove_push", text="", icon="X").index = index
            column.row(align=True).prop(push, "impulse", text="")
        for index, hold in enumerate(fields.holds):
            row = layout.row(align=True)
            row.label(icon="PINNED")
            for name in "part", "frame_start", "frame_end":
                row.prop(hold, name, text="")
            row.operator("yeadon.remove_hold", text="", icon="X").index = index


class YEADON_PT_ragdoll_rigid_bodies(FigurePanel):
    """One button before there is such a ragdoll, and three after."""

    bl_label = "Rigid Bodies"
    bl_parent_id = "YEADON_PT_ragdoll"

    def draw(self, context: Context) -> None:
        layout, record = self.layout, active_armature(context).get(keys.RAGDOLL)
        if record is None:
            draw_message(layout, context, "A limp ragdoll that meets Blender's own rigid bodies.")
            # The operator's own memory holds the options, so that the file need not.
            options = context.window_manager.operator_properties_last("yeadon.add_ragdoll")
            layout.prop(options, "use_floor")
            layout.prop(options, "damping")
            text = f"Add Ragdoll at Frame {starting_frame(context.scene)}"
            button = layout.operator("yeadon.add_ragdoll", text=text, icon="RIGID_BODY")
            button.use_floor, button.damping = options.use_floor, options.damping
            return
        draw_message(layout, context, f"Limp from frame {record['frame']}.")
        warning = _NOT_HERE if context.scene.rigidbody_world is None else _FRAGILE
        draw_message(layout, context, warning, Severity.WARNING)
        column = layout.column(align=True)
        column.operator("yeadon.simulate_ragdoll", icon="FILE_REFRESH")
        column.operator("yeadon.bake_ragdoll", icon="ACTION")
        column.operator("yeadon.remove_ragdoll", icon="X")


class YEADON_PT_ragdoll_result(ResultPanel):
    bl_parent_id = "YEADON_PT_ragdoll"
    results = FALLS

    def draw(self, context: Context) -> None:
        if (take := previews.fresh_take(context, active_armature(context))) is None:
            draw_message(self.layout, context, "Something has changed: simulate again.")
            return
        draw_message(self.layout, context, take.summary)
        draw_findings(self.layout, context, take.findings)


def paint_overlay(context: Context, sketch: "Sketch") -> None:
    armature = active_armature(context)
    if FALLS.of(armature) and (take := previews.fresh_take(context, armature)):
        painting.paint_take(take, context.scene.frame_current, sketch)
    if pushes := shown_pushes(context):
        painting.paint_pushes(context, armature, pushes, sketch)


CLASSES = (
    YEADON_PT_ragdoll,
    YEADON_PT_ragdoll_forces,
    YEADON_PT_ragdoll_timing,
    YEADON_PT_ragdoll_parts,
    YEADON_PT_ragdoll_rigid_bodies,
    YEADON_PT_ragdoll_result,
)
