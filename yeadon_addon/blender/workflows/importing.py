"""What the import operator does and offers."""

from pathlib import Path

from bpy.types import Context

from ...errors import Finding, Severity, YeadonError
from ...formats.models.registry import FORMATS
from ...formats.motions.trajectories import read_trajectory
from ...formats.text import one_line
from ...mechanics.motion import Motion
from ..animation.baking import bake_motion
from ..data.selection import is_ragdoll
from ..data.units import frame_rate
from ..figure.kinds import active_figure

_AUTO = "AUTO"
# A constant, since Blender does not keep the strings of a computed list alive.
FORMAT_ITEMS = [
    (_AUTO, "Automatic", "By the file's columns and name"),
    *((name.upper(), row.label, f"From {row.used_by}") for name, row in FORMATS.items()),
]


def import_motion(context: Context, path: str, key: str) -> list[Finding]:
    """Bakes a trajectory as a new action from the scene's first frame, at the scene's rate."""
    scene, figure = context.scene, active_figure(context)
    if is_ragdoll(figure.armature):
        raise YeadonError(f"{figure.armature.name} is a ragdoll: bake or remove that first.")
    rate, now = frame_rate(scene), figure.link_frames()
    trajectory = read_trajectory(path, figure.subject, rate, None if key == _AUTO else key, now)
    motion = Motion(trajectory.links, rate, scene.frame_start)
    warnings = bake_motion(figure, motion, one_line(Path(path).stem))
    scene.frame_end = max(scene.frame_end, motion.last_frame)
    action = figure.armature.animation_data.action
    summary = (
        f"Made the action {action.name}, frames {motion.first_frame} to {motion.last_frame}, "
        f"from a trajectory read as {trajectory.format.label}."
    )
    return [*trajectory.findings, *warnings, Finding(Severity.NOTE, summary)]
