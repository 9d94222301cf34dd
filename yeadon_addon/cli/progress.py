"""A progress bar on standard error, shown only on a terminal."""

import sys
from collections.abc import Callable, Iterable, Iterator
from time import monotonic
from typing import TypeVar

from ..motion.steps import Steps

_Item = TypeVar("_Item")

_WIDTH = 30
_REDRAW_SECONDS = 0.1
_LINE_LENGTH = _WIDTH + 40


def with_progress(
    items: Iterable[_Item], noun: str, share: Callable[[int, _Item], float]
) -> Iterator[_Item]:
    """The items, as they are. `share(count, item)` tells how much is done, from 0 to 1."""
    if not sys.stderr.isatty():
        yield from items
        return
    due = 0.0
    try:
        for count, item in enumerate(items, 1):
            if monotonic() >= due:
                done = min(share(count, item), 1.0)
                _draw(f"[{'#' * round(done * _WIDTH):-<{_WIDTH}}] {done:4.0%}  {count:,} {noun}")
                due = monotonic() + _REDRAW_SECONDS
            yield item
    finally:
        clear_progress()


def finish_with_progress(steps: Steps[_Item], noun: str = "frames") -> _Item:
    """`steps` yield the share that is done, once for each `noun`."""
    results = []

    def shares() -> Iterator[float]:
        results.append((yield from steps))

    for _ in with_progress(shares(), noun, lambda count, share: share):
        pass
    return results[0]


def clear_progress() -> None:
    """Call before printing, so that the text does not land on the bar."""
    if sys.stderr.isatty():
        _draw("")


def _draw(text: str) -> None:
    print(f"\r{text:<{_LINE_LENGTH}}\r", end="", file=sys.stderr, flush=True)
