"""Paints the analysis at the present frame or, without a fresh one, the balance of the pose."""

from functools import lru_cache

import numpy as np
from bpy.types import Context, Object

from ....body.colors import Color
from ....body.regions import REGIONS, in_words
from ....mechanics.arrays import length
from ....motion.analysis import Analysis
from ....motion.analysis.ground import at_height
from ....motion.thresholds import FORCE_MARGIN, OVERLOAD
from ....motion.time_series import stretches
from ....reports.sketching.legend import CENTER, CONTACT, EFFORT, FORMER, PROBLEM, REACTION, SPIN
from ....reports.sketching.sketch import Sketch, Strip
from ...data.results import ANALYSES
from ...data.settings.analysis import fields_of
from ...figure.kinds import figure_of
from ...workflows.analysis import differs, frame_index, pose_analysis

_WORKING = 0.5  # of a joint's strength; less is not marked
_LEAST_SPIN = 0.02  # statures of arrow
_MEANINGS = {
    CENTER: "Center of mass",
    PROBLEM: "Problem",
    CONTACT: "Contact",
    REACTION: "Zero-moment point",
}
_FILL_OPACITY = 0.25
_ARROW_PER_WEIGHT = 0.4  # statures
_ARROW_PER_SPIN = 1.5  # statures for mass times stature squared, a second
_PATH_REACH = 2.0  # seconds before and after the present frame


def paint(context: Context, armature: Object, sketch: Sketch) -> None:
    scene, fields = context.scene, fields_of(armature)
    figure = figure_of(armature, scene)
    links, result = figure.link_frames(), ANALYSES.of(armature)
    stale = result is not None and differs(result, figure, scene, links)
    index = None if result is None or stale else frame_index(result.value, scene)
    if result is not None and index is not None:
        analysis = result.value
        frame = scene.frame_current
        titles = [v.title_at(frame) for v in analysis.verdicts if v.first <= frame <= v.last]
        sketch.legend.append((f"Frame {frame}: {'; '.join(titles) or 'no lasting problem'}", None))
    else:
        analysis, index = pose_analysis(figure, scene, links), 0
        remark = " (the analysis is stale)" if stale else ""
        sketch.legend.append((f"Held still: {_balance(analysis)}{remark}", None))
        if result is not None and stale and fields.show_path:
            _former_path(sketch, result.value, scene.frame_current)
    for switch, painter in _PAINTERS.items():
        if getattr(fields, switch):
            painter(sketch, analysis, index, figure.subject.stature)


@lru_cache(maxsize=1)
def contact_strips(analysis: Analysis) -> list[Strip]:
    """A row for each region that ever touches."""
    frames = analysis.motion.frame_numbers
    return [
        Strip(in_words(name).capitalize(), CONTACT, frames[[(r.start, r.stop - 1) for r in runs],])
        for name, touching in zip(REGIONS, analysis.contacts.touching.T, strict=True)
        if (runs := stretches(touching))
    ]


def problem_strips(analysis: Analysis, stale: bool) -> list[Strip]:
    spans = np.array([(verdict.first, verdict.last) for verdict in analysis.verdicts])
    return [Strip("Problems", FORMER if stale else PROBLEM, spans, True)] if len(spans) else []


def _balance(pose: Analysis) -> str:
    margin, short = 100 * pose.ground.margin[0], pose.shortfall
    if pose.contacts.airborne[0]:
        return "nothing bears on anything"
    if not np.isnan(margin):
        return f"balanced by {margin:.1f} cm" if margin >= 0 else f"off balance by {-margin:.1f} cm"
    if length(short.force[0]) > FORCE_MARGIN:
        return "would slip"
    outside = round(100 * short.outside[0] * pose.contacts.stature, 1)
    return f"off balance by {outside} cm" if outside else "balanced"


def _support(sketch: Sketch, analysis: Analysis, index: int, stature: float) -> None:
    ground = analysis.ground
    corners = at_height(ground.polygon[index], ground.level[index])
    if np.isnan(corners).all() or analysis.contacts.airborne[index]:
        return
    color = PROBLEM if ground.margin[index] < 0 else CONTACT
    fan = corners[[(0, step, step + 1) for step in range(len(corners) - 1)]]
    sketch.triangles(fan, (*color, _FILL_OPACITY))
    sketch.lines(fan[:, 1:], color)
    sketch.dots(at_height(ground.zmp[index], ground.level[index]), REACTION, 10)
    _explain(sketch, color, REACTION)


