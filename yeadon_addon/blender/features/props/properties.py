"""`Object.yeadon_prop_mass`: the field that edits a prop's `yeadon_mass`."""

from typing import TYPE_CHECKING

import bpy
from bpy.props import FloatProperty
from bpy.types import Object

from ...data import keys
from ...data.units import as_typed, meters_per_unit
from ...ui.lazy import LazyModule

if TYPE_CHECKING:
    from ...figure import props
else:
    props = LazyModule("...figure.props", __package__)

LIGHTEST, HEAVIEST = 0.001, 100_000.0


def _set_mass(prop: Object, mass: float) -> None:
    if prop.get(keys.PROP):
        props.set_prop_mass(prop, as_typed(mass), meters_per_unit(bpy.context.scene))


MASS_FIELD = FloatProperty(
    name="Mass",
    description="The prop's mass, in kilograms",
    min=LIGHTEST,
    max=HEAVIEST,
    precision=2,
    step=10,
    get=lambda prop: prop.get(keys.MASS, 0.0),
    set=_set_mass,
    options=set(),
)
