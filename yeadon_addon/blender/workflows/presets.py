"""What the preset menus list and do. `kind` is "BODY" or "POSE"."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from bpy.types import Context, Object

from ...errors import Finding, YeadonError, suggestion
from ...formats import sources, user_presets
from ...formats.measurements import write_measurements
from ..data.storage import check_no_draft, stored_definition
from . import rigs

_FOLDERS = {"BODY": "bodies", "POSE": "poses"}
_PERCENTILES = {"_5th": "5th", "": "50th", "_95th": "95th"}
# The built-in presets' labels, in the order of the menus.
BUILT_IN = {
    "BODY": {
        sex + suffix: f"{sex.title()}, {rank} Percentile"
        for sex in ("female", "male")
        for suffix, rank in _PERCENTILES.items()
    },
    "POSE": {"standing": "Standing", "t": "T-Pose", "a": "A-Pose"}
    | {name: name.title() for name in ("sitting", "tuck", "pike", "layout")},
}


def own(kind: str) -> list[str]:
    return list(user_presets.user_presets(_FOLDERS[kind]))


def apply(context: Context, kind: str, name: str) -> Iterable[Finding]:
    paths = sources.body_presets() if kind == "BODY" else sources.pose_presets()
    if name not in paths:
        raise YeadonError(f"There is no preset named {name!r}.{suggestion(name, paths)}")
    if kind == "BODY":
        return rigs.replace_measurements(context, str(paths[name]), None)
    return rigs.load_pose(context, str(paths[name]))


def save(context: Context, armature: Object, kind: str, name: str, overwrite: bool) -> Path:
    path = user_presets.new_preset_path(_FOLDERS[kind], name, overwrite=overwrite)
    if kind == "POSE":
        return rigs.save_pose(context, str(path))
    check_no_draft(armature)
    return write_measurements(
        replace(stored_definition(armature).measurements, name=path.stem), path
    )


def remove(kind: str, name: str) -> None:
    user_presets.remove_preset(_FOLDERS[kind], name)
