"""The floor of a figure's clip, which holds for any part of it that is analyzed or exported."""

import numpy as np
from bpy.types import Scene

from ...mechanics.motion import Motion
from ...motion.clip_checks import GLUED_FRAMES, without_glued_pose
from ...motion.contacts.floor import find_floor, floor_samples
from ..animation.timeline import animated_frames, keeping_frame
from ..data.evaluation import evaluating
from ..figure.figure import Figure


def clip_floor(figure: Figure, scene: Scene, part: Motion) -> float:
    """The floor of the whole clip, of which `part` is sampled: a part may be all in the air."""
    first, last = animated_frames(figure.armature, scene)

    def sampled(frames: list[int]) -> Motion:
        snapshots = []
        with keeping_frame(scene), evaluating([figure.armature, *figure.props]):
            for frame in frames:
                scene.frame_set(frame)
                snapshots.append(figure.snapshot())
        return Motion(figure.frames_from(np.array(snapshots)), part.rate, frames[0])

    if part.first_frame <= first and last <= part.last_frame:
        take, _ = without_glued_pose(figure.subject, part)
    else:
        opening = sampled(list(range(first, last + 1))[:GLUED_FRAMES])
        first = without_glued_pose(figure.subject, opening)[0].first_frame
        take = sampled((first + floor_samples(last - first + 1)).tolist())
    return find_floor(figure.subject, take)
