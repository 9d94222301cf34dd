"""Exports a figure for a physics engine, with or without its animation."""

from dataclasses import replace
from pathlib import Path

import bpy
from bpy.types import Scene

from ...body.pose import Pose
from ...errors import Finding, Severity
from ...formats.models.export import Export, plan_export
from ...formats.motions.trajectory_export import plan_motion_export
from ...mechanics.transform import Transform
from ...motion.clip_checks import stands_still
from ...motion.ik.retargeting import fit_motion
from ...simulation.options import ExportOptions, FigureExport
from ...simulation.own_links import with_offsets
from ...steps import Steps
from ..animation.sampling import sampling_steps
from ..figure.character.surfaces import read_own_skeleton
from ..figure.figure import Figure

_EXACT = 0.001  # m


def export_steps(
    figure: Figure, scene: Scene, path: Path, options: ExportOptions, wanted: FigureExport
) -> Steps[Export]:
    """Write the model and any motion. On the model's skeleton, that is the nearest it can make."""
    own = read_own_skeleton(bpy.context, figure) if wanted.own_skeleton else None
    subject, bones, frames = figure.subject, slice(len(figure.bones)), wanted.frames
    pose: Pose | Transform | None = wanted.pose
    if wanted.current_pose and own:
        pose = figure.link_frames()[bones]
        subject = with_offsets(subject, pose)
    elif wanted.current_pose:
        pose = figure.segment_frames()
    if frames is None:
        return plan_export(subject, path, options, pose, own).write()
    motion, findings = (yield from sampling_steps(figure, scene, *frames)), []
    if own:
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
