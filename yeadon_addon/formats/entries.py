"""Named values with their lines, and the `name: value` text that holds them."""

import json
import re
import unicodedata
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ..errors import YeadonError
from .numbers import parse_number
from .text import quoted

VERSION_KEY = "format_version"

# Other programs take a line that starts so for a comment; we read what follows the mark.
_MARK = "#yeadon-rig "
_MARKED = re.compile(r"#\s?yeadon-rig (?=\w+:)")
_SEPARATOR = re.compile("[:=\uff1a]")
_LOOSE_SEPARATOR = re.compile(r"[\t;,]|\s(?=[-+.\d])")
_QUOTED = re.compile(r"""("(?:[^"\\]|\\.)*+"|'[^']*+')\s*+(?:#(.*))?""")
_COMMENT = re.compile(r"#|//")
_NOT_IN_KEY = re.compile(r"""[\s_"'*:.-]""")


class Entry(NamedTuple):
    """A value as it was typed. `unit` is what its column or a neighboring cell states.

    A `loose` entry had no colon or equals sign, so it may be a title such as "Study 4".
    """

    key: str
    text: str
    line: int
    unit: str = ""
    comment: str = ""
    loose: bool = False


def plain_key(key: str) -> str:
    """A name in lowercase, without spaces and punctuation, for comparing."""
    return _NOT_IN_KEY.sub("", unicodedata.normalize("NFKC", key)).casefold()


def text_entries(lines: Iterable[str]) -> Iterator[Entry]:
    """One entry for each line that is no comment. A title is a key without a value."""
    for number, raw in enumerate(lines, 1):
        line = raw.strip()
        if mark := _MARKED.match(line):
            line = line[mark.end() :]
        content = _COMMENT.split(line, maxsplit=1)[0]
        if not content or content.startswith(("---", "...", "```", "%", ";")):
            continue
        firm = _SEPARATOR.search(content)
        cut = firm or _LOOSE_SEPARATOR.search(content)
        key, rest = (line[: cut.start()], line[cut.end() :]) if cut else (content, "")
        text, comment = _value(rest.strip())
        yield Entry(key.strip(), text, number, comment=comment, loose=not firm)


def marked_line(key: str, text: object) -> str:
    """A line that `text_entries` reads and that YAML skips."""
    return f"{_MARK}{key}: {text}"


def check_version(entry: Entry, newest: int) -> None:
    version = parse_number(entry.text)
    if version is None or not 1 <= version <= newest:
        raise YeadonError(
            f"The {VERSION_KEY} on line {entry.line} is {quoted(entry.text)}, and this Yeadon Rig "
            f"reads up to {newest}. If a newer one saved the file, update the add-on."
        )


def _value(rest: str) -> tuple[str, str]:
    if match := _QUOTED.fullmatch(rest):
        try:
            return json.loads(match[1]), match[2] or ""
        except json.JSONDecodeError:
            return match[1][1:-1], match[2] or ""
    text, *comment = _COMMENT.split(rest, maxsplit=1)
    return text.strip().rstrip(",;").rstrip(), "".join(comment)
