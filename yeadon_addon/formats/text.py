"""Reads text files in whichever encoding, and with whichever line ends, they were saved."""

import codecs
import io
import locale
import os
import re
import stat
import unicodedata
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import BinaryIO, TypeAlias

from ..errors import YeadonError

FilePath: TypeAlias = str | os.PathLike[str]

MEGABYTE = 1_000_000
MAX_TEXT_BYTES = 10 * MEGABYTE
MAX_LINE_LENGTH = 1_000_000
WINDOWS_DEVICES = r"con|prn|aux|nul|com\d|lpt\d"  # no file may be named so

# UTF-32's little-endian mark starts with UTF-16's, so it comes first.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8",
}
_FOREIGN_FORMATS = {
    b"\xd0\xcf\x11\xe0": "an old or password-protected Office file",
    b"PK\x03\x04": "a zip archive or an Office file",
    b"%PDF": "a PDF",
    b"{\\rtf": "rich text",
    b"BLENDER": "a Blender file",
    b"\x28\xb5\x2f\xfd": "a compressed file",
    b"\x1f\x8b": "a compressed file",
}
# Byte-order marks, zero-width spaces, padding, and the end-of-file mark of DOS.
_INVISIBLE = re.compile("[\ufeff\u200b\0\x1a]")
_UNPRINTABLE = re.compile("[\0-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_QUOTED_LENGTH = 40


@contextmanager
def open_binary(path: FilePath, limit: int) -> Iterator[BinaryIO]:
    """A file of at most `limit` bytes. Whatever the system refuses becomes a `YeadonError`."""
    if "\0" in str(path):
        raise YeadonError(f"Cannot read {str(path)!r}: that is not a file name.")
    try:
        status = Path(path).stat()
        if not stat.S_ISREG(status.st_mode):
            kind = "a folder" if stat.S_ISDIR(status.st_mode) else "not an ordinary file"
            raise YeadonError(f"Cannot read {path}: it is {kind}.")
        if status.st_size > limit:
            raise YeadonError(
                f"{path} is too large: {status.st_size / MEGABYTE:,.1f} MB, where the limit for "
                f"such a file is {limit / MEGABYTE:,g} MB."
            )
        with Path(path).open("rb") as stream:
            yield stream
    except OSError as error:
        raise YeadonError(f"Cannot read {path}: {error.strerror or error}.") from error


def read_text(path: FilePath, limit: int = MAX_TEXT_BYTES) -> str:
    """The whole text, with every line end as `\\n`."""
    with _open_text(path, limit) as stream:
        return _tidy(stream.read())


def read_lines(path: FilePath, limit: int = MAX_TEXT_BYTES) -> Generator[str, None, None]:
    """One line at a time, without its end."""
    with _open_text(path, limit) as stream:
        for number, line in enumerate(iter(partial(stream.readline, MAX_LINE_LENGTH + 2), ""), 1):
            if len(text := line.removesuffix("\n")) > MAX_LINE_LENGTH:
                raise YeadonError(
                    f"Line {number} of {path} is over the limit of {MAX_LINE_LENGTH:,} characters."
                )
            yield _tidy(text)


def one_line(text: str) -> str:
    """A user's text as a name: on one line, without control characters."""
    return " ".join(_UNPRINTABLE.sub(" ", unicodedata.normalize("NFC", text)).split())


def quoted(text: str) -> str:
    """A user's text as a message quotes it."""
    return repr(text if len(text) <= _QUOTED_LENGTH else text[:_QUOTED_LENGTH] + "...")


@contextmanager
def _open_text(path: FilePath, limit: int) -> Iterator[io.TextIOWrapper]:
    with open_binary(path, limit) as stream:
        encoding = _encoding(stream, path)
        stream.seek(0)
        with io.TextIOWrapper(stream, encoding, errors="replace") as text:
            yield text


def _encoding(stream: BinaryIO, path: FilePath) -> str:
    start = stream.read(4096)
    for mark, encoding in _MARKS.items():
        if start.startswith(mark):
            return encoding
    for mark, kind in _FOREIGN_FORMATS.items():
        if start.startswith(mark):
            raise YeadonError(f"{path} is {kind}, not plain text. Save it as text or CSV.")
    # Without a mark, UTF-16 shows in the zero half of every Latin character.
    even, odd = start[::2].count(0), start[1::2].count(0)
    if abs(even - odd) > len(start) / 4:
        return "utf-16-be" if even > odd else "utf-16-le"
    stream.seek(0)
    try:
        for _ in codecs.iterdecode(iter(partial(stream.read, MEGABYTE), b""), "utf-8"):
            pass
    except UnicodeDecodeError:
        local = locale.getencoding()
        return local if re.fullmatch(r"cp\d{3,4}", local) else "cp1252"
    return "utf-8"


def _tidy(text: str) -> str:
    if text.isascii() and "\0" not in text and "\x1a" not in text:
        return text
    return unicodedata.normalize("NFC", _INVISIBLE.sub("", text))
