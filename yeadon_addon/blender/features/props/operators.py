"""Adding and removing props."""

from typing import TYPE_CHECKING, Any

from bpy.props import FloatProperty, StringProperty
from bpy.types import Context, Event, Object

from ...data.selection import active_armature, holders_of, owning_armature
from ...data.units import as_typed
from ...ui.lazy import LazyModule
from ...ui.operators import FigureOperator, Operator
from .properties import HEAVIEST, LIGHTEST

if TYPE_CHECKING:
    from ...data import storage
    from ...figure import kinds, props
else:
    storage = LazyModule("...data.storage", __package__)
    kinds = LazyModule("...figure.kinds", __package__)
    props = LazyModule("...figure.props", __package__)


def carrier(context: Context) -> Object | None:
    """The active body, or else a selected one, so that the order of selecting does not matter."""
    owners = map(owning_armature, context.view_layer.objects.selected)
    return active_armature(context) or next(filter(None, owners), None)


def _candidates(context: Context) -> list[Object]:
    return [chosen for chosen in context.view_layer.objects.selected if chosen.type != "ARMATURE"]


class YEADON_OT_add_prop(Operator):
    """Count the selected objects as part of the body, each with its tensor from its mesh"""

    bl_idname = "yeadon.add_prop"
    bl_label = "Add Selected as Props"

    mass: FloatProperty(
        name="Mass, kg", description="Of each object", default=1.0, min=LIGHTEST, max=HEAVIEST
    )

    @classmethod
    def unavailable(cls, context: Context) -> str | None:
        usable = carrier(context) and _candidates(context)
        return None if usable else "Select the objects, and a rig that has a Yeadon body"

    def invoke(self, context: Context, event: Event) -> set[Any]:
        return context.window_manager.invoke_props_dialog(self)

    def run(self, context: Context) -> None:
        armature = carrier(context)
        assert armature is not None  # by `poll`
        figure = kinds.current_figure(context, armature)
        chosen = _candidates(context)
        self.report_findings(props.make_props(context, figure, chosen, as_typed(self.mass)))


class YEADON_OT_share_prop(Operator):
    """Let a second figure carry the selected props too. Each bears its share by where it holds"""

    bl_idname = "yeadon.share_prop"
    bl_label = "Share with Selected Rig"

    @classmethod
    def unavailable(cls, context: Context) -> str | None:
        usable = any(map(holders_of, _candidates(context)))
        return None if usable else "Select a prop, and the rig that is to carry it too"

    def run(self, context: Context) -> None:
        selected = list(context.view_layer.objects.selected)
        owners = {owning_armature(chosen) for chosen in selected if not holders_of(chosen)}
        props.share_props([*filter(holders_of, selected)], [*filter(None, owners)])


class YEADON_OT_remove_prop(FigureOperator):
    """Stop counting this object as part of the body. The object stays"""

    bl_idname = "yeadon.remove_prop"
    bl_label = "Remove Prop"

    name: StringProperty(name="Object", description="The prop's name", options={"SKIP_SAVE"})

    def run(self, context: Context) -> None:
        armature = self.armature(context)
        storage.release_prop(props.prop_named(armature, context.scene, self.name), armature)


CLASSES = (YEADON_OT_add_prop, YEADON_OT_share_prop, YEADON_OT_remove_prop)
