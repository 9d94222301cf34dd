"""Reads and checks a BVH file, and lays it out in the one way that Blender's importer reads."""

import re
from collections.abc import Iterator
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ...errors import Finding, Severity, YeadonError
from ...mechanics.arrays import Array
from ...mechanics.motion import MAX_FRAMES
from ..text import MEGABYTE, read_lines
from .bvh_joints import POSITIONS, Joint, hierarchy_lines, numbers_in, read_joints

MAX_BVH_BYTES = 500 * MEGABYTE
_MAX_HEADER_LINES = 100_000
_FRAMES = re.compile(r"Frames\s*:\s*(\d+)", re.IGNORECASE)
_FRAME_TIME = re.compile(r"Frame\s*Time\s*:\s*(\d*[.,]?\d+(?:e[-+]?\d+)?)?", re.IGNORECASE)
_FRAME_TIMES = 1e-4, 0.5  # a writer that knows no rate states 0 or 1
_USUAL_RATE = 30
_MOST_DAMAGED = 0.01  # of the frames
_SHIFT = 0.25  # of an offset: a position this much shorter is no joint's place


class Bvh(NamedTuple):
    """`table` has a row a frame, and a column for each of the joints' whole channels."""

    joints: list[Joint]
    table: Array
    frame_time: float
    findings: list[Finding]


def checked_bvh(path: Path) -> tuple[str, list[Finding]]:
    """The text with its whole frames, and warnings of whatever had to be assumed."""
    joints, table, frame_time, findings = read_bvh(path)
    motion = ["MOTION", f"Frames: {len(table)}", f"Frame Time: {frame_time}"]
    frames = (" ".join(map(str, row.tolist())) for row in table)
    return "\n".join([*hierarchy_lines(joints), *motion, *frames, ""]), findings


def read_bvh(path: Path) -> Bvh:
    with closing(read_lines(path, MAX_BVH_BYTES)) as lines:
        numbered = enumerate(lines, 1)
        hierarchy, stated, frame_time = _header(numbered, path)
        _check_count(stated or 0, path)
        joints = read_joints(hierarchy, path)
        channels = sum(len(joint.channels) for joint in joints)
        rows, warnings = _frames(numbered, channels, path)
    if stated not in (None, len(rows)):
        warnings.append(
            f"{path.name} is cut short: it has {len(rows)} of the {stated} frames that it states."
            if len(rows) < stated
            else f"{path.name} states {stated} frames, but has {len(rows)}. All are used."
        )
    if not _FRAME_TIMES[0] <= frame_time <= _FRAME_TIMES[1]:
        if len(rows) > 1:
            warnings.append(
                f"{path.name} has an unlikely Frame Time of {frame_time:g} s, so it plays at "
                f"{_USUAL_RATE} fps unless you set the rate (--fps)."
            )
        frame_time = 1 / _USUAL_RATE
    # A bare skeleton gets one frame, at rest.
    table = _whole_table(joints, np.array(rows) if rows else np.zeros((1, channels)))
    return Bvh(joints, table, frame_time, [Finding(Severity.WARNING, text) for text in warnings])


def _header(lines: Iterator[tuple[int, str]], path: Path) -> tuple[str, int | None, float]:
    """The hierarchy, the number of frames if it is stated, and the frame time or else zero."""
    above, frame_time = [], None
    for _, line in islice(lines, _MAX_HEADER_LINES):
        above.append(line)
        if frame_time := _FRAME_TIME.search(line):
            break
    hierarchy, brace, motion = "\n".join(above).rpartition("}")
    count = _FRAMES.search(motion)
    if count and not frame_time:
        raise YeadonError(f"{path} is not a whole BVH file: it has no Frame Time.")
    seconds = float(frame_time[1].replace(",", ".")) if frame_time and frame_time[1] else 0.0
    return hierarchy + brace, int(count[1][:18]) if count else None, seconds


def _frames(
    lines: Iterator[tuple[int, str]], channels: int, path: Path
) -> tuple[list[Array], list[str]]:
    """The frames, and warnings. A short last line is where the file was cut off."""
    rows: list[Array] = []
    short: list[tuple[int, int]] = []
    long, is_cut = None, False
    for number, line in lines:
        if not line.strip() or _FRAMES.match(line.lstrip()):
            continue
        _check_count(len(rows) + 1, path)
        # A cut may fall within a number.
        values = numbers_in(line.rstrip(" \t+-eE"), f"{path}: line {number}")
        if is_cut := len(values) < channels:
            short.append((number, len(values)))
        elif len(values) > channels:
            long = long or (number, len(values))
        rows.append(rows[-1] if is_cut and rows else np.array(values[:channels]))
    if is_cut:
        del rows[-1], short[-1]

    def misfit(number: int, values: int) -> str:
        return f"line {number} has {values} values, where the skeleton has {channels} channels"

    if short and (len(short) > _MOST_DAMAGED * len(rows) or len(rows[0]) < channels):
        raise YeadonError(f"{path}: {misfit(*short[0])}.")
    warnings = []
    if short:
        warnings.append(
            f"In {path.name}, {misfit(*short[0])}. Each such line, of {len(short)}, repeats the "
            "frame before it."
        )
    if long:
        warnings.append(
            f"In {path.name}, {misfit(*long)}. The last are left out; if the motion looks wrong, "
            "the frames are another skeleton's."
        )
    return rows, warnings


def _whole_table(joints: list[Joint], table: Array) -> Array:
    """The frames with a column for each whole channel, and with positions that include offsets."""
    columns = iter(table.T)
    given = {joint: {name: next(columns) for name in joint.channels} for joint in joints}
    is_blank = not table.any()
    are_shifts = _positions_are_shifts(given)
    whole = []
    for joint, values in given.items():
        offsets = dict(zip(POSITIONS, joint.offset, strict=True))
        for name in joint.whole_channels:
            is_added = name not in values or is_blank or (are_shifts and joint.depth > 0)
            whole.append(values.get(name, np.zeros(len(table))) + is_added * offsets.get(name, 0))
    return np.reshape(whole, (-1, len(table))).T


def _positions_are_shifts(given: dict[Joint, dict[str, Array]]) -> bool:
    """Most writers put a joint's position in place of its offset, but some add the two."""
    votes = [
        np.linalg.norm([values[name][0] for name in POSITIONS])
        < _SHIFT * np.linalg.norm(joint.offset)
        for joint, values in given.items()
        if joint.depth and any(joint.offset) and values.keys() >= set(POSITIONS)
    ]
    return sum(votes) > max(len(votes) / 2, 1)


def _check_count(frames: int, path: Path) -> None:
    if frames > MAX_FRAMES:
        raise YeadonError(
            f"{path} has {frames:,} frames or more, where the limit is {MAX_FRAMES:,}. Split it."
        )
