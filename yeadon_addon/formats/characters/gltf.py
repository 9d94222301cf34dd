"""Reads the JSON of a glTF, GLB or VRM file, and gives a skin to joints that have none."""

import json
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import quote

from ...errors import YeadonError
from ...mechanics.motion import MAX_FRAMES
from ..text import MEGABYTE, open_binary

_MAX_BYTES = 4000 * MEGABYTE
_MAGIC = b"glTF"
# The magic, the version and the file's length; then the first chunk's length and type.
_HEADER = struct.Struct("<4sIII4s")
_COMPRESSIONS = {"meshopt": "meshopt", "draco": "Draco"}


@dataclass(frozen=True, eq=False)
class Gltf:
    """A file's JSON, and where in the file any binary chunk starts."""

    path: Path
    document: dict[str, Any]
    binary_start: int | None

    @property
    def lacks_skin(self) -> bool:
        return bool(self.document.get("nodes")) and not self.document.get("skins")

    def obstacle(self, complaint: str) -> str | None:
        """Why an importer that failed with this `complaint` cannot read a sound file."""
        with _well_formed(self.path):
            required = [str(name) for name in self.document.get("extensionsRequired", ())]
        for key, method in _COMPRESSIONS.items():
            if key in complaint.lower() and any(key in name.lower() for name in required):
                return f"it has {method} compression. Export it again without that"
        unknown = [name for name in required if name in complaint]
        return f"it needs the extension {unknown[0]}. Export it without that" if unknown else None

    def with_skin(self) -> bytes:
        """The file with its nodes as one skin's joints, of which Blender makes an armature."""
        with _well_formed(self.path):
            joints = [
                number
                for number, node in enumerate(self.document["nodes"])
                if node.get("children") or node.keys().isdisjoint({"mesh", "camera"})
            ]
            skins = [{"name": self.path.stem, "joints": joints}] if joints else []
            outside = {
                kind: [self._with_full_path(item) for item in self.document[kind]]
                for kind in ("buffers", "images")
                if kind in self.document
            }
        text = json.dumps(self.document | outside | {"skins": skins}).encode()
        if self.binary_start is None:
            return text
        text += b" " * (-len(text) % 4)
        with open_binary(self.path, _MAX_BYTES) as stream:
            stream.seek(self.binary_start)
            binary = stream.read()
        size = _HEADER.size + len(text) + len(binary)
        return _HEADER.pack(_MAGIC, 2, size, len(text), b"JSON") + text + binary

    def _with_full_path(self, item: dict[str, Any]) -> dict[str, Any]:
        if item.get("uri", "data:").startswith("data:"):
            return item
        return item | {"uri": f"{quote(self.path.resolve().parent.as_posix())}/{item['uri']}"}


def read_gltf(path: Path) -> Gltf:
    """Raises `YeadonError` for what is no glTF 2, or has a clip past the frame limit."""
    with open_binary(path, _MAX_BYTES) as stream, _well_formed(path):
        start = stream.read(_HEADER.size)
        if start.startswith(_MAGIC):
            size = _HEADER.unpack(start)[3]
            gltf = Gltf(path, json.loads(stream.read(size)), _HEADER.size + size)
        else:
            gltf = Gltf(path, json.loads(start + stream.read()), None)
        document = gltf.document
        version = str(document.get("asset", {}).get("version", "1"))
        if version.startswith("1"):
            raise YeadonError(f"{path} is glTF 1, which Blender cannot read. Convert it to glTF 2.")
        samplers = (s for clip in document.get("animations", ()) for s in clip["samplers"])
        keys = max((document["accessors"][s["input"]]["count"] for s in samplers), default=0)
        if keys > MAX_FRAMES:
            raise YeadonError(f"{path} has {keys:,} frames, where the limit is {MAX_FRAMES:,}.")
    return gltf


@contextmanager
def _well_formed(path: Path) -> Iterator[None]:
    try:
        yield
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError, struct.error) as e:
        raise YeadonError(f"{path} is damaged, or is no glTF file ({e}).") from e
