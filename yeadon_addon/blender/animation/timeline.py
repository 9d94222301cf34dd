"""When a figure is animated, and visiting other frames."""

from collections.abc import Iterator
from contextlib import contextmanager
from math import ceil, floor

from bpy.types import Object, Scene

from ..data.actions import strips_of
from ..data.keys import RAGDOLL
from ..data.selection import set_members
from ..data.units import frame_rate, time_stretch
from ..figure.figure import Figure
from .layers import influence_of, layer_frames


def animated_frames(armature: Object, scene: Scene) -> tuple[int, int]:
    """The frames of its action, or of the clip under our layer; otherwise the scene's."""
    animation = armature.animation_data
    if (frames := layer_frames(armature)) and not armature.get(RAGDOLL):
        return frames
    if (
        animation is None
        or animation.action is None
        or strips_of(armature)
        or armature.get(RAGDOLL)
    ):
        return scene.frame_start, scene.frame_end
    first, last = animation.action.frame_range[:]
    return ceil(round(first, 3)), floor(round(last, 3))


def is_animated(armature: Object) -> bool:
    """Whether an action or a strip moves the armature."""
    animation = armature.animation_data
    return bool(animation and (animation.action or strips_of(armature)))


def first_frame(armature: Object, scene: Scene) -> int:
    """The frame at which time is zero: the scene's first, or the animation's if that is earlier."""
    return min(scene.frame_start, animated_frames(armature, scene)[0])


def animation_state(figure: Figure, scene: Scene) -> object:
    """What a sampled motion rests on, as far as that is cheap to compare."""
    armature, animation = figure.armature, figure.armature.animation_data
    return (
        frame_rate(scene),
        time_stretch(scene),
        figure.bones,
        figure.tree.inertias.mass.round(6).tolist(),
        animation and animation.action and animation.action.session_uid,
        [
            (s.frame_start, s.frame_end, s.action_frame_start, s.scale, influence_of(s))
            for s in strips_of(armature)
        ],
    )


def set_state(armature: Object) -> object:
    """As `animation_state`, for its set: the members, and the places of those without keys."""
    placed = set(set_members(armature))
    while parents := {member.parent for member in placed if member.parent} - placed:
        placed |= parents
    return {
        member.session_uid: (
            None if member.animation_data else member.matrix_basis.copy(),
            len(member.modifiers),
        )
        for member in placed
    }


@contextmanager
def keeping_frame(scene: Scene) -> Iterator[None]:
    """The scene returns to its frame, even after an error or on cancelling."""
    frame, subframe = scene.frame_current, scene.frame_subframe
    try:
        yield
    finally:
        scene.frame_set(frame, subframe=subframe)
