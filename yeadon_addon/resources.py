"""Finds what ships with the package, and the presets that the user saved."""

import os
import sys
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent


def presets_folder() -> Path:
    return _shipped("presets")


def version() -> str:
    import tomllib  # here, since it would slow every command's start

    return str(tomllib.loads(_shipped("blender_manifest.toml").read_text("utf-8"))["version"])


def user_presets_folder() -> Path:
    """Outside the add-on, so that an update keeps it. It may not exist yet."""
    if chosen := os.environ.get("YEADON_RIG_PRESETS"):
        return Path(chosen).expanduser()
    variable, default = {
        "win32": ("APPDATA", "AppData/Roaming"),
        "darwin": ("XDG_CONFIG_HOME", "Library/Application Support"),
    }.get(sys.platform, ("XDG_CONFIG_HOME", ".config"))
    return Path(os.environ.get(variable) or Path.home() / default) / "yeadon-rig" / "presets"


def _shipped(name: str) -> Path:
    """Inside the package once installed, and beside it in a checkout."""
    return _PACKAGE / name if (_PACKAGE / name).exists() else _PACKAGE.parent / name
