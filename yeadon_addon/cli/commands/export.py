"""Write a body for a physics engine. BODY may also be a table of subjects or a .blend file."""

import argparse
from collections.abc import Iterable
from pathlib import Path

from ...body.body import Body
from ...body.pose import Pose
from ...errors import Finding, YeadonError
from ...formats.models.export import Export, export_body, output_path, path_in
from ...formats.models.names import file_stem
from ...formats.models.registry import EXTENSIONS, FORMATS, extension_format, find_format
from ...formats.sources import load_pose
from ...simulation.options import CHOICES, ExportOptions
from ..body_arguments import (
    add_body_arguments,
    names_a_blend,
    refuse_to_replace_body,
    saved_figure_from,
)
from ..frame_ranges import frame_range
from ..messages import show_findings
from ..progress import clear_progress, finish_with_progress
from ..subjects import BodySubjects

_OPTION_HELP = {
    "colliders": "the solids' meshes, or a capsule or box for each body part",
    "base": "whether the pelvis floats or is fixed to the world",
    "joints": "the three-axis joints; auto is hinges, but ball shoulders in MJCF and glTF",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_body_arguments(parser)
    parser.add_argument(
        "-o",
        "--output",
        required=True,
        metavar="PATH",
        help=f"the file to write ({', '.join(EXTENSIONS)}) or, with --format, a folder for it",
    )
    parser.add_argument(
        "--format", type=str.lower, choices=FORMATS, help="default: by the file's extension"
    )
    for option, choices in CHOICES.items():
        text = f"{_OPTION_HELP[option]} (default: %(default)s)"
        parser.add_argument(f"--{option}", choices=choices, default=choices[0], help=text)
    start = parser.add_mutually_exclusive_group()
    start.add_argument(
        "--pose", metavar="FILE", help="the initial pose, a file or a preset (default: standing)"
    )
    start.add_argument(
        "--current-pose", action="store_true", help="start as the .blend file's rig was saved"
    )
    parser.add_argument(
        "--motion",
        nargs="?",
        const=":",
        metavar="A:B",
        help="also write the .blend file's animation, or these frames of it, as joint coordinates",
    )


def run(options: argparse.Namespace) -> int:
    find_format(options.format, Path(options.output))  # refuses before anything slow
    refuse_to_replace_body(options)
    pose = load_pose(options.pose) if options.pose else None
    if names_a_blend(options):
        _export_blend(options, pose)
        return 0
    if options.current_pose:
        raise YeadonError("Only a .blend file has a current pose; give a pose file with --pose.")
    if options.motion is not None:
        raise YeadonError(
            "Only a .blend file has a motion; `yeadon-rig attach` makes one of a clip."
        )
    subjects = BodySubjects(options)
    if subjects.is_table:
        return subjects.for_each_body(lambda body: _export_subject(options, body, pose))
    body = subjects.only_body()
    path = output_path(options.output, body.name, options.format)
    show_findings(_export(options, body, path, pose))
    return 0


def _export(
    options: argparse.Namespace, body: Body, path: Path, pose: Pose | None
) -> Iterable[Finding]:
    return _announce(export_body(body, path, _settings(options), pose), body, pose)


def _settings(options: argparse.Namespace) -> ExportOptions:
    return ExportOptions(options.format, options.colliders, options.base, options.joints)


def _announce(export: Export, body: Body, pose: Pose | None) -> Iterable[Finding]:
    clear_progress()
    print(export.summary)
    return *(pose.findings(body.tree) if isinstance(pose, Pose) else ()), *export.findings


def _export_subject(
    options: argparse.Namespace, body: Body, pose: Pose | None
) -> Iterable[Finding]:
    """Exports into a folder of its own, inside the output folder or beside the output file."""
    output, folder = Path(options.output), file_stem(body.name)
    chosen = find_format(options.format, output)
    if extension_format(output):
        path = output.parent / folder / output.name
    else:
        path = path_in(output / folder if chosen.extension else output, body.name, chosen)
    return _export(options, body, path, pose)


def _export_blend(options: argparse.Namespace, pose: Pose | None) -> None:
    figure = saved_figure_from(options)

    from ...blender.animation.timeline import animated_frames
    from ...blender.headless.blend_files import present_scene
    from ...blender.workflows.exporting import export_steps

    show_findings(figure.body.findings)
    scene, frames = present_scene(), None
    start = figure.segment_frames() if options.current_pose else pose
    path = output_path(options.output, figure.armature.name, options.format)
    if options.motion is not None:
        frames = frame_range(options.motion, animated_frames(figure.armature, scene))
    steps = export_steps(figure, scene, frames, path, _settings(options), start)
    show_findings(_announce(finish_with_progress(steps), figure.body, pose))
