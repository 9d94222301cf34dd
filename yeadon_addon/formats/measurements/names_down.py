"""A table with the names down a column, and one subject in each column of values."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import islice

from ...errors import YeadonError
from ..entries import Entry, plain_key
from ..numbers import MASS_UNITS, is_unit, parse_quantity, plain_unit, split_unit
from ..tables import Row
from .names_across import check_row_width, settings_above, without_comment
from .records import SPREAD_SUFFIX, Kind, Record, Vocabulary
from .summaries import is_summary, read_as_person

SPREAD_TITLE = "estimated_sd"
MAX_ROWS = 10_000

_VALUE_TITLES = {"value", "values"}
_UNIT_TITLES = {"unit", "units"}
_NO_HEADER = Row(0, [])


def records_down(
    table: Iterator[Row], names: int, name: str, vocabulary: Vocabulary
) -> Iterator[Record]:
    rows = list(islice(table, MAX_ROWS + 1))
    if len(rows) > MAX_ROWS:
        raise YeadonError(f"{name} is over the limit of {MAX_ROWS:,} rows of names and values.")
    lengths = [row for row in rows if vocabulary.is_length(row.cell(names))]
    numeric = _columns_where(
        lengths, lambda cell: parse_quantity(without_comment(cell)) is not None
    )
    top = rows[: rows.index(lengths[0])]
    header, header_units = _header(top, names, numeric, vocabulary)
    spreads = _columns_titled(header, {plain_key(SPREAD_TITLE)})
    units = _columns_titled(header, _UNIT_TITLES) or _columns_where(lengths, is_unit)
    beside = {c for row in lengths for c in numeric if _is_mass(row, c, vocabulary)}
    candidates = [column for column in numeric if column not in {*spreads, *beside}]
    values = (
        _columns_titled(header, _VALUE_TITLES) or [c for c in candidates if c > names] or candidates
    )

    start = max(header.number, header_units.number)
    body = [r for r in rows if r.number > start and not is_summary(r.cell(names))]
    shared = settings_above((row for row in top if row.number < header.number), vocabulary)
    shared += settings_above((row for row in body if len(row.cells) == 1), vocabulary)
    shared += [
        Entry(vocabulary.field(row.cell(names)).name + SPREAD_SUFFIX, row.cell(c), row.number)
        for c in spreads
        for row in lengths
    ]
    shifted = [
        f for row in lengths if header.cells for f in check_row_width(row, len(header.cells))
    ]
    if shifted:
        values = values[:1]
    for column in values:
        unit = _unit_in(header.cell(column)) or _unit_in(header_units.cell(column))
        entries = []
        for row in body:
            key, text = row.cell(names), row.cell(column)
            if key[:1] not in ("", "#"):
                text = text if vocabulary.field(key).kind is Kind.NAME else without_comment(text)
                row_unit = plain_unit(row.cell(units[0] if units else None))
                entries.append(Entry(key, text, row.number, row_unit or unit))
        title = split_unit(header.cell(column))[0] or f"{name}_{column + 1}"
        doubts = [read_as_person(title)] * (len(values) > 1 and is_summary(title))
        own = title if len(values) > 1 else name
        yield Record(entries + shared, own, findings=shifted + doubts)


def _is_mass(row: Row, column: int, vocabulary: Vocabulary) -> bool:
    """Whether the cell is a mass beside the table, and so starts no column of a further subject."""
    label = next((cell for cell in row.cells[:column][::-1] if cell), "")
    quantity = parse_quantity(row.cell(column))
    return quantity is not None and (
        quantity[1] in MASS_UNITS or vocabulary.field(label).kind is Kind.MASS
    )


def _columns_where(rows: Sequence[Row], test: Callable[[str], bool]) -> list[int]:
    """The columns in which most of the filled cells pass `test`."""
    votes = Counter[int]()
    for row in rows:
        for column, cell in enumerate(row.cells):
            if cell:
                votes[column] += 1 if test(cell) else -1
    return sorted(column for column, balance in votes.items() if balance >= 0)


def _header(
    top: list[Row], names: int, numeric: list[int], vocabulary: Vocabulary
) -> tuple[Row, Row]:
    """The row of titles and the row of units below it; either may be absent."""
    header = units = _NO_HEADER
    for row in top:
        titles = [row.cell(column) for column in numeric if row.cell(column)]
        kind = vocabulary.field(row.cell(names)).kind
        if len(row.cells) > 1 and _columns_titled(row, _VALUE_TITLES):
            header, units = row, _NO_HEADER
        elif not titles or any(map(parse_quantity, titles)):
            continue
        elif kind is Kind.UNKNOWN and all(map(is_unit, titles)):
            units = row
        elif header is _NO_HEADER and (
            kind is Kind.UNKNOWN or (kind is Kind.NAME and any(map(_unit_in, titles)))
        ):
            header = row
    return header, units


def _columns_titled(header: Row, wanted: set[str]) -> list[int]:
    titles = (plain_key(split_unit(cell)[0]) for cell in header.cells)
    return [column for column, title in enumerate(titles) if title in wanted]


def _unit_in(title: str) -> str:
    unit = title if is_unit(title) else split_unit(title)[1]
    return plain_unit(unit) if is_unit(unit) else ""
