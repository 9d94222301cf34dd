"""Reads the header of an FBX file, and makes bones of joints that are saved as null objects."""

import re
from pathlib import Path
from typing import NamedTuple

from ...character.names import count_named
from ...character.roles import ARM, LEG
from ..text import MEGABYTE, open_binary

_MAX_BYTES = 4000 * MEGABYTE
_HEADER_BYTES = MEGABYTE  # a thumbnail may come before the settings
_BINARY = b"Kaydara FBX Binary  \0\x1a\0"
_ASCII = re.compile(rb"FBXHeaderExtension:|^; FBX \d")
_UP_AXIS = re.compile(
    rb'(?s)\x06\0\0\0UpAxisS.{1,40}?I([\0-\2])\0\0\0|"UpAxis",[^\n]*,\s*([012])\s*\n'
)
_OLDEST_VERSION = 7100
# A node's number (from FBX 7 on), name and type; and the link of a node to the scene itself.
_NODE = re.compile(rb"(?s)Model(?:L(.{8}))?S.\0\0\0([^\0]*)\0\x01ModelS.\0\0\0(Null|Limb)")
_ASCII_NODE = re.compile(rb'Model: *(\d*),? *"Model::([^"\n]*)", *"(Null|Limb)')
_TOP_NODE = re.compile(rb"(?s)\0OOL(.{8})L\0{8}")
_NULL_TYPE = re.compile(
    rb'(\x01(?:Model|NodeAttribute)S\x04\0\0\0|"(?:Model|NodeAttribute)::[^"\n]*", *")Null'
)
_LIMB_BONES = 8  # of the twelve, enough to tell where the body is
_FEWEST_JOINTS = 14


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


def with_nulls_as_bones(path: Path) -> bytes | None:
    """The file with its nulls as bones, if those are its skeleton: Blender makes them empties.

    "Limb" is as long as "Null", so no offset in the file changes.
    """
    with open_binary(path, _MAX_BYTES) as stream:
        content = stream.read()
    nodes = (_NODE if content.startswith(_BINARY) else _ASCII_NODE).findall(content)
    nulls, bones = (
        [name.decode(errors="replace") for _, name, kind in nodes if kind == wanted]
        for wanted in (b"Null", b"Limb")
    )
    # Nulls beside a whole skeleton are its controls.
    hold_limbs = count_named(nulls, ARM + LEG) >= _LIMB_BONES and not count_named(bones, LEG)
    if len(nulls) < max(_FEWEST_JOINTS, len(bones)) or (bones and not hold_limbs):
        return None
    if fbx_header(path).old_form:
        return _NULL_TYPE.sub(rb"\1Limb", content)
    # A top node stays an object, since the older importer drops a bone's scale.
    tops = set(_TOP_NODE.findall(content))
    return _NODE.sub(lambda node: node[0] if node[1] in tops else node[0][:-4] + b"Limb", content)
