"""The export formats. A new one is a module that is a `Writer`, and a row here."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from ...errors import YeadonError, suggestion
from ...simulation.conventions import Conventions
from ...simulation.description import Description
from . import biomod, gltf, mjcf, osim, ros, sdf, urdf, usd
from .names import Target
from .text import Files


class Writer(Protocol):
    """A format's module."""

    CONVENTIONS: Conventions

    def write(self, description: Description, target: Target) -> Files:
        """The files by their paths from the chosen folder, the main one first."""


@dataclass(frozen=True)
class Format:
    """An export format. One without an `extension` is written as a folder.

    `warnings` says what a program that reads it will get wrong of a model.
    """

    name: str
    label: str
    extension: str
    used_by: str
    writer: Writer
    warnings: Callable[[Description], Iterable[str]] = lambda _: ()

    @property
    def conventions(self) -> Conventions:
        return self.writer.CONVENTIONS


_ROWS = (
    Format("mjcf", "MuJoCo MJCF", ".xml", "MuJoCo", mjcf),
    Format("urdf", "URDF", ".urdf", "Pinocchio, PyBullet, Drake and most others", urdf),
    Format("ros2", "ROS 2 Package", "", "ROS 2", ros),
    Format("sdf", "SDFormat", ".sdf", "Drake and Gazebo", sdf, sdf.warnings),
    Format(
        "usd",
        "USD Physics",
        ".usda",
        "PhysX, Newton and other readers of UsdPhysics",
        usd,
        usd.warnings,
    ),
    Format("osim", "OpenSim", ".osim", "OpenSim", osim, osim.warnings),
    Format("biomod", "biorbd", ".bioMod", "biorbd", biomod),
    Format("gltf", "glTF Physics", ".glb", "readers of KHR_physics_rigid_bodies", gltf),
)
FORMATS = {row.name: row for row in _ROWS}
EXTENSIONS = tuple(row.extension for row in _ROWS if row.extension)
_BY_EXTENSION = {row.extension.lower(): row for row in _ROWS if row.extension}


def extension_format(path: Path) -> Format | None:
    return _BY_EXTENSION.get(path.suffix.lower())


def find_format(name: str | None, path: Path) -> Format:
    """The format of that `name` or, without one, of the extension of `path`."""
    chosen = extension_format(path) if name is None else FORMATS.get(name.lower())
    if chosen is not None:
        return chosen
    names = ", ".join(FORMATS)
    if name is None:
        raise YeadonError(
            f"Cannot tell which format to write to {path}. Give a file name that ends in one of "
            f"{', '.join(EXTENSIONS)}, or choose a format: {names}."
        )
    raise YeadonError(
        f"There is no format named {name!r}; expected one of {names}.{suggestion(name, FORMATS)}"
    )
