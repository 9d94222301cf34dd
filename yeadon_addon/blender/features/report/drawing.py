"""Lays out the mass comparison, the intervals and de Leva's table."""

from collections.abc import Callable
from functools import lru_cache

from bpy.types import Context, UILayout

from ....body.body import Body
from ....body.checks import PAPER_MASS_ERROR, MassComparison
from ....body.de_leva import compare_with_de_leva
from ....body.levels import QUANTITIES
from ....body.naming import bone_name
from ....body.uncertainty import Influence, Interval, Uncertainty
from ...data.settings.report import settings_of
from ...data.storage import stored_definition
from ...data.units import shown_unit
from ...ui.panels import draw_message, draw_row, readable_armature, table_column
from ...workflows.report import error_model
from . import intervals

_MOST_INFLUENTIAL = 5
_de_leva = lru_cache(maxsize=8)(compare_with_de_leva)


def draw_mass(layout: UILayout, context: Context) -> None:
    if (body := _body(layout, context)) is None:
        return
    mass = MassComparison(float(body.unscaled_mass), body.measurements.mass)
    column = table_column(layout)
    draw_row(column, "Model's mass", f"{mass.model:.2f} kg")
    draw_row(column, "Weighed", "Not given" if mass.weighed is None else f"{mass.weighed:.2f} kg")
    if mass.error is not None:
        draw_row(column, "Difference", f"{mass.error:+.1%}")
        draw_row(column, "In the paper", f"up to {PAPER_MASS_ERROR:.1%}")


def draw_uncertainty(layout: UILayout, context: Context) -> None:
    if (body := _body(layout, context)) is None:
        return
    settings = settings_of(context.scene)
    column = layout.column(align=True)
    column.prop(settings, "tape_error", text="Tape Error, mm")
    column.prop(settings, "density_error")
    layout.prop(settings, "interval", text="")
    results = intervals.settled(body, error_model(context.scene))
    # The table keeps its rows while it waits, so that the panels below stay in place.
    _draw_intervals(layout, context, body, results[0] if results else None)
    _draw_influences(layout, results[1] if results else None)


def draw_de_leva(layout: UILayout, context: Context) -> None:
    if (body := _body(layout, context)) is None:
        return
    settings = settings_of(context.scene)
    layout.prop(settings, "proportion", text="")
    column = table_column(layout, "Per cent", "This", "Women", "Men")
    digits = ".2f" if settings.proportion == "MASS" else ".1f"
    for row in _de_leva(body):
        sources = row.model, row.published["female"], row.published["male"]
        values = (getattr(source, settings.proportion.lower()) for source in sources)
        draw_row(column, row.segment, *(format(value, digits) for value in values))
    layout.prop(settings, "show_boundaries")
    if settings.show_boundaries:
        for row in _de_leva(body):
            draw_message(layout, context, f"{row.segment}: {row.boundaries}")


def _body(layout: UILayout, context: Context) -> Body | None:
    armature = readable_armature(layout, context)
    return None if armature is None else stored_definition(armature).body


def _draw_intervals(
    layout: UILayout, context: Context, body: Body, found: Uncertainty | None
) -> None:
    length = shown_unit(context.scene)
    choices: dict[str, tuple[str, Callable[[Uncertainty], Interval], Callable[[float], str]]] = {
        "MASS": ("kg", lambda u: u.mass, "{:.2f}".format),
        "CENTER": (length.symbol, lambda u: u.com[:, 2], length.number),
        "IXX": ("kg·m²", lambda u: u.moments[:, 0], "{:#.3g}".format),
        "IYY": ("kg·m²", lambda u: u.moments[:, 1], "{:#.3g}".format),
        "IZZ": ("kg·m²", lambda u: u.moments[:, 2], "{:#.3g}".format),
    }
    unit, pick, text = choices[settings_of(context.scene).interval]
    column = table_column(layout, f"95%, {unit}", "From", "To")
    interval = pick(found) if found else None
    for row, name in enumerate([*map(bone_name, body.segments), "Whole body"]):
        bounds = map(text, (interval.low[row], interval.high[row])) if interval else ("...", "...")
        draw_row(column, name, *bounds)


def _draw_influences(layout: UILayout, influences: list[Influence] | None) -> None:
    column = table_column(layout, "Matter most", "Share")
    for rank in range(_MOST_INFLUENTIAL):
        if influences and influences[rank].share:
            name, share = influences[rank].name, influences[rank].share
            draw_row(column, f"{name}, {QUANTITIES[name].part.label.lower()}", f"{share:.0%}")
            detail = column.row()
            detail.active = False
            detail.label(text=f"   {QUANTITIES[name].label}", translate=False)
        else:
            column.label(text="...")
            column.label(text="")
