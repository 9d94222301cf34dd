"""Tells a table's rows of means and extremes from its people."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby, takewhile

from ...errors import Finding, Severity
from ..entries import plain_key
from ..tables import Row
from ..text import quoted

_SUMMARY = re.compile(
    r"(group|overall|grand|cohort|sample)?"
    r"(totals?|sum|mean|average|avg|median|st(an)?d?(ard)?dev(iation)?|minimum|maximum"
    r"|mittelwert|moyenne|promedio|平均)((±|\+/?|\()sd\)?)?"
)
_EXTREMES = {"min", "max"}
_ALSO_NAMES = {*_EXTREMES, "sd", "std", "se", "sem", "cv", "range", "count"}


def is_summary(title: str) -> bool:
    return _SUMMARY.fullmatch(plain_key(title)) is not None


def without_summaries(rows: Iterable[Row]) -> Iterator[tuple[Row, list[Finding]]]:
    """The people. Max or SD is one, with a note, unless the rows beside it say otherwise."""
    for is_doubtful, run in groupby(rows, key=_is_doubtful):
        if is_doubtful:
            yield from ((row, [read_as_person(_title(row))]) for row in _people_among(list(run)))
        else:
            yield from ((row, []) for row in run)


def read_as_person(title: str) -> Finding:
    message = f"{quoted(title)} is read as a subject. If it sums up the others, delete it."
    return Finding(Severity.NOTE, message)


def _people_among(rows: list[Row]) -> Iterable[Row]:
    if {plain_key(_title(row)) for row in rows} >= _EXTREMES:
        return ()
    return takewhile(lambda row: not is_summary(_title(row)), rows)


def _title(row: Row) -> str:
    return next(filter(None, row.cells))


def _is_doubtful(row: Row) -> bool:
    key = plain_key(_title(row))
    return len(row.cells) > 1 and (key in _ALSO_NAMES or _SUMMARY.fullmatch(key) is not None)
