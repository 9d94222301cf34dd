"""Findings on a user's input, and the one exception that users see."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum


class Severity(StrEnum):
    """How serious a finding is: a NOTE informs, a WARNING needs a look, an ERROR stops the work."""

    NOTE = "note"
    WARNING = "warning"
    ERROR = "error"


@dataclass(frozen=True)
class Finding:
    """One remark on a user's input.

    Attributes:
        severity: How serious it is.
        message: What was found, and what to do.
        measurement: The name of the measurement that it concerns, if any.
        line: The line of the file that it concerns, counted from 1, if any.
    """

    severity: Severity
    message: str
    measurement: str | None = None
    line: int | None = None

    def __str__(self) -> str:
        return self.message if self.line is None else f"line {self.line}: {self.message}"


class YeadonError(Exception):
    """Input that cannot be used. Its text says what was found, where, and what to do.

    Attributes:
        summary: The first line of the text.
        findings: Every problem found; each is a further line.
    """

    def __init__(self, summary: str, findings: Iterable[Finding] = ()) -> None:
        self.summary = summary
        self.findings = tuple(findings)
        super().__init__("\n  ".join([summary, *map(str, self.findings)]))


def has_errors(findings: Iterable[Finding]) -> bool:
    return any(finding.severity is Severity.ERROR for finding in findings)


def suggestion(unknown: str, known: Iterable[str]) -> str:
    """A sentence, led by a space, that offers the nearest known name; empty if none is near."""
    from difflib import get_close_matches  # here, since it would slow enabling the add-on

    by_lowercase = {name.lower(): name for name in known}
    nearest = get_close_matches(unknown.lower(), by_lowercase, n=1)
    return f" Did you mean {by_lowercase[nearest[0]]}?" if nearest else ""
