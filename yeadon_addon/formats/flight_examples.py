"""Flights as TOML files: the examples among the presets, and the user's own."""

import json
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from math import degrees, radians
from numbers import Real
from pathlib import Path
from typing import Any

from ..body.pose import BOTH_SIDES, HINGES, ORIENTATION
from ..errors import Finding, Severity, YeadonError, suggestion
from ..motion.flight.examples import Example, Key
from ..motion.flight.simulation import MAX_SECONDS
from ..resources import presets_folder
from .entries import VERSION_KEY, plain_key
from .sources import load_pose
from .text import FilePath, one_line, quoted
from .toml_text import read_toml

FORMAT_VERSION = 1
SUFFIX = ".toml"

_MOST_TURNS = 20
# Each number's least and greatest value, and its unit.
_NUMBERS = {
    "duration": (0.1, MAX_SECONDS, "seconds"),
    "travel": (-1000, 1000, "meters"),
    "somersaults": (-_MOST_TURNS, _MOST_TURNS, "revolutions"),
    "twists": (-_MOST_TURNS, _MOST_TURNS, "revolutions"),
    "max_joint_speed": (10, 10_000, "degrees a second"),
}
_SETTINGS = (VERSION_KEY, "title", "description", *_NUMBERS, "ranges", "keys")
_KEY_SETTINGS = "time", "give", "pose", "free"
_JOINT_ANGLES = [name for name, hinge in HINGES.items() if hinge not in ORIENTATION.hinges]
_ANGLES = {name: (name,) for name in _JOINT_ANGLES} | BOTH_SIDES


@cache
def flight_examples() -> dict[str, Example]:
    paths = sorted((presets_folder() / "flights").glob(f"[!.]*{SUFFIX}"))
    return {path.stem: _read(path) for path in paths}


def load_example(source: FilePath) -> Example:
    """The flight of a .toml file, or else the example of that name."""
    name, examples = os.fspath(source), flight_examples()
    if name.lower().endswith(SUFFIX):
        return _read(Path(name))
    for known, example in examples.items():
        if plain_key(known) == plain_key(name):
            return example
    raise YeadonError(
        f"There is no example named {name!r}.{suggestion(name, examples)} "
        f"The examples are: {', '.join(examples)}. A flight of your own is a {SUFFIX} file."
    )


def example_of(record: Mapping[str, Any], title: str = "Flight", folder: Path = Path()) -> Example:
    """Build a flight from parsed TOML, whose pose files are in `folder`. Raises with all faults."""
    if record.get(VERSION_KEY, FORMAT_VERSION) != FORMAT_VERSION:
        raise YeadonError(
            f"The flight has version {quoted(str(record[VERSION_KEY]))}, and this Yeadon Rig reads "
            f"version {FORMAT_VERSION}. Update it."
        )
    problems = [
        f"There is no setting {quoted(str(name))}.{suggestion(str(name), _SETTINGS)}"
        for name in record
        if name not in _SETTINGS
    ]
    problems += [f"{name} is missing." for name in ("duration", "keys") if name not in record]
    fields: dict[str, Any] = {}
    for name in (name for name in _NUMBERS if name in record):
        with _noting(problems):
            fields[name] = _number(name, record[name], *_NUMBERS[name])
    with _noting(problems):
        fields["ranges"] = _ranges(record.get("ranges", {}))
    keys: list[Key] = []
    with _noting(problems):
        for number, entry in enumerate(_tables(record.get("keys", [{"time": 0}])), 1):
            with _noting(problems, f"Key {number}: "):
                keys.append(_key(entry, fields.get("duration", MAX_SECONDS), folder, keys))
    if problems:
        findings = (Finding(Severity.ERROR, problem) for problem in problems)
        raise YeadonError(f"The flight {title!r} cannot be used:", findings)
    if "max_joint_speed" in fields:
        fields["max_joint_speed"] = radians(fields["max_joint_speed"])
    return Example(
        title=one_line(str(record.get("title", ""))) or title,
        description=one_line(str(record.get("description", ""))),
        keys=tuple(sorted(keys, key=lambda key: key.time)),
        **fields,
    )


def example_text(example: Example) -> str:
    """The flight as TOML, with its poses written out as angles."""
    used = {name for key in example.keys for name, angle in key.angles.items() if angle}
    used |= {name for key in example.keys for name in key.free}
    settings = {
        VERSION_KEY: FORMAT_VERSION,
        **{name: getattr(example, name) for name in ("title", "description", *_NUMBERS)},
        "max_joint_speed": degrees(example.max_joint_speed),
        **{f"ranges.{name}": [*map(degrees, ends)] for name, ends in example.ranges.items()},
    }
    lines = ["# Seconds, meters, revolutions and degrees.", *_assignments(settings), "", "keys = ["]
    for key in example.keys:
        angles = {name: degrees(angle) for name, angle in key.angles.items() if name in used}
        entry = {"time": key.time, "give": key.give or None, **angles, "free": [*key.free] or None}
        lines.append(f"  {{ {', '.join(_assignments(entry))} }},")
    return "\n".join([*lines, "]", ""])


