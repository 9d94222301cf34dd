"""Reads CSV, TSV and xlsx as rows of text, and writes CSV that is safe in a spreadsheet."""

import codecs
import csv
import io
import re
import shutil
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import chain, islice
from pathlib import Path
from string import digits
from typing import NamedTuple, TypeAlias

import numpy as np

from ..errors import YeadonError
from ..mechanics.arrays import Array
from .numbers import parse_quantity
from .output import staged_file
from .text import MEGABYTE, FilePath, open_binary, read_lines

MAX_TABLE_BYTES = 1000 * MEGABYTE
MAX_ROWS, MAX_COLUMNS = 1_048_576, 16_384  # as in Excel

# In order of preference: beside a semicolon, a comma is a decimal mark.
_SEPARATORS = "\t;,|"
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?\s*', re.IGNORECASE)
_SAMPLE_LINES = 100
_SAMPLE_WIDTH = 500
_MAX_LINES_PER_ROW = 20
# A spreadsheet runs text that starts so as a formula, unless an apostrophe comes first.
# The apostrophe also keeps a name from looking like one of our comments.
_FORMULA = re.compile(r"'*(?:[\t\r]|\s*[=+\-@]|# |```)")
_COMMENTS = "# ", "```"
_RawRow: TypeAlias = tuple[int, list[str], tuple[int, ...]]  # as `xlsx` gives them


class _CellsWithFormulas(list[str]):
    def __init__(self, cells: list[str], unsaved: tuple[int, ...]) -> None:
        super().__init__(cells)
        self.unsaved = unsaved


