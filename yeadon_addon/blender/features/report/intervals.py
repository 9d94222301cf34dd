"""The panel's intervals, which wait for a dragged slider to rest before they are sampled again."""

from functools import lru_cache
from math import inf
from time import monotonic

import bpy

from ....body.body import Body
from ....body.uncertainty import ErrorModel, Influence, Uncertainty, influences, uncertainty
from ...ui.panels import redraw

REST_SECONDS = 0.4


class _Pace:
    """Tells a single change, which is worth following at once, from a run of them."""

    def __init__(self) -> None:
        self._state: object = None
        self._changed = -inf
        self._hurried = False

    def is_hurried(self, state: object) -> bool:
        is_recent = monotonic() - self._changed < REST_SECONDS
        if state != self._state:
            self._state, self._changed, self._hurried = state, monotonic(), is_recent
        return self._hurried and is_recent

    def rest(self) -> None:
        self._changed = monotonic()


_pace = _Pace()


def settled(body: Body, errors: ErrorModel) -> tuple[Uncertainty, list[Influence]] | None:
    """The body's uncertainty, or None while it is being edited; a redraw then follows later."""
    if not _pace.is_hurried((body, errors)):
        return _sampled(body, errors)
    if not bpy.app.timers.is_registered(redraw):
        bpy.app.timers.register(redraw, first_interval=REST_SECONDS)
    return None


@lru_cache(maxsize=8)
def _sampled(body: Body, errors: ErrorModel) -> tuple[Uncertainty, list[Influence]]:
    results = uncertainty(body, errors), influences(body, errors)
    _pace.rest()  # the time spent here was no pause of the user's
    return results
