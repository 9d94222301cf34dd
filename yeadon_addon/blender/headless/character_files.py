"""Opens a character's file with Blender's own importers."""

import io
import re
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import bpy
import numpy as np
from bpy.types import Context, FCurve, Object, Scene

from ...errors import YeadonError
from ...formats.text import read_text
from ...mechanics.arrays import Array
from ...mechanics.motion import check_rate
from ..data import compat
from ..data.bulk import read_column
from ..data.units import frame_rate
from .blend_files import main_armature, named_armature, new_blend, open_blend, quietly

RATE_RANGE = (1.0, 10_000.0)
MAX_BVH_BYTES = 500_000_000
_FRAME_TIME = re.compile(r"Frame\s+Time:\s*(\d*\.?\d+(?:e[-+]?\d+)?)", re.IGNORECASE)
_NOT_FINITE = re.compile(r"nan|inf", re.IGNORECASE)
# Key times further apart than this are poses of a sparse animation, and say nothing of its rate.
_SPARSEST_SAMPLING = 10.0
_WHOLE_RATE = 5e-4


def _import_gltf(path: str, scale: float) -> set[Any]:
    return bpy.ops.import_scene.gltf(filepath=path)


def _import_fbx(path: str, scale: float) -> set[Any]:
    return bpy.ops.import_scene.fbx(filepath=path, use_image_search=False)


def _import_bvh(path: str, scale: float) -> set[Any]:
    """Imports a copy of the file in UTF-8, the only encoding that the importer knows."""
    text = read_text(path, MAX_BVH_BYTES)
    _check_bvh(text, path)
    with TemporaryDirectory() as folder:
        plain = Path(folder) / Path(path).name
        plain.write_text(text, errors="replace")
        return bpy.ops.import_anim.bvh(
            filepath=str(plain), global_scale=scale, update_scene_fps=True
        )


def _check_bvh(text: str, path: str) -> None:
    """Raises on faults of a BVH file that the importer would take without a word."""
    header = _FRAME_TIME.search(text)
    if header is None or not float(header[1]) > 0:
        raise YeadonError(f"{path} is not a whole BVH file: it has no positive Frame Time.")
    if odd := _NOT_FINITE.search(text, header.end()):
        line = text.count("\n", 0, odd.start()) + 1
        raise YeadonError(f"{path}: line {line} has {odd[0]}, which is not a finite number.")


_IMPORTERS: dict[str, Callable[[str, float], set[Any]]] = {
    ".glb": _import_gltf,
    ".gltf": _import_gltf,
    ".fbx": _import_fbx,
    ".bvh": _import_bvh,
}
SUFFIXES = (".blend", *_IMPORTERS)


def open_character(
    path: Path, name: str | None = None, bvh_scale: float = 1.0
) -> tuple[Context, Object]:
    """Replaces the present file. An imported clip starts at frame 1, at its own rate."""
    suffix = path.suffix.lower()
    if suffix not in SUFFIXES:
        raise YeadonError(f"{path} is not a character: expected {', '.join(SUFFIXES)}.")
    if not path.is_file():
        raise YeadonError(f"There is no file named {path}.")
    if suffix == ".blend":
        context = open_blend(path)
    else:
        context = new_blend()
        _import(path, bvh_scale)
        _set_timing(context.scene, has_rate=_IMPORTERS[suffix] is not _import_gltf)
    context.view_layer.update()
    return context, _armature(context, path, name)


def set_frame_rate(scene: Scene, rate: float) -> None:
    check_rate(rate, *RATE_RANGE)
    whole = round(rate)
    scene.render.fps = whole
    scene.render.fps_base = 1.0 if abs(rate / whole - 1) < _WHOLE_RATE else whole / rate


def _import(path: Path, scale: float) -> None:
    try:
        with quietly(), redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
            outcome = _IMPORTERS[path.suffix.lower()](str(path.resolve()), scale)
    except RuntimeError as error:
        # A failed importer reports its whole traceback, which ends in the cause.
        lines = [
            line for line in str(error).splitlines() if line and not line.startswith("Location")
        ]
        reason = lines[-1].removeprefix("Error: ")
        raise YeadonError(
            f"Blender cannot import {path}, which may be damaged: {reason}"
        ) from error
    if "FINISHED" not in outcome:
        raise YeadonError(f"Blender cannot import {path}, which may be damaged.")


def _armature(context: Context, path: Path, name: str | None) -> Object:
    """Unless it is named: the one with a body, or else the likeliest to be the character."""
    armatures = [member for member in context.view_layer.objects if member.type == "ARMATURE"]
    if not armatures:
        raise YeadonError(f"{path} has no armature, so there is no skeleton to give a body to.")
    if name is not None:
        return named_armature(armatures, name)
    if chosen := main_armature(context):
        return chosen

    def claim(armature: Any) -> tuple[bool, bool, bool, int]:
        is_metarig = getattr(armature.data, "rigify_target_rig", None) or armature.name == "metarig"
        return (
            not is_metarig,
            armature == context.view_layer.objects.active and path.suffix.lower() == ".blend",
            any(member.find_armature() == armature for member in context.scene.objects),
            len(armature.data.bones),
        )

    return max(armatures, key=claim)


def _set_timing(scene: Scene, has_rate: bool) -> None:
    actions = {o.animation_data.action for o in scene.objects if o.animation_data} - {None}
    curves = [curve for action in actions for curve in compat.action_curves(action)]
    rate = frame_rate(scene)
    frames = np.unique(np.concatenate([[], *(_points(curve, "co")[:, 0] for curve in curves)]))
    stretch = 1.0 if has_rate else _sampling_rate(frames / rate, rate) / rate
    set_frame_rate(scene, rate * stretch)
    if not len(frames):
        return
    if stretch != 1.0 or frames[0] != 1.0:
        for action in bpy.data.actions:
            for curve in compat.action_curves(action):
                _retime(curve, frames[0], stretch)
    scene.frame_start, scene.frame_end = 1, 1 + round((frames[-1] - frames[0]) * stretch)
    scene.frame_set(1)


def _sampling_rate(times: Array, default: float) -> float:
    """glTF keeps only times. If they all lie on a regular grid, that is the clip's rate."""
    steps = np.diff(times)
    steps = steps[steps > 0.5 / RATE_RANGE[1]]
    if not len(steps) or 1 / steps.min() < _SPARSEST_SAMPLING:
        return default
    counts = steps / np.median(steps[steps < 1.5 * steps.min()])
    if np.abs(counts - counts.round()).max() > 0.05:
        return default
    rate = float(counts.round().sum() / steps.sum())
    return float(round(rate)) if abs(rate / round(rate) - 1) < _WHOLE_RATE else rate


def _points(curve: FCurve, attribute: str) -> Array:
    return read_column(curve.keyframe_points, attribute, 2).astype(float)


def _retime(curve: FCurve, first: float, stretch: float) -> None:
    for attribute in "co", "handle_left", "handle_right":
        points = _points(curve, attribute)
        frames = 1 + (points[:, 0] - first) * stretch
        points[:, 0] = np.where(np.abs(frames - frames.round()) < 0.01, frames.round(), frames)
        curve.keyframe_points.foreach_set(attribute, points.astype(np.float32).ravel())
    curve.update()
