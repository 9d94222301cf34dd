"""Operators that attach a body to a character, adjust it, and take it away again."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from bpy.props import BoolProperty, EnumProperty, FloatProperty, StringProperty
from bpy.types import Context, Event, Menu, Object

from ....errors import Finding
from ....steps import Steps
from ...data import keys
from ...data.selection import has_body, is_ragdoll
from ...data.units import as_typed, meters_per_unit
from ...ui.fields import SEX_ITEMS, UP_ITEMS
from ...ui.jobs import Job
from ...ui.lazy import LazyModule
from ...ui.operators import ExportHelper, ImportHelper, Operator, chosen_path, full_path, path_field
from ...ui.panels import show_page
from ...workflows.wording import CHARACTER_FIELDS
from .selection import active_character, active_scan

if TYPE_CHECKING:
    from ...workflows import character_import, characters, transfer
else:
    character_import = LazyModule("...workflows.character_import", __package__)
    transfer = LazyModule("...workflows.transfer", __package__)
    characters = LazyModule("...workflows.characters", __package__)


# By armature, for the panel: what was guessed. The status bar shows only the last report.
NOTES: dict[int, list[Finding]] = {}


def _tell(operator: Operator, context: Context, findings: list[Finding]) -> None:
    operator.report_findings(findings)
    if armature := active_character(context):
        NOTES[armature.session_uid] = findings


class CharacterOperator(Operator):
    cited_fields = CHARACTER_FIELDS

    @classmethod
    def unavailable(cls, context: Context) -> str | None:
        return None if active_character(context) else "Select a character's armature or mesh"

    def armature(self, context: Context) -> Object:
        armature = active_character(context)
        assert armature is not None  # by `poll`
        return armature


class AttachedOperator(CharacterOperator):
    @classmethod
    def unavailable(cls, context: Context) -> str | None:
        return None if has_body(active_character(context)) else "Select a character with a body"


class YEADON_OT_attach(CharacterOperator):
    """Measure the character and give its bones mass properties. A scan gets a skeleton first"""

    bl_idname = "yeadon.attach"
    bl_label = "Attach Body"

    sex: EnumProperty(
        name="Sex",
        description="For whatever has to be estimated",
        items=list(SEX_ITEMS.values()),
        default="EITHER",
    )
    age: FloatProperty(
        name="Age",
        description="In years, from 2 up; zero takes an adult, or the age that the body has",
        min=0.0,
        soft_max=25.0,
        precision=1,
        step=50,
    )
    stature: FloatProperty(
        name="Stature",
        description="The height that a character is scaled to if it is not of human size; "
        "zero takes a typical one",
        subtype="DISTANCE",
        min=0.0,
    )
    mass: FloatProperty(
        name="Mass, kg", description="The weighed mass; zero takes it from the size", min=0.0
    )
    any_size: BoolProperty(
        name="Any Size",
        description="A giant or a doll of 0.1 to 30 m: it keeps its own size, or gets it back",
    )
    scale: FloatProperty(
        name="Scale",
        description="Resize the character by this factor; zero leaves one of human size as it is",
        min=0.0,
        precision=4,
        options={"SKIP_SAVE"},
    )
    up: EnumProperty(
        name="Up",
        description="The scene's axis along which the character stands; it is turned upright",
        items=UP_ITEMS,
    )
    body: path_field(
        "Body", "A measurement file or a preset's name, to use instead of measuring", "SKIP_SAVE"
    )

    @classmethod
    def unavailable(cls, context: Context) -> str | None:
        return None if active_scan(context) else super().unavailable(context)

    def run(self, context: Context) -> None:
        person = characters.person_of(
            None if self.sex == "EITHER" else self.sex.lower(),
            as_typed(self.stature * meters_per_unit(context.scene)) or None,
            as_typed(self.mass) or None,
            full_path(self.body),
            self.any_size,
            as_typed(self.age) or None,
        )
        scale, up = as_typed(self.scale) or None, None if self.up == "AUTO" else self.up
        if meshes := active_scan(context):
            findings = characters.attach_scan(context, meshes, person, scale, up)
        else:
            findings = characters.attach(context, self.armature(context), person, scale, up)
        _tell(self, context, findings)


class YEADON_OT_import_character(Operator, ImportHelper):  # type: ignore[misc]
    """Import a character, a clip or a body scan (glTF, VRM, FBX, BVH, OBJ, PLY or STL), checked"""

    bl_idname = "yeadon.import_character"
    bl_label = "Import Character"
    cited_fields = CHARACTER_FIELDS

    filter_glob: StringProperty(
        default="*.glb;*.gltf;*.vrm;*.fbx;*.bvh;*.obj;*.ply;*.stl", options={"HIDDEN"}
    )

    def run(self, context: Context) -> None:
        _tell(self, context, character_import.import_character(context, Path(chosen_path(self))))
        show_page(context, "BODY")


def draw_import_item(menu: Menu, context: Context) -> None:
    menu.layout.operator("yeadon.import_character", text="Yeadon Character or Scan")


class YEADON_OT_detach(CharacterOperator):
    """Remove the body and all else that was added: properties, solids, rings and props' masses"""

    bl_idname = "yeadon.detach"
    bl_label = "Detach"

    @classmethod
    def unavailable(cls, context: Context) -> str | None:
        armature = active_character(context)
        if armature is not None and is_ragdoll(armature):
            return "Bake or remove its ragdoll first"
        is_ours = armature is not None and (has_body(armature) or armature.get(keys.SETUP))
        return None if is_ours else "Select a character with a body"

    def run(self, context: Context) -> None:
        NOTES.pop(self.armature(context).session_uid, None)
        characters.detach(context, self.armature(context))


