"""Shows the last prediction: its peak loads in the panel, and its forces in the viewport."""

import numpy as np
from bpy.types import Context, UILayout

from ....errors import Severity, YeadonError
from ....motion.lifting.defaults import LIFTER_NAMES
from ....reports.lift_strip import FORCE_STYLES
from ....reports.sketching.legend import APPLIED, REACTION
from ....reports.sketching.sketch import Sketch
from ...data.settings.lift import settings_of
from ...ui.panels import draw_message, draw_row, table_column
from ...workflows.lifting.results import parse_result


def draw_peaks(layout: UILayout, context: Context) -> None:
    try:
        result = parse_result(settings_of(context.scene).result)
    except YeadonError as error:
        draw_message(layout, context, str(error), Severity.ERROR)
        return
    column = table_column(
        layout, "Peak", *(f"Lifter {n.upper()}" for n in LIFTER_NAMES[: len(result.peaks)])
    )
    for label in dict.fromkeys(label for figures in result.peaks for label in figures):
        draw_row(column, label, *(figures.get(label, "") for figures in result.peaks))
    for note in result.notes:
        draw_message(layout, context, note)


def paint_forces(context: Context, sketch: Sketch) -> None:
    result = parse_result(settings_of(context.scene).result)
    frame, last = context.scene.frame_current - result.first_frame, len(result.arrows) - 1
    if frame < 0 or (frame > last and result.lets_go):
        return
    frame = min(frame, last)
    sketch.legend.append(("Lift", None))
    forces = result.arrows[frame].swapaxes(0, 1)
    for arrows, style, color in zip(forces, FORCE_STYLES, (APPLIED, REACTION), strict=True):
        sketch.legend.append((style.label, color))
        for start, force in arrows:
            sketch.arrow(start, force / style.newtons_per_meter, color)
            tip = start + force / style.newtons_per_meter
            sketch.label(tip, f"{np.linalg.norm(force):.0f} N", color)
