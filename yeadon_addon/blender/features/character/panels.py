"""The character panel. `drawing` lays out what needs the model."""

from typing import TYPE_CHECKING

from bpy.types import Context

from ....errors import Finding
from ...data.selection import active_armature
from ...ui.lazy import LazyModule
from ...ui.panels import SidebarPanel, draw_findings, draw_message
from ...workflows.wording import CHARACTER_FIELDS
from .operators import NOTES
from .selection import active_character, active_scan

if TYPE_CHECKING:
    from . import drawing
else:
    drawing = LazyModule(".drawing", __package__)


class YEADON_PT_character(SidebarPanel):
    bl_label = "Character"
    page = "BODY"
    # On its own, it would sink below each panel that Blender first shows while it is absent.
    bl_parent_id = "YEADON_PT_body"

    @classmethod
    def applies(cls, context: Context) -> bool:
        return bool(active_character(context)) or active_armature(context) is None

    def draw(self, context: Context) -> None:
        if armature := active_character(context):
            drawing.draw_character(self.layout, context, armature)
        elif active_scan(context):
            drawing.draw_scan(self.layout, context)
        else:
            self.layout.operator(
                "yeadon.import_character", text="Import Character or Scan", icon="IMPORT"
            )
            draw_message(self.layout, context, "Or select one that is in the scene.")


class YEADON_PT_character_person(SidebarPanel):
    bl_label = "Person"
    bl_parent_id = "YEADON_PT_character"
    bl_options = {"DEFAULT_CLOSED"}

    @classmethod
    def applies(cls, context: Context) -> bool:
        return bool(active_character(context) or active_scan(context))

    def draw(self, context: Context) -> None:
        drawing.draw_choices(self.layout, context)


class _Section(SidebarPanel):
    bl_parent_id = "YEADON_PT_character"
    bl_options = {"DEFAULT_CLOSED"}

    @classmethod
    def applies(cls, context: Context) -> bool:
        return active_character(context) is not None


class YEADON_PT_character_bones(_Section):
    bl_label = "Bones"

    def draw(self, context: Context) -> None:
        if armature := active_character(context):
            drawing.draw_bones(self.layout, context, armature)


class YEADON_PT_character_meshes(_Section):
    bl_label = "Meshes"

    def draw(self, context: Context) -> None:
        if armature := active_character(context):
            drawing.draw_meshes(self.layout, context, armature)


class YEADON_PT_character_notes(SidebarPanel):
    bl_label = "Notes"
    page = "BODY"
    bl_order = 100

    @classmethod
    def applies(cls, context: Context) -> bool:
        return bool(_notes(context))

    def draw(self, context: Context) -> None:
        draw_findings(self.layout, context, _notes(context), CHARACTER_FIELDS)


def _notes(context: Context) -> list[Finding]:
    armature = active_character(context)
    return NOTES.get(armature.session_uid, []) if armature else []


CLASSES = (
    YEADON_PT_character,
    YEADON_PT_character_person,
    YEADON_PT_character_bones,
    YEADON_PT_character_meshes,
    YEADON_PT_character_notes,
)