class YEADON_OT_recognize_bones(CharacterOperator):
    """Find which bone is which part, replacing the present mapping"""

    bl_idname = "yeadon.recognize_bones"
    bl_label = "Recognize Bones"

    def run(self, context: Context) -> None:
        self.report_findings(characters.recognize(context, self.armature(context)))


class YEADON_OT_import_mapping(CharacterOperator, ImportHelper):  # type: ignore[misc]
    """Load a bone mapping that was saved for this skeleton"""

    bl_idname = "yeadon.import_mapping"
    bl_label = "Load Mapping"

    filter_glob: StringProperty(default="*.json", options={"HIDDEN"})

    def run(self, context: Context) -> None:
        path = chosen_path(self)
        self.report_findings(characters.load_mapping(context, self.armature(context), path))


class YEADON_OT_export_mapping(CharacterOperator, ExportHelper):  # type: ignore[misc]
    """Save the bone mapping, for other characters with this skeleton and for the command line"""

    bl_idname = "yeadon.export_mapping"
    bl_label = "Save Mapping"
    bl_options = {"REGISTER"}

    filename_ext = ".json"
    filter_glob: StringProperty(default="*.json", options={"HIDDEN"})

    def run(self, context: Context) -> None:
        path = chosen_path(self)
        self.report(
            {"INFO"}, f"Saved {characters.save_mapping(context, self.armature(context), path)}"
        )


def _part_names(self: Any, context: Context, text: str) -> Iterable[str]:
    armature = active_character(context)
    return characters.parts(context, armature) if armature else ()


class YEADON_OT_leave_out(CharacterOperator):
    """Choose whether a mesh, a material or a vertex group is measured as part of the body"""

    bl_idname = "yeadon.leave_out"
    bl_label = "Leave Out"

    part: StringProperty(
        name="Part",
        description="The name of a mesh object, a material or a vertex group",
        search=_part_names,
        options={"SKIP_SAVE"},
    )
    left_out: BoolProperty(
        name="Left Out",
        description="Off, to measure the part again",
        default=True,
        options={"HIDDEN", "SKIP_SAVE"},
    )

    def invoke(self, context: Context, event: Event) -> set[Any]:
        if self.part:
            return self.execute(context)
        return context.window_manager.invoke_props_dialog(self)

    def run(self, context: Context) -> None:
        characters.leave_out(context, self.armature(context), self.part, self.left_out)


class YEADON_OT_show_solids(AttachedOperator):
    """Add or remove the 40 solids, which follow the character's bones"""

    bl_idname = "yeadon.show_solids"
    bl_label = "Solids"

    show: BoolProperty(name="Show", description="Off, to remove them", default=True)

    def run(self, context: Context) -> None:
        characters.show_solids(context, self.armature(context), self.show)


class YEADON_OT_show_fit(AttachedOperator):
    """Show the solids inside the see-through mesh, colored by their distance from its surface"""

    bl_idname = "yeadon.show_fit"
    bl_label = "Fit"

    show: BoolProperty(name="Show", description="Off, to show the mesh as it was", default=True)

    def run(self, context: Context) -> None:
        characters.show_fit(context, self.armature(context), self.show)


class YEADON_OT_show_rings(AttachedOperator):
    """Add or remove the rings where the mesh was measured. Orange ones are estimated"""

    bl_idname = "yeadon.show_rings"
    bl_label = "Rings"

    show: BoolProperty(name="Show", description="Off, to remove them", default=True)

    def run(self, context: Context) -> None:
        characters.show_rings(context, self.armature(context), self.show)


class YEADON_OT_measure_rings(AttachedOperator):
    """Measure again at the rings that were moved. Other values stay as they are"""

    bl_idname = "yeadon.measure_rings"
    bl_label = "Measure at Rings"

    reset: BoolProperty(
        name="Reset",
        description="Put all rings back where they were first found",
        options={"SKIP_SAVE"},
    )

    def run(self, context: Context) -> None:
        self.report_findings(characters.measure_rings(context, self.armature(context), self.reset))


class YEADON_OT_transfer_motion(Job, AttachedOperator):
    """Add a generated rig of the same body, with a new action that follows the character"""

    bl_idname = "yeadon.transfer_motion"
    bl_label = "Transfer Motion to a New Rig"

    def steps(self, context: Context) -> Steps[None]:
        residual = yield from transfer.transfer_steps(context, self.armature(context))
        self.report_findings([residual])


CLASSES = (
    YEADON_OT_attach,
    YEADON_OT_import_character,
    YEADON_OT_detach,
    YEADON_OT_recognize_bones,
    YEADON_OT_import_mapping,
    YEADON_OT_export_mapping,
    YEADON_OT_leave_out,
    YEADON_OT_show_solids,
    YEADON_OT_show_fit,
    YEADON_OT_show_rings,
    YEADON_OT_measure_rings,
    YEADON_OT_transfer_motion,
)
