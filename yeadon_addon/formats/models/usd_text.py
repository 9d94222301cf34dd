"""Prims and values as USD text."""

from collections.abc import Iterable
from textwrap import indent

import numpy as np
from numpy.typing import ArrayLike

from ...geometry.mesh import TriangleMesh
from ...mechanics.arrays import Array
from ...mechanics.rotations import to_quaternion
from ...mechanics.transform import Transform
from .text import numbers


def prim(kind: str, name: str, contents: Iterable[str], schemas: Iterable[str] = ()) -> str:
    applied = ", ".join(f'"{schema}"' for schema in schemas)
    metadata = f" (\n    prepend apiSchemas = [{applied}]\n)" if applied else ""
    inside = indent("\n".join(contents), "    ")
    return f'\ndef {kind} "{name}"{metadata}\n{{\n{inside}\n}}'


def placement(frame: Transform) -> list[str]:
    return [
        f"double3 xformOp:translate = {vector(frame.translation)}",
        f"quatd xformOp:orient = {quaternion(frame.rotation)}",
        'uniform token[] xformOpOrder = ["xformOp:translate", "xformOp:orient"]',
    ]


def mesh(surface: TriangleMesh) -> list[str]:
    points = surface.vertices.round(7)
    return [
        extent(points.min(axis=0), points.max(axis=0)),
        f"int[] faceVertexCounts = {[3] * len(surface.triangles)}",
        f"int[] faceVertexIndices = {surface.triangles.ravel().tolist()}",
        f"point3f[] points = {vectors(points)}",
        'uniform token subdivisionScheme = "none"',
    ]


def extent(lowest: Array, highest: Array) -> str:
    return f"float3[] extent = [{vector(lowest)}, {vector(highest)}]"


def quaternion(rotation: Array) -> str:
    return vector(to_quaternion(rotation))


def vector(values: ArrayLike) -> str:
    return f"({numbers(values, ', ')})"


def vectors(rows: Array) -> str:
    """Many vectors, to seven decimals."""
    return str(list(map(tuple, np.round(rows, 7).tolist())))