class Row(NamedTuple):
    """A row's cells, and its line in a text file or its number in a sheet, counted from 1."""

    number: int
    cells: list[str]

    @property
    def unsaved(self) -> tuple[int, ...]:
        """The columns of formulas that no spreadsheet seems to have worked out."""
        return self.cells.unsaved if isinstance(self.cells, _CellsWithFormulas) else ()

    def cell(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""


class Sheet(NamedTuple):
    title: str
    rows: Iterator[Row]


def cell_name(row: int, column: int) -> str:
    """As a spreadsheet names it, such as B2. Columns count from 0 and rows from 1."""
    before, letter = divmod(column, 26)
    return (
        cell_name(row, before - 1).rstrip(digits) if before else ""
    ) + f"{chr(65 + letter)}{row}"


def is_workbook(path: FilePath) -> bool:
    with open_binary(path, MAX_TABLE_BYTES) as stream:
        return stream.read(4) == b"PK\x03\x04"


def read_sheets(path: FilePath) -> Iterator[Sheet]:
    """A workbook's visible sheets, or a text table as one sheet; rows are read as they are used.

    The content tells the format and the separator. Cells are stripped, and empty rows and lines
    that start with `# ` are left out.
    """
    if not is_workbook(path):
        return iter([Sheet(Path(path).stem, _nonempty_rows(_text_rows(path), path))])
    from . import xlsx  # openpyxl would slow every command's start

    return (Sheet(title, _nonempty_rows(rows, path)) for title, rows in xlsx.sheets(path))


def read_rows(path: FilePath) -> Iterator[Row]:
    """The rows of the first sheet that holds a number, or else of the first sheet."""
    first = None
    for sheet in read_sheets(path):
        head = list(islice(sheet.rows, _SAMPLE_LINES))
        rows = chain(head, sheet.rows)
        if any(parse_quantity(cell) for row in head for cell in row.cells):
            return rows
        first = first or rows
    return first or iter(())


def csv_text(rows: Iterable[Sequence[object]]) -> str:
    """Rows as CSV. Numbers keep every digit, None is empty, and text never becomes a formula."""
    text = io.StringIO()
    csv.writer(text).writerows(map(_escape_formulas, rows))
    return text.getvalue()


def csv_lines(labels: Iterable[Sequence[object]], numbers: Array) -> Iterator[str]:
    """Rows as in `csv_text`, without their ends: each one's `labels`, and then its `numbers`."""
    import orjson  # it spells numbers ten times as fast as `repr`; only commands need it

    spelled = orjson.dumps(np.ascontiguousarray(numbers), option=orjson.OPT_SERIALIZE_NUMPY)
    rows = spelled[2:-2].decode().split("],[")
    line = io.StringIO()
    writer = csv.writer(line)
    for first, rest in zip(labels, rows, strict=True):
        writer.writerow([*_escape_formulas(first), None])
        yield line.getvalue().removesuffix("\r\n") + rest
        line.truncate(line.seek(0))


def csv_bytes(rows: Iterable[Sequence[object]]) -> bytes:
    """The bytes that `write_csv` would write, for `output.write_files`."""
    text = csv_text(rows)
    return text.encode("utf-8" if text.isascii() else "utf-8-sig", errors="replace")


def write_csv(path: FilePath, rows: Iterable[Sequence[object]]) -> Path:
    """Write as `csv_text` does, a row at a time; with tabs if the name ends in `.tsv`."""
    target = Path(path)
    dialect = csv.excel_tab if target.suffix.lower() == ".tsv" else csv.excel
    with staged_file(target) as draft:
        with draft.open("w", encoding="utf-8", errors="replace", newline="") as stream:
            length = sum(map(csv.writer(stream, dialect).writerow, map(_escape_formulas, rows)))
        if draft.stat().st_size > length:  # without the mark, Excel garbles all but ASCII
            marked = draft.with_name("marked")
            with draft.open("rb") as source, marked.open("wb") as copy:
                copy.write(codecs.BOM_UTF8)
                shutil.copyfileobj(source, copy)
            marked.replace(draft)
    return target


def _escape_formulas(row: Sequence[object]) -> list[object]:
    return [f"'{c}" if isinstance(c, str) and _FORMULA.match(c) else c for c in row]


def _unescaped(cell: str) -> str:
    return cell[1:] if cell[:1] == "'" and _FORMULA.match(cell) else cell


def _nonempty_rows(rows: Iterable[_RawRow], path: FilePath) -> Iterator[Row]:
    for count, (number, raw, unsaved) in enumerate(rows, 1):
        _check_rows(count, path)
        if len(raw) > MAX_COLUMNS:
            raise YeadonError(f"Row {number} of {path} is over the limit of {MAX_COLUMNS:,} cells.")
        cells = list(map(str.strip, map(_unescaped, raw) if "'" in "".join(raw) else raw))
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield Row(number, _CellsWithFormulas(cells, unsaved) if unsaved else cells)


def _check_rows(count: int, path: FilePath) -> None:
    if count > MAX_ROWS:
        raise YeadonError(f"{path} is over the limit of {MAX_ROWS:,} rows.")


def _text_rows(path: FilePath) -> Iterator[_RawRow]:
    with open_binary(path, MAX_TABLE_BYTES) as stream:  # refuse now, not after a million rows' work
        _check_rows(sum(c.count(b"\n") for c in iter(lambda: stream.read(MEGABYTE), b"")), path)
    rest = read_lines(path, MAX_TABLE_BYTES)
    ahead = list(islice(rest, _SAMPLE_LINES))
    declared = _SEPARATOR_LINE.fullmatch(ahead[0]) if ahead else None
    if declared and declared[1] in _SEPARATORS:
        separator, ahead[0] = declared[1], ""
    else:
        separator = _separator([line[:_SAMPLE_WIDTH] for line in ahead if line[:1] != "#"])
    number = 1
    while ahead:
        lines = [""] if ahead[0].startswith(_COMMENTS) else ahead[:_MAX_LINES_PER_ROW]
        cells, used = _split(lines, separator)
        yield number, cells, ()
        number += used
        del ahead[:used]
        ahead += islice(rest, used)


def _separator(lines: list[str]) -> str:
    """The separator that splits the lines into the most numeric cells."""

    @cache
    def score(separator: str) -> tuple[int, int]:
        rows = [row for line in lines if len(row := _split([line], separator)[0]) > 1]
        cells = (cell.partition("#")[0].strip() for row in rows for cell in row)
        numbers = (parse_quantity(cell) for cell in cells if "\t" not in cell)
        return sum(map(bool, numbers)), len(rows)

    best = max(_SEPARATORS, key=score)
    # Remarks are full of spaces, so those separate only where nothing else comes close.
    (numbers, rows), (spaced_numbers, spaced_rows) = score(best), score(" ")
    return " " if spaced_numbers > 4 * numbers and spaced_rows > rows else best


def _split(lines: list[str], separator: str) -> tuple[list[str], int]:
    """The cells of the row that starts on the first line, and how many lines it takes."""
    if '"' in lines[0]:
        # A quote that is never closed must cost its own row only, not those below.
        for source, strict in ([f"{line}\n" for line in lines], True), (lines[:1], False):
            reader = csv.reader(source, delimiter=separator, skipinitialspace=True, strict=strict)
            try:
                return next(reader), reader.line_num
            except csv.Error:
                continue
    return lines[0].split(None if separator == " " else separator), 1
