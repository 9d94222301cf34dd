"""Reads a BVH hierarchy however it is laid out, and writes it as Blender's importer expects."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from math import isfinite
from pathlib import Path

from ...errors import YeadonError
from ..text import quoted

POSITIONS = "Xposition", "Yposition", "Zposition"
ROTATIONS = "Xrotation", "Yrotation", "Zrotation"
_CHANNELS = {*POSITIONS, *ROTATIONS, "Xscale", "Yscale", "Zscale"}
_COMMENT = re.compile(r"^[ \t]*(?:#|//).*", re.MULTILINE)
# A name runs to the end of its line, unless a brace comes first.
_STATEMENT = re.compile(
    r"(?P<joint>(?<![^\s{}])(?:ROOT|JOINT)\b(?P<name>[^\n{]*))"
    r"|\bOFFSET\b(?P<offset>(?:\s+[^\s{}]+){3})"
    r"|\bCHANNELS\s+\d+(?P<channels>(?:\s+(?!JOINT|End|OFFSET|#|//)[^\s{}]+)*)"
    r"|(?P<brace>[{}])",
    re.IGNORECASE,
)


@dataclass(eq=False)
class Joint:
    """A joint at `depth` below a root. One without a name is an end site."""

    name: str
    depth: int
    offset: list[float] = field(default_factory=lambda: [0.0, 0.0, 0.0])
    channels: list[str] = field(default_factory=list)

    @property
    def whole_channels(self) -> list[str]:
        """Its channels as whole triples: Blender fills a gap with another joint's value."""
        triples = [three for three in (POSITIONS, ROTATIONS) if set(three) & set(self.channels)]
        absent = [name for three in triples for name in three if name not in self.channels]
        return self.channels + absent


def read_joints(hierarchy: str, path: Path) -> list[Joint]:
    """The joints and end sites, in the file's order."""
    joints: list[Joint] = []
    within: list[Joint] = []
    name = ""
    for statement in _STATEMENT.finditer(_COMMENT.sub("", hierarchy)):
        if statement["joint"]:
            name = "_".join(statement["name"].split()) or "joint"
        elif statement["brace"] == "{":
            joints.append(Joint(name, len(within)))
            within.append(joints[-1])
            name = ""
        elif not within:
            raise _not_whole(path)
        elif statement["brace"]:
            within.pop()
        elif statement["offset"]:
            within[-1].offset = numbers_in(statement["offset"], f"{path}: an OFFSET")
        else:
            within[-1].channels = [word.capitalize() for word in statement["channels"].split()]
    if within or not joints or not joints[0].name:
        raise _not_whole(path)
    for joint in joints:
        joint.name = joint.name or "end" * bool(joint.channels)
        if odd := [name for name in joint.channels if name not in _CHANNELS]:
            raise YeadonError(f"{path}: {joint.name} has an unknown channel, {quoted(odd[0])}.")
    return joints


def hierarchy_lines(joints: list[Joint]) -> Iterator[str]:
    yield "HIERARCHY"
    for joint, next_depth in zip(joints, [*(one.depth for one in joints[1:]), 0], strict=True):
        yield f"{'JOINT' if joint.depth else 'ROOT'} {joint.name}" if joint.name else "End Site"
        yield from ("{", "OFFSET " + " ".join(map(str, joint.offset)))
        if joint.name:
            yield " ".join(["CHANNELS", str(len(joint.whole_channels)), *joint.whole_channels])
        yield from "}" * (joint.depth + 1 - next_depth)


def numbers_in(text: str, place: str) -> list[float]:
    """Commas are decimal ones where there is no point, and otherwise they separate."""
    numbers = []
    for word in re.sub(r",(?!\d)", " ", text).replace(",", " " if "." in text else ".").split():
        try:
            numbers.append(float(word))
        except ValueError:
            numbers.append(float("nan"))
        if not isfinite(numbers[-1]):
            raise YeadonError(f"{place} has {quoted(word)}, which is not a finite number.")
    return numbers


def _not_whole(path: Path) -> YeadonError:
    return YeadonError(f"{path} is not a whole BVH file: it has no joints within matching braces.")
