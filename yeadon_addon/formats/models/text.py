"""Numbers, XML and meshes as text."""

from collections.abc import Iterable
from itertools import accumulate
from typing import Any, TypeAlias
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ...character.own_skeleton import Surface
from ...geometry.mesh import TriangleMesh
from ...geometry.shapes import MeshCollider
from ...simulation.links import Link

Files: TypeAlias = dict[str, str | bytes]

_NOISE = 1e-14
_VERTEX = "v %.7f %.7f %.7f\n"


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


def many_numbers(values: NDArray[Any]) -> str:
    """A long array as text, to seven decimals."""
    return " ".join(map(str, values.round(7).ravel().tolist()))


def texture_files(surfaces: Iterable[Surface], folder: str) -> dict[bytes, str]:
    """The path in `folder` of each distinct texture."""
    images = dict.fromkeys(surface.texture for surface in surfaces if surface.texture)
    return {image: f"{folder}/texture_{n}.png" for n, image in enumerate(images, start=1)}


def mesh_file(mesh: MeshCollider, folder: str) -> str:
    return f"{folder}/{mesh.mesh_name}.obj"


def mesh_files(links: Iterable[Link], folder: str, normals: bool = False) -> Files:
    """One OBJ file for each mesh, in its link's frame. Without `normals`, Gazebo crashes on it."""
    text = _obj_text_with_normals if normals else obj_text
    return {mesh_file(m, folder): text(m.surface) for link in links for m in link.all_meshes}


def obj_text(*meshes: TriangleMesh) -> str:
    """An OBJ file that holds all the meshes as one object."""
    starts = accumulate((len(mesh.vertices) for mesh in meshes), initial=1)
    vertices = np.vstack([mesh.vertices for mesh in meshes])
    faces = np.vstack([mesh.triangles + start for mesh, start in zip(meshes, starts, strict=False)])
    return _lines(_VERTEX, vertices) + _lines("f %d %d %d\n", faces)


def _obj_text_with_normals(mesh: TriangleMesh) -> str:
    at_corners = mesh.corner_normals().round(4).reshape(-1, 3) + 0.0
    normals, numbers = np.unique(at_corners, axis=0, return_inverse=True)
    faces = np.stack([mesh.triangles, numbers.reshape(-1, 3)], axis=-1) + 1
    return (
        _lines(_VERTEX, mesh.vertices)
        + _lines("vn %.4f %.4f %.4f\n", normals)
        + _lines("f %d//%d %d//%d %d//%d\n", faces)
    )


def _lines(template: str, rows: NDArray[Any]) -> str:
    return template * len(rows) % tuple(rows.ravel().tolist())


def _as_text(value: ArrayLike) -> str:
    return value if isinstance(value, str) else numbers(value)
