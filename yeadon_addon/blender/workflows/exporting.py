"""Exports a figure for a physics engine, with or without its animation."""

from dataclasses import replace
from pathlib import Path

from bpy.types import Scene

from ...body.pose import Pose
from ...errors import Finding, Severity
from ...formats.models.export import Export, plan_export
from ...formats.motions.trajectory_export import plan_motion_export
from ...mechanics.transform import Transform
from ...motion.clip_checks import stands_still
from ...motion.ik.retargeting import fit_motion
from ...simulation.options import ExportOptions
from ...steps import Steps
from ..animation.sampling import sampling_steps
from ..figure.figure import Figure

_EXACT = 0.001  # m


def export_steps(
    figure: Figure,
    scene: Scene,
    frames: tuple[int, int] | None,
    path: Path,
    options: ExportOptions,
    pose: Pose | Transform | None,
) -> Steps[Export]:
    """Write the model and, of any `frames`, the nearest motion that its joints can make."""
    if frames is None:
        return plan_export(figure.subject, path, options, pose).write()
    motion = yield from sampling_steps(figure, scene, *frames)
    fit = fit_motion(figure.subject, motion)
    export = plan_motion_export(
        figure.subject, path, options, replace(motion, links=fit.segments), pose
    )
    severity = Severity.NOTE if fit.distances.max() < _EXACT else Severity.WARNING
    findings = [Finding(severity, fit.summary(motion.first_frame))]
    if len(motion) > 1 and stands_still(motion):
        text = f"{figure.armature.name} does not move in frames {frames[0]} to {frames[1]}."
        findings.append(Finding(Severity.WARNING, text))
    return replace(export, findings=(*findings, *export.findings)).write()
