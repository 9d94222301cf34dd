"""Analyzes again after an edit, if that is quick, and leaves the file as the user has it."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import bpy
from bpy.types import Context, Object

from ...errors import YeadonError
from ...motion.analysis import Analysis
from ...steps import finish
from ..data.compat import action_curves
from ..data.results import ANALYSES, Result, mark_curves
from ..data.unkeyed import channel_value, set_channel
from ..figure.kinds import figure_of
from .analysis import inputs_of, is_stale, timed_analysis
from .analysis_curves import update_curves

QUICK_SECONDS = 1.5


def refresh(context: Context, armature: Object) -> None:
    """Its curves follow. A result that fails stays stale."""
    scene, result = context.scene, ANALYSES.of(armature)
    if result is not None and result.seconds <= QUICK_SECONDS:
        result.check_keys()
        if is_stale(result, armature, scene):
            _analyze_again(context, armature, result)
    if (result := ANALYSES.of(armature)) and not result.edited:
        update_curves(armature)


def _analyze_again(context: Context, armature: Object, result: "Result[Analysis]") -> None:
    scene = context.scene
    with _keeping_unkeyed_values(context), suppress(YeadonError):
        scene.frame_set(scene.frame_current, subframe=scene.frame_subframe)
        if not is_stale(result, armature, scene):  # only a pose that has no key yet
            return
        figure = figure_of(armature, scene)
        analysis, result.seconds = finish(timed_analysis(figure, scene, 2 * QUICK_SECONDS))
        if analysis is not None:
            mark_curves(armature)  # for those that cannot be redrawn
            ANALYSES.keep(armature, analysis, inputs_of(figure, scene), result.seconds)


@contextmanager
def _keeping_unkeyed_values(context: Context) -> Iterator[None]:
    """A change of frame puts every animated value back on its curve."""
    before = [(*channel, channel_value(*channel)) for channel in _animated_channels()]
    try:
        yield
    finally:
        context.view_layer.update()
        for owner, path, index, value in before:
            if value is not None and channel_value(owner, path, index) != value:
                set_channel(owner, path, index, value)
        context.view_layer.update()


def _animated_channels() -> Iterator[tuple[Any, str, int]]:
    users = set().union(*bpy.data.user_map(subset=list(bpy.data.actions)).values())
    for owner in users | {getattr(user, "node_tree", None) for user in users}:
        if animation := getattr(owner, "animation_data", None):
            players = animation, *(s for track in animation.nla_tracks for s in track.strips)
            for action in {player.action for player in players} - {None}:
                yield from ((owner, c.data_path, c.array_index) for c in action_curves(action))
