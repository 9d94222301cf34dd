"""`Object.yeadon_character`: fields that read and edit the setup stored on the armature."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import bpy
from bpy.props import BoolProperty, StringProperty
from bpy.types import Context, PropertyGroup

from ....character.roles import CHAIN_ROLES, ROLES, role_label
from ....errors import YeadonError
from ...data.units import meters_per_unit
from ...ui.lazy import LazyModule

if TYPE_CHECKING:
    from ...animation import clips
    from ...workflows import characters
else:
    clips = LazyModule("...animation.clips", __package__)
    characters = LazyModule("...workflows.characters", __package__)

# Longer chains are recognized and loaded all the same; only their later bones have no field.
CHAIN_FIELDS = 16


def field_name(role: str, position: int) -> str:
    return f"{role}_{position + 1}" if role in CHAIN_ROLES else role


def _bone_names(self: Any, context: Context, text: str) -> Iterable[str]:
    return self.id_data.data.bones.keys()


def _bone_field(role: str, position: int) -> Any:
    def get(self: Any) -> str:
        return characters.mapped_bone(self.id_data, role, position)

    def set_(self: Any, name: str) -> None:
        characters.map_bone(self.id_data, role, position, name)

    return StringProperty(
        name=role_label(field_name(role, position)),
        description="The bone that starts at this part's joint; clear the field to use none",
        get=get,
        set=set_,
        search=_bone_names,
        options=set(),
    )


def _clip_field() -> Any:
    def get(self: Any) -> str:
        return clips.playing_clip(self.id_data) or ""

    def set_(self: Any, name: str) -> None:
        with suppress(YeadonError):  # the field then goes on showing what is played
            clips.play_clip(self.id_data, name)

    return StringProperty(
        name="Clip",
        description="Which of the file's actions the character plays",
        get=get,
        set=set_,
        search=lambda self, context, text: list(clips.clips_of(self.id_data)),
        search_options={"SORT"},
        options=set(),
    )


def _known_field(name: str, usual: Callable[[], float]) -> Any:
    """Whether Attach Body is given a value, for which zero stands for none."""

    def settings() -> Any:
        return bpy.context.window_manager.operator_properties_last("yeadon.attach")

    return BoolProperty(
        name=f"Give the {name.capitalize()}",
        description=f"Off, the {name} is left for Attach Body to choose",
        get=lambda self: getattr(settings(), name) > 0,
        set=lambda self, known: setattr(settings(), name, usual() * known),
        options=set(),
    )


class YeadonCharacter(PropertyGroup):
    pass


YeadonCharacter.__annotations__ = {
    field_name(role, position): _bone_field(role, position)
    for role in ROLES
    for position in range(CHAIN_FIELDS if role in CHAIN_ROLES else 1)
} | {
    "clip": _clip_field(),
    "knows_age": _known_field("age", lambda: 10.0),
    "knows_stature": _known_field("stature", lambda: 1.7 / meters_per_unit(bpy.context.scene)),
    "knows_mass": _known_field("mass", lambda: 70.0),
}

CLASSES = (YeadonCharacter,)
