"""`ViewLayer.yeadon_verify`: what is drawn over the active figure."""

from typing import Any

from bpy.props import (
    BoolProperty,
    EnumProperty,
    FloatProperty,
    FloatVectorProperty,
    PointerProperty,
)
from bpy.types import Image, Object, PropertyGroup

from ....body.levels import PARTS
from ...data.selection import has_body

NONE = "NONE"
_SOLIDS = [
    (f"{part.letter}{number}", f"{part.letter}{number}: to {landmark}", part.label)
    for part in PARTS.values()
    for number, landmark in enumerate(part.landmarks[1:], 1)
]


def _toggle(name: str, description: str) -> Any:
    return BoolProperty(name=name, description=description, options=set())


def _choice(name: str, description: str, **tips: str) -> Any:
    items = [(key.upper(), key.title(), tip) for key, tip in tips.items()]
    return EnumProperty(name=name, description=description, items=items, options=set())


def _factor(name: str, description: str, default: float, highest: float) -> Any:
    return FloatProperty(
        name=name,
        description=description,
        default=default,
        min=0.0,
        max=highest,
        subtype="FACTOR",
        options=set(),
    )


def _has_meshes(_: PropertyGroup, candidate: Object) -> bool:
    is_group = candidate.type == "EMPTY" and bool(candidate.children)
    return candidate.type == "MESH" or is_group


class YeadonVerify(PropertyGroup):
    color_by: _choice(
        "Color By",
        "Draw the solids in color, with a legend. No material changes",
        none="Leave the solids as their materials have them",
        segment="One color for each rigid segment",
        solid="By each solid's number along the torso or limb",
        density="From dark for the lowest density to bright for the highest",
        problem="Solids with a suspect measurement, or whose mesh differs from the formulas",
    )
    show_exploded: _toggle("Exploded", "Draw the solids apart. No object moves")
    explosion: _factor("Explosion", "How far apart the solids are drawn", 1.0, 3.0)
    show_levels: _toggle("Levels", "Draw a labeled ring at every level")
    show_centers: _toggle("Centers of Mass", "Of each segment and of the whole body, as posed")
    show_axes: _toggle("Principal Axes", "The principal axes of inertia, as posed")
    show_ellipsoid: _toggle("Ellipsoid", "The uniform ellipsoid with the same mass and inertia")
    inertia_of: _choice(
        "Inertia Of",
        "Whose axes and ellipsoids are drawn",
        body="The whole body, with its props",
        segments="Each segment",
    )
    show_solid: BoolProperty(
        name="Outline in Viewport",
        description="Outline the selected solid, and label it with its mass",
        default=True,
        options=set(),
    )
    solid: EnumProperty(
        name="Solid",
        description="The solid to show while none is selected",
        items=[(NONE, "None", "Click a solid in the viewport, or choose one here"), *_SOLIDS],
        options=set(),
    )

    compare_with: _choice(
        "Compare With",
        "Draw the body see-through over a reference",
        none="No comparison",
        scan="A mesh in this scene, where it stands",
        photo="A photograph, upright behind the body",
        body="A second body, in this one's pose and with their hips together",
    )
    opacity: _factor("Opacity", "How solid the see-through surfaces look", 0.3, 1.0)
    scan: PointerProperty(
        name="Scan", description="A mesh, or an empty with meshes", type=Object, poll=_has_meshes
    )
    other_body: PointerProperty(
        name="Body",
        description="Another armature with a Yeadon body",
        type=Object,
        poll=lambda _, candidate: has_body(candidate),
    )
    photo: PointerProperty(name="Photo", description="Taken square-on, from afar", type=Image)
    photo_side: _choice(
        "Taken From",
        "Where the camera stood",
        front="Shown in Blender's front view",
        left="The person's left, shown in Blender's right view",
        right="The person's right, shown in Blender's left view",
        back="Shown in Blender's back view",
    )
    photo_height: FloatProperty(
        name="Height, m",
        description="How many meters the photograph spans from its bottom edge to its top",
        default=2.0,
        min=0.01,
        precision=3,
        step=1,
        options=set(),
    )
    photo_shift: FloatVectorProperty(
        name="Shift, m",
        description="Moves the photograph to the right and up, from the armature's origin",
        size=2,
        precision=3,
        step=1,
        options=set(),
    )


def settings_of(context: Any) -> Any:
    return context.view_layer.yeadon_verify


CLASSES = (YeadonVerify,)
