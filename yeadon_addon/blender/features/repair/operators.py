"""The buttons of the Make Physical panel."""

from typing import TYPE_CHECKING

from bpy.props import BoolProperty, IntProperty
from bpy.types import Context

from ....errors import YeadonError
from ....steps import Steps
from ...data.results import REPAIRS
from ...data.settings.repair import fields_of
from ...ui.jobs import Job
from ...ui.lazy import LazyModule
from ...ui.operators import FigureOperator, ResultOperator

if TYPE_CHECKING:
    from ...workflows import repair, retiming, supports
else:
    repair = LazyModule("...workflows.repair", __package__)
    retiming = LazyModule("...workflows.retiming", __package__)
    supports = LazyModule("...workflows.supports", __package__)


class YEADON_OT_make_physical(FigureOperator, Job):
    """Find the smallest change that makes the animation possible, and show it as a ghost"""

    bl_idname = "yeadon.make_physical"
    bl_label = "Make Physical"
    bl_options = {"REGISTER"}

    def steps(self, context: Context) -> Steps[None]:
        proposal = yield from repair.preview(context)
        self.report({"INFO"}, proposal.repair.summary)
        self.report_findings((*proposal.findings, *proposal.repair.failures))


class YEADON_OT_bake_repair(ResultOperator, Job):
    """Add the preview as a layer over your animation, which stays as it is"""

    bl_idname = "yeadon.bake_repair"
    bl_label = "Bake"
    results = REPAIRS

    flatten: BoolProperty(
        name="Flatten", description="Write a new action instead of a layer", options={"SKIP_SAVE"}
    )

    def steps(self, context: Context) -> Steps[None]:
        self.report_findings((yield from repair.bake_preview(context, self.flatten)))


class YEADON_OT_discard_repair(ResultOperator):
    """Put the preview away without baking it"""

    bl_idname = "yeadon.discard_repair"
    bl_label = "Discard Preview"
    bl_options = {"REGISTER"}
    results = REPAIRS

    def run(self, context: Context) -> None:
        REPAIRS.discard(self.armature(context))


class YEADON_OT_retime_jumps(FigureOperator, Job):
    """Give each false jump the duration that keeps its height, in a copy of your action"""

    bl_idname = "yeadon.retime_jumps"
    bl_label = "Retime"

    def steps(self, context: Context) -> Steps[None]:
        self.report({"INFO"}, str((yield from retiming.retime_active(context))))


class YEADON_OT_add_pin(FigureOperator):
    """Keep this frame's pose, or the active bone's part, in the preview range if there is one"""

    bl_idname = "yeadon.add_pin"
    bl_label = "Pin"

    whole_pose: BoolProperty(
        name="Whole Pose", description="Not just one part", default=True, options={"SKIP_SAVE"}
    )

    def run(self, context: Context) -> None:
        scene, armature = context.scene, self.armature(context)
        part = "POSE" if self.whole_pose else supports.active_region(context, armature)
        if part is None:
            raise YeadonError("Select a bone of the part to keep, in Pose Mode.")
        pin = supports.add_row(armature, fields_of(armature).pins)
        pin.part = part
        pin.frame_start = pin.frame_end = scene.frame_current
        if scene.use_preview_range:
            pin.frame_start, pin.frame_end = scene.frame_preview_start, scene.frame_preview_end


class YEADON_OT_remove_pin(FigureOperator):
    """Let this change again"""

    bl_idname = "yeadon.remove_pin"
    bl_label = "Remove Pin"
    bl_options = {"INTERNAL", "UNDO"}

    index: IntProperty(name="Index", description="The pin's place in the list, from 0", min=0)

    def run(self, context: Context) -> None:
        armature = self.armature(context)
        supports.remove_row(armature, fields_of(armature).pins, self.index, "pin")


CLASSES = (
    YEADON_OT_make_physical,
    YEADON_OT_bake_repair,
    YEADON_OT_discard_repair,
    YEADON_OT_retime_jumps,
    YEADON_OT_add_pin,
    YEADON_OT_remove_pin,
)
