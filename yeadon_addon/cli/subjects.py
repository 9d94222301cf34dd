"""Takes a file's subjects one after another, so that a bad row costs none of the others."""

import argparse
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cached_property, partial
from itertools import islice
from pathlib import Path
from typing import TypeVar

from ..body.body import Body
from ..body.measurements import Measurements
from ..body.validation import validate
from ..errors import Finding, Severity, YeadonError, has_errors
from ..formats.measurements import Reading, read_cohort
from ..formats.sources import body_of, changed, measurements_path
from ..formats.tables import MAX_TABLE_BYTES, is_workbook, read_rows
from ..formats.text import read_lines
from . import BAD_INPUT
from .alteration_arguments import alterations_from
from .body_arguments import body_options, reading_from
from .messages import show_findings
from .progress import clear_progress, with_progress

_Result = TypeVar("_Result")


class Subjects:
    """The one subject of a file, or the many of a table. They can be gone through once."""

    def __init__(self, path: Path, readings: Iterator[Reading]) -> None:
        self._path = path
        self._start, self._rest = list(islice(readings, 2)), readings
        self._done = self._failed = 0
        self._interruption: YeadonError | None = None
        self._notes: set[str] = set()

    @property
    def is_table(self) -> bool:
        return len(self._start) > 1

    @property
    def first(self) -> Reading:
        return self._start[0]

    def map(self, work: Callable[[Reading], _Result]) -> Iterator[_Result]:
        """The results of `work` on a table's rows. One on which it raises is reported instead."""
        for reading in with_progress(self._readings(), "subjects", self._share):
            try:
                result = work(reading)
            except YeadonError as error:
                self._failed += 1
                self.show(reading, error.findings or [Finding(Severity.ERROR, error.summary)])
            else:
                self._done += 1
                yield result

    def show(self, reading: Reading, findings: Iterable[Finding]) -> None:
        """Each with its row and subject; a note, which is on the whole table, only once."""
        name = reading.measurements.name
        place = name if reading.row is None else f"row {reading.row} ({name})"
        for finding in findings:
            if finding.severity is not Severity.NOTE:
                line = None if finding.line == reading.row else finding.line
                text = f"{place}: {replace(finding, line=line)}"
            elif finding.message in self._notes:
                continue
            else:
                self._notes.add(text := finding.message)
            clear_progress()
            print(f"{finding.severity}: {text}", file=sys.stderr)

    def finish(self) -> int:
        """The exit status, after saying how many rows were left out."""
        if self._interruption:
            raise self._interruption
        if not self._failed:
            return 0
        count = f"{self._failed:,} of {self._done + self._failed:,} subjects"
        others = "; all others were" if self._done else ""
        print(f"error: {count} could not be used{others}.", file=sys.stderr)
        return BAD_INPUT

    def _readings(self) -> Iterator[Reading]:
        """The subjects in order. If the file turns unreadable, the rows above still count."""
        yield from self._start
        try:
            yield from self._rest
        except YeadonError as error:
            self._interruption = error

    def _share(self, _count: int, reading: Reading) -> float:
        return (reading.row or 0) / self._last_row

    @cached_property
    def _last_row(self) -> int:
        if is_workbook(self._path):
            return max((row.number for row in read_rows(self._path)), default=1)
        return sum(1 for _ in read_lines(self._path, MAX_TABLE_BYTES))


class BodySubjects(Subjects):
    """The subjects that a command's body arguments name."""

    def __init__(self, options: argparse.Namespace) -> None:
        self._sources, self._file = (options.body, *options.others), 0
        path = Path(options.body) if options.others else measurements_path(options.body)
        if options.subject is None:
            readings = self._of_files() if options.others else read_cohort(path)
        elif options.others:
            raise YeadonError("--subject chooses within one file; leave it out, or give one file.")
        else:
            readings = iter([reading_from(options)])
        super().__init__(path, readings)
        self._options = body_options(options)
        # A bad mass or alteration is the arguments' fault, not that of every row.
        if errors := validate(Measurements({}, options.mass), partial=True):
            raise YeadonError("No body can be made:", errors)
        self.changed = partial(changed, mass=options.mass, added=alterations_from(options))

    @property
    def title(self) -> str:
        return self._path.stem if len(self._sources) == 1 else "Cohort"

    def only_body(self) -> Body:
        """The body of a file that is no table, with its notes and warnings shown."""
        body = body_of(self.changed(self.first), self._options)
        show_findings(body.findings)
        return body

    def usable(self, reading: Reading) -> Reading:
        """The reading as the arguments change it. Raises if it makes no body."""
        reading = self.changed(reading)
        self.require_body(reading)
        return reading

    @staticmethod
    def require_body(reading: Reading) -> None:
        if has_errors(reading.findings):
            raise YeadonError("No body can be made:", reading.findings)

    def for_each_body(self, work: Callable[[Body], Iterable[Finding]]) -> int:
        """Show what `work` finds on each body of a table, and give the exit status.

        Where two names could become one file's, the later gets its row's number.
        """
        taken: set[str] = set()

        def build_and_work(reading: Reading) -> None:
            name = reading.measurements.name
            while (key := re.sub("[^a-z0-9]", "", name.lower())) in taken:
                name += f"_{reading.row or len(taken) + 1}"
            taken.add(key)
            renamed = replace(reading, measurements=replace(reading.measurements, name=name))
            body = body_of(self.changed(renamed), self._options)
            self.show(reading, (*body.findings, *work(body)))

        for _ in self.map(build_and_work):
            pass
        return self.finish()

    def _of_files(self) -> Iterator[Reading]:
        """Every file's subjects. A name that an earlier file has too gets this file's added."""
        taken: set[str] = set()
        seen: set[Path] = set()
        for number, source in enumerate(self._sources):
            self._file, names = number, set()
            try:
                path = measurements_path(source)
                if path.resolve() in seen:
                    message = f"{source} is given again, so its subjects count again."
                    clear_progress()
                    show_findings([Finding(Severity.WARNING, message)])
                seen.add(path.resolve())
                for reading in read_cohort(path):
                    names.add(name := reading.measurements.name)
                    name += f" ({path})" * (name in taken)
                    yield replace(reading, measurements=replace(reading.measurements, name=name))
            except YeadonError as error:
                nobody = Measurements({}, name=str(source))
                yield Reading(nobody, (Finding(Severity.ERROR, str(error)),))
            taken |= names

    def _share(self, count: int, reading: Reading) -> float:
        files = len(self._sources)
        return self._file / files if files > 1 else super()._share(count, reading)
