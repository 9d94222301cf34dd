"""Reads the header of an FBX file."""

import re
from pathlib import Path
from typing import NamedTuple

from ..text import MEGABYTE, open_binary

_MAX_BYTES = 4000 * MEGABYTE
_HEADER_BYTES = MEGABYTE  # a thumbnail may come before the settings
_BINARY = b"Kaydara FBX Binary  \0\x1a\0"
_ASCII = re.compile(rb"FBXHeaderExtension:|^; FBX \d")
_UP_AXIS = re.compile(
    rb'(?s)\x06\0\0\0UpAxisS.{1,40}?I([\0-\2])\0\0\0|"UpAxis",[^\n]*,\s*([012])\s*\n'
)
_OLDEST_VERSION = 7100


class FbxHeader(NamedTuple):
    """`old_form` names a form that only Blender's newer importer reads, if the file has one."""

    old_form: str | None
    is_z_up: bool


def fbx_header(path: Path) -> FbxHeader:
    with open_binary(path, _MAX_BYTES) as stream:
        start = stream.read(_HEADER_BYTES)
    axis = _UP_AXIS.search(start)
    is_z_up = axis is not None and (axis[1] or axis[2]) in (b"\2", b"2")
    if not start.startswith(_BINARY):
        return FbxHeader("ASCII FBX" if _ASCII.search(start) else None, is_z_up)
    version = int.from_bytes(start[len(_BINARY) :][:4], "little")
    return FbxHeader(
        f"FBX {version / 1000:.1f}" if 0 < version < _OLDEST_VERSION else None, is_z_up
    )
