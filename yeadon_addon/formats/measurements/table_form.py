"""Measurements in CSV, TSV or xlsx: with the names along a row, or down a column."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path

import numpy as np

from ...body.levels import NAMES, QUANTITIES
from ...body.measurements import Measurements
from ...body.validation import MASS_NAME
from ..entries import VERSION_KEY
from ..tables import Row, read_sheets
from ..text import FilePath
from .names_across import find_header, records_across
from .names_down import SPREAD_TITLE, records_down
from .records import FACTOR_KEY, FORMAT_VERSION, SPREAD_SUFFIX, Record, Vocabulary

_SAMPLE_ROWS = 200


def records(path: FilePath, vocabulary: Vocabulary) -> Iterator[Record]:
    """The subjects of every sheet that has measurements' names near its top."""
    heads = ((sheet, list(islice(sheet.rows, _SAMPLE_ROWS))) for sheet in read_sheets(path))
    tables = ((sheet, head) for sheet, head in heads if _name_columns(head, vocabulary))
    first_two = list(islice(tables, 2))
    for sheet, head in chain(first_two, tables):
        name = sheet.title if len(first_two) > 1 else Path(path).stem
        header = find_header(head, vocabulary)
        if header is None:
            column = _name_columns(head, vocabulary).most_common(1)[0][0]
            yield from records_down(chain(head, sheet.rows), column, name, vocabulary)
        else:
            rows = chain(head[header + 1 :], sheet.rows)
            yield from records_across(head[:header], head[header], rows, name, vocabulary)


def subject_rows(measurements: Measurements) -> Iterator[Sequence[object]]:
    yield "name", "value", "unit", SPREAD_TITLE, "meaning"
    yield VERSION_KEY, FORMAT_VERSION, None, None, None
    yield "subject", measurements.name, None, None, None
    yield "sex", measurements.sex, None, None, None
    yield MASS_NAME, measurements.mass, "kg", None, "weighed mass"
    for name, quantity in QUANTITIES.items():
        value, spread = measurements.values.get(name), measurements.estimated.get(name)
        yield name, value, "m", spread, quantity.meaning


def cohort_rows(subjects: Iterable[Measurements]) -> Iterator[Sequence[object]]:
    # The header depends on all of them, so they are kept, as arrays to take a tenth of the memory.
    buffered, estimated = [], set[str]()
    for subject in subjects:
        spreads = [subject.estimated.get(name, np.nan) for name in NAMES if subject.estimated]
        numbers = np.concatenate([subject.as_array(), spreads])
        buffered.append((subject.name, subject.sex, subject.mass, numbers))
        estimated.update(subject.estimated)
    spread_titles = [name + SPREAD_SUFFIX for name in NAMES if estimated]
    yield "name", "sex", MASS_NAME, *NAMES, *spread_titles, FACTOR_KEY, VERSION_KEY
    for *details, numbers in buffered:
        cells = [number if number == number else None for number in numbers.tolist()]
        padding = [None] * (len(NAMES) + len(spread_titles) - len(cells))
        yield *details, *cells, *padding, 1, FORMAT_VERSION


def _name_columns(rows: list[Row], vocabulary: Vocabulary) -> Counter[int]:
    cells = (pair for row in rows for pair in enumerate(row.cells))
    return Counter(column for column, cell in cells if vocabulary.is_length(cell))
