"""Notes, warnings and errors, on standard error."""

import sys
from collections.abc import Iterable

from ..errors import Finding


def show_findings(findings: Iterable[Finding]) -> None:
    for finding in findings:
        print(f"{finding.severity}: {finding}", file=sys.stderr)
