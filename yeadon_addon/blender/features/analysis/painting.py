"""Paints the analysis at the present frame or, without a fresh one, the balance of the pose."""

import numpy as np
from bpy.types import Context, Object

from ....body.colors import palette_color
from ....mechanics.arrays import length
from ....motion.analysis import Analysis, analyze_pose
from ....motion.analysis.ground import at_height
from ....motion.thresholds import OVERLOAD
from ....reports.sketching.sketch import Sketch
from ...data.results import ANALYSES
from ...data.settings.analysis import fields_of
from ...figure.kinds import figure_of
from ...workflows.analysis import differs, frame_index, settings_of

_CENTER = (1.0, 1.0, 1.0)
_FORCE, _SPIN = map(palette_color, ("sky", "purple"))
_GOOD, _WORKING, _STRAINED, _BAD = map(palette_color, ("green", "yellow", "orange", "vermilion"))
_LOADS = (
    (0.5, _GOOD, "Joint at ease"),
    (1.0, _WORKING, "Over half its strength"),
    (OVERLOAD, _STRAINED, "Over what it can hold"),
    (np.inf, _BAD, "Beyond human"),
)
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
        titles = [v.title for v in analysis.verdicts if v.first <= frame <= v.last]
        sketch.legend.append((f"Frame {frame}: {'; '.join(titles) or 'no lasting problem'}", None))
    else:
        settings = settings_of(armature, scene)
        analysis, index = analyze_pose(figure.subject, links, settings), 0
        remark = " (the analysis is stale)" if stale else ""
        sketch.legend.append((f"Held still: {_balance(analysis)}{remark}", None))
    for switch, painter in _PAINTERS.items():
        if getattr(fields, switch):
            painter(sketch, analysis, index, figure.subject.stature)


def _balance(pose: Analysis) -> str:
    margin = 100 * pose.ground.margin[0]
    if np.isnan(margin):
        return "nothing bears on the floor"
    return f"balanced by {margin:.1f} cm" if margin >= 0 else f"off balance by {-margin:.1f} cm"


def _support(sketch: Sketch, analysis: Analysis, index: int, stature: float) -> None:
    ground = analysis.ground
    corners = at_height(ground.polygon[index], ground.level[index])
    color = _BAD if ground.margin[index] < 0 else _GOOD
    fan = corners[[(0, step, step + 1) for step in range(len(corners) - 1)]]
    sketch.triangles(fan, (*color, _FILL_OPACITY))
    sketch.lines(fan[:, 1:], color)
    sketch.dots(at_height(ground.zmp[index], ground.level[index]), _FORCE, 10)
    sketch.legend += [("Support", color), ("Zero-moment point", _FORCE)]


def _path(sketch: Sketch, analysis: Analysis, index: int, stature: float) -> None:
    if len(analysis.motion) == 1:
        return
    reach = round(_PATH_REACH * analysis.motion.rate)
    nearby = slice(max(0, index - reach), index + reach + 1)
    path, clean = analysis.kinetics.com[nearby], analysis.clean[nearby]
    steps = np.stack([path[:-1], path[1:]], axis=1)
    sketch.lines(steps[clean[:-1]], _CENTER, 1.5)
    sketch.lines(steps[~clean[:-1]], _BAD, 3)


def _force(sketch: Sketch, analysis: Analysis, index: int, stature: float) -> None:
    """Where the floor cannot supply it, it is drawn from the center of mass."""
    ground = analysis.ground
    start = at_height(ground.zmp[index], ground.level[index])
    if np.isnan(start).any():
        start = analysis.kinetics.com[index]
    share = ground.force[index] / ground.weight
    sketch.arrow(start, _ARROW_PER_WEIGHT * stature * share, _FORCE)
    sketch.legend.append((f"Force, {length(share):.2f} body weights", _FORCE))


def _spin(sketch: Sketch, analysis: Analysis, index: int, stature: float) -> None:
    kinetics = analysis.kinetics
    momentum = kinetics.angular_momentum[index]
    if momentum.any():
        arrow = _ARROW_PER_SPIN * momentum / (kinetics.mass * stature)
        sketch.arrow(kinetics.com[index], arrow, _SPIN)
        sketch.legend.append((f"Angular momentum, {length(momentum):.1f} kg·m²/s", _SPIN))


def _center(sketch: Sketch, analysis: Analysis, index: int, stature: float) -> None:
    com = analysis.kinetics.com[index]
    below = at_height(com[:2], analysis.ground.level[index])
    sketch.lines((com, below), _CENTER, 1)
    sketch.dots(com, _CENTER, 14)
    sketch.dots(below, _CENTER, 6)
    sketch.legend.append(("Center of mass", _CENTER))


def _loads(sketch: Sketch, analysis: Analysis, index: int, stature: float) -> None:
    joints = analysis.joints
    centers = analysis.motion.links.translation[index, joints.links]
    grades = np.searchsorted([limit for limit, *_ in _LOADS], joints.loads[index])
    for grade in sorted(set(grades.tolist())):
        _, color, meaning = _LOADS[grade]
        sketch.dots(centers[grades == grade], color, 9 + 2 * grade)
        sketch.legend.append((meaning, color))


_PAINTERS = {
    "show_support": _support,
    "show_path": _path,
    "show_force": _force,
    "show_spin": _spin,
    "show_center": _center,
    "show_loads": _loads,
}
