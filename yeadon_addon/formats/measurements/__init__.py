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
from .precedents import interpret_all
from .reading import Reading, ReadingBuilder
from .records import Record, Vocabulary

__all__ = ["Reading", "read_measurements", "read_subjects", "write_measurements", "write_subjects"]

_SAMPLE_LINES = 400
_TABLE_SUFFIXES = ".csv", ".tsv"
_TEXT_SUFFIXES = ".txt", ".yaml", ".yml", ""


def read_measurements(
    path: FilePath, *, partial: bool = False, subject: str | int | None = None
) -> Reading:
    """Read one subject from a text, JSON, CSV, TSV, xlsx or ISEG file.

    Args:
        path: The file. Its content tells the format and the units.
        partial: Whether measurements may be missing without an error finding.
        subject: The name or row number of one subject in a file of several.

    Returns:
        The measurements in m and kg. Bad values are findings, and do not raise.

    Raises:
        YeadonError: The file is unreadable, or `subject` does not single one out.
    """
    readings = read_subjects(path, partial=partial)
    if subject is not None:
        return _find_subject(readings, subject, path)
    first, *others = islice(readings, 4)
    if others:
        names = ", ".join(reading.measurements.name for reading in (first, *others))
        raise YeadonError(
            f"{path} holds several subjects, starting with {names}. "
            "Choose one subject by name or by row."
        )
    return first


def read_subjects(path: FilePath, *, partial: bool = False) -> Iterator[Reading]:
    """Read every subject of a measurement file, one at a time.

    Args:
        path: The file, in any format of `read_measurements`.
        partial: Whether measurements may be missing without an error finding.

    Returns:
        A reading for each subject, in m and kg. A bad row is a reading with error findings.

    Raises:
        YeadonError: While iterating, if the file is unreadable or holds no measurements.
    """
    return read_with_extras(path, {}, partial=partial)


def read_with_extras(
    path: FilePath, extra_lengths: Mapping[str, float], *, partial: bool
) -> Iterator[Reading]:
    """As `read_subjects`, with further lengths, which come back in `Reading.extras`.

    Each is given with a typical adult's value in meters, which serves to infer the unit.
    """
    vocabulary = Vocabulary(extra_lengths)
    for record in _records(path, vocabulary):
        yield ReadingBuilder(vocabulary, record).reading(partial=partial)


def read_cohort(path: FilePath) -> Iterator[Reading]:
    """As `read_subjects`, and quicker on a large table, but the values may be no `dict`."""
    vocabulary = Vocabulary({})
    return interpret_all(_records(path, vocabulary), vocabulary)


def typed_subject(text: str) -> str | int:
    """Parse a choice of subject: row:12 is a row, all else a name. Names may be numbers."""
    return int(text[4:]) if re.fullmatch(r"row:\d{1,9}", text) else text


def write_measurements(measurements: Measurements, path: FilePath) -> Path:
    """Write one subject's measurements, in m and kg and without rounding.

    Args:
        measurements: The subject.
        path: Ends in .json, .csv or .tsv; or .txt, .yaml or .yml for the `yeadon` package's form.

    Returns:
        The path written.

    Raises:
        YeadonError: The extension is unknown, or the file cannot be written.
    """
    suffix = Path(path).suffix.lower()
    if suffix in _TABLE_SUFFIXES:
        return write_csv(path, table_form.subject_rows(measurements))
    if suffix == ".json":
        return write_file(path, json_form.to_text(measurements))
    if suffix in _TEXT_SUFFIXES:
        return write_file(path, text_form.to_text(measurements))
    raise YeadonError(f"Cannot write measurements as {suffix}; use .txt, .json, .csv or .tsv.")


def write_subjects(subjects: Iterable[Measurements], path: FilePath) -> Path:
    """Write a table with one subject per row, in m and kg and without rounding.

    Args:
        subjects: The subjects. For very many, pass a generator.
        path: Ends in .csv or .tsv.

    Returns:
        The path written.

    Raises:
        YeadonError: The extension is unknown, or the file cannot be written.
    """
    if Path(path).suffix.lower() not in _TABLE_SUFFIXES:
        raise YeadonError(f"Cannot write a table of subjects as {path}; use .csv or .tsv.")
    return write_csv(path, table_form.cohort_rows(subjects))


def _records(path: FilePath, vocabulary: Vocabulary) -> Iterator[Record]:
    records = _records_by_format(path, vocabulary)
    if (first := next(records, None)) is None:
        raise YeadonError(
            f"{path} holds no measurements. Expected lines such as 'Ls1L: 11.2', or a table with "
            "such names down a column or along a row, and values beside or below them."
        )
    yield first
    yield from records


def _records_by_format(path: FilePath, vocabulary: Vocabulary) -> Iterator[Record]:
    """Choose the reader by content, since files of every format are named `.txt`."""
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


def _find_subject(readings: Iterable[Reading], subject: str | int, path: FilePath) -> Reading:
    names = []
    for reading in readings:
        if subject in (reading.measurements.name, reading.row):
            return reading
        names.append(reading.measurements.name)
    if isinstance(subject, int):
        raise YeadonError(f"{path} has no subject in row {subject}; a header counts as a row.")
    hint = f" For a row, give row:{subject}." if subject.isdecimal() else suggestion(subject, names)
    raise YeadonError(f"{path} has no subject named {subject!r}.{hint}")
