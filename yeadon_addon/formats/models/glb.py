"""The binary glTF container, with the meshes and materials in it."""

import json
import struct
from collections import defaultdict
from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ...body.colors import Color, linear_color
from ...geometry.mesh import TriangleMesh
from ...mechanics.arrays import Array
from ...mechanics.rotations import to_quaternion
from ...mechanics.transform import Transform

Json: TypeAlias = dict[str, Any]

_COMPONENTS = {"<f4": 5126, "<u2": 5123, "<u4": 5125}
_TYPES = {(): "SCALAR", (2,): "VEC2", (3,): "VEC3", (4,): "VEC4", (4, 4): "MAT4"}
_VERTEX_BUFFER, _INDEX_BUFFER = 34962, 34963
_MOST_SHORT_INDICES = 0xFFFF
_FILE_HEADER, _CHUNK_HEADER = struct.Struct("<4sII"), struct.Struct("<I4s")


class Glb:
    """Numbered lists, such as "nodes", and the buffer of their arrays."""

    def __init__(self) -> None:
        self.lists: dict[str, list[Json]] = defaultdict(list)
        self._buffer = bytearray()

    def add(self, kind: str, item: Json) -> int:
        return append(self.lists[kind], item)

    def add_node(self, parent: int | None, node: Json) -> int:
        index = self.add("nodes", node)
        if parent is not None:
            self.lists["nodes"][parent].setdefault("children", []).append(index)
        return index

    def add_material(self, name: str, color: Color, **surface: Json) -> int:
        plain = {"baseColorFactor": [*linear_color(color), 1], "metallicFactor": 0}
        return self.add("materials", {"name": name, "pbrMetallicRoughness": plain | surface})

    def add_texture(self, png: bytes) -> int:
        image = self.add("images", {"bufferView": self._add_view(png), "mimeType": "image/png"})
        return self.add("textures", {"source": image})

    def add_mesh(
        self, name: str, surface: TriangleMesh, material: int, **others: NDArray[Any]
    ) -> int:
        """`others` are further attributes of the vertices, each in the type that it is to have."""
        points = surface.vertices.astype("<f4")
        attributes: Mapping[str, int] = {
            key: self.add_array(values, target=_VERTEX_BUFFER)
            for key, values in {"POSITION": points, **others}.items()
        }
        bounds = {"min": points.min(axis=0).tolist(), "max": points.max(axis=0).tolist()}
        self.lists["accessors"][attributes["POSITION"]] |= bounds
        corners = surface.triangles.astype("<u2" if len(points) < _MOST_SHORT_INDICES else "<u4")
        indices = self.add_array(corners.ravel(), target=_INDEX_BUFFER)
        part = {"attributes": attributes, "indices": indices, "material": material}
        return self.add("meshes", {"name": name, "primitives": [part]})

    def add_array(self, array: NDArray[Any], **view: int) -> int:
        accessor = {
            "bufferView": self._add_view(array.tobytes(), **view),
            "componentType": _COMPONENTS[array.dtype.str],
            "count": len(array),
            "type": _TYPES[array.shape[1:]],
        }
        return self.add("accessors", accessor)

    def to_bytes(self, top: Json) -> bytes:
        """The GLB file, with `top` as the document's other keys."""
        document = top | self.lists | {"buffers": [{"byteLength": len(self._buffer)}]}
        text = _padded(json.dumps(document, separators=(",", ":")).encode(), b" ")
        chunks = b"".join(
            _CHUNK_HEADER.pack(len(data), kind) + data
            for kind, data in ((b"JSON", text), (b"BIN", self._buffer))
        )
        return _FILE_HEADER.pack(b"glTF", 2, _FILE_HEADER.size + len(chunks)) + chunks

    def _add_view(self, data: bytes, **view: int) -> int:
        place = {"buffer": 0, "byteOffset": len(self._buffer), "byteLength": len(data)}
        self._buffer += _padded(data, b"\0")
        return self.add("bufferViews", place | view)


def append(items: list[Json], item: Json) -> int:
    """Append `item`, and return the index by which glTF refers to it."""
    items.append(item)
    return len(items) - 1


def node_at(name: str, frame: Transform) -> Json:
    place = {"translation": frame.translation.tolist(), "rotation": quaternion(frame.rotation)}
    return {"name": name, **place}


def quaternion(rotation: Array) -> list[float]:
    """A rotation's quaternion, with w last."""
    return np.roll(to_quaternion(rotation), -1).clip(-1, 1).tolist()


def _padded(data: bytes, filler: bytes) -> bytes:
    return data + filler * (-len(data) % 4)
