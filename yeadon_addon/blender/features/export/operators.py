"""The one operator that exports, whatever the format."""

from typing import TYPE_CHECKING, Any

from bpy.props import BoolProperty, EnumProperty, StringProperty
from bpy.types import Context, Event

from ...ui.lazy import LazyModule
from ...ui.operators import FigureOperator, chosen_path, path_field
from ...ui.panels import with_labels_beside

if TYPE_CHECKING:
    from . import choices
else:
    choices = LazyModule(".choices", __package__)


def _format_items(_operator: Any, _context: Context | None) -> Any:
    return choices.FORMAT_ITEMS


class YEADON_OT_export_model(FigureOperator):
    """Write the body, with its mass properties, joints and shapes, for a physics engine"""

    bl_idname = "yeadon.export_model"
    bl_label = "Export Model"
    bl_options = {"REGISTER"}

    filepath: path_field(
        "File Path", "The file to write, or a folder in which to write one named after the rig"
    )
    check_existing: BoolProperty(default=True, options={"HIDDEN"})
    filter_glob: StringProperty(options={"HIDDEN"})
    format: EnumProperty(
        name="Format", description="The file format", items=_format_items, options={"SKIP_SAVE"}
    )
    colliders: EnumProperty(
        name="Colliders",
        description="The shapes that make contact",
        items=[
            ("MESH", "Meshes", "Each solid's own convex mesh"),
            ("PRIMITIVE", "Primitives", "A capsule or box for each body part: faster to simulate"),
        ],
    )
    base: EnumProperty(
        name="Base",
        description="How the pelvis is held",
        items=[
            ("FLOATING", "Floating", "The pelvis moves freely"),
            ("FIXED", "Fixed", "The pelvis is welded to the world"),
        ],
    )
    joints: EnumProperty(
        name="Joints",
        description="How joints with three axes are written",
        items=[
            ("AUTO", "Automatic", "Hinges, but ball joints at the shoulders in MJCF and glTF"),
            ("BALL", "Ball Joints", "No gimbal lock, but only a cone as the limit"),
            ("HINGE", "Hinges", "Three hinges, each with its own name and range"),
        ],
    )
    use_current_pose: BoolProperty(
        name="Current Pose",
        description="Start in the pose and place of this frame, instead of standing at the origin",
    )
    use_motion: BoolProperty(
        name="Motion",
        description="Also write the animation, as a table of the model's joint coordinates",
    )

    @classmethod
    def description(cls, context: Context, properties: Any) -> str:
        return choices.tooltip(properties.format)

    def invoke(self, context: Context, event: Event) -> set[Any]:
        self.filter_glob = choices.FILE_FILTER
        self.filepath = choices.suggested_path(self.filepath, self.armature(context), self.format)
        return self.browse(context)

    def check(self, context: Context) -> bool:
        before, self.filepath = self.filepath, choices.with_extension(self.filepath, self.format)
        return self.filepath != before

    def draw(self, context: Context) -> None:
        column = with_labels_beside(self.layout)
        for name in "format", *choices.options_of(self.format), "use_current_pose", "use_motion":
            column.prop(self, name)

    def run(self, context: Context) -> None:
        options = choices.export_options(self.format, self.colliders, self.base, self.joints)
        outcome = choices.export_active(
            context, chosen_path(self), options, self.use_current_pose, self.use_motion
        )
        self.report_findings(outcome)
        if context.area:
            context.area.tag_redraw()


CLASSES = (YEADON_OT_export_model,)
