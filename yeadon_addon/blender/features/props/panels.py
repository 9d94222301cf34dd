"""The Props panel."""

from bpy.types import Context

from ...data import keys
from ...data.selection import props_of
from ...ui.panels import FigurePanel, draw_message
from .operators import carrier


class YEADON_PT_props(FigurePanel):
    bl_label = "Props"
    page, tool = "MOTION", "ANALYSIS"
    bl_order = 85

    @classmethod
    def applies(cls, context: Context) -> bool:
        return carrier(context) is not None

    def draw(self, context: Context) -> None:
        armature = carrier(context)
        held = props_of(armature, context.scene) if armature else []
        column = self.layout.column(align=True)
        for prop in held:
            row = column.row(align=True)
            row.label(text=prop.name, translate=False)
            row.prop(prop, "yeadon_prop_mass", text="kg")
            row.operator("yeadon.remove_prop", text="", icon="X").name = prop.name
        if armature and held:
            carried = sum(prop.get(keys.MASS, 0.0) for prop in held)
            total = armature.get(keys.TOTAL_MASS, 0.0) + carried
            column.label(text=f"With the body: {total:.2f} kg")
        else:
            draw_message(self.layout, context, "Select objects and the rig.")
        self.layout.operator("yeadon.add_prop", icon="ADD")
        self.layout.operator("yeadon.share_prop", icon="COMMUNITY")


CLASSES = (YEADON_PT_props,)
