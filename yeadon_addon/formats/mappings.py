"""Bone mapping files: JSON that names the bone, or the bones, of each role."""

import json
from pathlib import Path
from typing import Any

from ..character.mapping import BoneMapping
from ..character.roles import CHAIN_ROLES, ROLES
from ..errors import Finding, Severity, YeadonError, suggestion
from .entries import VERSION_KEY
from .json_text import JsonObject, read_json
from .output import write_file
from .text import FilePath, quoted

FORMAT_VERSION = 1


def mapping_record(mapping: BoneMapping) -> dict[str, Any]:
    """The mapping as JSON data. A role without a bone is null, to be completed by hand."""
    listed = ((role, list(mapping.bones.get(role, ()))) for role in ROLES)
    bones = {r: names if r in CHAIN_ROLES else next(iter(names), None) for r, names in listed}
    return {VERSION_KEY: FORMAT_VERSION, "bones": bones}


def mapping_from(record: dict[str, Any]) -> BoneMapping:
    return BoneMapping({role: _names(value) for role, value in record["bones"].items()})


def write_mapping(path: FilePath, mapping: BoneMapping) -> Path:
    text = json.dumps(mapping_record(mapping), indent=2, ensure_ascii=False)
    return write_file(path, text + "\n")


def read_mapping(path: FilePath) -> BoneMapping:
    record = read_json(path)
    if not isinstance(record, JsonObject) or not isinstance(record.get("bones"), JsonObject):
        raise YeadonError(f'{path} is not a bone mapping: expected an object with "bones".')
    version = record.get(VERSION_KEY, FORMAT_VERSION)
    if version not in (FORMAT_VERSION, str(FORMAT_VERSION)):
        raise YeadonError(
            f"{path} is in format {quoted(str(version))}, and this Yeadon Rig reads "
            f"{FORMAT_VERSION}. Update the add-on."
        )
    bones: dict[str, tuple[str, ...]] = {}
    errors = []
    for key, value, line in record["bones"].members:
        role = key.strip().lower()
        if problem := _problem(role, value, bones):
            errors.append(Finding(Severity.ERROR, problem, line=line))
        else:
            bones[role] = _names(value)
    if errors:
        raise YeadonError(f"{path} is not a usable bone mapping:", errors)
    return BoneMapping(bones)


def _names(value: Any) -> tuple[str, ...]:
    return tuple(name for name in (value if isinstance(value, list) else [value]) if name)


def _problem(role: str, value: Any, earlier: dict[str, tuple[str, ...]]) -> str | None:
    if role not in ROLES:
        return f"{quoted(role)} is not a role.{suggestion(role, ROLES)}"
    listed = value if isinstance(value, list) else [value]
    if not all(name is None or isinstance(name, str) for name in listed):
        return f"{role} must be a bone's name in quotes, or null."
    if len(_names(value)) > 1 and role not in CHAIN_ROLES:
        return f"{role} takes one bone, but has {len(listed)}."
    if earlier.get(role, _names(value)) != _names(value):
        return f"{role} is given twice, with different bones."
    return None
