"""What the export operator does and offers, all from the table of formats."""

from pathlib import Path

import bpy
from bpy.types import Context, Object

from ....errors import Finding, Severity
from ....formats.models.export import output_path, path_in
from ....formats.models.registry import EXTENSIONS, FORMATS, extension_format
from ....simulation.options import ExportOptions
from ....steps import finish
from ...animation.timeline import animated_frames
from ...figure.kinds import active_figure
from ...workflows.exporting import export_steps

_AUTO = "AUTO"
ROWS = {name.upper(): row for name, row in FORMATS.items()}
# A constant, since Blender does not keep the strings of a computed list alive.
FORMAT_ITEMS = [
    (_AUTO, "By Extension", "The format that the file's name ends in"),
    *((key, row.label, f"For {row.used_by}") for key, row in ROWS.items()),
]
FILE_FILTER = ";".join(f"*{extension}" for extension in EXTENSIONS)
# By armature, for the panel, since the status bar shows a report briefly, if at all.
_outcomes: dict[int, list[Finding]] = {}


def tooltip(key: str) -> str:
    reader = ROWS[key].used_by if key in ROWS else "a physics engine"
    return f"Write the body, with its mass properties, joints and shapes, for {reader}"


def options_of(key: str) -> list[str]:
    """The export options that make a difference in this format."""
    row = ROWS.get(key)
    has_colliders = row is None or row.conventions.colliders
    has_balls = row is None or row.conventions.ball is not None
    return ["colliders"] * has_colliders + ["base"] + ["joints"] * has_balls


def export_options(key: str, colliders: str, base: str, joints: str) -> ExportOptions:
    return ExportOptions(
        None if key == _AUTO else key.lower(), colliders.lower(), base.lower(), joints.lower()
    )


def suggested_path(previous: str, armature: Object, key: str) -> str:
    """Named after the rig, in the folder of the last export or else of the .blend file."""
    folder = Path(previous or bpy.data.filepath).parent
    return str(path_in(folder, armature.name, ROWS.get(key, FORMATS["mjcf"])))


def with_extension(path: str, key: str) -> str:
    """The path with the format's extension, in place of any other format's."""
    if key == _AUTO or not bpy.path.basename(path):
        return path
    file = Path(path)
    return f"{file.with_suffix('') if extension_format(file) else file}{ROWS[key].extension}"


def export_active(
    context: Context, path: str, options: ExportOptions, posed: bool, moving: bool
) -> list[Finding]:
    """Any warnings, and last what was written."""
    figure = active_figure(context)
    outcome = _outcomes[figure.armature.session_uid] = []
    file = output_path(path, figure.armature.name, options.format)
    frames = animated_frames(figure.armature, context.scene) if moving else None
    pose = figure.segment_frames() if posed else None
    export = finish(export_steps(figure, context.scene, frames, file, options, pose))
    outcome += [*export.findings, Finding(Severity.NOTE, export.summary)]
    return outcome


def last_outcome(armature: Object) -> list[Finding]:
    return _outcomes.get(armature.session_uid, [])
