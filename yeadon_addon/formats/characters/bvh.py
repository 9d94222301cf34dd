"""Checks a BVH file, and lays it out in the one way that Blender's importer reads."""

import re
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from ...errors import Finding, Severity, YeadonError
from ...mechanics.motion import MAX_FRAMES
from ..text import MEGABYTE, read_lines

MAX_BVH_BYTES = 500 * MEGABYTE
_MAX_HEADER_LINES = 100_000
_FRAMES = re.compile(r"Frames\s*:\s*(\d+)", re.IGNORECASE)
_FRAME_TIME = re.compile(r"Frame\s*Time\s*:\s*(\d*\.?\d+(?:e[-+]?\d+)?)", re.IGNORECASE)
_MOTION = re.compile(r"^\s*MOTION\b", re.IGNORECASE | re.MULTILINE)
_CHANNEL = re.compile(r"\b[XYZ](?:position|rotation|scale)\b", re.IGNORECASE)
_BRACE = re.compile(r"(?<!\S)([{}])(?!\S)")
_NOT_FINITE = re.compile(r"nan|inf", re.IGNORECASE)


def checked_bvh(path: Path) -> tuple[str, list[Finding]]:
    """The text with its whole frames, and a warning if those are not as many as it states."""
    with closing(read_lines(path, MAX_BVH_BYTES)) as lines:
        numbered = enumerate(lines, 1)
        hierarchy, stated, frame_time = _header(numbered, path)
        _check_count(stated or 0, path)
        rows = list(_frames(numbered, len(_CHANNEL.findall(hierarchy)), path))
    header = [_BRACE.sub(r"\n\1\n", hierarchy), "MOTION", f"Frames: {len(rows)}"]
    text = "\n".join([*header, f"Frame Time: {frame_time}", *rows, ""])
    if stated in (None, len(rows)):
        return text, []
    message = (
        f"{path.name} is cut short: it has {len(rows)} of the {stated} frames that it states."
        if len(rows) < stated
        else f"{path.name} states {stated} frames, but has {len(rows)}. All are used."
    )
    return text, [Finding(Severity.WARNING, message)]


def _header(lines: Iterator[tuple[int, str]], path: Path) -> tuple[str, int | None, str]:
    """The hierarchy, the number of frames if it is stated, and the frame time."""
    above = []
    for number, line in lines:
        above.append(line)
        if (frame_time := _FRAME_TIME.search(line)) and float(frame_time[1]) > 0:
            hierarchy, *motion = _MOTION.split("\n".join(above))
            count = _FRAMES.search("".join(motion))
            return hierarchy, int(count[1][:18]) if count else None, frame_time[1]
        if frame_time or number > _MAX_HEADER_LINES:
            break
    raise YeadonError(f"{path} is not a whole BVH file: it has no positive Frame Time.")


def _frames(lines: Iterator[tuple[int, str]], channels: int, path: Path) -> Iterator[str]:
    """Only the last line may be short, as it is in a file that was cut off."""
    short = None
    for count, (number, line) in enumerate(((n, text) for n, text in lines if text.strip()), 1):
        if short:
            raise YeadonError(f"{path}: {short}, where the skeleton has {channels} channels.")
        _check_count(count, path)
        if odd := _NOT_FINITE.search(line):
            raise YeadonError(f"{path}: line {number} has {odd[0]}, which is not a finite number.")
        values = len(line.split())
        if values < channels:
            short = f"line {number} has {values} values"
        else:
            yield line


def _check_count(frames: int, path: Path) -> None:
    if frames > MAX_FRAMES:
        raise YeadonError(
            f"{path} has {frames:,} frames or more, where the limit is {MAX_FRAMES:,}. Split it."
        )
