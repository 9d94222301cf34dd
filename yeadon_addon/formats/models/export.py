"""Exports a body as a physics engine's files."""

import os
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from ...body.body import Body
from ...body.pose import Pose
from ...body.subject import Subject, subject_of
from ...errors import Finding, Severity, YeadonError
from ...mechanics.transform import Transform
from ...simulation.description import Description, describe
from ...simulation.options import ExportOptions
from ..output import write_files
from .names import Target, file_stem
from .registry import Format, find_format


@dataclass(frozen=True, eq=False)
class Export:
    """An export's files, before or after they are written.

    Attributes:
        contents: The files by their paths from `folder`, the main one first.
        findings: Warnings, as of an option that the format cannot meet.
    """

    format: Format
    description: Description
    folder: Path
    contents: Mapping[str, str | bytes]
    findings: tuple[Finding, ...]

    @property
    def files(self) -> tuple[Path, ...]:
        """The path of every file, the main one first."""
        return tuple(self.folder / name for name in self.contents)

    @property
    def path(self) -> Path:
        """The file that an engine loads."""
        return self.files[0]

    @property
    def summary(self) -> str:
        """One sentence on what was written."""
        links, mass = self.description.segment_links, self.description.mass
        others = [Path(name) for name in self.contents][1:]
        meshes = [path for path in others if "meshes" in path.parts[:-1]]
        extras = [str(path) for path in others if path not in meshes]
        if meshes:
            extras.append(f"{len(meshes)} meshes in {meshes[0].parent}")
        text = f"Wrote {self.path} ({self.format.label}, {len(links)} segments, {mass:.2f} kg)"
        return f"{text} with {', '.join(extras)}." if extras else f"{text}."

    def write(self) -> "Export":
        """Write all the files, or none."""
        write_files(self.folder, self.contents)
        return self


def export_body(
    body: Body,
    path: str | os.PathLike[str],
    options: ExportOptions | None = None,
    pose: Pose | Transform | None = None,
) -> Export:
    """Write a body as a model for a physics engine.

    Args:
        body: The person.
        path: The main file. Meshes and other files go beside it.
        options: The format, colliders, base and joints; None for the defaults.
        pose: The initial state: None for standing, a `Pose` to set down on the floor, or the
            segments' frames (segments,) in a world with Blender's axes, in m.

    Returns:
        The export, with its `path`, `files`, `summary` and `findings`.

    Raises:
        YeadonError: The format is unknown, or writing fails. Earlier files stay as they were.
    """
    return plan_export(subject_of(body), path, options, pose).write()


def plan_export(
    subject: Subject,
    path: str | os.PathLike[str],
    options: ExportOptions | None = None,
    pose: Pose | Transform | None = None,
) -> Export:
    """Make the files of `export_body` in memory, for any subject."""
    options, file = options or ExportOptions(), Path(path)
    chosen = find_format(options.format, file)
    _check_name(file)
    description = describe(subject, chosen.conventions, options, pose)
    contents = chosen.writer.write(description, Target(file.name))
    unmet = (Finding(Severity.WARNING, text) for text in _unmet_options(chosen, options))
    return Export(chosen, description, file.parent, contents, (*unmet, *description.findings))


def output_path(path: str, name: str, format_name: str | None) -> Path:
    """`path` as a user typed it or, if that is a folder, a file in it for the body `name`."""
    chosen = find_format(format_name, Path(path))
    # A package is itself a folder, which a second export must replace and not nest in.
    is_folder = bool(chosen.extension) and os.path.isdir(path)  # noqa: PTH112 (never raises)
    if os.path.basename(path) in {"", ".", ".."} or (format_name and is_folder):  # noqa: PTH119
        return path_in(Path(path), name, chosen)
    return Path(path)


def path_in(folder: Path, name: str, chosen: Format) -> Path:
    """A file directly inside `folder` for the rig or subject called `name`, whatever that is."""
    return folder / (file_stem(name) + chosen.extension)


def _check_name(file: Path) -> None:
    if file.name in {"", ".."}:
        raise YeadonError(f"Cannot export to {file}: give the name of a file.")
    # No XML document can refer to such a name.
    if any(unicodedata.category(letter) in {"Cc", "Cs"} for letter in file.name):
        raise YeadonError(f"Cannot export to {file.name!a}: the name has an unprintable character.")


def _unmet_options(chosen: Format, options: ExportOptions) -> Iterator[str]:
    conventions = chosen.conventions
    if options.joints == "ball" and conventions.ball is None:
        yield f"{chosen.label} has no ball joints; hinges are written."
    if options.joints == "hinge" and not conventions.hinge_shoulders:
        yield f"{chosen.label} cannot tilt a hinge; the shoulders stay ball joints."
    if options.colliders == "primitive" and not conventions.colliders:
        yield f"{chosen.label} has no colliders; the meshes are only drawn."
