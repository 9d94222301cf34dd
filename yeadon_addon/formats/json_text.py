"""Reads JSON as people edit it, with comments and trailing commas, and keeps line numbers."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from ..errors import YeadonError
from .text import FilePath, read_text

MAX_NESTING = 32

_STRING = r'"(?:[^"\\\n]|\\.)*+"?'
_COMMENT = re.compile(rf"({_STRING})|(?://|#|```).*|/\*(?s:.*?)(?:\*/|\Z)")
_TRAILING_COMMA = re.compile(rf"({_STRING})|,(?=\s*+[}}\]])")
_START = re.compile(r'(?:\s|//.*|#.*|```.*|/\*(?s:.*?)\*/)*+(?:\{|\[\s*+[{\["\]])')


class Member(NamedTuple):
    key: str
    value: Any
    line: int


class JsonObject(dict[str, Any]):
    """A dict that also lists its members as they stand in the file, repeated keys included."""

    def __init__(self, members: list[Member]) -> None:
        super().__init__((member.key, member.value) for member in members)
        self.members = members


def looks_like_json(start: str) -> bool:
    return _START.match(start) is not None


def read_json(path: FilePath) -> Any:
    """The document in a JSON file, with each object as a `JsonObject`."""
    strict = _TRAILING_COMMA.sub(_string_or_blank, _COMMENT.sub(_string_or_blank, read_text(path)))
    try:
        document = json.loads(strict, object_pairs_hook=tuple, parse_int=_integer)
        # Outside strings, each colon belongs to one member.
        lines = enumerate(re.sub(_STRING, "", strict).split("\n"), 1)
        return _with_lines(document, (n for n, line in lines for _ in range(line.count(":"))))
    except RecursionError:
        raise YeadonError(f"{path} is nested deeper than the limit of {MAX_NESTING}.") from None
    except json.JSONDecodeError as error:
        fault = "a slash starts no comment" if strict.startswith("/", error.pos) else error.msg
        raise YeadonError(f"{path} is not valid JSON: line {error.lineno}: {fault}.") from error


def _string_or_blank(match: re.Match[str]) -> str:
    return match[1] or " " + "\n" * match[0].count("\n")


def _integer(digits: str) -> float:
    """Python refuses very long integers, and cannot turn long ones into floats."""
    return int(digits) if len(digits) < 20 else float(digits)


def _with_lines(value: Any, lines: Iterator[int], depth: int = 1) -> Any:
    """Turn tuples of pairs into objects, whose members take the `lines` in order."""
    if not isinstance(value, list | tuple):
        return value
    if depth > MAX_NESTING:
        raise RecursionError
    if isinstance(value, list):
        return [_with_lines(item, lines, depth + 1) for item in value]
    members = ((key, item, next(lines)) for key, item in value)
    return JsonObject([Member(k, _with_lines(v, lines, depth + 1), n) for k, v, n in members])
