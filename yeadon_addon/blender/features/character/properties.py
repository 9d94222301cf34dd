"""`Object.yeadon_character`: fields that read and edit the setup stored on the armature."""

from collections.abc import Iterable
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from bpy.props import StringProperty
from bpy.types import Context, PropertyGroup

from ....character.roles import CHAIN_ROLES, ROLES, role_label
from ....errors import YeadonError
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


class YeadonCharacter(PropertyGroup):
    pass


YeadonCharacter.__annotations__ = {
    field_name(role, position): _bone_field(role, position)
    for role in ROLES
    for position in range(CHAIN_FIELDS if role in CHAIN_ROLES else 1)
} | {"clip": _clip_field()}

CLASSES = (YeadonCharacter,)
