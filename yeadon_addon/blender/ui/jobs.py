"""Long work as generators, which run at once from a script and in slices from a button."""

from time import perf_counter
from typing import Any

from bpy.types import Context, Event

from ...errors import YeadonError
from ...steps import Steps, finish
from ..data.hiding import slice_of_work
from .operators import Operator
from .panels import redraw

_SHORTEST_SLICE, _LONGEST_SLICE = 0.1, 1.0  # seconds
_WORK_PER_PAUSE = 5  # Blender evaluates and draws the whole scene in each pause


class Job(Operator):
    """Shows progress, and Esc cancels. `steps` must change the file only after its last yield."""

    def steps(self, context: Context) -> Steps[None]:
        raise NotImplementedError

    def run(self, context: Context) -> None:
        finish(self.steps(context))

    def invoke(self, context: Context, event: Event) -> set[Any]:
        if context.window is None:
            return self.execute(context)
        self._steps = self.steps(context)
        self._paused_at = perf_counter()
        self._timer = context.window_manager.event_timer_add(0.001, window=context.window)
        context.window_manager.progress_begin(0, 100)
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: Context, event: Event) -> set[Any]:
        """Swallows other input, since an edit or an undo would pull the data from under the job."""
        outcome: set[Any] = {"CANCELLED"}
        try:
            if event.type == "ESC":
                self.report({"INFO"}, "Cancelled; nothing was changed")
            elif event.type == "TIMER":
                with self.working(), slice_of_work():
                    outcome = self._advance(context)
            else:
                outcome = {"RUNNING_MODAL"}
        except YeadonError as error:
            self.refuse(error)
        finally:
            if "RUNNING_MODAL" not in outcome:
                self.cancel(context)
        return outcome

    def cancel(self, context: Context) -> None:
        self._steps.close()
        context.window_manager.event_timer_remove(self._timer)
        context.window_manager.progress_end()
        context.workspace.status_text_set(None)
        redraw()

    def _advance(self, context: Context) -> set[Any]:
        start = perf_counter()
        seconds = _WORK_PER_PAUSE * (start - self._paused_at)
        deadline = start + min(max(seconds, _SHORTEST_SLICE), _LONGEST_SLICE)
        for share in self._steps:
            if perf_counter() > deadline:
                context.window_manager.progress_update(100 * share)
                context.workspace.status_text_set(f"{self.bl_label}: {share:.0%}. Esc cancels")
                self._paused_at = perf_counter()
                return {"RUNNING_MODAL"}
        return {"FINISHED"}
