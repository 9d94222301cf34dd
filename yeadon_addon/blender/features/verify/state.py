"""What both the panel and the viewport show of the active figure."""

from functools import lru_cache

from bpy.types import Context, Object

from ....body.checks import check_measurements
from ....body.solids import SOLID_INDEX
from ....errors import Finding
from ....formats.saved.definition import parse_definition
from ...data import keys
from .properties import settings_of


def ranked_findings(armature: Object) -> list[Finding]:
    """The findings on the measurements as last typed, the most suspect first."""
    return _ranked(armature.get(keys.DRAFT) or armature[keys.DEFINITION])


def clicked_solid(context: Context) -> int | None:
    active = context.view_layer.objects.active
    return SOLID_INDEX.get(str(active.get(keys.SOLID))) if active.select_get() else None


def selected_solid(context: Context) -> int | None:
    """The one clicked in the viewport, or else the one chosen in the panel."""
    clicked = clicked_solid(context)
    return SOLID_INDEX.get(settings_of(context).solid) if clicked is None else clicked


@lru_cache(maxsize=16)
def _ranked(definition_text: str) -> list[Finding]:
    definition = parse_definition(definition_text)
    return check_measurements(definition.measurements, definition.options)
