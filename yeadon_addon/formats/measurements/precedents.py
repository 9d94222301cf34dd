"""Reads a large table quickly, by sparing most rows the full interpretation.

A row that was read without a problem is a precedent. A later row with the same settings, and with
numbers that are plainly sound, can differ from it only in its name, mass and lengths.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ...body.levels import NAMES
from ...body.measurements import AllValues, Measurements
from ...body.validation import is_plainly_sound
from ...errors import has_errors
from ..numbers import parse_number
from ..text import one_line
from .reading import Reading, ReadingBuilder, subject_name
from .records import Kind, Record, Vocabulary

_MOST_PRECEDENTS = 1000
_PLAIN_MASSES = 1.0, 1000.0  # kg


class _Precedent(NamedTuple):
    person: Measurements
    meters_per_unit: float
    kilograms_per_unit: float
    own_lines: dict[str, int]
    lines_above: dict[str, int]


class _Row(NamedTuple):
    """A record's name and bare mass, and all else that it states beside its plain lengths."""

    name: str
    mass: float | None
    settings: tuple[object, ...]


def interpret_all(records: Iterable[Record], vocabulary: Vocabulary) -> Iterator[Reading]:
    """The same readings as a `ReadingBuilder` gives for each record."""
    precedents: dict[tuple[object, ...], _Precedent] = {}
    for record in records:
        row = _row(record, vocabulary) if record.plain.names == NAMES else None
        if row and (known := precedents.get(row.settings)):
            reading = _following(known, record, row)
            yield reading or ReadingBuilder(vocabulary, record).reading(partial=False)
            continue
        builder = ReadingBuilder(vocabulary, record)
        reading = builder.reading(partial=False)
        if row and len(precedents) < _MOST_PRECEDENTS and (new := _precedent(builder, reading)):
            precedents[row.settings] = new
        yield reading


def _row(record: Record, vocabulary: Vocabulary) -> _Row:
    name, mass, settings = "", None, list[object]([record.plain.unit])
    for key, text, line, unit, _, _ in record.entries:
        kind = vocabulary.field(key).kind
        if kind is Kind.NAME:
            name = name or subject_name(text)
        elif kind is Kind.MASS and mass is None and (mass := parse_number(text)) is not None:
            settings += key, None, unit, line == record.row or line
        else:
            settings += key, text, unit, line == record.row or line
    return _Row(name or one_line(record.name), mass, tuple(settings))


def _precedent(builder: ReadingBuilder, reading: Reading) -> _Precedent | None:
    """None if the row had a problem, or has anything whose meaning depends on its numbers."""
    person, scales = reading.measurements, builder.stated_scales()
    if scales is None or person.alterations or reading.findings != tuple(builder.record.findings):
        return None
    above = {key: line for key, line in reading.lines.items() if line != reading.row}
    return _Precedent(person, *scales, dict(reading.lines), above)


def _following(precedent: _Precedent, record: Record, row: _Row) -> Reading | None:
    """None if the row needs a closer look."""
    like, lengths = precedent.person, record.plain.numbers * precedent.meters_per_unit
    mass = like.mass if row.mass is None else row.mass * precedent.kilograms_per_unit
    is_plain_mass = mass is None or _PLAIN_MASSES[0] < mass < _PLAIN_MASSES[1]
    if has_errors(record.findings) or not (is_plain_mass and is_plainly_sound(lengths)):
        return None
    person = Measurements(
        AllValues(lengths), mass, row.name, like.sex, like.estimated, like.age, "", like.any_size
    )
    lines = dict.fromkeys(precedent.own_lines, record.row or 0)
    lines.update(precedent.lines_above)
    return Reading(person, tuple(record.findings), record.row, lines=lines)
