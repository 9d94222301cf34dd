"""Pose files: the `yeadon` package's 21 angles, our own, or both."""

from itertools import chain
from math import isclose, isfinite
from pathlib import Path
from typing import NamedTuple

from ..body.pose import BOTH_SIDES, HINGES, POINTED_FEET, YEADON_ANGLES, Pose
from ..errors import Finding, Severity, YeadonError, suggestion
from .entries import VERSION_KEY, Entry, check_version, marked_line, plain_key, text_entries
from .json_text import JsonObject, looks_like_json, read_json
from .numbers import ANGLE_UNITS, parse_quantity, plain_unit, split_unit, yaml_number
from .output import write_file
from .text import MEGABYTE, FilePath, quoted, read_text

FORMAT_VERSION = 1
MAX_POSE_BYTES = MEGABYTE

_ANGLES = {plain_key(name): name for name in (*HINGES, *BOTH_SIDES, *YEADON_ANGLES)}
_UNIT_KEYS = {"unit", "units"}
_MAX_PROBLEMS = 100


class _Angle(NamedTuple):
    """An angle as the file names it, with our hinge for it and its value in that hinge's sense."""

    name: str
    hinge: str
    radians: float
    entry: Entry


def read_pose(path: FilePath) -> Pose:
    """Read a pose file. Missing angles are zero; the `yeadon` package's names point the feet."""
    entries = _entries(path)
    unit = _file_unit(entries)
    given: dict[str, _Angle] = {}
    problems: list[Finding] = []
    for entry in entries:
        try:
            if _is_angle(entry, after_titles=bool(given)):
                for angle in _angles(entry, unit):
                    _add_angle(angle, given)
        except YeadonError as error:
            problems.append(Finding(Severity.ERROR, str(error), line=entry.line))
        if len(problems) == _MAX_PROBLEMS:
            break
    if problems:
        raise YeadonError(f"{path} is not a usable pose:", problems)
    if not given:
        raise YeadonError(f"{path} holds no angles; expected lines such as 'knee_flexion_l: 1.2'.")
    names = {angle.name for angle in given.values()}
    only_ours = names <= {*HINGES, *BOTH_SIDES} and not names <= YEADON_ANGLES.keys()
    angles = ({} if only_ours else POINTED_FEET) | {a.hinge: a.radians for a in given.values()}
    return Pose({hinge: radians for hinge, radians in angles.items() if radians})


def write_pose(pose: Pose, path: FilePath) -> Path:
    """Write a pose as text that the `yeadon` package also loads, less the joints that it lacks.

    Args:
        pose: The joint angles, written in radians.
        path: The file.

    Returns:
        The path written.

    Raises:
        YeadonError: The file cannot be written.
    """
    further = (name for name in HINGES if name not in YEADON_ANGLES.values())
    lines = [
        "# Joint angles in radians. Only Yeadon Rig reads the marked lines.",
        marked_line(VERSION_KEY, FORMAT_VERSION),
        *(f"{name}: {yaml_number(angle)}" for name, angle in pose.to_yeadon().items()),
        *(marked_line(name, yaml_number(pose[name])) for name in further),
    ]
    return write_file(path, "\n".join(lines) + "\n")


def _entries(path: FilePath) -> list[Entry]:
    text = read_text(path, MAX_POSE_BYTES)
    if not looks_like_json(text):
        return list(text_entries(text.split("\n")))
    document = read_json(path)
    members = document.members if isinstance(document, JsonObject) else []
    return [Entry(key, str(value), line) for key, value, line in members]


def _file_unit(entries: list[Entry]) -> str:
    """The default unit, from a line such as `unit: deg` or a header like `angle, value (deg)`."""
    stated = (plain_unit(entry.text) for entry in entries if plain_key(entry.key) in _UNIT_KEYS)
    titles = (entry.text for entry in entries if not parse_quantity(entry.text))
    units = (split_unit(title)[1] or plain_unit(title) for title in titles)
    return next(chain(stated, (unit for unit in units if unit in ANGLE_UNITS)), "") or "rad"


def _is_angle(entry: Entry, *, after_titles: bool) -> bool:
    """Whether the entry is an angle rather than a title or setting. An unknown name raises."""
    title = split_unit(entry.key)[0]
    key = plain_key(title)
    if key == plain_key(VERSION_KEY):
        check_version(entry, FORMAT_VERSION)
    elif key not in _ANGLES and key not in _UNIT_KEYS:
        has_number = parse_quantity(entry.text) is not None
        nearest = suggestion(title[:100], _ANGLES.values()) if after_titles or has_number else ""
        if after_titles or nearest or (has_number and not entry.loose):
            raise YeadonError(f"There is no angle named {quoted(title)}.{nearest}")
    return key in _ANGLES


def _angles(entry: Entry, file_unit: str) -> list[_Angle]:
    title, title_unit = split_unit(entry.key)
    name, quantity = _ANGLES[plain_key(title)], parse_quantity(entry.text)
    if quantity is None or not isfinite(quantity[0]):
        raise YeadonError(f"{name} is {quoted(entry.text)}; expected a finite number.")
    unit = quantity[1] or title_unit or file_unit
    if unit not in ANGLE_UNITS:
        raise YeadonError(f"{name} has the unit {quoted(unit)}; expected rad or deg.")
    radians, hinge = quantity[0] * ANGLE_UNITS[unit], YEADON_ANGLES.get(name, name)
    if name in YEADON_ANGLES:
        radians = Pose.from_yeadon({name: radians})[hinge]
    return [_Angle(name, each, radians, entry) for each in BOTH_SIDES.get(name, [hinge])]


def _add_angle(angle: _Angle, given: dict[str, _Angle]) -> None:
    first = given.setdefault(angle.hinge, angle)
    if not isclose(first.radians, angle.radians):
        raise YeadonError(
            f"{angle.name} is {angle.entry.text}, which conflicts with {first.name} on line "
            f"{first.entry.line}, {first.entry.text}. Keep one of them."
        )
