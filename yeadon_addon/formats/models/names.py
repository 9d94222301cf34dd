"""Names that are safe in every format and on every file system, whatever users call things."""

import re
import unicodedata
from dataclasses import dataclass
from pathlib import PurePath
from zlib import crc32

from ...body.segments import FINEST_SEGMENTS
from ..text import WINDOWS_DEVICES

_FALLBACK = "human"
_LONGEST = 48
_TAKEN = {"world", "ground", "root"} | {s.name for s in FINEST_SEGMENTS}
_DEVICE = re.compile(WINDOWS_DEVICES, re.IGNORECASE)


@dataclass(frozen=True)
class Target:
    """The names of one export's files, which all follow from the main one's."""

    file: str

    @property
    def stem(self) -> str:
        return PurePath(self.file).stem

    @property
    def model(self) -> str:
        return identifier(self.stem)

    @property
    def mesh_folder(self) -> str:
        """The meshes' folder: ASCII, and unique to the file, so that exports can share a folder."""
        plain = re.fullmatch(rf"([\w-]{{1,{_LONGEST}}})\.(\w+)", self.file, re.ASCII)
        parts = plain.groups() if plain else (self.model, _checksum(self.file))
        return f"meshes/{'_'.join(parts)}"


def identifier(text: str) -> str:
    """The text as lowercase ASCII letters, digits and underscores, starting with a letter."""
    unaccented = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
    name = "_".join(re.findall("[a-z0-9]+", unaccented.lower()))[:_LONGEST].rstrip("_")
    return name if name[:1].isalpha() and name not in _TAKEN else f"{_FALLBACK}_{name}".rstrip("_")


def file_stem(name: str) -> str:
    """A rig's or subject's name as one part of a path. Letters of any script are kept."""
    kept = (c if unicodedata.category(c)[0] in "LMN" or c == "-" else " " for c in name)
    stem = "_".join("".join(kept).split()).strip("-_") or _FALLBACK
    if len(stem) > _LONGEST:
        return f"{stem[:_LONGEST]}_{_checksum(stem)}"
    return f"{stem}_" if _DEVICE.fullmatch(stem) else stem


def _checksum(text: str) -> str:
    return f"{crc32(text.encode(errors='replace')):08x}"
