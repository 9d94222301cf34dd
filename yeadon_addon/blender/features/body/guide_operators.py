"""The operators that choose a measurement, and step through all 95."""

from typing import TYPE_CHECKING, Any

from bpy.props import BoolProperty, EnumProperty, StringProperty
from bpy.types import Context

from ...ui.lazy import LazyModule
from ...ui.operators import FigureOperator

if TYPE_CHECKING:
    from ...workflows import guide
else:
    guide = LazyModule("...workflows.guide", __package__)

_ACTIONS = {
    "START": "Step through the measurements that are still to be taken, in a practical order",
    "CONFIRM": "Count this value as taken, and go to the next that remains",
    "FORWARD": "Go to the next measurement, leaving this one as it is",
    "BACK": "Go to the previous measurement",
    "RESTART": "Go through all 95 again. The values stay until you type over them",
    "STOP": "Close the guide. What has been taken is remembered",
}


class YEADON_OT_choose_measurement(FigureOperator):
    """Show where and how a measurement is taken"""

    bl_idname = "yeadon.choose_measurement"
    bl_label = "Choose Measurement"
    bl_options = {"UNDO"}

    measurement: StringProperty(
        name="Measurement", description="Such as La4w; empty for none", options={"SKIP_SAVE"}
    )
    jump: BoolProperty(name="Jump", description="Center the view on it", options={"SKIP_SAVE"})

    def run(self, context: Context) -> None:
        guide.choose(context, self.armature(context), self.measurement, jump=self.jump)


class YEADON_OT_guide(FigureOperator):
    """Step through the 95 measurements"""

    bl_idname = "yeadon.guide"
    bl_label = "Measuring Guide"
    bl_options = {"UNDO"}

    action: EnumProperty(
        name="Action",
        description="What the guide does",
        items=[(key, key.title(), tip) for key, tip in _ACTIONS.items()],
        options={"SKIP_SAVE"},
    )

    @classmethod
    def description(cls, context: Context | None, properties: Any) -> str:
        return _ACTIONS[properties.action]

    def run(self, context: Context) -> None:
        getattr(guide, self.action.lower())(context, self.armature(context))


CLASSES = (YEADON_OT_choose_measurement, YEADON_OT_guide)
