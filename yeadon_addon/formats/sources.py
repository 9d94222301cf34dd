"""Bodies and poses from a file's path or a preset's name."""

import os
from dataclasses import replace
from pathlib import Path

from ..body.body import Body, build_validated
from ..body.options import BodyOptions
from ..body.pose import Pose
from ..body.validation import MASS_NAME, validate
from ..errors import YeadonError, suggestion
from ..resources import presets_folder, user_presets_folder
from .entries import plain_key
from .measurements import Reading, read_measurements
from .poses import read_pose
from .text import FilePath


def body_presets() -> dict[str, Path]:
    return presets("bodies")


def pose_presets() -> dict[str, Path]:
    return presets("poses")


def measurements_path(source: FilePath) -> Path:
    path = locate(source, "bodies")
    if path.suffix.lower() == ".blend":
        raise YeadonError(
            f"{path} is a Blender file, but measurements are needed here. "
            "Open it, and click Save under Measurements in the Yeadon tab."
        )
    return path


def load_measurements(source: FilePath, subject: str | int | None = None) -> Reading:
    return read_measurements(measurements_path(source), subject=subject)


def load_body(
    source: FilePath,
    options: BodyOptions | None = None,
    *,
    mass: float | None = None,
    subject: str | int | None = None,
) -> Body:
    """Build the body of a measurement file or preset.

    Args:
        source: A file's path, or a preset's name such as "male".
        options: How to build the body; the defaults if None.
        mass: In kg; replaces the file's weighed mass.
        subject: The name or row number of one subject in a file of several.

    Returns:
        The body, with any warnings and notes in its `findings`.

    Raises:
        YeadonError: The source is missing or unreadable, or its measurements have errors.
    """
    return body_of(load_measurements(source, subject), options, mass=mass)


def body_of(
    reading: Reading, options: BodyOptions | None = None, *, mass: float | None = None
) -> Body:
    """Build a reading's body, or raise `YeadonError` with all of its errors."""
    reading = with_mass(reading, mass)
    return build_validated(reading.measurements, options, reading.findings)


def with_mass(reading: Reading, mass: float | None) -> Reading:
    """The reading with its weighed mass replaced by `mass` in kg, if given, and checked again."""
    if mass is None:
        return reading
    measurements = replace(reading.measurements, mass=mass)
    findings = (
        *(finding for finding in validate(measurements) if finding.measurement == MASS_NAME),
        *(finding for finding in reading.findings if finding.measurement != MASS_NAME),
    )
    lines = {name: line for name, line in reading.lines.items() if name != MASS_NAME}
    return replace(reading, measurements=measurements, findings=findings, lines=lines)


def load_pose(source: FilePath) -> Pose:
    """Read the pose of a file or preset.

    Args:
        source: A file's path, or a preset's name such as "tuck".

    Returns:
        The pose, in radians. Missing angles are zero.

    Raises:
        YeadonError: The source is missing or unreadable, or has unknown or conflicting angles.
    """
    return read_pose(locate(source, "poses"))


def presets(kind: str, suffix: str = ".txt") -> dict[str, Path]:
    """Preset files by name. The user's own come last, and replace shipped ones of that name."""
    folders = presets_folder() / kind, user_presets_folder() / kind
    return {path.stem: path for folder in folders for path in sorted(folder.glob(f"[!.]*{suffix}"))}


def locate(source: FilePath, kind: str, suffix: str = ".txt") -> Path:
    """The file itself if there is one, or else the preset of that name in the folder `kind`."""
    text = os.fspath(source)
    # Unlike Path's methods, these do not raise on a name that is too long or may not be read.
    exists, is_folder = os.path.exists(text), os.path.isdir(text)  # noqa: PTH110, PTH112
    if exists and not is_folder:
        return Path(text)
    known = presets(kind, suffix)
    by_key = {plain_key(name): path for name, path in known.items()}
    if preset := known.get(text) or by_key.get(plain_key(text)):
        return preset
    if is_folder:
        raise YeadonError(f"{text} is a folder; expected a file or a preset's name.")
    listing = f" The presets are: {', '.join(known)}." if known else ""
    raise YeadonError(
        f"There is no file or preset named {text!r}.{suggestion(text, known)}{listing}"
    )
