"""Measurement files. Each format's module turns a file into records; `reading` interprets them."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing
from itertools import islice
from pathlib import Path

from ...body.measurements import Measurements
from ...errors import YeadonError, suggestion
from ..json_text import looks_like_json
from ..output import write_file
from ..tables import MAX_TABLE_BYTES, is_workbook, write_csv
from ..text import FilePath, read_lines
from . import iseg, json_form, table_form, text_form
from .reading import Reading, interpret
from .records import Record, Vocabulary

__all__ = ["Reading", "read_measurements", "read_subjects", "write_measurements", "write_subjects"]

_SAMPLE_LINES = 400
_TABLE_SUFFIXES = ".csv", ".tsv"
_TEXT_SUFFIXES = ".txt", ".yaml", ".yml", ""


def read_measurements(
    path: FilePath, *, partial: bool = False, subject: str | int | None = None
) -> Reading:
    """One subject's values with every finding on them; only an unreadable file raises.

    In a file of several, `subject` gives the name or the row number of one. With `partial`,
    values may be missing.
    """
    readings = read_subjects(path, partial=partial)
    if subject is not None:
        return _chosen(readings, subject, path)
    first, *others = islice(readings, 4)
    if others:
        names = ", ".join(reading.measurements.name for reading in (first, *others))
        raise YeadonError(
            f"{path} holds several subjects, starting with {names}. "
            "Choose one subject by name or by row."
        )
    return first


def read_subjects(path: FilePath, *, partial: bool = False) -> Iterator[Reading]:
    """Every subject of any measurement file, one at a time. A bad row is a reading with errors."""
    return read_with_extras(path, {}, partial=partial)


def read_with_extras(
    path: FilePath, extra_lengths: Mapping[str, float], *, partial: bool
) -> Iterator[Reading]:
    """As `read_subjects`, with further lengths, which come back in `Reading.extras`.

    Each is given with a typical adult's value in meters, which serves to infer the unit.
    """
    vocabulary = Vocabulary(extra_lengths)
    record = None
    for record in _records(path, vocabulary):
        yield interpret(record, vocabulary, partial=partial)
    if record is None:
        raise YeadonError(
            f"{path} holds no measurements. Expected lines such as 'Ls1L: 11.2', or a table with "
            "such names down a column or along a row, and values beside or below them."
        )


def typed_subject(text: str) -> str | int:
    """A name, or a row's number if it is typed as row:12. Many subjects are named by a number."""
    return int(text[4:]) if re.fullmatch(r"row:\d{1,9}", text) else text


def write_measurements(measurements: Measurements, path: FilePath) -> Path:
    """Write without loss: JSON, CSV or TSV by extension, or the `yeadon` package's text form."""
    suffix = Path(path).suffix.lower()
    if suffix in _TABLE_SUFFIXES:
        return write_csv(path, table_form.subject_rows(measurements))
    if suffix == ".json":
        return write_file(path, json_form.to_text(measurements))
    if suffix in _TEXT_SUFFIXES:
        return write_file(path, text_form.to_text(measurements))
    raise YeadonError(f"Cannot write measurements as {suffix}; use .txt, .json, .csv or .tsv.")


def write_subjects(subjects: Iterable[Measurements], path: FilePath) -> Path:
    """Write a table with one subject per row. For very many, pass a generator."""
    if Path(path).suffix.lower() not in _TABLE_SUFFIXES:
        raise YeadonError(f"Cannot write a table of subjects as {path}; use .csv or .tsv.")
    return write_csv(path, table_form.cohort_rows(subjects))


def _records(path: FilePath, vocabulary: Vocabulary) -> Iterable[Record]:
    """The content tells the format, since all of them turn up named `.txt`."""
    if not is_workbook(path):
        with closing(read_lines(path, MAX_TABLE_BYTES)) as lines:
            start = list(islice(lines, _SAMPLE_LINES))
        if looks_like_json("\n".join(start)):
            return json_form.records(path, vocabulary)
        if text_form.recognizes(start, vocabulary):
            return text_form.records(path)
        if iseg.recognizes(start, vocabulary):
            return iseg.records(path)
    return table_form.records(path, vocabulary)


def _chosen(readings: Iterable[Reading], subject: str | int, path: FilePath) -> Reading:
    names = []
    for reading in readings:
        if subject in (reading.measurements.name, reading.row):
            return reading
        names.append(reading.measurements.name)
    if isinstance(subject, int):
        raise YeadonError(f"{path} has no subject in row {subject}; a header counts as a row.")
    hint = f" For a row, give row:{subject}." if subject.isdecimal() else suggestion(subject, names)
    raise YeadonError(f"{path} has no subject named {subject!r}.{hint}")
