"""The floor of a figure's clip, which holds for any part of it that is analyzed or exported."""

import numpy as np
from bpy.types import Scene

from ...mechanics.arrays import Array
from ...mechanics.motion import Motion
from ...mechanics.transform import joined_frames
from ...motion.clip_checks import GLUED_FRAMES, without_glued_pose
from ...motion.contacts.floor import find_floor, floor_samples
from ..animation.sampling import posing
from ..animation.timeline import animated_frames
from ..figure.figure import Figure


def clip_floor(figure: Figure, scene: Scene, part: Motion) -> float:
    """The floor of the whole clip, of which `part` is sampled: a part may be all in the air."""
    first, last = animated_frames(figure.armature, scene)

    poses = {frame: part.links[i : i + 1] for i, frame in enumerate(part.frame_numbers.tolist())}

    def sampled(frames: list[int]) -> Motion:
        if missing := [frame for frame in frames if frame not in poses]:
            with posing(figure, scene, len(missing)):
                snapshots = np.array([_snapshot(figure, scene, frame) for frame in missing])
            links = figure.frames_from(snapshots)
            poses.update((frame, links[i : i + 1]) for i, frame in enumerate(missing))
        return Motion(joined_frames([poses[frame] for frame in frames]), part.rate, frames[0])

    if part.first_frame <= first and last <= part.last_frame:
        take, _ = without_glued_pose(figure.subject, part)
    else:
        opening = sampled(list(range(first, last + 1))[:GLUED_FRAMES])
        first = without_glued_pose(figure.subject, opening)[0].first_frame
        take = sampled((first + floor_samples(last - first + 1)).tolist())
    return find_floor(figure.subject, take)


def _snapshot(figure: Figure, scene: Scene, frame: int) -> Array:
    scene.frame_set(frame)
    return figure.snapshot()
