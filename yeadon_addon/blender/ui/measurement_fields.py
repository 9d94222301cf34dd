"""The field of one measurement, as several panels show it."""

from typing import TYPE_CHECKING, Any

from bpy.types import Object, UILayout

from ...body.levels import KIND_NAMES, Quantity
from ...errors import Finding, has_errors
from .lazy import LazyModule

if TYPE_CHECKING:
    from ..data import storage
    from ..workflows import editing
else:
    editing = LazyModule("..workflows.editing", __package__)
    storage = LazyModule("..data.storage", __package__)


def fields_of(armature: Any) -> Any:
    return armature.yeadon


def findings_on(armature: Object, quantity: Quantity) -> list[Finding]:
    return [found for found in editing.findings(armature) if found.measurement == quantity.name]


def draw_field(layout: UILayout, armature: Object, quantity: Quantity) -> UILayout:
    """Returns the field's row."""
    estimated = quantity.name in storage.edited_definition(armature).measurements.estimated
    kind = "neck perimeter" if quantity.name == "Ls5p" else KIND_NAMES[quantity.kind]
    row = layout.row(align=True)
    row.alert = has_errors(findings_on(armature, quantity))
    text = kind.capitalize() + (" ≈" if estimated else "")
    row.prop(fields_of(armature), quantity.name, text=text)
    return row
