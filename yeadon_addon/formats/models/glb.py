"""The binary glTF container: a JSON document and the meshes that it points into."""

import json
import struct
from collections import defaultdict
from typing import Any, TypeAlias

from numpy.typing import NDArray

from ...geometry.mesh import TriangleMesh

Json: TypeAlias = dict[str, Any]

_FLOAT, _UNSIGNED_SHORT = 5126, 5123
_VERTEX_BUFFER, _INDEX_BUFFER = 34962, 34963
_FILE_HEADER, _CHUNK_HEADER = struct.Struct("<4sII"), struct.Struct("<I4s")


class Glb:
    """Collects glTF's numbered lists, such as "nodes"."""

    def __init__(self) -> None:
        self.lists: dict[str, list[Json]] = defaultdict(list)
        self._buffer = b""

    def add(self, kind: str, item: Json) -> int:
        return append(self.lists[kind], item)

    def add_mesh(self, name: str, surface: TriangleMesh, material: int) -> int:
        points, corners = surface.vertices.astype("<f4"), surface.triangles.astype("<u2").ravel()
        bounds = {"min": points.min(axis=0).tolist(), "max": points.max(axis=0).tolist()}
        positions = self._add_array(points, _VERTEX_BUFFER, _FLOAT, {"type": "VEC3", **bounds})
        indices = self._add_array(corners, _INDEX_BUFFER, _UNSIGNED_SHORT, {"type": "SCALAR"})
        part = {"attributes": {"POSITION": positions}, "indices": indices, "material": material}
        return self.add("meshes", {"name": name, "primitives": [part]})

    def to_bytes(self, top: Json) -> bytes:
        """`top` has the document's other keys."""
        document = top | self.lists | {"buffers": [{"byteLength": len(self._buffer)}]}
        text = _padded(json.dumps(document, separators=(",", ":")).encode(), b" ")
        chunks = b"".join(
            _CHUNK_HEADER.pack(len(data), kind) + data
            for kind, data in ((b"JSON", text), (b"BIN", self._buffer))
        )
        return _FILE_HEADER.pack(b"glTF", 2, _FILE_HEADER.size + len(chunks)) + chunks

    def _add_array(self, array: NDArray[Any], target: int, component: int, layout: Json) -> int:
        place = {"buffer": 0, "byteOffset": len(self._buffer), "byteLength": array.nbytes}
        view = self.add("bufferViews", place | {"target": target})
        self._buffer += _padded(array.tobytes(), b"\0")
        accessor = {"bufferView": view, "componentType": component, "count": len(array)}
        return self.add("accessors", accessor | layout)


def append(items: list[Json], item: Json) -> int:
    """The index by which glTF refers to `item`."""
    items.append(item)
    return len(items) - 1


def _padded(data: bytes, filler: bytes) -> bytes:
    return data + filler * (-len(data) % 4)
