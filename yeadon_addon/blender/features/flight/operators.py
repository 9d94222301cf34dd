"""The buttons of the Flight panel."""

from typing import TYPE_CHECKING, Any, cast

from bpy.props import StringProperty
from bpy.types import Context, OperatorProperties

from ....steps import Steps
from ...data.results import PREVIEWS
from ...ui.jobs import Job
from ...ui.lazy import LazyModule
from ...ui.operators import FigureOperator, Operator, ReportOperator, ResultOperator, chosen_path

if TYPE_CHECKING:
    from ....formats import flight_examples
    from ...workflows import flight
else:
    flight = LazyModule("...workflows.flight", __package__)
    flight_examples = LazyModule("....formats.flight_examples", __package__)


class YEADON_OT_preview_flight(FigureOperator, Job):
    """Work out the true flight and show it with ghost poses. Nothing is changed"""

    bl_idname = "yeadon.preview_flight"
    bl_label = "Preview"
    bl_options = {"REGISTER"}

    def steps(self, context: Context) -> Steps[None]:
        plan = yield from flight.preview(context)
        self.report_findings(plan.findings)
        for found in plan.flights:
            self.report({"INFO"}, str(found))
            self.report_findings(found.findings)


class YEADON_OT_bake_flight(ResultOperator, Job):
    """Write the previewed flight to a new action. The present action is kept as it is"""

    bl_idname = "yeadon.bake_flight"
    bl_label = "Bake"
    results = PREVIEWS

    def steps(self, context: Context) -> Steps[None]:
        armature = self.armature(context)
        findings = yield from flight.bake_preview(context)
        if armature.animation_data and armature.animation_data.action:
            self.report({"INFO"}, f"The action is now {armature.animation_data.action.name}")
        self.report_findings(findings)


class YEADON_OT_discard_flight(ResultOperator):
    """Put the preview away without baking it"""

    bl_idname = "yeadon.discard_flight"
    bl_label = "Discard Preview"
    bl_options = {"REGISTER"}
    results = PREVIEWS

    def run(self, context: Context) -> None:
        PREVIEWS.discard(self.armature(context))


class YEADON_OT_export_flight(ResultOperator, ReportOperator):
    """Save somersault, tilt and twist over time, as plots (.html) or as a table (.csv)"""

    bl_idname = "yeadon.export_flight"
    bl_label = "Export Flight"
    bl_options = {"REGISTER"}
    results = PREVIEWS
    file_title = "flight"

    def run(self, context: Context) -> None:
        flight.export(context, self.armature(context), chosen_path(self))
        self.report({"INFO"}, f"Saved {self.filepath}")


class YEADON_OT_add_flight_example(Operator):
    """Add a rig with this body that performs an example flight"""

    bl_idname = "yeadon.add_flight_example"
    bl_label = "Add Flight Example"

    example: StringProperty(name="Example", description="The example's name", default="back_tuck")

    @classmethod
    def description(cls, context: Context, properties: OperatorProperties) -> str:
        example = flight_examples.flight_examples().get(cast(Any, properties).example)
        return f"{cls.__doc__}. {example.description}" if example else str(cls.__doc__)

    def run(self, context: Context) -> None:
        self.report({"INFO"}, str(flight.show_example(context, self.example)))


CLASSES = (
    YEADON_OT_preview_flight,
    YEADON_OT_bake_flight,
    YEADON_OT_discard_flight,
    YEADON_OT_export_flight,
    YEADON_OT_add_flight_example,
)
