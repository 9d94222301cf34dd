"""Reads the cells of an xlsx workbook with openpyxl, a row at a time and within size limits."""

import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypeAlias

from openpyxl.reader.excel import ExcelReader
from openpyxl.utils.cell import column_index_from_string
from openpyxl.utils.escape import unescape
from openpyxl.worksheet._reader import FORMULA_TAG, ROW_TAG, WorkSheetParser
from openpyxl.xml.constants import REL_NS, SHEET_MAIN_NS
from openpyxl.xml.functions import iterparse

from ..errors import YeadonError
from .numbers import parse_quantity
from .text import MEGABYTE, FilePath, open_binary

# A row's number, its cells, and the columns of formulas without a saved result.
_Row: TypeAlias = tuple[int, list[str], tuple[int, ...]]

MAX_UNPACKED_BYTES = 1000 * MEGABYTE
MAX_SHEETS = 1000
_MAX_STRINGS_BYTES = 100 * MEGABYTE
_MAX_ELEMENT_BYTES = 5 * MEGABYTE
_BLOCK_BYTES = 1 << 16
_MERGED = re.compile(rb'mergeCell ref="([A-Z]{1,3})(\d{1,7}):[A-Z]{1,3}(\d{1,7})"')
_ROW_OR_STRING = re.compile(rb"<(?:\w+:)?(?:row|si)\b")
# openpyxl knows only the namespaces of ordinary workbooks, not those of strict ones.
_NAMESPACES = {
    b"http://purl.oclc.org/ooxml/spreadsheetml/main": SHEET_MAIN_NS.encode(),
    b"http://purl.oclc.org/ooxml/officeDocument/relationships": REL_NS.encode(),
}


def sheets(path: FilePath) -> Iterator[tuple[str, Iterator[_Row]]]:
    """Each visible sheet's title, and its rows. Formulas give their saved results."""
    # `load_workbook` would also read the styles, and turn numbers formatted so into dates.
    with _open(path) as reader:
        reader.read_manifest()
        reader.read_workbook()
        found = [(s.name, r.target) for s, r in reader.parser.find_sheets() if s.state == "visible"]
        if len(found) > MAX_SHEETS:
            raise YeadonError(f"{path} is over the limit of {MAX_SHEETS:,} sheets.")
        reader.read_strings()
    return ((title, _rows(path, part, reader.shared_strings)) for title, part in found)


def _rows(path: FilePath, part: str, strings: list[str]) -> Iterator[_Row]:
    """The sheet's rows alone: openpyxl refuses view and print settings that some programs write."""
    with _open(path) as reader, reader.archive.open(part) as source:
        parser = WorkSheetParser(source, strings, data_only=True)
        merged, carried = _merged_downward(reader.archive, part), dict[int, tuple[int, str]]()
        for row in (element for _, element in iterparse(source) if element.tag == ROW_TAG):
            number, cells = parser.parse_row(row)
            unsaved = tuple(
                cell["column"] - 1
                for cell, xml in zip(cells, row, strict=True)
                # Programs that write formulas leave no result, or 0. Text results are marked.
                if not cell["value"]
                and xml.get("t", "n") == "n"
                and xml.find(FORMULA_TAG) is not None
            )
            row.clear()
            parser.row_dimensions.clear()
            texts = {c["column"]: _text(c["value"]) for c in cells if c["value"] is not None}
            texts = {c: text for c, (last, text) in carried.items() if number <= last} | texts
            for column, last in merged.get(number, {}).items():
                if parse_quantity(texts.get(column, "")):
                    carried[column] = last, texts[column]
            width = max(texts, default=0)
            yield number, [texts.get(column + 1, "") for column in range(width)], unsaved


def _merged_downward(archive: zipfile.ZipFile, part: str) -> dict[int, dict[int, int]]:
    """The last row of each merged cell, by its first row and column. Its number holds in all."""
    merged: dict[int, dict[int, int]] = {}
    with archive.open(part) as source:  # they are listed after the rows
        rest = b""
        while block := source.read(_BLOCK_BYTES):
            for column, first, last in _MERGED.findall(rest + block):
                if first != last:
                    index = column_index_from_string(column.decode())
                    merged.setdefault(int(first), {})[index] = int(last)
            rest = block[-100:]
    return merged


def _text(value: object) -> str:
    if isinstance(value, str):
        return unescape(value)
    return str(value).upper() if isinstance(value, bool) else str(value)


@contextmanager
def _open(path: FilePath) -> Iterator[Any]:
    with open_binary(path, MAX_UNPACKED_BYTES) as stream:
        try:
            reader = ExcelReader(stream, read_only=True, data_only=True, keep_links=False)
            reader.archive = _Archive(stream)
            sizes = {part.filename.lower(): part.file_size for part in reader.archive.infolist()}
            for verb, size, limit in (
                ("unpacks to", sum(sizes.values()), MAX_UNPACKED_BYTES),
                ("holds text of", sizes.get("xl/sharedstrings.xml", 0), _MAX_STRINGS_BYTES),
            ):
                if size > limit:
                    amounts = f"{size / MEGABYTE:,.0f} MB; the limit is {limit / MEGABYTE:,g} MB"
                    raise YeadonError(f"{path} {verb} {amounts}.")
            yield reader
        except YeadonError:
            raise
        except Exception as error:  # openpyxl has no error class of its own for damage
            raise YeadonError(
                f"{path} is damaged, or is no xlsx workbook ({error}). Save it as xlsx or CSV."
            ) from error


class _Archive(zipfile.ZipFile):
    """Gives XML parts in the ordinary namespaces, and refuses those that would fill the memory."""

    def open(self, name: Any, *args: Any, **kwargs: Any) -> Any:
        part: Any = super().open(name, *args, **kwargs)
        read, since_row = part.read, 0

        def checked_read(size: int = _MAX_ELEMENT_BYTES + 1) -> bytes:
            nonlocal since_row
            xml = read(size)
            since_row = len(xml) + (0 if _ROW_OR_STRING.search(xml) else since_row)
            if since_row > _MAX_ELEMENT_BYTES or b"<!DOCTYPE" in xml:
                raise ValueError(f"{name} is not what a spreadsheet writes")
            for strict, ordinary in _NAMESPACES.items():
                xml = xml.replace(strict, ordinary)
            return xml

        part.read = checked_read
        return part
