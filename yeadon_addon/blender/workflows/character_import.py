"""Imports a character, a scan or a clip into the scene, with Blender's own importers."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from functools import partial
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import bpy
import numpy as np
from bpy.types import Context, Object

from ...character.roles import REQUIRED_ROLES
from ...character.sizing import Person
from ...errors import Finding, Severity, YeadonError
from ...formats.characters.bvh import checked_bvh
from ...formats.characters.fbx import fbx_header, with_nulls_as_bones
from ...formats.characters.gltf import read_gltf
from ...formats.text import open_binary
from ...mechanics.arrays import Array
from ...motion.up_axis import axis_named
from ..animation.clips import clip_findings, play_a_moving_clip
from ..animation.timing import start_at_frame_one
from ..data.selection import select_only
from ..data.units import frame_rate
from ..figure.character import scans
from . import characters

_FROM_Y_UP = np.array([[1.0, 0.0, 0.0], [0.0, 0.0, -1.0], [0.0, 1.0, 0.0]])
_LFS_POINTER = b"version https://git-lfs"
_NEWER_FBX_IMPORTER = (4, 5, 0)


@dataclass(frozen=True, eq=False)
class Source:
    """What is known of a file: its `axes` in the scene's, and whether it states a frame rate."""

    axes: Array = field(default_factory=lambda: np.eye(3))
    has_rate: bool = True
    findings: tuple[Finding, ...] = ()
    is_scan: bool = False  # and so has been stood upright already


def import_character(context: Context, path: Path) -> list[Finding]:
    """Adds the file's character to the scene, selected, and plays its clip at its own rate."""
    objects, actions = set(bpy.data.objects), set(bpy.data.actions)
    rate = frame_rate(context.scene)
    source = import_file(path)
    added = [member for member in context.view_layer.objects if member not in objects]
    if scan := scan_among(added):
        try:
            armature, findings = import_scan(context, scan, source)
        except YeadonError as error:
            raise YeadonError(f"{error} The mesh was imported as it is.") from error
        select_only(context, armature)
        summary, *others = characters.attach(context, armature, Person(), None)
        return [summary, *source.findings, *findings, *others]
    armatures = armatures_among(added, path, source)
    armature = likeliest_armature(context, armatures)
    play_a_moving_clip(armature, foreign=actions)
    start_at_frame_one(context.scene, added, set(bpy.data.actions) - actions, source.has_rate)
    if armature.visible_get():
        select_only(context, armature)
    findings = [*source.findings, *rival_findings(armature, armatures), *clip_findings(armature)]
    if frame_rate(context.scene) != rate:
        message = f"The scene now plays at the clip's {frame_rate(context.scene):g} fps."
        findings.append(Finding(Severity.NOTE, message))
    return findings


def import_file(path: Path, bvh_scale: float = 1.0) -> Source:
    importer = _IMPORTERS.get(path.suffix.lower())
    if importer is None:
        raise YeadonError(f"{path} is not a character: expected {', '.join(_IMPORTERS)}.")
    with open_binary(path, 1 << 40) as stream:
        if stream.read(len(_LFS_POINTER)) == _LFS_POINTER:
            raise YeadonError(f"{path} is only a Git LFS pointer. Fetch it with `git lfs pull`.")
    with TemporaryDirectory() as folder:
        return importer(path, Path(folder) / path.name, bvh_scale)


def scan_among(objects: Collection[Object]) -> list[Object]:
    """The meshes, if there is no armature."""
    has_armature = any(member.type == "ARMATURE" for member in objects)
    return [] if has_armature else [member for member in objects if member.type == "MESH"]


def import_scan(
    context: Context, meshes: list[Object], source: Source, up: str | None = None
) -> tuple[Object, list[Finding]]:
    """Gives a file's meshes a skeleton, and stands it on the floor. `up` is in the file's axes."""
    direction = None if up is None else source.axes @ axis_named(up)
    armature, findings = scans.add_skeleton(context, meshes, direction)
    turned = scans.stand_up(context, armature, source.axes)
    return armature, findings + (turned if up is None else [])


def armatures_among(objects: Collection[Object], path: Path, source: Source) -> list[Object]:
    armatures = [member for member in objects if member.type == "ARMATURE"]
    if not armatures:
        raise YeadonError(f"{path} has no armature and no mesh to give a body to.", source.findings)
    return armatures


def likeliest_armature(
    context: Context, armatures: list[Object], active: Object | None = None
) -> Object:
    def claim(armature: Any) -> tuple[bool, bool, bool, int]:
        return (
            not _is_metarig(armature),
            armature == active,
            any(member.find_armature() == armature for member in context.scene.objects),
            len(armature.data.bones),
        )

    return max(armatures, key=claim)