def _path(sketch: Sketch, analysis: Analysis, index: int, stature: float) -> None:
    if len(analysis.motion) == 1:
        return
    nearby = _nearby(analysis, analysis.motion.first_frame + index)
    path, clean = analysis.kinetics.com[nearby], analysis.clean[nearby]
    steps = np.stack([path[:-1], path[1:]], axis=1)
    sketch.lines(steps[clean[:-1]], CENTER, 1.5)
    sketch.lines(steps[~clean[:-1]], PROBLEM, 3)
    _explain(sketch, CENTER, PROBLEM)


def _former_path(sketch: Sketch, analysis: Analysis, frame: int) -> None:
    sketch.path(analysis.kinetics.com[_nearby(analysis, frame)], FORMER)
    sketch.legend.append(("Path before the edit", FORMER))


def _nearby(analysis: Analysis, frame: int) -> slice:
    index, reach = frame - analysis.motion.first_frame, round(_PATH_REACH * analysis.motion.rate)
    return slice(max(0, index - reach), max(0, index + reach + 1))


def _force(sketch: Sketch, analysis: Analysis, index: int, stature: float) -> None:
    """Where the floor cannot supply it, it is drawn from the center of mass."""
    ground = analysis.ground
    start = at_height(ground.zmp[index], ground.level[index])
    if np.isnan(start).any():
        start = analysis.kinetics.com[index]
    share = ground.force[index] / ground.weight
    sketch.arrow(start, _ARROW_PER_WEIGHT * stature * share, REACTION)
    _explain(sketch, REACTION, text=f"Force, {length(share):.2f} body weights")


def _contacts(sketch: Sketch, analysis: Analysis, index: int, stature: float) -> None:
    forces, shown = analysis.forces, analysis.contacts.touching[index]
    for center, force in zip(
        forces.centers[index, shown], forces.regions[index, shown], strict=True
    ):
        sketch.arrow(center, _ARROW_PER_WEIGHT * stature * force / analysis.ground.weight, CONTACT)
    sketch.dots(forces.centers[index, shown], CONTACT, 9)
    _explain(sketch, CONTACT)


def _spin(sketch: Sketch, analysis: Analysis, index: int, stature: float) -> None:
    kinetics = analysis.kinetics
    momentum = kinetics.angular_momentum[index]
    arrow = _ARROW_PER_SPIN * momentum / (kinetics.mass * stature)
    if length(arrow) > _LEAST_SPIN * stature:
        sketch.arrow(kinetics.com[index], arrow, SPIN)
        sketch.legend.append((f"Angular momentum, {length(momentum):.1f} kg·m²/s", SPIN))


def _center(sketch: Sketch, analysis: Analysis, index: int, stature: float) -> None:
    com = analysis.kinetics.com[index]
    below = at_height(com[:2], analysis.ground.level[index])
    sketch.lines((com, below), CENTER, 1)
    sketch.dots(com, CENTER, 14)
    sketch.dots(below, CENTER, 6)
    _explain(sketch, CENTER)


def _loads(sketch: Sketch, analysis: Analysis, index: int, stature: float) -> None:
    centers, loads = analysis.joints.centers[index], analysis.joints.loads[index]
    working = (loads > _WORKING) & (loads <= OVERLOAD)
    sketch.dots(centers[working & (loads <= 1)], EFFORT, 10)
    sketch.dots(centers[working & (loads > 1)], EFFORT, 15)
    sketch.dots(centers[loads > OVERLOAD], PROBLEM, 15)
    if working.any():
        sketch.legend.append((f"Joints at up to {loads[working].max():.0%} of strength", EFFORT))
    _explain(sketch, PROBLEM)


def _explain(sketch: Sketch, *colors: Color, text: str = "") -> None:
    """One row to a color, however many painters use it. A `text` replaces the usual one."""
    if text:
        sketch.legend[:] = [row for row in sketch.legend if row[1] not in colors]
    known = [color for _, color in sketch.legend]
    sketch.legend += [(text or _MEANINGS[color], color) for color in colors if color not in known]


_PAINTERS = {
    "show_support": _support,
    "show_path": _path,
    "show_force": _force,
    "show_contacts": _contacts,
    "show_spin": _spin,
    "show_center": _center,
    "show_loads": _loads,
}
