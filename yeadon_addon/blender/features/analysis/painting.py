"""Paints the analysis at the present frame or, without a fresh one, the balance of the pose."""

from functools import lru_cache

import numpy as np
from bpy.types import Context, Object

from ....body.colors import palette_color
from ....body.regions import REGIONS, in_words
from ....mechanics.arrays import length
from ....motion.analysis import Analysis, analyze_pose
from ....motion.analysis.ground import at_height
from ....motion.thresholds import FORCE_MARGIN, OVERLOAD
from ....motion.time_series import stretches
from ....reports.sketching.sketch import Sketch, Strip
from ...animation.surroundings import present_surroundings
from ...data.results import ANALYSES
from ...data.settings.analysis import fields_of
from ...figure.kinds import figure_of
from ...workflows.analysis import differs, frame_index, settings_of

_CENTER = (1.0, 1.0, 1.0)
_FORCE, _CONTACT, _SPIN = map(palette_color, ("sky", "blue", "purple"))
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
        titles = [v.title_at(frame) for v in analysis.verdicts if v.first <= frame <= v.last]
        sketch.legend.append((f"Frame {frame}: {'; '.join(titles) or 'no lasting problem'}", None))
    else:
        settings = settings_of(armature, scene)
        around = present_surroundings(figure, scene, links)
        analysis, index = analyze_pose(figure.subject, links, settings, around), 0
        remark = " (the analysis is stale)" if stale else ""
        sketch.legend.append((f"Held still: {_balance(analysis)}{remark}", None))
    for switch, painter in _PAINTERS.items():
        if getattr(fields, switch):
            painter(sketch, analysis, index, figure.subject.stature)


@lru_cache(maxsize=1)
def strips(analysis: Analysis) -> list[Strip]:
    """A row for the problems, and one for each region that ever touches."""
    rows = [("Problems", _BAD, ~analysis.clean)]
    for name, touching in zip(REGIONS, analysis.contacts.touching.T, strict=True):
        rows.append((in_words(name).capitalize(), _CONTACT, touching))
    return [
        Strip(label, color, analysis.motion.frame_numbers[[(r.start, r.stop - 1) for r in runs],])
        for label, color, mask in rows
        if (runs := stretches(mask))
    ]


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
    if np.isnan(corners).all():
        return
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


def _contacts(sketch: Sketch, analysis: Analysis, index: int, stature: float) -> None:
    forces, shown = analysis.forces, analysis.contacts.touching[index]
    for center, force in zip(
        forces.centers[index, shown], forces.regions[index, shown], strict=True
    ):
        sketch.arrow(center, _ARROW_PER_WEIGHT * stature * force / analysis.ground.weight, _CONTACT)
    sketch.dots(forces.centers[index, shown], _CONTACT, 9)
    sketch.legend += [("Contact forces", _CONTACT)] * bool(shown.any())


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
    centers = joints.centers[index]
    grades = np.searchsorted([limit for limit, *_ in _LOADS], joints.loads[index])
    for grade in sorted(set(grades.tolist())):
        _, color, meaning = _LOADS[grade]
        sketch.dots(centers[grades == grade], color, 9 + 2 * grade)
        sketch.legend.append((meaning, color))


_PAINTERS = {
    "show_support": _support,
    "show_path": _path,
    "show_force": _force,
    "show_contacts": _contacts,
    "show_spin": _spin,
    "show_center": _center,
    "show_loads": _loads,
}
