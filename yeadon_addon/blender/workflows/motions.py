"""Exports a figure with its animation, for the operator and the command line alike."""

from dataclasses import replace
from pathlib import Path

from bpy.types import Scene

from ...body.pose import Pose
from ...errors import Finding, Severity
from ...formats.models.export import Export
from ...formats.motions.trajectory_export import plan_motion_export
from ...mechanics.transform import Transform
from ...motion.clip_checks import stands_still
from ...motion.ik.retargeting import fit_motion
from ...simulation.options import ExportOptions
from ...steps import Steps
from ..animation.sampling import sampling_steps
from ..figure.figure import Figure
from ..figure.props import body_with_props

_EXACT = 0.001  # m


def motion_export_steps(
    figure: Figure,
    scene: Scene,
    frames: tuple[int, int],
    path: Path,
    options: ExportOptions,
    pose: Pose | Transform | None,
) -> Steps[Export]:
    """Writes the model and the nearest motion that its joints can make, and says how near."""
    body = body_with_props(figure)
    motion = yield from sampling_steps(figure, scene, *frames)
    fit = fit_motion(figure, motion)
    export = plan_motion_export(body, path, options, replace(motion, links=fit.segments), pose)
    severity = Severity.NOTE if fit.misses.max() < _EXACT else Severity.WARNING
    findings = [Finding(severity, fit.summary(motion.first_frame))]
    if len(motion) > 1 and stands_still(motion):
        text = f"{figure.armature.name} does not move in frames {frames[0]} to {frames[1]}."
        findings.append(Finding(Severity.WARNING, text))
    return replace(export, findings=(*findings, *export.findings)).write()
