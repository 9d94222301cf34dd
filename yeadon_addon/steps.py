"""Long work as a generator, which a caller may run at once or in slices."""

from collections.abc import Generator
from contextlib import closing
from typing import TypeAlias, TypeVar

Result = TypeVar("Result")
# Yields the share done, from 0 to 1. Cancelling closes it, so `finally` blocks clean up.
Steps: TypeAlias = Generator[float, None, Result]


def part_of(steps: Steps[Result], start: float, end: float) -> Steps[Result]:
    """The same work, as the share from `start` to `end` of a larger one."""
    with closing(steps):
        while True:
            try:
                share = next(steps)
            except StopIteration as stop:
                return stop.value
            yield start + share * (end - start)


def finish(steps: Steps[Result]) -> Result:
    while True:
        try:
            next(steps)
        except StopIteration as stop:
            return stop.value
