"""The operator that exports, whatever the format, and the one that fills an OpenSim model."""

from typing import TYPE_CHECKING, Any

from bpy.props import BoolProperty, EnumProperty, StringProperty
from bpy.types import Context, Event

from ...ui.lazy import LazyModule
from ...ui.operators import FigureOperator, chosen_path, full_path, path_field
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
    profile: EnumProperty(
        name="Profile",
        description="What the MJCF model is for",
        items=[
            ("EXACT", "Exact", "Exact inertia and shapes"),
            ("TRAINING", "Training", "Quick, and stable under any action: for learning to move"),
        ],
        options={"SKIP_SAVE"},
    )
    actuators: EnumProperty(
        name="Actuators",
        description="What drives the joints",
        items=[
            ("AUTO", "Automatic", "Torque motors for training, and position servos otherwise"),
            ("TORQUE", "Torque Motors", "Each takes a share of its joint's strength, from -1 to 1"),
            ("POSITION", "Position Servos", "Each takes the angle that it is to hold"),
        ],
        options={"SKIP_SAVE"},
    )
    skeleton: EnumProperty(
        name="Skeleton",
        description="Whose links are written",
        items=[
            ("MODEL", "Model", "The model's segments, drawn as solids"),
            ("OWN", "Own", "The character's own bones, with their names and its skin"),
        ],
        options={"SKIP_SAVE"},
    )
    use_current_pose: BoolProperty(
        name="Current Pose",
        description="Start in the pose and place of this frame, instead of standing at the origin",
    )
    use_motion: BoolProperty(
        name="Motion",
        description="Also write the animation, as a table of the model's joint coordinates",
    )
    use_velocities: BoolProperty(
        name="Velocities", description="Add the velocities to the motion's table"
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
        for name in choices.properties_shown(self):
            column.prop(self, name)

    def run(self, context: Context) -> None:
        self.report_findings(choices.export_chosen(context, self, chosen_path(self)))


class YEADON_OT_export_into(FigureOperator):
    """Write a copy of your own scaled OpenSim model, with this body's mass properties in it"""

    bl_idname = "yeadon.export_into"
    bl_label = "Into OpenSim Model"
    bl_options = {"REGISTER"}

    filepath: path_field("Model", "The model to read")
    filter_glob: StringProperty(default="*.osim", options={"HIDDEN"})
    output: path_field(
        "Copy",
        "The file to write. If empty, it goes beside the model, named after the rig",
        "SKIP_SAVE",
        subtype="NONE",
    )

    def invoke(self, context: Context, event: Event) -> set[Any]:
        return self.browse(context)

    def run(self, context: Context) -> None:
        output = full_path(self.output)
        self.report_findings(choices.export_into(context, chosen_path(self), output))


CLASSES = YEADON_OT_export_model, YEADON_OT_export_into
