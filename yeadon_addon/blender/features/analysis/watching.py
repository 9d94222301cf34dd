"""Waits for a pause after each edit, and then has the analysis that is on show refreshed."""

from typing import TYPE_CHECKING

import bpy
from bpy.app.handlers import persistent
from bpy.types import Context, Object

from ...data.results import ANALYSES
from ...data.selection import active_armature
from ...data.settings.analysis import fields_of
from ...ui.lazy import LazyModule
from ...ui.panels import redraw

if TYPE_CHECKING:
    from ...workflows import analysis_refresh
else:
    analysis_refresh = LazyModule("...workflows.analysis_refresh", __package__)

_PAUSE_SECONDS = 0.5
_refreshing: list[Object] = []


@persistent  # type: ignore[untyped-decorator]
def _start_waiting(*_: object) -> None:
    if ANALYSES and not (_refreshing or bpy.app.background or bpy.app.is_job_running("RENDER")):
        if bpy.app.timers.is_registered(after_pause):
            bpy.app.timers.unregister(after_pause)
        bpy.app.timers.register(after_pause, first_interval=_PAUSE_SECONDS)


def after_pause() -> float | None:
    """As a timer, it gives the seconds until it should be called again."""
    context = bpy.context
    if _start_waiting not in bpy.app.handlers.depsgraph_update_post:  # disabled meanwhile
        return None
    armature = active_armature(context)
    if armature is None or ANALYSES.of(armature) is None or not fields_of(armature).show_overlay:
        return None
    if _is_busy(context):
        return _PAUSE_SECONDS
    _refreshing.append(armature)
    try:
        analysis_refresh.refresh(context, armature)
    finally:
        _refreshing.clear()
    redraw()
    return None


def _is_busy(context: Context) -> bool:
    """Whether a change of frame would disturb a drag, a job, playback, editing or a render."""
    windows = context.window_manager.windows
    return (
        any(len(window.modal_operators) or window.screen.is_animation_playing for window in windows)
        or context.mode not in {"OBJECT", "POSE"}
        or bpy.app.is_job_running("RENDER")
    )


HOOKS = (
    (bpy.app.handlers.depsgraph_update_post, _start_waiting),
    (bpy.app.handlers.frame_change_post, _start_waiting),  # all that tells of a bake
    (bpy.app.handlers.undo_post, _start_waiting),
    (bpy.app.handlers.redo_post, _start_waiting),
)
