"""What the export operator does and offers, all from the table of formats."""

from pathlib import Path
from typing import Any

import bpy
from bpy.types import Context, Object

from ....errors import Finding, Severity
from ....formats.models.export import output_path, path_in
from ....formats.models.names import file_stem
from ....formats.models.registry import EXTENSIONS, FORMATS, extension_format
from ....simulation.options import CHOICES, ExportOptions, FigureExport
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


def properties_shown(operator: Any) -> list[str]:
    """The operator's properties that make a difference in its format and profile."""
    rows = [ROWS[operator.format]] if operator.format in ROWS else ROWS.values()
    is_mjcf = any(row.name == "mjcf" for row in rows)
    is_training = is_mjcf and operator.profile == "TRAINING"
    shown = {
        "format": True,
        "profile": is_mjcf,
        "actuators": is_training,
        "skeleton": any(row.conventions.bone_name for row in rows),
        "colliders": not is_training and any(row.conventions.colliders for row in rows),
        "base": True,
        "joints": not is_training and any(row.conventions.ball for row in rows),
        "use_current_pose": True,
        "use_motion": True,
        "use_velocities": operator.use_motion,
    }
    return [name for name, is_shown in shown.items() if is_shown]


def export_chosen(context: Context, operator: Any, path: str) -> list[Finding]:
    """Export as the operator's properties say."""
    options = ExportOptions(
        None if operator.format == _AUTO else operator.format.lower(),
        **{name: getattr(operator, name).lower() for name in CHOICES},
    )
    armature = active_figure(context).armature
    wanted = FigureExport(
        own_skeleton=operator.skeleton == "OWN",
        current_pose=operator.use_current_pose,
        frames=animated_frames(armature, context.scene) if operator.use_motion else None,
        velocities=operator.use_velocities,
    )
    return _export(context, path, options, wanted)


def export_into(context: Context, model: str, path: str) -> list[Finding]:
    """Without a `path`, the copy goes beside the `model` and is named after the rig too."""
    rig = file_stem(active_figure(context).armature.name)
    copy = Path(model).parent / (path or f"{Path(model).stem}_{rig}.osim")
    named = str(copy) if copy.is_dir() else with_extension(str(copy), "OSIM")
    return _export(context, named, ExportOptions("osim", into=model), FigureExport())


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


def _export(
    context: Context, path: str, options: ExportOptions, wanted: FigureExport
) -> list[Finding]:
    """Any warnings, and last what was written."""
    figure = active_figure(context)
    outcome = _outcomes[figure.armature.session_uid] = []
    file = output_path(path, figure.armature.name, options.format)
    export = finish(export_steps(figure, context.scene, file, options, wanted))
    outcome += [*export.findings, Finding(Severity.NOTE, export.summary)]
    return outcome


def last_outcome(armature: Object) -> list[Finding]:
    return _outcomes.get(armature.session_uid, [])
