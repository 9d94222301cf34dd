"""Sets the scene's frame rate and range to those of an imported clip."""

from collections.abc import Collection

import numpy as np
from bpy.types import Action, FCurve, Object, Scene

from ...mechanics.arrays import Array
from ...mechanics.motion import check_rate
from ..data import compat
from ..data.bulk import read_column
from ..data.units import frame_rate

RATE_RANGE = (1.0, 10_000.0)
# Key times further apart than this are poses of a sparse animation, and say nothing of its rate.
_SPARSEST_SAMPLING = 10.0
_WHOLE_RATE = 5e-4
_DENSE_STEP, _FEWEST_SAMPLES = 0.9, 10


def set_frame_rate(scene: Scene, rate: float) -> None:
    check_rate(rate, *RATE_RANGE)
    whole = round(rate)
    scene.render.fps = whole
    scene.render.fps_base = 1.0 if abs(rate / whole - 1) < _WHOLE_RATE else whole / rate


def start_at_frame_one(
    scene: Scene, objects: Collection[Object], actions: Collection[Action], has_rate: bool
) -> None:
    """Times the scene by what the `objects` play, and moves the keys of all `actions` to match."""
    playing = {o.animation_data.action for o in objects if o.animation_data} - {None}
    rate, frames = frame_rate(scene), _keyed_frames(playing)
    # A clip with few keys takes the rate of the file's other clips.
    rates = (_sampling_rate(_keyed_frames(clips) / rate) for clips in (playing, actions))
    # An FBX file's rate is its timeline's, which may be far below that of the captured keys.
    is_dense = len(frames) > _FEWEST_SAMPLES and np.diff(frames).max() < _DENSE_STEP
    stretch = 1.0 if has_rate and not is_dense else next(filter(None, rates), rate) / rate
    set_frame_rate(scene, rate * stretch)
    if not len(frames):
        return
    if stretch != 1.0 or frames[0] != 1.0:
        for action in actions:
            for curve in compat.action_curves(action):
                _retime(curve, frames[0], stretch)
    scene.frame_start, scene.frame_end = 1, 1 + round((frames[-1] - frames[0]) * stretch)
    scene.frame_set(1)


def _keyed_frames(actions: Collection[Action]) -> Array:
    curves = (curve for action in actions for curve in compat.action_curves(action))
    return np.unique(np.concatenate([[], *(_points(curve, "co")[:, 0] for curve in curves)]))


def _sampling_rate(times: Array) -> float | None:
    """glTF keeps only times. If they all lie on a regular grid, that is the clip's rate."""
    steps = np.diff(times)
    steps = steps[steps > 0.5 / RATE_RANGE[1]]
    if not len(steps) or 1 / steps.min() < _SPARSEST_SAMPLING:
        return None
    counts = steps / np.median(steps[steps < 1.5 * steps.min()])
    if np.abs(counts - counts.round()).max() > 0.05:
        return None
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