def rival_findings(armature: Object, armatures: list[Object]) -> list[Finding]:
    """A note that names the armature in use, if others may be characters too."""
    others = [
        other.name
        for other in armatures
        if other != armature
        and len(other.pose.bones) >= len(REQUIRED_ROLES)
        and not _is_metarig(other)
    ]
    message = (
        f"The character is {armature.name}. The file also has {', '.join(others)}. Choose with "
        "--subject."
    )
    return [Finding(Severity.NOTE, message)] if others else []


def _is_metarig(armature: Object) -> bool:
    return bool(getattr(armature.data, "rigify_target_rig", None)) or armature.name == "metarig"


def _import_gltf(path: Path, copy: Path, scale: float) -> Source:
    gltf, chosen = read_gltf(path), path
    if gltf.lacks_skin:
        (chosen := copy).write_bytes(gltf.with_skin())
    _run(bpy.ops.import_scene.gltf, path, gltf.obstacle, filepath=str(chosen.resolve()))
    return Source(_FROM_Y_UP, has_rate=False)


def _import_fbx(path: Path, copy: Path, scale: float) -> Source:
    header, chosen, notes = fbx_header(path), path, []
    if header.old_form and bpy.app.version < _NEWER_FBX_IMPORTER:
        raise YeadonError(
            f"{path} is {header.old_form}, which Blender reads only from 4.5 on. Use a newer "
            "Blender, or export it again as binary FBX 2013 or later."
        )
    if content := with_nulls_as_bones(path):
        (chosen := copy).write_bytes(content)
        notes.append("The file's joints are null objects, so they were made into bones.")
    if header.old_form:
        _run(bpy.ops.wm.fbx_import, path, filepath=str(chosen.resolve()))
        notes.append(
            f"The file is {header.old_form}, so it was read with Blender's newer importer."
        )
    else:
        _run(bpy.ops.import_scene.fbx, path, filepath=str(chosen.resolve()), use_image_search=False)
    findings = tuple(Finding(Severity.NOTE, note) for note in notes)
    return Source(np.eye(3) if header.is_z_up else _FROM_Y_UP, findings=findings)


def _import_bvh(path: Path, copy: Path, scale: float) -> Source:
    """Imports a copy, since the importer knows only one encoding and layout."""
    text, findings = checked_bvh(path)
    copy.write_text(text, "utf-8")
    options: dict[str, Any] = {"global_scale": scale, "update_scene_fps": True}
    # It would read the system's code page, which on Windows loses Japanese names.
    importer = vars(import_module("io_anim_bvh.import_bvh"))
    importer["open"] = partial(open, encoding="utf-8")
    try:
        _run(bpy.ops.import_anim.bvh, path, filepath=str(copy), **options)
    finally:
        del importer["open"]
    return Source(_FROM_Y_UP, findings=tuple(findings))


def _import_mesh(path: Path, copy: Path, scale: float) -> Source:
    suffix = path.suffix.lower()
    _run(getattr(bpy.ops.wm, f"{suffix[1:]}_import"), path, filepath=str(path.resolve()))
    return Source(_FROM_Y_UP if suffix == ".obj" else np.eye(3))


_IMPORTERS = {
    **dict.fromkeys((".glb", ".gltf", ".vrm"), _import_gltf),
    ".fbx": _import_fbx,
    ".bvh": _import_bvh,
    **dict.fromkeys((".obj", ".ply", ".stl"), _import_mesh),
}
SUFFIXES = tuple(_IMPORTERS)


def _run(
    importer: Callable[..., set[Any]],
    path: Path,
    obstacle: Callable[[str], str | None] = lambda complaint: None,
    **options: Any,
) -> None:
    """`obstacle` tells from the importer's complaint whether the fault is not the file's."""
    try:
        outcome = importer(**options)
    except RuntimeError as error:
        if cause := obstacle(str(error)):
            raise YeadonError(f"This Blender cannot import {path}: {cause}.") from error
        # A failed importer reports its whole traceback, which ends in the cause.
        lines = [
            line for line in str(error).splitlines() if line and not line.startswith("Location")
        ]
        reason = lines[-1].removeprefix("Error: ")
        doubt = "" if reason.startswith("Missing resource") else ", which may be damaged"
        raise YeadonError(f"Blender cannot import {path}{doubt}: {reason}") from error
    if "FINISHED" not in outcome:
        raise YeadonError(f"Blender cannot import {path}, which may be damaged.")
