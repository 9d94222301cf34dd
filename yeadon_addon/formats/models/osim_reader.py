"""Reads where an OpenSim model's bodies lie at zero angles, and where their values stand in it.

Both layouts are read: joints inside their bodies up to OpenSim 3, and in a set of their own since.
"""

import re
from collections.abc import Iterator
from functools import reduce
from pathlib import Path
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

import numpy as np

from ...errors import YeadonError
from ...mechanics.arrays import Array, unit
from ...mechanics.inertia import MassProperties
from ...mechanics.rotations import about_axis
from ...mechanics.transform import Transform
from ...simulation.redistribution import ForeignBody
from ..text import MEGABYTE, open_binary

TENSOR_ENTRIES = tuple(f"inertia_{axes}" for axes in ("xx", "yy", "zz", "xy", "xz", "yz"))
_MAX_BYTES = 100 * MEGABYTE
# OpenSim's own comments are not always well-formed, and its parser takes any first bytes.
_SKIPPED = re.compile(rb"\A[^<]*(?:<\?xml.*?\?>)?|<!--.*?-->", re.DOTALL)
_GROUND = "ground"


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
        for defaults in model.findall("defaults"):
            model.remove(defaults)
        self._model = model
        self._owners = {child: owner for owner in model.iter() for child in owner}
        self.bodies = {_name(body): body for body in model.iter("Body") if _name(body) != _GROUND}

    @property
    def is_old(self) -> bool:
        return self._model.find(".//Body/Joint") is not None

    def placed_bodies(self) -> list[ForeignBody]:
        """The bodies that hang from the ground, each after its parent."""
        try:
            joints = list(self._old_joints() if self.is_old else self._joints())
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

    def _old_joints(self) -> Iterator[tuple[tuple[str, Transform], tuple[str, Transform]]]:
        for name, body in self.bodies.items():
            for joint in body.iterfind("Joint/*"):
                near = _offset(joint, "location_in_parent", "orientation_in_parent")
                parent = _decoded(joint.findtext("parent_body", ""))
                far = _offset(joint, "location", "orientation")
                yield (parent, near @ _at_zero(joint)), (name, far)

    def _joints(self) -> Iterator[tuple[tuple[str, Transform], tuple[str, Transform]]]:
        for joint in self._model.iterfind(".//*[socket_parent_frame][socket_child_frame]"):
            parent, near = self._frame(joint, "socket_parent_frame")
            yield (parent, near @ _at_zero(joint)), self._frame(joint, "socket_child_frame")

    def _frame(self, holder: Element, socket: str) -> tuple[str, Transform]:
        """The body that a socket leads to, and the frame in it. Names repeat, so nearest wins."""
        name = _decoded(holder.findtext(socket, "")).rstrip("/").rpartition("/")[2]
        if name == "..":
            name = _name(self._owners[self._owners[holder]])
        if name == _GROUND or name in self.bodies:
            return name, Transform.of()
        for scope in holder, self._model:
            for frame in scope.iter("PhysicalOffsetFrame"):
                if _name(frame) == name and frame is not holder:
                    body, outer = self._frame(frame, "socket_parent")
                    return body, outer @ _offset(frame, "translation", "orientation")
        raise ValueError(f"{_name(holder)} refers to {name}, which is not there")


def _name(element: Element) -> str:
    return _decoded(element.get("name", ""))


def _decoded(text: str) -> str:
    """Text that was parsed byte by byte, as UTF-8."""
    return text.encode("latin-1", "replace").decode(errors="replace").strip()


def _numbers(element: Element, tag: str, default: str = "0 0 0") -> Array:
    values = np.array(((element.findtext(tag) or "").strip() or default).split(), dtype=float)
    if not np.isfinite(values).all():
        raise ValueError(f"{tag} of {_name(element)} is not finite")
    return values


def _inertia(body: Element) -> MassProperties:
    entries = [_numbers(body, tag, "0")[0] for tag in TENSOR_ENTRIES]
    values = entries if body.find("inertia") is None else _numbers(body, "inertia", "0 " * 6)
    tensor = np.array(values)[[[0, 3, 4], [3, 1, 5], [4, 5, 2]]]
    return MassProperties(_numbers(body, "mass", "0")[0], _numbers(body, "mass_center"), tensor)


def _offset(element: Element, position: str, orientation: str) -> Transform:
    x, y, z = about_axis(np.eye(3), _numbers(element, orientation))
    return Transform(x @ y @ z, _numbers(element, position).reshape(3))


def _at_zero(joint: Element) -> Transform:
    """What a custom joint does at zero angles, such as a knee that carries the femur's length."""
    turns, shift = [np.eye(3)], np.zeros(3)
    for axis in joint.iterfind("SpatialTransform/TransformAxis"):
        direction, value = unit(_numbers(axis, "axis", "1 0 0")), _value_at_zero(axis)
        if _name(axis).startswith("rotation"):
            turns.append(about_axis(direction, value))
        else:
            shift = shift + value * direction
    return Transform(reduce(np.matmul, turns), shift)


def _value_at_zero(holder: Element) -> float:
    """The value of the function in `holder`. A spline's points are joined by straight lines."""
    wrapped = holder.find("function")
    candidates = holder if wrapped is None else wrapped
    function = next((child for child in candidates if len(child)), None)
    if function is None:
        return 0.0
    if function.tag == "MultiplierFunction":
        return _value_at_zero(function) * float(_numbers(function, "scale", "1")[0])
    if function.tag == "Constant":
        return float(_numbers(function, "value", "0")[0])
    if function.tag in {"LinearFunction", "PolynomialFunction"}:
        return float(_numbers(function, "coefficients", "0")[-1])
    if function.find("x") is not None:
        return float(np.interp(0, _numbers(function, "x"), _numbers(function, "y")))
    raise ValueError(f"a {function.tag} in a joint cannot be evaluated")