def _assignments(values: Mapping[str, object]) -> Iterator[str]:
    def short(value: object) -> object:
        if isinstance(value, list):
            return [*map(short, value)]
        return round(value, 6) + 0.0 if isinstance(value, float) else value

    for name, value in values.items():
        if value is not None:
            yield f"{name} = {json.dumps(short(value), ensure_ascii=False)}"


def _read(path: Path) -> Example:
    return example_of(read_toml(path), path.stem, path.parent)


@contextmanager
def _noting(problems: list[str], place: str = "") -> Iterator[None]:
    try:
        yield
    except YeadonError as error:
        problems.append(f"{place}{error}")


def _number(name: str, value: Any, lowest: float, highest: float, unit: str) -> float:
    if isinstance(value, bool) or not isinstance(value, Real) or not lowest <= value <= highest:  # type: ignore[operator]
        raise YeadonError(
            f"{name} is {quoted(str(value))}; expected a number from {lowest:g} to {highest:g} "
            f"{unit}."
        )
    return float(value)


def _angle(name: str, value: object) -> float:
    return radians(_number(name, value, -360, 360, "degrees"))


def _hinges(name: object, others: tuple[str, ...] = ()) -> tuple[str, ...]:
    if not isinstance(name, str) or name not in _ANGLES:
        hint = suggestion(str(name), [*_ANGLES, *others])
        raise YeadonError(f"There is no joint angle named {quoted(str(name))}.{hint}")
    return _ANGLES[name]


def _both_sides_first(entries: Mapping[str, Any]) -> list[tuple[str, Any]]:
    """So that one side's value holds, wherever it stands."""
    return sorted(entries.items(), key=lambda entry: entry[0] in HINGES)


def _tables(keys: object) -> list[Mapping[str, Any]]:
    if not (isinstance(keys, list | tuple) and keys and all(isinstance(k, Mapping) for k in keys)):
        raise YeadonError('keys must be a list, such as [{ time = 0, pose = "layout" }].')
    return list(keys)


def _ranges(table: object) -> dict[str, tuple[float, float]]:
    if not isinstance(table, Mapping):
        raise YeadonError("ranges must be a table, such as { hip_flexion = [0, 40] }.")
    ranges: dict[str, tuple[float, float]] = {}
    for name, ends in _both_sides_first(table):
        angles = [_angle(name, end) for end in ends] if isinstance(ends, list | tuple) else []
        if len(angles) != 2 or angles[0] > angles[1]:
            raise YeadonError(f"The range of {name} is {quoted(str(ends))}; expected [low, high].")
        ranges |= dict.fromkeys(_hinges(name), (angles[0], angles[1]))
    return ranges


def _key(entry: Mapping[str, Any], duration: float, folder: Path, earlier: list[Key]) -> Key:
    if "time" not in entry:
        raise YeadonError("time is missing.")
    time = _number("time", entry["time"], 0, duration, "seconds")
    give = _number("give", entry.get("give", 0), -10, 10, "times the delay")
    angles = _pose_angles(str(entry["pose"]), folder) if "pose" in entry else {}
    for name, value in _both_sides_first(entry):
        if name not in _KEY_SETTINGS:
            angles |= dict.fromkeys(_hinges(name, _KEY_SETTINGS), _angle(name, value))
    for other in earlier:
        if other.time == time and (twice := sorted(angles.keys() & other.angles.keys())):
            raise YeadonError(f"{twice[0]} already has a key at {time:g} s.")
    return Key(time, angles, give, _free(entry.get("free", []), angles))


def _pose_angles(name: str, folder: Path) -> dict[str, float]:
    """A pose keys every angle. It is a file beside the flight's, or else a preset."""
    beside = folder / name.replace("\\", "/")
    pose = load_pose(beside if os.path.isfile(beside) else name)  # noqa: PTH113
    return {hinge: pose[hinge] for hinge in _JOINT_ANGLES}


def _free(names: object, angles: Mapping[str, float]) -> tuple[str, ...]:
    free: list[str] = []
    for name in names if isinstance(names, list | tuple) else [names]:
        free += ["time"] if name == "time" else _hinges(name, ("time",))
    if unkeyed := [name for name in free if name != "time" and name not in angles]:
        raise YeadonError(f"{unkeyed[0]} is free, but this key gives it no angle to start from.")
    return tuple(dict.fromkeys(free))
