"""Where the user's own presets are saved, and their removal. `kind` is "bodies" or "poses"."""

import re
from pathlib import Path

from ..errors import YeadonError
from ..resources import presets_folder, user_presets_folder
from .text import WINDOWS_DEVICES, one_line, quoted

LONGEST_NAME = 60
# What some file system refuses, or would read as a folder, a hidden file or a device.
_UNFIT_NAME = re.compile(rf'[<>:"/\\|?*]|^\.|^({WINDOWS_DEVICES})(\.|$)', re.IGNORECASE)


def user_presets(kind: str) -> dict[str, Path]:
    return _in_folder(user_presets_folder() / kind)


def new_preset_path(kind: str, name: str, *, overwrite: bool = False) -> Path:
    """Names that differ only in case are one, as they are to some file systems."""
    name = one_line(name)
    if not 0 < len(name) <= LONGEST_NAME or _UNFIT_NAME.search(name):
        raise YeadonError(
            f"{quoted(name)} cannot name a file. A preset's name has 1 to {LONGEST_NAME} "
            'characters, none of < > : " / \\ | ? *, and no dot at the start.'
        )
    if name.casefold() in map(str.casefold, _in_folder(presets_folder() / kind)):
        raise YeadonError(f"{quoted(name)} is a built-in preset; choose another name.")
    saved = {other.casefold(): path for other, path in user_presets(kind).items()}
    if name.casefold() in saved and not overwrite:
        raise YeadonError(f"There is a preset {quoted(name)}; choose another name, or Overwrite.")
    return saved.get(name.casefold(), user_presets_folder() / kind / f"{name}.txt")


def remove_preset(kind: str, name: str) -> None:
    path = user_presets(kind).get(name)
    if path is None:
        raise YeadonError(f"{quoted(name)} is not one of your own presets.")
    try:
        path.unlink()
    except OSError as error:
        raise YeadonError(f"Cannot remove {path}: {error.strerror or error}.") from error


def _in_folder(folder: Path) -> dict[str, Path]:
    return {path.stem: path for path in sorted(folder.glob("[!.]*.txt"))}
