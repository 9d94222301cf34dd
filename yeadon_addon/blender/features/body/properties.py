"""`Object.yeadon`: the fields of the panel.

They hold nothing themselves, since Blender's floats are single precision. Each reads and edits the
definition stored on the armature, so undo, duplicating and appending need no care of their own.
"""

from typing import TYPE_CHECKING, Any

from bpy.props import BoolProperty, EnumProperty, FloatProperty, IntProperty
from bpy.types import Object, PropertyGroup

from ....body.densities import DENSITY_RANGE, DENSITY_REGIONS, DENSITY_SETS
from ....body.levels import QUANTITIES, Quantity
from ....body.options import RESOLUTION_RANGE, RESOLUTION_STEP, SEGMENT_COUNTS
from ...data.units import as_typed
from ...ui.fields import bound, length_field
from ...ui.lazy import LazyModule

if TYPE_CHECKING:
    from ....formats.saved.definition import Definition
    from ...data import storage
    from ...workflows import editing
else:
    editing = LazyModule("...workflows.editing", __package__)
    storage = LazyModule("...data.storage", __package__)


OWN_DENSITIES = "OWN"
_DENSITY_ITEMS = [
    *(
        (name.upper(), name.title(), f"The cadaver study of {name.title()}")
        for name in DENSITY_SETS
    ),
    (OWN_DENSITIES, "Own", "Type a density for each region"),
]
_SEGMENT_TIPS = (
    "The paper's segments, for flight: a rigid neck, straight wrists and pointed toes",
    "With a head, hands and feet, so that the figure can stand",
    "With fingers and toes as well",
)


def _edited(rig: Object) -> "Definition":
    return storage.edited_definition(rig)


def _measurement(quantity: Quantity) -> Any:
    return length_field(
        f"{quantity.label} ({quantity.name})",
        quantity.instruction,
        lambda rig: _edited(rig).measurements.values.get(quantity.name, 0.0),
        lambda rig, value: editing.set_values(rig, {quantity.name: value}),
    )


def _density(region: str) -> Any:
    return FloatProperty(
        name=region.replace("_", " ").capitalize(),
        description="Density in kg/m³, before any scaling to the weighed mass",
        min=DENSITY_RANGE[0],
        max=DENSITY_RANGE[1],
        precision=0,
        step=500,
        **bound(
            lambda rig: editing.region_densities(_edited(rig))[region],
            lambda rig, value: editing.set_region_density(rig, region, as_typed(value)),
        ),
    )


def _density_set(rig: Object) -> int:
    densities = _edited(rig).options.densities
    return list(DENSITY_SETS).index(densities) if isinstance(densities, str) else len(DENSITY_SETS)


def _choose_density_set(rig: Object, index: int) -> None:
    own = editing.region_densities(_edited(rig))
    editing.edit_options(rig, densities=[*DENSITY_SETS, own][index])


def _use_weighed_mass(rig: Object, enabled: bool) -> None:
    mass = round(float(storage.stored_definition(rig).body.mass), 3)
    editing.set_weighed_mass(rig, mass if enabled else None)


class YeadonBody(PropertyGroup):
    segments: EnumProperty(
        name="Segments",
        description="How many rigid segments the 40 solids are joined into",
        items=[(str(n), str(n), tip) for n, tip in zip(SEGMENT_COUNTS, _SEGMENT_TIPS, strict=True)],
        **bound(
            lambda rig: SEGMENT_COUNTS.index(_edited(rig).options.segments),
            lambda rig, index: editing.edit_options(rig, segments=SEGMENT_COUNTS[index]),
        ),
    )
    densities: EnumProperty(
        name="Densities",
        description="Where the solids' densities come from",
        items=_DENSITY_ITEMS,
        **bound(_density_set, _choose_density_set),
    )
    symmetric: BoolProperty(
        name="Average Left and Right",
        description="Build both sides from the mean of their measurements, which are kept as typed",
        **bound(
            lambda rig: _edited(rig).options.symmetric,
            lambda rig, value: editing.edit_options(rig, symmetric=bool(value)),
        ),
    )
    use_weighed_mass: BoolProperty(
        name="Scale to Weighed Mass",
        description="Scale all densities by one factor, so that the body has the weighed mass",
        **bound(lambda rig: _edited(rig).measurements.mass is not None, _use_weighed_mass),
    )
    weighed_mass: FloatProperty(
        name="Weighed Mass",
        description="What the person weighs, in kilograms; zero if they were not weighed",
        min=0.0,
        precision=3,
        step=10,
        **bound(
            lambda rig: _edited(rig).measurements.mass or 0.0,
            lambda rig, value: editing.set_weighed_mass(rig, as_typed(value) or None),
        ),
    )
    sole_depth: length_field(
        "Sole Depth",
        "Height of the ankles above the floor, which counts toward stature; "
        "zero takes it from the heel depth",
        lambda rig: _edited(rig).options.sole_depth or 0.0,
        lambda rig, value: editing.edit_options(rig, sole_depth=value if value > 0 else None),
    )
    joint_limits: BoolProperty(
        name="Joint Limits",
        description="Keep the joints within normal human ranges, with Limit Rotation constraints",
        **bound(
            lambda rig: _edited(rig).joint_limits,
            lambda rig, value: editing.edit(rig, joint_limits=bool(value)),
        ),
    )
    resolution: IntProperty(
        name="Mesh Resolution",
        description="Vertices around each solid. The mass properties are exact at any resolution",
        min=RESOLUTION_RANGE[0],
        max=RESOLUTION_RANGE[1],
        step=RESOLUTION_STEP,
        **bound(
            lambda rig: _edited(rig).resolution,
            lambda rig, value: editing.edit(rig, resolution=value - value % RESOLUTION_STEP),
        ),
    )


YeadonBody.__annotations__.update({name: _measurement(q) for name, q in QUANTITIES.items()})
YeadonBody.__annotations__.update({f"density_{name}": _density(name) for name in DENSITY_REGIONS})


CLASSES = (YeadonBody,)
