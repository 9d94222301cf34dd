"""Analyzes a figure's animation, keeps the result, and tells when that has gone stale."""

from contextlib import closing
from dataclasses import replace
from math import inf
from pathlib import Path
from time import perf_counter
from typing import cast

import numpy as np
from bpy.types import Context, Object, Scene

from ...errors import YeadonError
from ...mechanics.transform import Transform
from ...motion.analysis import Analysis, analyze, analyze_pose
from ...motion.analysis.settings import AnalysisSettings
from ...motion.clip_checks import stands_still
from ...motion.contacts import ContactOverride
from ...motion.contacts.surfaces import RigidSurface
from ...reports.analysis_page import write_analysis
from ...steps import Steps
from ..animation.surroundings import present_surroundings, surroundings_steps
from ..animation.timeline import animated_frames, animation_state, first_frame, set_state
from ..data.overrides import make_editable
from ..data.results import ANALYSES, Result
from ..data.settings.analysis import fields_of
from ..data.units import as_typed, meters_per_gravity_unit, meters_per_unit
from ..figure.figure import Figure
from ..figure.kinds import active_figure, figure_of
from .analysis_curves import write_curves
from .floors import clip_floor
from .recordings import with_recording
from .wording import with_fields

_SAME_POSE = 1e-4
_last_pose: list[object] = []  # what its analysis rests on, and that analysis


def settings_of(armature: Object, scene: Scene) -> AnalysisSettings:
    fields = fields_of(armature)
    unit = meters_per_gravity_unit(scene) * scene.use_gravity
    x, y, z = (as_typed(unit * part) for part in scene.gravity[:])
    return AnalysisSettings(
        cutoff=as_typed(fields.cutoff) if fields.use_cutoff else None,
        floor=as_typed(fields.floor) * meters_per_unit(scene) if fields.use_floor else None,
        gravity=(0.0, 0.0, -as_typed(fields.gravity)) if fields.use_gravity else (x, y, z),
        friction=as_typed(fields.friction),
        strength=as_typed(fields.strength),
        contacts=tuple(
            ContactOverride(row.limb, row.frame_start, row.frame_end, row.touching, row.grips)
            for row in fields.contacts
        ),
    )


def chosen_frames(armature: Object, scene: Scene) -> tuple[int, int]:
    fields = fields_of(armature)
    if fields.use_frames:
        return fields.frame_start, fields.frame_end
    return animated_frames(armature, scene)


def analysis_steps(
    figure: Figure, scene: Scene, frames: tuple[int, int], settings: AnalysisSettings
) -> Steps[Analysis]:
    motion, surroundings = yield from surroundings_steps(figure, scene, *frames)
    animation = figure.armature.animation_data
    if stands_still(motion) and not (animation and animation.action):
        raise YeadonError(
            f"{figure.armature.name} has no animation: give it an action. The viewport overlay "
            "shows the balance of a single pose."
        )
    surroundings = with_recording(surroundings, figure, motion)
    if settings.floor is not None or frames == animated_frames(figure.armature, scene):
        return analyze(figure.subject, motion, settings, surroundings)
    surroundings = replace(surroundings, floor=clip_floor(figure, scene, motion))
    return analyze(figure.subject, motion, settings, surroundings)


def timed_analysis(
    figure: Figure, scene: Scene, limit: float = inf
) -> Steps[tuple[Analysis | None, float]]:
    """With the figure's settings, and the seconds of work. None, once those pass the `limit`."""
    armature, seconds = figure.armature, 0.0
    frames, settings = chosen_frames(armature, scene), settings_of(armature, scene)
    with closing(analysis_steps(figure, scene, frames, settings)) as steps:
        while seconds <= limit:
            start = perf_counter()
            try:
                share = next(steps)
            except StopIteration as stop:
                return stop.value, seconds + perf_counter() - start
            seconds += perf_counter() - start
            yield share
    return None, seconds


def analyze_active(context: Context) -> Steps[Analysis]:
    figure = active_figure(context)
    analysis, seconds = yield from timed_analysis(figure, context.scene)
    assert analysis is not None  # without a limit
    keep(context, figure, analysis, seconds)
    return analysis


def keep(context: Context, figure: Figure, analysis: Analysis, seconds: float = 0.0) -> None:
    """As the figure's result, with its curves."""
    armature = figure.armature
    if not armature.library:
        make_editable(armature)
        fields_of(armature).show_overlay = True
    ANALYSES.keep(armature, analysis, inputs_of(figure, context.scene), seconds)
    if not armature.library:
        write_curves(context, armature)


def is_stale(result: "Result[Analysis]", armature: Object, scene: Scene) -> bool:
    try:
        figure = figure_of(armature, scene)
        return differs(result, figure, scene, figure.link_frames())
    except YeadonError:
        return True


def differs(result: "Result[Analysis]", figure: Figure, scene: Scene, links: Transform) -> bool:
    """`links` are the figure's frames now: a moved object or an unkeyed pose shows in those."""
    if result.is_stale(inputs_of(figure, scene)):
        return True
    index = frame_index(result.value, scene)
    is_shown = all(target.visible_get() for target in (figure.armature, *figure.props))
    if index is None or scene.frame_subframe or not is_shown:  # what is hidden may stand still
        return False
    return bool(np.abs(result.value.motion.links[index].matrix - links.matrix).max() > _SAME_POSE)


def frame_index(analysis: Analysis, scene: Scene) -> int | None:
    index = scene.frame_current - analysis.motion.first_frame
    return index if 0 <= index < len(analysis.motion) else None


def pose_analysis(figure: Figure, scene: Scene, links: Transform) -> Analysis:
    """Of the `links` held still. The last one is kept, since most redraws change no pose."""
    settings = settings_of(figure.armature, scene)
    around = present_surroundings(figure, scene, links)
    places = [
        (s.name, s.shape, s.placement.matrix.tobytes())
        for s in around.surfaces
        if isinstance(s, RigidSurface)
    ]
    inputs = figure.subject, links.matrix.tobytes(), settings, places, len(around.partners)
    if around.partners or _last_pose[:1] != [inputs]:
        _last_pose[:] = inputs, analyze_pose(figure.subject, links, settings, around)
    return cast(Analysis, _last_pose[1])


def export(context: Context, armature: Object, path: str) -> None:
    context.view_layer.update()
    if result := ANALYSES.of(armature):
        result.check_keys()
    if result is None or is_stale(result, armature, context.scene):
        raise YeadonError(f"The analysis of {armature.name} is stale: press Analyze first.")
    findings = tuple(replace(f, message=with_fields(f.message)) for f in result.value.findings)
    worded = replace(result.value, findings=findings)
    write_analysis(Path(path), worded, armature.name, first_frame(armature, context.scene))


def inputs_of(figure: Figure, scene: Scene) -> object:
    """All that an analysis rests on and that is cheap to compare."""
    choices = settings_of(figure.armature, scene), chosen_frames(figure.armature, scene)
    return choices, animation_state(figure, scene), set_state(figure.armature)
