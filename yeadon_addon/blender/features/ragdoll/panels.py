"""One button before there is a ragdoll, and three after."""

from bpy.types import Context

from ...data import keys
from ...data.selection import active_armature
from ...ui.panels import FigurePanel, draw_message
from ...workflows.ragdoll.timing import starting_frame


class YEADON_PT_ragdoll(FigurePanel):
    bl_label = "Ragdoll"
    page = "MOTION"
    bl_order = 95

    def draw(self, context: Context) -> None:
        layout, record = self.layout, active_armature(context).get(keys.RAGDOLL)
        if record is None:
            # The operator's own memory holds the options, so that the file need not.
            options = context.window_manager.operator_properties_last("yeadon.add_ragdoll")
            layout.prop(options, "use_floor")
            layout.prop(options, "damping")
            text = f"Add Ragdoll at Frame {starting_frame(context.scene)}"
            button = layout.operator("yeadon.add_ragdoll", text=text, icon="RIGID_BODY")
            button.use_floor, button.damping = options.use_floor, options.damping
            return
        draw_message(layout, context, f"Limp from frame {record['frame']}.")
        column = layout.column(align=True)
        column.operator("yeadon.simulate_ragdoll", icon="FILE_REFRESH")
        column.operator("yeadon.bake_ragdoll", icon="ACTION")
        column.operator("yeadon.remove_ragdoll", icon="X")


CLASSES = (YEADON_PT_ragdoll,)
