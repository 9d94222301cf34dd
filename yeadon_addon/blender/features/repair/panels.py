"""The Make Physical panel, and the way from the viewport to its preview."""

from typing import TYPE_CHECKING

from bpy.types import Context

from ...data.results import REPAIRS
from ...data.selection import active_armature
from ...data.settings.repair import PARTS, fields_of
from ...ui.lazy import LazyModule
from ...ui.panels import (
    FigurePanel,
    ResultPanel,
    draw_findings,
    draw_message,
    draw_own_frames,
    main_row,
    readable_armature,
    with_labels_beside,
)

if TYPE_CHECKING:
    from ....reports.sketching.sketch import Sketch
    from ...animation import layers
    from ...workflows import repair
    from . import painting
else:
    layers = LazyModule("...animation.layers", __package__)
    repair = LazyModule("...workflows.repair", __package__)
    painting = LazyModule(".painting", __package__)


class YEADON_PT_repair(FigurePanel):
    bl_label = "Make Physical"
    page, tool = "MOTION", "REPAIR"
    bl_order = 65
    bl_options = set()

    def draw(self, context: Context) -> None:
        layout = self.layout
        armature = readable_armature(layout, context)
        if armature is None:
            return
        row = main_row(layout).split(factor=0.65, align=True)
        row.operator("yeadon.make_physical", icon="ONIONSKIN_ON")
        row.operator("yeadon.retime_jumps")
        proposal, row = repair.fresh_proposal(context, armature), layout.row(align=True)
        bakes = row.row(align=True)
        bakes.enabled = proposal is not None and not proposal.repair.failures
        bakes.operator("yeadon.bake_repair", text="Add Layer", icon="NLA")
        bakes.operator("yeadon.bake_repair", text="Flatten", icon="ACTION").flatten = True
        row.operator("yeadon.discard_repair", text="", icon="X")
        row = layout.row()
        row.enabled = bool(layers.layer_strips(armature))
        row.prop(armature, "yeadon_repair_influence")


class YEADON_PT_repair_settings(FigurePanel):
    bl_label = "What May Change"
    bl_parent_id = "YEADON_PT_repair"

    def draw(self, context: Context) -> None:
        layout, fields = self.layout, fields_of(active_armature(context))
        draw_own_frames(layout, fields)
        row = layout.row(align=True)
        row.operator("yeadon.add_pin", text="Keep Pose", icon="PINNED")
        row.operator("yeadon.add_pin", text="Keep Part", icon="BONE_DATA").whole_pose = False
        for index, pin in enumerate(fields.pins):
            row = layout.row(align=True)
            for name in "part", "frame_start", "frame_end":
                row.prop(pin, name, text="")
            row.operator("yeadon.remove_pin", text="", icon="X").index = index
        layout.label(text="Stiffness")
        column = with_labels_beside(layout).column(align=True)
        for part in PARTS:
            column.prop(fields, f"stiffness_{part}")


class YEADON_PT_repair_result(ResultPanel):
    bl_parent_id = "YEADON_PT_repair"
    results = REPAIRS

    def draw(self, context: Context) -> None:
        if (proposal := repair.fresh_proposal(context, active_armature(context))) is None:
            draw_message(self.layout, context, "Something has changed: press Make Physical again.")
            return
        draw_message(self.layout, context, proposal.repair.summary)
        draw_findings(self.layout, context, (*proposal.repair.failures, *proposal.findings))


def paint_overlay(context: Context, sketch: "Sketch") -> None:
    armature = active_armature(context)
    if armature and REPAIRS.of(armature) and (proposal := repair.fresh_proposal(context, armature)):
        painting.paint(context, armature, proposal.repair, sketch)


CLASSES = (YEADON_PT_repair, YEADON_PT_repair_settings, YEADON_PT_repair_result)
