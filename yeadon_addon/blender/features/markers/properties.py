"""`Scene.yeadon_trial`: the last trial that was imported, and how it is to be fitted."""

from typing import TYPE_CHECKING, Any

from bpy.props import (
    BoolProperty,
    CollectionProperty,
    EnumProperty,
    FloatProperty,
    IntProperty,
    PointerProperty,
    StringProperty,
)
from bpy.types import Context, Object, PropertyGroup

from ...ui.fields import UP_ITEMS
from ...ui.lazy import LazyModule
from ...ui.operators import path_field

if TYPE_CHECKING:
    from ....motion.markers import landmarks
else:
    landmarks = LazyModule("....motion.markers.landmarks", __package__)

# What the importer asks, and the panel keeps.
CHOICES: dict[str, Any] = {
    "sex": EnumProperty(
        name="Sex",
        description="For whatever has to be estimated",
        items=[
            ("ANY", "Either", "Estimate from women and men together"),
            ("FEMALE", "Female", "Estimate from women"),
            ("MALE", "Male", "Estimate from men"),
        ],
        options=set(),
    ),
    "stature": FloatProperty(
        name="Stature, m",
        description="Standing height; 0 takes it from the file or its markers",
        min=0,
        max=2.5,
        precision=3,
        options=set(),
    ),
    "mass": FloatProperty(
        name="Mass, kg",
        description="Weighed mass; 0 takes it from the file, its plates or the person's size",
        min=0,
        max=400,
        precision=1,
        options=set(),
    ),
    "body": path_field(
        "Body", "A measurement file, or a preset's or rig's name, instead of an estimate"
    ),
    "static": path_field("Static Trial", "A standing trial of the same person"),
    "mapping": path_field("Marker Map", "A file that says where each marker is"),
    "use_forces": BoolProperty(
        name="Measured Forces",
        description="Use the force plates where they carry a foot",
        default=True,
        options=set(),
    ),
    "forces": path_field("Forces", "An OpenSim .mot file, instead of the plates in a C3D file"),
    "up": EnumProperty(name="Up", description="The file's up axis", items=UP_ITEMS, options=set()),
    "subject": StringProperty(
        name="Subject",
        description="In a file with several people, the name before the colon of their labels",
        options=set(),
    ),
}


def _places(_row: Any, _context: Context, _typed: str) -> Any:
    return sorted(landmarks.PLACES)


class YEADON_PG_marker(PropertyGroup):
    """Its name is the marker's label."""

    place: StringProperty(
        name="Place",
        description="The landmark or the segment that the marker is on; empty to leave it out",
        search=_places,
        options=set(),
    )


class YEADON_PG_trial(PropertyGroup):
    __annotations__ = {
        "filepath": path_field("Trial", "A C3D or TRC file, or OpenSim's joint angles"),
        **CHOICES,
        "markers": CollectionProperty(type=YEADON_PG_marker, description="Where each marker is"),
        "active_marker": IntProperty(name="Marker", description="The chosen row", options=set()),
        "rig": PointerProperty(type=Object, name="Rig", description="The rig that plays the trial"),
        "report": StringProperty(description="What the last fit found", options=set()),
    }


CLASSES = (YEADON_PG_marker, YEADON_PG_trial)
