"""Operators that make a rig, exchange its measurements and pose with files, and repair it."""

from typing import TYPE_CHECKING

from bpy.props import BoolProperty, EnumProperty, StringProperty
from bpy.types import Context

from ...ui.lazy import LazyModule
from ...ui.operators import (
    ExportHelper,
    FigureOperator,
    GeneratedRigOperator,
    ImportHelper,
    Operator,
    chosen_path,
)

if TYPE_CHECKING:
    from ...workflows import editing, rigs
else:
    rigs = LazyModule("...workflows.rigs", __package__)
    editing = LazyModule("...workflows.editing", __package__)

_MEASUREMENT_FILES = "*.txt;*.yaml;*.yml;*.json;*.csv;*.tsv;*.xlsx;*.dat"
_LEFT_PARTS = {"ALL": "aj", "ARM": "a", "LEG": "j"}


class YEADON_OT_add_rig(Operator):
    """Add a rig with a preset's measurements, at the 3D cursor"""

    bl_idname = "yeadon.add_rig"
    bl_label = "Add Yeadon Rig"

    preset: StringProperty(name="Preset", description="The name of a body preset", default="male")

    def run(self, context: Context) -> None:
        self.report_findings(rigs.add_rig(context, self.preset))


class YEADON_OT_import_measurements(Operator, ImportHelper):  # type: ignore[misc]
    """Build a rig from a measurement file: text, JSON, CSV, TSV or xlsx"""

    bl_idname = "yeadon.import_measurements"
    bl_label = "Load Measurements"

    filter_glob: StringProperty(default=_MEASUREMENT_FILES, options={"HIDDEN"})
    subject: StringProperty(
        name="Subject",
        description="One of several in the file: its name, or its row as in row:12",
        options={"SKIP_SAVE"},
    )
    replace: BoolProperty(
        name="Replace Active Body",
        description="Reshape the active rig, keeping its animation, instead of adding a new one",
        options={"SKIP_SAVE"},
    )

    def run(self, context: Context) -> None:
        load = rigs.replace_measurements if self.replace else rigs.add_rig
        self.report_findings(load(context, chosen_path(self), self.subject or None))


class YEADON_OT_export_measurements(FigureOperator, ExportHelper):  # type: ignore[misc]
    """Save the measurements as text, which the yeadon package loads too, or as .json or .csv"""

    bl_idname = "yeadon.export_measurements"
    bl_label = "Save Measurements"
    bl_options = {"REGISTER"}

    filename_ext = ".txt"
    check_extension = None
    filter_glob: StringProperty(default="*.txt;*.json;*.csv", options={"HIDDEN"})

    def run(self, context: Context) -> None:
        path = rigs.save_measurements(self.armature(context), chosen_path(self))
        self.report({"INFO"}, f"Saved {path}")


class YEADON_OT_copy_side(FigureOperator):
    """Copy one side's measurements to the other"""

    bl_idname = "yeadon.copy_side"
    bl_label = "Copy Left to Right"

    limbs: EnumProperty(
        name="Limbs",
        description="Whose measurements are copied",
        items=[
            ("ALL", "All", "The arm's and the leg's"),
            ("ARM", "Arm", "From the shoulder to the fingers"),
            ("LEG", "Leg", "From the hip to the toes"),
        ],
    )
    direction: EnumProperty(
        name="Direction",
        description="Which side's measurements are kept",
        items=[
            ("LEFT_TO_RIGHT", "Left to Right", "Replace the right side's"),
            ("RIGHT_TO_LEFT", "Right to Left", "Replace the left side's"),
        ],
    )

    def run(self, context: Context) -> None:
        to_right = self.direction == "LEFT_TO_RIGHT"
        editing.copy_side(self.armature(context), _LEFT_PARTS[self.limbs], to_right)


class YEADON_OT_discard_edits(FigureOperator):
    """Return the fields to the last measurements that made a body"""

    bl_idname = "yeadon.discard_edits"
    bl_label = "Discard Invalid Edits"

    def run(self, context: Context) -> None:
        rigs.discard_edits(self.armature(context))


class YEADON_OT_rebuild(FigureOperator):
    """Remake lost or edited bones and solids from the measurements, keeping the animation"""

    bl_idname = "yeadon.rebuild"
    bl_label = "Rebuild"

    def run(self, context: Context) -> None:
        rigs.rebuild(context, self.armature(context))


class YEADON_OT_apply_scale(GeneratedRigOperator):
    """Multiply the measurements by the object's scale, and the weighed mass by its cube"""

    bl_idname = "yeadon.apply_scale"
    bl_label = "Apply Scale to Body"

    def run(self, context: Context) -> None:
        rigs.apply_scale(context, self.armature(context))


class YEADON_OT_import_pose(GeneratedRigOperator, ImportHelper):  # type: ignore[misc]
    """Pose the rig from a file of joint angles, such as the yeadon package's"""

    bl_idname = "yeadon.import_pose"
    bl_label = "Load Pose"

    filter_glob: StringProperty(default=_MEASUREMENT_FILES, options={"HIDDEN"})

    def run(self, context: Context) -> None:
        self.report_findings(rigs.load_pose(context, chosen_path(self)))


class YEADON_OT_export_pose(GeneratedRigOperator, ExportHelper):  # type: ignore[misc]
    """Save the joint angles as text, which the yeadon package loads too"""

    bl_idname = "yeadon.export_pose"
    bl_label = "Save Pose"
    bl_options = {"REGISTER"}

    filename_ext = ".txt"
    filter_glob: StringProperty(default="*.txt", options={"HIDDEN"})

    def run(self, context: Context) -> None:
        path = rigs.save_pose(context, chosen_path(self))
        self.report({"INFO"}, f"Saved {path}")


CLASSES = (
    YEADON_OT_add_rig,
    YEADON_OT_import_measurements,
    YEADON_OT_export_measurements,
    YEADON_OT_copy_side,
    YEADON_OT_discard_edits,
    YEADON_OT_rebuild,
    YEADON_OT_apply_scale,
    YEADON_OT_import_pose,
    YEADON_OT_export_pose,
)
