"""Exports a figure for a physics engine, with or without its animation."""

from dataclasses import replace
from functools import partial
from pathlib import Path

import bpy
from bpy.types import Scene

from ...body.pose import Pose
from ...errors import Finding, Severity
from ...formats.models.export import Export, plan_export
from ...formats.motions.trajectory_export import plan_motion_export
from ...mechanics.motion import Motion
from ...mechanics.transform import Transform
from ...motion.analysis.situation import Surroundings, situation_of
from ...motion.clip_checks import (
    FEWEST_FRAMES,
    found_floor_findings,
    stands_still,
    without_glued_pose,
)
from ...motion.ik.retargeting import fit_motion
from ...simulation.options import ExportOptions, FigureExport
from ...simulation.own_links import with_offsets
from ...steps import Steps, finish
from ..animation.sampling import snapshot_steps
from ..animation.surroundings import surroundings_steps
from ..figure.character.surfaces import bone_matrices, read_own_skeleton
from ..figure.figure import Figure
from .analysis import settings_of
from .floors import clip_floor

_EXACT = 0.001  # m


def export_steps(
    figure: Figure,
    scene: Scene,
    path: Path,
    options: ExportOptions,
    wanted: FigureExport,
    floor: float | None = None,
) -> Steps[Export]:
    """Write the model and any motion. On the model's skeleton, that is the nearest it can make.

    The motion's `floor`, or else the analysis's, becomes the engine's.
    """
    held = bone_matrices(figure.armature) if wanted.current_pose else None
    subject, bones, frames = figure.subject, slice(len(figure.bones)), wanted.frames
    pose: Pose | Transform | None = wanted.pose
    if wanted.current_pose and wanted.own_skeleton:
        pose = figure.link_frames()[bones]
        subject = with_offsets(subject, pose)
    elif wanted.current_pose:
        pose = figure.segment_frames()
    if frames is None:
        own = read_own_skeleton(bpy.context, figure, held) if wanted.own_skeleton else None
        return plan_export(subject, path, options, pose, own).write()
    motion, surroundings = yield from surroundings_steps(figure, scene, *frames)
    motion, floor, findings = _on_its_floor(figure, scene, motion, surroundings, floor)
    lowering = Transform.of(translation=(0.0, 0.0, -floor))
    motion = replace(motion, links=lowering @ motion.links)
    pose = lowering @ pose if isinstance(pose, Transform) else pose
    own = None
    if wanted.own_skeleton:
        if pose is None:
            first, take = motion.first_frame, partial(bone_matrices, figure.armature)
            (held,) = finish(snapshot_steps(figure, scene, first, first, take=take))
        own = read_own_skeleton(bpy.context, figure, held)
        exported = replace(motion, links=motion.links[:, bones])
        subject = with_offsets(subject, exported.links[0])
    else:
        fit = fit_motion(subject, motion)
        exported = replace(motion, links=fit.segments)
        severity = Severity.NOTE if fit.distances.max() < _EXACT else Severity.WARNING
        findings.append(Finding(severity, fit.summary(motion.first_frame)))
    export = plan_motion_export(
        subject, path, options, exported, pose, own=own, velocities=wanted.velocities
    )
    if len(motion) > 1 and stands_still(motion):
        text = f"{figure.armature.name} does not move in frames {frames[0]} to {frames[1]}."
        findings.append(Finding(Severity.WARNING, text))
    return replace(export, findings=(*findings, *export.findings)).write()


def _on_its_floor(
    figure: Figure, scene: Scene, motion: Motion, surroundings: Surroundings, floor: float | None
) -> tuple[Motion, float, list[Finding]]:
    """The take and its floor as the analysis finds them, with what it would say of those."""
    settings = settings_of(figure.armature, scene)
    settings = settings if floor is None else replace(settings, floor=floor)
    take, findings = without_glued_pose(figure.subject, motion)
    if (floor := settings.floor) is None:
        floor = clip_floor(figure, scene, motion)
        findings += found_floor_findings(floor)
    if len(take) >= FEWEST_FRAMES:
        surroundings = replace(surroundings, floor=floor)
        findings += situation_of(figure.subject, take, settings, surroundings).misreadings
    return take, floor, findings
