"""The buttons of the Ragdoll panel."""

from typing import TYPE_CHECKING

from bpy.props import BoolProperty, EnumProperty, IntProperty
from bpy.types import Context

from ....simulation.ragdoll.presets import PRESETS
from ....steps import Steps
from ...data.results import FALLS
from ...data.settings.simulation import fields_of
from ...ui.jobs import Job
from ...ui.lazy import LazyModule
from ...ui.operators import FigureOperator, ResultOperator

if TYPE_CHECKING:
    from ...figure import kinds
    from ...workflows import supports
    from ...workflows.ragdoll import directing, keying, previews
else:
    kinds = LazyModule("...figure.kinds", __package__)
    supports = LazyModule("...workflows.supports", __package__)
    directing = LazyModule("...workflows.ragdoll.directing", __package__)
    keying = LazyModule("...workflows.ragdoll.keying", __package__)
    previews = LazyModule("...workflows.ragdoll.previews", __package__)

_PRESETS = [
    (name.upper(), name.replace("_", "-").title(), preset.description)
    for name, preset in PRESETS.items()
]


class YEADON_OT_simulate_fall(FigureOperator, Job):
    """Simulate the selected figures as ragdolls, and show the result as a ghost"""

    bl_idname = "yeadon.simulate_fall"
    bl_label = "Simulate"
    bl_options = {"REGISTER"}

    again: BoolProperty(
        name="Again",
        description="With the figures and the first frame of the last preview",
        options={"SKIP_SAVE"},
    )

    def steps(self, context: Context) -> Steps[None]:
        take = yield from previews.preview(context, self.again)
        self.report({"INFO"}, take.summary)
        self.report_findings(take.findings)


class YEADON_OT_bake_fall(ResultOperator, Job):
    """Key the preview. Your own action stays as it is"""

    bl_idname = "yeadon.bake_fall"
    bl_label = "Bake"
    results = FALLS

    flatten: BoolProperty(
        name="Flatten", description="Write a new action instead of a layer", options={"SKIP_SAVE"}
    )

    def steps(self, context: Context) -> Steps[None]:
        self.report_findings((yield from keying.bake_preview(context, self.flatten)))


class YEADON_OT_discard_fall(ResultOperator):
    """Put the preview away without baking it"""

    bl_idname = "yeadon.discard_fall"
    bl_label = "Discard Preview"
    bl_options = {"REGISTER"}
    results = FALLS

    def run(self, context: Context) -> None:
        previews.discard(self.armature(context))


class YEADON_OT_use_fall_preset(FigureOperator):
    """Replace the ragdoll's settings with those of a usual shot that starts on this frame"""

    bl_idname = "yeadon.use_fall_preset"
    bl_label = "Preset"

    preset: EnumProperty(name="Preset", description="The kind of shot", items=_PRESETS)

    def run(self, context: Context) -> None:
        directing.use_preset(kinds.active_figure(context), context.scene, self.preset.lower())


class YEADON_OT_add_hold(FigureOperator):
    """Keep a hand, or the active bone's part, where it is on this frame"""

    bl_idname = "yeadon.add_hold"
    bl_label = "Add Hold"

    def run(self, context: Context) -> None:
        armature = self.armature(context)
        directing.hold_now(armature, context.scene, supports.active_region(context, armature))


class YEADON_OT_remove_hold(FigureOperator):
    """Remove this hold, so that the part moves freely"""

    bl_idname = "yeadon.remove_hold"
    bl_label = "Remove Hold"
    bl_options = {"INTERNAL", "UNDO"}

    index: IntProperty(name="Index", description="The hold's place in the list, from 0", min=0)

    def run(self, context: Context) -> None:
        armature = self.armature(context)
        supports.remove_row(armature, fields_of(armature).holds, self.index, "hold")


class YEADON_OT_remove_push(FigureOperator):
    """Remove this push from the simulation"""

    bl_idname = "yeadon.remove_push"
    bl_label = "Remove Push"
    bl_options = {"INTERNAL", "UNDO"}

    index: IntProperty(name="Index", description="The push's place in the list, from 0", min=0)

    def run(self, context: Context) -> None:
        armature = self.armature(context)
        supports.remove_row(armature, fields_of(armature).pushes, self.index, "push")


CLASSES = (
    YEADON_OT_simulate_fall,
    YEADON_OT_bake_fall,
    YEADON_OT_discard_fall,
    YEADON_OT_use_fall_preset,
    YEADON_OT_add_hold,
    YEADON_OT_remove_hold,
    YEADON_OT_remove_push,
)
