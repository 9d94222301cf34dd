"""Reads a table of named columns over time: CSV, a workbook, or OpenSim's .mot and .sto."""

import re
from array import array
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from math import isfinite

import numpy as np

from ...errors import YeadonError
from ...mechanics.arrays import Array, IntArray
from ...simulation.articulation import ROOT_POSITION
from ..numbers import ANGLE_UNITS, LENGTH_UNITS, is_blank, parse_number, split_unit
from ..tables import MAX_TABLE_BYTES, Row, is_workbook, read_rows
from ..text import FilePath, quoted, read_lines

TIME = "time"
_TIME_TITLES = {TIME, "t", "times", "seconds", "time_s", "timestamp"}
_TIME_UNITS = {"s": 1.0, "sec": 1.0, "seconds": 1.0, "ms": 0.001}
_HEADER_ROWS = 100
_IN_DEGREES = re.compile(r"indegrees\W*(yes|true)", re.IGNORECASE)
_STATE_PATH = re.compile(r"/.*/(\w+)/value")  # OpenSim's name for a coordinate among its states
_LARGEST = 1e9  # MuJoCo gives up at 1e10


@dataclass(frozen=True, eq=False)
class TrajectoryTable:
    """`times` rise strictly. `columns` are in meters and radians; `others` were not understood."""

    times: Array
    columns: dict[str, Array]
    others: tuple[str, ...]
    is_opensim: bool


def read_trajectory_table(path: FilePath, known: Collection[str]) -> TrajectoryTable:
    """The time, and those columns whose names are `known`."""
    preamble, header, rows = _split_at_header(path, known)
    titles = list(map(_name_and_unit, header.cells))
    wanted = {i: name for i, (name, _) in enumerate(titles) if name in known or name == TIME}
    names = list(wanted.values())
    if TIME not in names:
        raise YeadonError(f"{path} has no column named time, which must give the seconds.")
    if repeated := sorted({name for name in names if names.count(name) > 1}):
        raise YeadonError(f"{path} has more than one column named {', '.join(repeated)}.")
    angle = "deg" if _IN_DEGREES.search(preamble) else "rad"
    scales = [_scale(path, *titles[index], angle) for index in wanted]
    lines, values = _numbers(path, rows, header, wanted)
    columns = dict(zip(names, (values * scales).T, strict=True))
    kept = _last_of_each_time(path, lines, columns[TIME])
    return TrajectoryTable(
        columns.pop(TIME)[kept],
        {name: column[kept] for name, column in columns.items()},
        tuple(title for index, title in enumerate(header.cells) if title and index not in wanted),
        is_opensim="endheader" in preamble.lower(),
    )


def _split_at_header(path: FilePath, known: Collection[str]) -> tuple[str, Row, Iterator[Row]]:
    """The text above the columns' names, those, and the rows below."""
    rows = read_rows(path)
    head = list(islice(rows, _HEADER_ROWS))
    for header in chain(head, _comments(path)):
        if sum(_name_and_unit(cell)[0] in known for cell in header.cells) > 1:
            above = " ".join(" ".join(row.cells) for row in head if row.number < header.number)
            return above, header, chain((row for row in head if row.number > header.number), rows)
    raise YeadonError(
        f"{path} does not name its columns. Its first row must have time and the model's "
        "coordinates, such as pelvis_tx and knee_flexion_l, as an exported motion does."
    )


def _comments(path: FilePath) -> Iterator[Row]:
    """NumPy's `savetxt` writes the names as a comment."""
    if not is_workbook(path):
        for number, line in enumerate(islice(read_lines(path, MAX_TABLE_BYTES), _HEADER_ROWS), 1):
            if line.startswith("# "):
                cells = re.split("[,;\t]", line[2:])
                yield Row(number, cells if len(cells) > 1 else line[2:].split())


def _name_and_unit(title: str) -> tuple[str, str]:
    state = _STATE_PATH.fullmatch(title)
    name, unit = split_unit(state[1] if state else title.lstrip("#"))
    name = re.sub("[ -]", "_", name.lower())
    return TIME if name in _TIME_TITLES else name, unit


def _scale(path: FilePath, name: str, unit: str, angle: str) -> float:
    if re.search("_q[wxyz]$", name):
        return 1.0
    units, usual = ANGLE_UNITS, angle
    if name == TIME or name in ROOT_POSITION:
        units, usual = (_TIME_UNITS, "s") if name == TIME else (LENGTH_UNITS, "m")
    if (unit or usual) not in units:
        raise YeadonError(f"The column {name} of {path} is in {quoted(unit)}; expected {usual}.")
    return units[unit or usual]


def _numbers(
    path: FilePath, rows: Iterator[Row], header: Row, wanted: dict[int, str]
) -> tuple[list[int], Array]:
    """Each row's line, and the values (rows, wanted). Rows of words alone are remarks."""
    lines, values = [], array("d")
    for row in rows:
        numbers = [parse_number(row.cell(index)) for index in wanted]
        if numbers.count(None) == len(numbers):
            continue
        if not all(map(is_blank, row.cells[len(header.cells) :])):
            raise YeadonError(
                f"Line {row.number} of {path} has {len(row.cells)} values, but only "
                f"{len(header.cells)} columns are named."
            )
        for (index, name), number in zip(wanted.items(), numbers, strict=True):
            if number is None or not abs(number) < _LARGEST:
                size = f" below {_LARGEST:,.0f}" if number and isfinite(number) else ""
                raise YeadonError(
                    f"Line {row.number} of {path} has {quoted(row.cell(index))} for {name}; "
                    f"expected a number{size}."
                )
            values.append(number)
        lines.append(row.number)
    if not lines:
        raise YeadonError(f"{path} has no rows of numbers below its columns' names.")
    return lines, np.frombuffer(values).reshape(len(lines), -1)


def _last_of_each_time(path: FilePath, lines: list[int], times: Array) -> IntArray:
    steps = np.diff(times, append=np.inf)
    if (steps < 0).any():
        row = int(np.argmax(steps < 0)) + 1
        raise YeadonError(
            f"On line {lines[row]} of {path} the time goes back from {times[row - 1]:g} to "
            f"{times[row]:g} s. If the simulation was reset there, remove the rows from there on."
        )
    return np.flatnonzero(steps)
