"""Samples a figure's evaluated animation, constraints and all."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, nullcontext

import bpy
import numpy as np
from bpy.types import Object, PoseBone, Scene

from ...errors import YeadonError
from ...mechanics.arrays import Array
from ...mechanics.motion import MAX_FRAMES, Motion
from ...steps import Steps, finish
from ..data.evaluation import evaluating
from ..data.selection import is_generated
from ..data.units import frame_rate, time_stretch
from ..figure.character.bones import stored_standing
from ..figure.figure import Figure
from .muting import only_the_pose
from .timeline import keeping_frame

_FEW_FRAMES = 20
_SAME_SCALE = 1e-3
_SAME_SIZE = 0.02  # of the posed bones, which a control rig stretches a little


def check_posed(armature: Object) -> None:
    """Raises if Blender is not playing the armature's animation as it is keyed."""
    if armature.mode == "EDIT":
        raise YeadonError(f"{armature.name} has no pose in Edit Mode: leave that first.")
    if armature.data.pose_position == "REST":
        raise YeadonError(
            f"{armature.name} is in Rest Position, so it does not move. Choose Pose Position, in "
            "the armature's properties."
        )
    check_unstretched(bpy.context.scene)


def check_unstretched(scene: Scene) -> None:
    if (stretch := time_stretch(scene)) != 1:
        raise YeadonError(
            f"The scene's Time Stretching makes everything take {stretch:.3g} times as long as its "
            "keys say. Set Old and New alike, under Output > Frame Range > Time Stretching, and "
            "scale the keys instead."
        )


@contextmanager
def posing(
    figure: Figure, scene: Scene, count: int, needed: Collection[Object | PoseBone] = ()
) -> Iterator[None]:
    """For visiting `count` frames, on which its links and what is `needed` are read."""
    objects = [figure.armature, *figure.props, *(o for o in needed if isinstance(o, Object))]
    muting = only_the_pose(figure, scene, needed) if count > _FEW_FRAMES else nullcontext()
    with evaluating(objects), keeping_frame(scene), muting:
        yield


def sampling_steps(
    figure: Figure, scene: Scene, first: int, last: int, every: int = 1
) -> Steps[Motion]:
    """Frames `first` to `last`, inclusive, with `every` samples to a frame."""
    snapshots = yield from snapshot_steps(figure, scene, first, last, every)
    return Motion(figure.frames_from(snapshots), every * frame_rate(scene), first)


def snapshot_steps(
    figure: Figure,
    scene: Scene,
    first: int,
    last: int,
    every: int = 1,
    take: Callable[[], Array] | None = None,
    needed: Collection[Object | PoseBone] = (),
    watch: Callable[[], None] = lambda: None,
) -> Steps[Array]:
    """The figure's snapshot on each sample, or what `take` reads of it and of what is `needed`.

    Other bones than its links' may stand still. `watch` is called on each sample too.
    """
    armature, take = figure.armature, take or figure.snapshot
    check_posed(armature)
    count = every * (last - first) + 1
    if not 1 <= count <= MAX_FRAMES:
        raise YeadonError(f"Frames {first} to {last} must be 1 to {MAX_FRAMES:,} frames.")
    pelvis, size = figure.pose_bones[0], stored_standing(armature).scale
    snapshots = np.empty((count, *take().shape))
    with posing(figure, scene, count, needed):
        scale = armature.matrix_world.to_scale()
        for index in range(count):
            scene.frame_set(first + index // every, subframe=index % every / every)
            if (armature.matrix_world.to_scale() - scale).length > _SAME_SCALE * scale.length:
                raise YeadonError(
                    f"{armature.name} has another scale on frame {scene.frame_current}, but a body "
                    "has one size. Remove the keys of its scale, or of its parent's."
                )
            if abs(_size(pelvis) / size - 1) > _SAME_SIZE:
                _check_size(figure, size, scene.frame_current)
            snapshots[index] = take()
            watch()
            yield index / count
    return snapshots


def _check_size(figure: Figure, size: float, frame: int) -> None:
    """A few bones may squash and stretch, but a scale on the root bone resizes all."""
    factor = float(np.median([_size(bone) for bone in figure.pose_bones])) / size
    if abs(factor - 1) > _SAME_SIZE:
        is_rig = is_generated(figure.armature)
        raise YeadonError(
            f"The bones of {figure.armature.name} are posed at {factor:.3g} times the size of its "
            f"body on frame {frame}. Clear the scale of its root bone"
            + ("." if is_rig else ", or attach again if it has that size throughout.")
        )


def _size(bone: PoseBone) -> float:
    return float(abs(bone.matrix.determinant()) ** (1 / 3))


def sample_motion(figure: Figure, scene: Scene, first: int, last: int) -> Motion:
    return finish(sampling_steps(figure, scene, first, last))
