"""biorbd's model file. It has no state, so a one-row table beside it has the initial pose.

A biorbd segment turns only about its own +x, +y or +z. So that angles mean what they do in every
other format, each hinge is a massless segment whose x is the hinge's axis.
"""

from collections.abc import Iterator

import numpy as np

from ...mechanics.arrays import Array
from ...mechanics.dynamics import EARTH_GRAVITY
from ...mechanics.rotations import sequence_angles
from ...mechanics.transform import Transform, frame_along
from ...simulation.conventions import Conventions, Turn
from ...simulation.description import Description
from ...simulation.links import Link
from .names import Target
from .text import Files, number, numbers, obj_text

CONVENTIONS = Conventions(root=Turn.ANGLES, colliders=False)

_UNLIMITED = (-1000, 1000)  # without a range, even a position is held within ±π


def write(description: Description, target: Target) -> Files:
    blocks = ["version 4", f"gravity {numbers(-EARTH_GRAVITY * description.up)}"]
    meshes: Files = {}
    for link in description.links:
        mesh_file = f"{target.mesh_folder}/{link.name}.obj"
        meshes[mesh_file] = obj_text(*(shape.surface for shape in link.visuals))
        segments = _joint(link, link.parent) if link.parent else {link.name: _root(description)}
        segments[link.name] |= _contents(link, mesh_file)
        blocks += [_block("segment", name, rows) for name, rows in segments.items()]
        blocks += _markers(link, description.up)
    names, values = ",".join(description.articulation.names), numbers(description.initial, ",")
    return {
        target.file: "\n\n".join(blocks) + "\n",
        f"{target.stem}_initial.csv": f"time,{names}\n0,{values}\n",
        **meshes,
    }


def _root(description: Description) -> dict[str, str]:
    if description.is_fixed:
        return {"rt": _placement(description.root_frame)}
    sequence = "".join("xyz"[np.argmax(axis)] for axis in description.articulation.turns[0].axes)
    return {"translations": "xyz", "rotations": sequence, "rangesQ": numbers(_UNLIMITED * 6)}


def _joint(link: Link, parent: str) -> dict[str, dict[str, str]]:
    """A joint's rows by segment: those of each hinge, and last those that attach the link."""
    in_parent = Transform.of(translation=link.offset)
    if link.is_ball:
        return {link.name: {"parent": parent, "rt": _placement(in_parent), "rotations": "q"}}
    segments = {}
    for hinge, axis in zip(link.joint.hinges, link.joint.axes, strict=True):
        along_axis = Transform.of(frame_along(axis))
        segments[hinge.name] = {
            "parent": parent,
            "rt": _placement(in_parent @ along_axis),
            "rotations": "x",
            "rangesQ": numbers((hinge.lower, hinge.upper)),
        }
        parent, in_parent = hinge.name, along_axis.inverse()
    return segments | {link.name: {"parent": parent, "rt": _placement(in_parent)}}


def _contents(link: Link, mesh_file: str) -> dict[str, str]:
    return {
        "mass": number(float(link.inertia.mass)),
        "com": numbers(link.inertia.com),
        "inertia": numbers(link.inertia.inertia),
        "meshfile": mesh_file,
        "meshcolor": numbers(np.round(link.color, 3)),
    }


def _markers(link: Link, up: Array) -> Iterator[str]:
    points = {f"{link.joint.name}_center": np.zeros(3)}
    for sole in link.soles:
        points |= {f"{sole.name}_{n}": p for n, p in enumerate(sole.lower_corners(up), start=1)}
    for name, point in points.items():
        yield _block("marker", name, {"parent": link.name, "position": numbers(point)})


def _placement(frame: Transform) -> str:
    return f"{numbers(sequence_angles(np.eye(3), frame.rotation))} xyz {numbers(frame.translation)}"


def _block(kind: str, name: str, rows: dict[str, str]) -> str:
    return "\n".join([f"{kind} {name}", *(f"    {k} {v}" for k, v in rows.items()), f"end{kind}"])
