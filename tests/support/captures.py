"""A made-up capture, and the ways in which real files present the same motion."""

import json
import struct
from dataclasses import dataclass, replace

import numpy as np
from scipy.spatial.transform import Rotation

from testbed.skeletons import humanoid

FRAMES = 40
_Y_UP = Rotation.from_euler("x", -90, degrees=True)


def about(axis, degrees):
    angles = np.broadcast_to(degrees, FRAMES)[:, None]
    return Rotation.from_euler(axis, angles, degrees=True)


@dataclass(frozen=True)
class Capture:
    """With z up: each joint's parent, offset and turns by frame, and the root's `path`."""

    joints: dict
    path: np.ndarray

    def with_turns(self, **turns):
        rows = {name: (*row[:2], turns.get(name, row[2])) for name, row in self.joints.items()}
        return replace(self, joints=rows)

    def turned(self, turn):
        """The take alone, about the origin."""
        moved = self.with_turns(pelvis=turn * self.joints["pelvis"][2])
        return replace(moved, path=turn.apply(self.path))

    def shifted(self, z):
        return replace(self, path=self.path + np.outer(np.broadcast_to(z, FRAMES), (0, 0, 1)))

    def with_axes(self, axes):
        """The same motion, from a zero pose in which each joint is turned by `axes(name)`."""
        own = {None: Rotation.identity()} | {name: axes(name) for name in self.joints}
        rows = {
            name: (parent, own[parent].apply(offset), own[parent] * turns * own[name].inv())
            for name, (parent, offset, turns) in self.joints.items()
        }
        return replace(self, joints=rows)

    def along_x(self):
        """With every bone along x in the zero pose."""

        def axes(name):
            offsets = [row[1] for row in self.joints.values() if row[0] == name]
            if not offsets:
                return axes(self.joints[name][0])
            return Rotation.align_vectors([(1, 0, 0)], [offsets[0]])[0]

        return self.with_axes(axes)

    def with_twist_bone(self, name, child, share):
        parent, offset, turns = self.joints[child]
        rows = {name: (parent, share * offset, about("x", 0))}
        return replace(
            self, joints=self.joints | rows | {child: (name, (1 - share) * offset, turns)}
        )

    def write(self, path, unit=1.0, names=str):
        columns, lines = [_Y_UP.apply(self.path) / unit], ["HIERARCHY"]

        def joint(name):
            parent, offset, turns = self.joints[name]
            columns.append((_Y_UP * turns * _Y_UP.inv()).as_euler("ZYX", degrees=True))
            places = "3" if parent else "6 Xposition Yposition Zposition"
            lines.extend([f"{'JOINT' if parent else 'ROOT'} {names(name)}", "{"])
            lines.append("OFFSET " + _numbers(_Y_UP.apply(offset) / unit))
            lines.append(f"CHANNELS {places} Zrotation Yrotation Xrotation")
            children = [child for child, row in self.joints.items() if row[0] == name]
            for child in children:
                joint(child)
            end = ["End Site", "{", f"OFFSET 0 {0.02 / unit} 0", "}"]
            lines.extend(["}"] if children else [*end, "}"])

        joint("pelvis")
        lines += ["MOTION", f"Frames: {FRAMES}", "Frame Time: 0.0333333"]
        path.write_text("\n".join([*lines, *map(_numbers, np.hstack(columns)), ""]), "utf-8")
        return path


def _numbers(row):
    return " ".join(f"{number:.6f}" for number in row)


def swaying():
    """Stands with the feet planted, bows a little and bends the arms."""
    bones, wave = humanoid().bones, (1 - np.cos(np.linspace(0, 2 * np.pi, FRAMES))) / 2
    joints = {
        name: (parent, head - bones[parent][1] if parent else head, about("x", 0))
        for name, (parent, head, _) in bones.items()
    }
    turns = {"spine_1": about("x", 4 * wave**2)}
    for side, sign in ("_l", 1), ("_r", -1):
        turns["upper_arm" + side] = about("y", sign * (70 - 15 * wave))
        turns["forearm" + side] = about("z", -sign * 35 * wave)
    return Capture(joints, np.tile(bones["pelvis"][1], (FRAMES, 1))).with_turns(**turns)


def crawling():
    """On hands and knees throughout."""
    stride = 10 * np.sin(np.linspace(0, 2 * np.pi, FRAMES))
    turns = {"pelvis": about("x", 90), "head": about("x", -40)}
    for side, sign in ("_l", 1), ("_r", -1):
        turns["thigh" + side] = about("x", sign * stride - 85)
        turns["shank" + side] = about("x", 85 - sign * stride)
        turns["foot" + side] = about("x", 45)
        turns["upper_arm" + side] = about("x", -70) * about("y", sign * 88)
    path = np.outer(np.linspace(0, 1, FRAMES), (0, -0.5, 0)) + np.array([0, 0, 0.47])
    return replace(swaying().with_turns(**turns), path=path)


def edit_glb(path, edit):
    """Lets `edit` change the file's JSON in place."""
    content = path.read_bytes()
    (size,) = struct.unpack_from("<I", content, 12)
    edit(document := json.loads(content[20 : 20 + size]))
    text = json.dumps(document).encode()
    text += b" " * (-len(text) % 4)
    body = struct.pack("<I4s", len(text), b"JSON") + text + content[20 + size :]
    path.write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body)
    return path
