"""The buttons of the Analysis panel."""

from typing import TYPE_CHECKING, Any, cast

from bpy.props import BoolProperty, IntProperty
from bpy.types import Context, OperatorProperties

from ....errors import YeadonError
from ....steps import Steps
from ...data.results import ANALYSES
from ...data.selection import active_armature
from ...data.settings.analysis import fields_of
from ...ui.jobs import Job
from ...ui.lazy import LazyModule
from ...ui.operators import FigureOperator, ReportOperator, ResultOperator, chosen_path

if TYPE_CHECKING:
    from ...workflows import analysis, analysis_curves, supports
else:
    analysis = LazyModule("...workflows.analysis", __package__)
    analysis_curves = LazyModule("...workflows.analysis_curves", __package__)
    supports = LazyModule("...workflows.supports", __package__)


class YEADON_OT_analyze(FigureOperator, Job):
    """Check whether the animation is physically possible, and find its forces and torques"""

    bl_idname = "yeadon.analyze"
    bl_label = "Analyze"

    def steps(self, context: Context) -> Steps[None]:
        found = yield from analysis.analyze_active(context)
        self.report({"INFO"}, found.summary)
        self.report_findings(found.findings)


class YEADON_OT_jump_to_verdict(ResultOperator):
    """Go to the frame where this problem is at its worst"""

    bl_idname = "yeadon.jump_to_verdict"
    bl_label = "Jump to Problem"
    bl_options = {"INTERNAL"}
    results = ANALYSES

    index: IntProperty(name="Index", description="The problem's place in the list, from 0", min=0)

    @classmethod
    def description(cls, context: Context, properties: OperatorProperties) -> str:
        verdicts = _verdicts(context)[cast(Any, properties).index :]
        return f"{verdicts[0]} Click to go to its worst frame" if verdicts else str(cls.__doc__)

    def run(self, context: Context) -> None:
        verdicts = _verdicts(context)
        if self.index >= len(verdicts):
            raise YeadonError(f"There is no problem {self.index}: the list has {len(verdicts)}.")
        context.scene.frame_set(verdicts[self.index].worst)


class YEADON_OT_show_analysis_curves(FigureOperator):
    """Show forces, momentum, energy and torques as curves in the Graph Editor"""

    bl_idname = "yeadon.show_analysis_curves"
    bl_label = "Curves"

    @classmethod
    def unavailable(cls, context: Context) -> str | None:
        armature = active_armature(context)
        if armature is not None:
            holder = fields_of(armature).curves
            if holder is None or holder.name not in context.view_layer.objects:
                return ANALYSES.first_step
        return super().unavailable(context)

    def run(self, context: Context) -> None:
        if not analysis_curves.show_curves(context, self.armature(context)):
            self.report({"INFO"}, "The curves are selected: open a Graph Editor to see them")


class YEADON_OT_export_analysis(ResultOperator, ReportOperator):
    """Save the analysis as a report with plots (.html) or as a table (.csv)"""

    bl_idname = "yeadon.export_analysis"
    bl_label = "Export Analysis"
    bl_options = {"REGISTER"}
    results = ANALYSES
    file_title = "analysis"

    def run(self, context: Context) -> None:
        analysis.export(context, self.armature(context), chosen_path(self))
        self.report({"INFO"}, f"Saved {self.filepath}")


class YEADON_OT_guess_supports(FigureOperator, Job):
    """Infer steps, seats and grips from the motion, and add them as a set that you can edit"""

    bl_idname = "yeadon.guess_supports"
    bl_label = "Guess Supports"

    def steps(self, context: Context) -> Steps[None]:
        guess = yield from supports.guess_active(context)
        self.report({"INFO"}, f"Guessed {guess}" if any(guess) else "No support would help")


class YEADON_OT_add_contact(FigureOperator):
    """Say that the active bone's part touches or not, in the preview range or from this frame"""

    bl_idname = "yeadon.add_contact"
    bl_label = "Override a Contact"

    touching: BoolProperty(
        name="Touches", description="Whether it does", default=True, options={"SKIP_SAVE"}
    )

    def run(self, context: Context) -> None:
        supports.override_contact(context, self.armature(context), self.touching)


class YEADON_OT_remove_contact(FigureOperator):
    """Go back to the detected contact in these frames"""

    bl_idname = "yeadon.remove_contact"
    bl_label = "Remove Override"
    bl_options = {"INTERNAL", "UNDO"}

    index: IntProperty(name="Index", description="The override's place in the list, from 0", min=0)

    def run(self, context: Context) -> None:
        armature = self.armature(context)
        supports.remove_row(armature, fields_of(armature).contacts, self.index, "contact")


def _verdicts(context: Context) -> tuple[Any, ...]:
    armature = active_armature(context)
    result = ANALYSES.of(armature)
    return result.value.verdicts if result else ()


CLASSES = (
    YEADON_OT_analyze,
    YEADON_OT_jump_to_verdict,
    YEADON_OT_show_analysis_curves,
    YEADON_OT_export_analysis,
    YEADON_OT_guess_supports,
    YEADON_OT_add_contact,
    YEADON_OT_remove_contact,
)
