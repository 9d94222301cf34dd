"""Writes a skeleton's motion as BVH: in meters, with Y up."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ...mechanics.arrays import Array, transposed
from ...mechanics.rotations import continuous_angles
from ...mechanics.transform import Transform
from ...simulation.conventions import Axes

_Y_UP = Transform.of(Axes.LEFT_UP_FORWARD.from_blender)
_ZXY = np.eye(3)[[2, 0, 1]]
_POSITIONS, _ROTATIONS = "Xposition Yposition Zposition", "Zrotation Xrotation Yrotation"
_STILL = 1e-5  # meters that a joint may stray from its offset without channels for that


@dataclass(frozen=True, eq=False)
class Clip:
    """Bones at `rest` (bones) and in their `poses` (frames, bones), in a world with z up.

    The first is the root, and `tails` (bones, 3) are where they end at rest.
    """

    names: tuple[str, ...]
    parents: tuple[int, ...]
    rest: Transform
    tails: Array
    poses: Transform
    rate: float


def bvh_text(clip: Clip) -> str:
    parents = [0, *clip.parents[1:]]
    heads = _Y_UP.apply(clip.rest.translation)
    offsets = heads - heads[parents]
    offsets[0] = heads[0]
    # A joint of the file has the world's axes at rest.
    turns = _Y_UP.rotation @ clip.poses.rotation @ transposed(_Y_UP.rotation @ clip.rest.rotation)
    joints = Transform(turns, _Y_UP.apply(clip.poses.translation))
    local = joints[:, parents].inverse() @ joints
    local.rotation[:, 0], local.translation[:, 0] = turns[:, 0], joints.translation[:, 0]
    slides = np.abs(local.translation - offsets).max(axis=(0, 2)) > _STILL
    slides[0] = True
    angles = np.degrees(continuous_angles(_ZXY, local.rotation))
    ends = _Y_UP.apply(clip.tails) - heads
    columns: list[Array] = []

    def joint(bone: int) -> Iterator[str]:
        columns.extend([local.translation[:, bone]] * int(slides[bone]) + [angles[:, bone]])
        yield f"{'JOINT' if bone else 'ROOT'} {_word(clip.names[bone])}"
        yield "{"
        yield f"\tOFFSET {_numbers(offsets[bone])}"
        yield "\tCHANNELS " + (f"6 {_POSITIONS} " if slides[bone] else "3 ") + _ROTATIONS
        children = [child for child, parent in enumerate(clip.parents) if parent == bone]
        inside = [line for child in children for line in joint(child)]
        end = "End Site", "{", f"\tOFFSET {_numbers(ends[bone])}", "}"
        yield from (f"\t{line}" for line in inside or end)
        yield "}"

    lines = ["HIERARCHY", *joint(0), "MOTION", f"Frames: {len(angles)}"]
    lines += [f"Frame Time: {1 / clip.rate:.10f}", *map(_numbers, np.hstack(columns))]
    return "\n".join(lines) + "\n"


def _word(name: str) -> str:
    return re.sub(r"[\s{}]", "_", name)


def _numbers(values: Array) -> str:
    return " ".join(f"{value:.6f}" for value in (values.round(6) + 0.0).tolist())
