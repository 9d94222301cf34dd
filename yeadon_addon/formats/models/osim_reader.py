"""Reads where an OpenSim model's bodies lie at zero angles, and where their values stand in it.

Both layouts are read: joints inside their bodies up to OpenSim 3, and in a set of their own since.
"""

import re
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

import numpy as np

from ...errors import YeadonError
from ...mechanics.inertia import MassProperties
from ...mechanics.rotations import about_axis
from ...mechanics.transform import Transform
from ...simulation.redistribution import ForeignBody
from ..text import MEGABYTE, open_binary
from .osim_values import at_zero, held_coordinates, name_of, numbers_of, text_of

TENSOR_ENTRIES = tuple(f"inertia_{axes}" for axes in ("xx", "yy", "zz", "xy", "xz", "yz"))
_MAX_BYTES = 100 * MEGABYTE
# OpenSim's own comments are not always well-formed, and its parser takes any first bytes.
_SKIPPED = re.compile(rb"\A[^<]*(?:<\?xml.*?\?>)?|<!--.*?-->", re.DOTALL)
_GROUND = "ground"
_End = tuple[str, Transform]  # of a joint: a body, and the frame in it


class OsimFile:
    """A model's `content`, with the bytes that each element `spans`, up to its closing tag."""

    def __init__(self, path: Path) -> None:
        with open_binary(path, _MAX_BYTES) as stream:
            self.content = stream.read()
        self.path = path
        self.spans: dict[Element, tuple[int, int]] = {}
        root = self._parsed()
        if (model := root if root.tag == "Model" else root.find("Model")) is None:
            raise YeadonError(f"{path} is no OpenSim model: it has no Model element.")
        if model.find(".//TransformAxisSet") is not None or model.find(".//SimmBody") is not None:
            raise YeadonError(f"{path} is from OpenSim 1. Open and save it in OpenSim 3.3 first.")
        for defaults in model.findall("defaults"):
            model.remove(defaults)
        self._model = model
        self._owners = {child: owner for owner in model.iter() for child in owner}
        self.bodies = {
            name_of(body): body for body in model.iter("Body") if name_of(body) != _GROUND
        }

    @property
    def is_old(self) -> bool:
        return self._model.find(".//Body/Joint") is not None

    def placed_bodies(self) -> list[ForeignBody]:
        """The bodies, each after the one that it hangs from on the way to the ground."""
        try:
            held = held_coordinates(self._model)
            joints = [
                ((first, near @ at_zero(joint, held)), child)
                for joint, (first, near), child in (
                    self._old_joints() if self.is_old else self._joints()
                )
            ]
            # OpenSim turns a joint around if its child is the nearer to the ground.
            joints += [(second, first) for first, second in joints]
            frames, placed = {_GROUND: Transform.of()}, []
            for parent in (reached := [_GROUND]):
                for (first, near), (second, far) in joints:
                    if first == parent and second in self.bodies and second not in frames:
                        joint = frames[parent] @ near
                        frames[second] = joint @ far.inverse()
                        inertia = _inertia(self.bodies[second])
                        placed.append(
                            ForeignBody(second, parent, frames[second], joint.translation, inertia)
                        )
                        reached.append(second)
        except (ValueError, IndexError, RecursionError) as error:
            raise YeadonError(
                f"{self.path} has a body or joint that is damaged: {error}."
            ) from error
        if loose := [name for name in self.bodies if name not in frames]:
            raise YeadonError(
                f"No joints lead from the ground to these bodies of {self.path}: "
                f"{', '.join(loose)}. Open and save it in OpenSim 4 first."
            )
        return placed

    def _parsed(self) -> Element:
        parser, builder = expat.ParserCreate("iso-8859-1"), TreeBuilder()

        def start(tag: str, attributes: dict[str, str]) -> None:
            self.spans[builder.start(tag, attributes)] = parser.CurrentByteIndex, 0

        def end(tag: str) -> None:
            element = builder.end(tag)
            self.spans[element] = self.spans[element][0], parser.CurrentByteIndex

        parser.StartElementHandler, parser.EndElementHandler = start, end
        parser.CharacterDataHandler = builder.data
        try:
            parser.Parse(_SKIPPED.sub(lambda m: re.sub(rb"[^\n]", b" ", m[0]), self.content), True)
        except expat.ExpatError as error:
            raise YeadonError(
                f"{self.path} is no OpenSim model, or is damaged: {error}."
            ) from error
        return builder.close()

    def _old_joints(self) -> Iterator[tuple[Element, _End, _End]]:
        for name, body in self.bodies.items():
            for joint in body.iterfind("Joint/*"):
                near = _offset(joint, "location_in_parent", "orientation_in_parent")
                far = _offset(joint, "location", "orientation")
                yield joint, (text_of(joint, "parent_body"), near), (name, far)

    def _joints(self) -> Iterator[tuple[Element, _End, _End]]:
        sockets = "socket_parent_frame", "socket_child_frame"
        for joint in self._model.iterfind(".//*[{}][{}]".format(*sockets)):
            yield joint, self._frame(joint, sockets[0]), self._frame(joint, sockets[1])

    def _frame(self, holder: Element, socket: str) -> _End:
        """The body that a socket leads to, and the frame in it. Names repeat, so nearest wins."""
        name = text_of(holder, socket).rstrip("/").rpartition("/")[2]
        if name == "..":
            name = name_of(self._owners[self._owners[holder]])
        if name == _GROUND or name in self.bodies:
            return name, Transform.of()
        for scope in holder, self._model:
            for frame in scope.iter("PhysicalOffsetFrame"):
                if name_of(frame) == name and frame is not holder:
                    body, outer = self._frame(frame, "socket_parent")
                    return body, outer @ _offset(frame, "translation", "orientation")
        raise ValueError(f"{name_of(holder)} refers to {name}, which is not there")


def _inertia(body: Element) -> MassProperties:
    entries = [numbers_of(body, tag, "0")[0] for tag in TENSOR_ENTRIES]
    values = entries if body.find("inertia") is None else numbers_of(body, "inertia", "0 " * 6)
    tensor = np.array(values)[[[0, 3, 4], [3, 1, 5], [4, 5, 2]]]
    return MassProperties(numbers_of(body, "mass", "0")[0], numbers_of(body, "mass_center"), tensor)


def _offset(element: Element, position: str, orientation: str) -> Transform:
    x, y, z = about_axis(np.eye(3), numbers_of(element, orientation))
    return Transform(x @ y @ z, numbers_of(element, position).reshape(3))
