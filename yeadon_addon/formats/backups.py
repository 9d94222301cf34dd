"""Decides which replaced files are kept as backups, and tells of them.

We know our own untouched files by their modification time, whose microseconds are a checksum of
their content. That needs no list beside them, and whatever disturbs it only causes a backup.
"""

import filecmp
import hashlib
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from itertools import count
from pathlib import Path

from ..errors import Finding, Severity

_MICROSECOND, _SECOND = 10**3, 10**9  # in ns
_LISTED = 5

_inputs: ContextVar[tuple[Path, ...]] = ContextVar("inputs", default=())
_warnings: ContextVar[list[Finding] | None] = ContextVar("warnings", default=None)


@contextmanager
def recording(inputs: Iterable[Path] = ()) -> Iterator[list[Finding]]:
    """Gathers the warnings of the block's backups. Any of `inputs` that it replaces gets one."""
    warnings: list[Finding] = []
    tokens = _inputs.set((*_inputs.get(), *inputs)), _warnings.set(warnings)
    try:
        yield warnings
    finally:
        _inputs.reset(tokens[0])
        _warnings.reset(tokens[1])


def sign(path: Path) -> None:
    """Mark a file that we have just written, by making it up to a second older."""
    with suppress(OSError):
        status = path.stat()
        age = (status.st_mtime_ns - _signature(path)) % _SECOND
        os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns - age))


def is_needed(old: Path, new: Path, is_side_file: bool) -> bool:
    """Whether replacing `old` would lose an input, or a side file that is the user's."""
    if not old.is_file():
        return False
    is_input = any(path.exists() and path.samefile(old) for path in _inputs.get())
    is_users = is_side_file and old.stat().st_mtime_ns % _SECOND != _signature(old)
    return (is_input or is_users) and not filecmp.cmp(old, new, shallow=False)


def free_name(path: Path) -> Path:
    """NAME.bak, or NAME.bak2 and so on, since an earlier backup may be the only copy."""
    names = (path.with_name(f"{path.name}.bak{n if n > 1 else ''}") for n in count(1))
    return next(name for name in names if not os.path.lexists(name))


def announce(kept: Mapping[Path, Path]) -> None:
    """`kept` has each replaced file's backup."""
    texts = [f"Replaced {a}; the earlier file is kept as {b.name}." for a, b in kept.items()]
    if len(texts) > _LISTED + 1:
        texts[_LISTED:] = [f"{len(texts) - _LISTED} more replaced files are kept likewise."]
    if (warnings := _warnings.get()) is not None:
        warnings.extend(Finding(Severity.WARNING, text) for text in texts)


def _signature(path: Path) -> int:
    with path.open("rb") as stream:
        digest = int.from_bytes(hashlib.file_digest(stream, "sha256").digest())
    return digest % (_SECOND // _MICROSECOND) * _MICROSECOND
