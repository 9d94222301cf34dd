"""Numbers, XML and meshes as text."""

from collections.abc import Iterable
from itertools import accumulate
from typing import TypeAlias
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import numpy as np
from numpy.typing import ArrayLike

from ...geometry.mesh import TriangleMesh
from ...simulation.links import Link

Files: TypeAlias = dict[str, str | bytes]

_NOISE = 1e-14


def number(value: float) -> str:
    """A plain decimal of twelve digits: not every parser reads an exponent or a bare point."""
    return np.format_float_positional(value + 0.0, precision=12, fractional=False, trim="-")


def numbers(values: ArrayLike, separator: str = " ") -> str:
    """Several numbers as text. Rounding noise beside larger values is written as zero."""
    flat = np.ravel(values).tolist()
    noise = _NOISE * max(map(abs, flat))
    return separator.join(number(value if abs(value) > noise else 0) for value in flat)


def add(
    parent: Element, tag: str, text: ArrayLike | None = None, /, **attributes: ArrayLike | None
) -> Element:
    """A new last child. `class_` stands for `class`, and attributes that are None are left out."""
    given = {key.rstrip("_"): _as_text(v) for key, v in attributes.items() if v is not None}
    element = ElementTree.SubElement(parent, tag, given)
    element.text = None if text is None else _as_text(text)
    return element


def add_values(parent: Element, /, **values: ArrayLike) -> None:
    """One child for each of `values`, with the value as its text."""
    for tag, value in values.items():
        add(parent, tag, value)


def document(root: Element) -> str:
    ElementTree.indent(root)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{ElementTree.tostring(root, "unicode")}\n'


def mesh_files(links: Iterable[Link], folder: str) -> Files:
    """One OBJ file for each solid, in its link's frame."""
    return {f"{folder}/{m.name}.obj": obj_text(m.surface) for link in links for m in link.meshes}


def obj_text(*meshes: TriangleMesh) -> str:
    """An OBJ file that holds all the meshes as one object."""
    starts = accumulate((len(mesh.vertices) for mesh in meshes), initial=1)
    vertices = np.vstack([mesh.vertices for mesh in meshes])
    faces = np.vstack([mesh.triangles + start for mesh, start in zip(meshes, starts, strict=False)])
    template = "v %.7f %.7f %.7f\n" * len(vertices) + "f %d %d %d\n" * len(faces)
    return template % (*vertices.ravel().tolist(), *faces.ravel().tolist())


def _as_text(value: ArrayLike) -> str:
    return value if isinstance(value, str) else numbers(value)
