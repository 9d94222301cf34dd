"""Runs the analysis of a figure, for the panel and the command line alike."""

import numpy as np
from bpy.types import Object, Scene

from ...errors import YeadonError
from ...mechanics.transform import Transform
from ...motion.analysis import Analysis, AnalysisSettings, analyze
from ...motion.clip_checks import stands_still
from ...motion.contacts import ContactOverride
from ...steps import Steps
from ..animation.sampling import sampling_steps
from ..animation.timeline import animated_frames, animation_state
from ..data.results import Result
from ..data.settings.analysis import fields_of
from ..data.units import as_typed, meters_per_unit
from ..figure.figure import Figure

_SAME_POSE = 1e-4


def settings_of(armature: Object, scene: Scene) -> AnalysisSettings:
    fields = fields_of(armature)
    x, y, z = (as_typed(part) * scene.use_gravity for part in scene.gravity[:])
    return AnalysisSettings(
        cutoff=as_typed(fields.cutoff) if fields.use_cutoff else None,
        floor=as_typed(fields.floor) * meters_per_unit(scene) if fields.use_floor else None,
        gravity=(0.0, 0.0, -as_typed(fields.gravity)) if fields.use_gravity else (x, y, z),
        friction=as_typed(fields.friction),
        strength=as_typed(fields.strength),
        contacts=tuple(
            ContactOverride(row.limb, row.frame_start, row.frame_end, row.touching)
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
    motion = yield from sampling_steps(figure, scene, *frames)
    animation = figure.armature.animation_data
    if stands_still(motion) and not (animation and animation.action):
        raise YeadonError(
            f"{figure.armature.name} has no animation: give it an action. The viewport overlay "
            "shows the balance of a single pose."
        )
    return analyze(figure.subject, motion, settings)


def inputs_of(figure: Figure, scene: Scene) -> object:
    """All that an analysis rests on and that is cheap to compare."""
    choices = settings_of(figure.armature, scene), chosen_frames(figure.armature, scene)
    return choices, animation_state(figure, scene)


def is_stale(result: Result, figure: Figure, scene: Scene, links: Transform) -> bool:
    """`links` are the figure's frames now: a moved object or an unkeyed pose shows in those."""
    if result.edited or result.inputs != inputs_of(figure, scene):
        return True
    index = frame_index(result.analysis, scene)
    if index is None or scene.frame_subframe:
        return False
    analyzed = result.analysis.motion.links[index]
    return bool(np.abs(analyzed.matrix - links.matrix).max() > _SAME_POSE)


def frame_index(analysis: Analysis, scene: Scene) -> int | None:
    index = scene.frame_current - analysis.motion.first_frame
    return index if 0 <= index < len(analysis.motion) else None
