"""A table with the names in a header row, and one subject in each row below."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from operator import itemgetter

import numpy as np

from ...body.levels import NAMES, QUANTITIES
from ...errors import Finding, Severity
from ..entries import Entry, plain_key, text_entries
from ..numbers import LENGTH_UNITS, is_blank, is_unit, parse_quantity, plain_unit
from ..tables import Row, cell_name
from ..text import quoted
from .records import Kind, PlainLengths, Record, Vocabulary
from .stray_masses import unsaved_mass
from .summaries import is_summary, without_summaries

_ALTERING = re.compile("amput|prosthe|^known.*(head|chest|thorax|pelvis|arm|hand|thigh|shank|foot)")
_DENIALS = {"no", "n", "none", "false", "0"}
_Column = tuple[int, str, str]  # its index, its title, and any unit from a row of units


class _LengthColumns:
    """Reads a row's measurements at once, if they are in one unit and all are bare numbers."""

    def __init__(self, columns: list[_Column], shared: list[Entry], vocabulary: Vocabulary) -> None:
        fields = {index: (vocabulary.field(title), unit) for index, title, unit in columns}
        own = {
            index: (key.name, key.unit or unit)
            for index, (key, unit) in fields.items()
            if key.kind is Kind.LENGTH and key.name in QUANTITIES
        }
        places = {name: index for index, (name, _) in own.items()}
        units = {unit for _, unit in own.values()}
        is_repeated = len(places) < len(own) or any(vocabulary.is_length(e.key) for e in shared)
        is_plain = len(units) == 1 and units <= {"", *LENGTH_UNITS} and not is_repeated
        self._names = tuple(name for name in NAMES if name in places)
        has_many = is_plain and len(places) > 1
        self._texts = itemgetter(*map(places.__getitem__, self._names)) if has_many else None
        self._unit = min(units, default="")
        self.others = [column for column in columns if column[0] not in own]

    def read(self, cells: list[str]) -> PlainLengths:
        """Empty if any cell needs a closer look."""
        if self._texts is None or "_" in "".join(texts := self._texts(cells)):
            return PlainLengths()
        try:
            numbers = np.fromiter(map(float, texts), float, len(texts))
        except ValueError:
            return PlainLengths()
        return PlainLengths(self._names, numbers, texts, self._unit)


def find_header(rows: Sequence[Row], vocabulary: Vocabulary) -> int | None:
    """The index of the header row, or None if the names run down a column."""
    counts = ((i, sum(map(vocabulary.is_length, row.cells))) for i, row in enumerate(rows))
    named = ((index, count) for index, count in counts if count)
    index, count = next(named, (0, 0))
    if not count:
        return None
    numbers = sum(parse_quantity(cell) is not None for cell in rows[index].cells)
    return index if count > numbers + 1 or not (numbers or next(named, None)) else None


def records_across(
    above: Iterable[Row], header: Row, rows: Iterator[Row], name: str, vocabulary: Vocabulary
) -> Iterator[Record]:
    shared = settings_above(above, vocabulary)
    first = list(islice(rows, 3))
    units = first.pop(0) if first and _is_row_of_units(first[0]) else Row(0, [])
    columns, remarks = _columns(header, units, first, vocabulary)
    width = len(header.cells)
    masses = [i for i, key, _ in columns if vocabulary.field(key).kind is Kind.MASS]
    read = {index for index, *_ in columns}
    altering = [i for i, title in enumerate(header.cells) if _ALTERING.search(plain_key(title))]
    lengths = _LengthColumns(columns, shared, vocabulary)
    subjects = (row for row in chain(first, rows) if not _is_remark(row, header))
    for row, doubts in without_summaries(subjects):
        cells = row.cells + [""] * (width - len(row.cells))
        cells[len(row.cells) - 1] = without_comment(row.cells[-1])
        # A misspelled alteration is the fault only of the rows that have one.
        blank = [i for i in altering if is_blank(cells[i])]
        plain = lengths.read(cells)
        rest = lengths.others if plain.names else columns
        entries = [Entry(key, cells[i], row.number, u) for i, key, u in rest if i not in blank]
        default = name if len(first) == 1 else f"{name}_{row.number}"
        unsaved = [unsaved_mass(cell_name(row.number, i)) for i in masses if i in row.unsaved]
        findings = remarks + doubts + unsaved + check_row_width(row, width)
        stated = [i for i in altering if i not in blank and plain_key(cells[i]) not in _DENIALS]
        if stated and not any(i in read for i in altering if i not in blank):
            findings.append(_unread_alteration(header.cells[stated[0]], row, stated[0]))
        yield Record(entries + shared, default, row.number, findings, plain)


def settings_above(rows: Iterable[Row], vocabulary: Vocabulary) -> list[Entry]:
    """Settings such as "Unit: cm" in the title rows, in one cell or in two."""
    entries = []
    for row in rows:
        cells = [cell for cell in row.cells if cell]
        pairs = [Entry(cells[0], cells[1], 0)] if len(cells) == 2 else text_entries(cells[:1])
        entries += [
            entry._replace(line=row.number)
            for entry in pairs
            if vocabulary.field(entry.key).kind is not Kind.UNKNOWN
        ]
    return entries


def check_row_width(row: Row, width: int) -> list[Finding]:
    """An error if a number lies beyond the header's last column, since cells have shifted."""
    if not any(map(parse_quantity, row.cells[width:])):
        return []
    message = (
        f"This row has {len(row.cells)} cells, but the header has {width}. "
        "Has a decimal comma split a value in two?"
    )
    return [Finding(Severity.ERROR, message, line=row.number)]


def without_comment(cell: str) -> str:
    return cell.partition(" #")[0]


def _columns(
    header: Row, units: Row, sample: list[Row], vocabulary: Vocabulary
) -> tuple[list[_Column], list[Finding]]:
    """The columns to read, and a note on those of numbers that are not read."""
    columns, ignored = [], []
    for index, title in enumerate(header.cells):
        if vocabulary.field(title).kind is not Kind.UNKNOWN or vocabulary.is_misspelled(title):
            columns.append((index, title, plain_unit(units.cell(index))))
        elif title and any(parse_quantity(row.cell(index)) for row in sample):
            ignored.append(quoted(title))
    message = f"Columns that are not used: {', '.join(ignored)}."
    return columns, [Finding(Severity.NOTE, message, line=header.number)] if ignored else []


def _unread_alteration(title: str, row: Row, column: int) -> Finding:
    message = (
        f"The column {quoted(title)} has {quoted(row.cell(column))}, but is not used, so this body "
        "is whole. Give it a name such as amputation_shank_l or prosthesis_foot_l_mass."
    )
    return Finding(Severity.WARNING, message, line=row.number)


def _is_row_of_units(row: Row) -> bool:
    cells = [cell for cell in row.cells if cell]
    return any(map(is_unit, cells)) and not any(map(parse_quantity, cells))


def _is_remark(row: Row, header: Row) -> bool:
    """Whether the row is a footnote or a repeated header."""
    if len(row.cells) == 1:
        return is_summary(row.cells[0]) or (len(header.cells) > 1 and row.cells[0][0] == "#")
    return row.cells == header.cells
