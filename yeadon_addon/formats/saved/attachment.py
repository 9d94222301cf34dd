"""How a body sits on a character, as the JSON text that a .blend file keeps."""

import json
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

import numpy as np

from ...character.mapping import BoneMapping
from ...character.standing import StandingPose
from ...errors import YeadonError
from ..mappings import mapping_from, mapping_record


@dataclass(frozen=True)
class Setup:
    """The user's choices. `shifts` are how far each ring was moved along its limb, in meters."""

    mapping: BoneMapping
    left_out: tuple[str, ...] = ()
    shifts: dict[str, float] = field(default_factory=dict)


@dataclass(frozen=True)
class Attachment:
    """The `setup` that the body was attached with, and what measuring found, in meters.

    `size` is the skeleton's, from the ankles to the shoulders: it tells when that has changed.
    """

    setup: Setup
    size: float
    centers: dict[str, tuple[float, float]]
    hand_rolls: tuple[float, float]
    standing: StandingPose = field(default_factory=StandingPose)


def setup_text(setup: Setup) -> str:
    record = mapping_record(setup.mapping) | {"left_out": setup.left_out, "shifts": setup.shifts}
    return json.dumps(record, separators=(",", ":"))


def attachment_text(attachment: Attachment) -> str:
    record = vars(attachment) | {"setup": json.loads(setup_text(attachment.setup))}
    record["standing"] = vars(attachment.standing)
    return json.dumps(record, separators=(",", ":"))


_DAMAGE = (ValueError, KeyError, TypeError, AttributeError)
_DAMAGED = "The character's stored settings are damaged. Detach its body and attach it again."


@lru_cache(maxsize=64)
def parse_setup(text: str) -> Setup:
    try:
        record = json.loads(text)
        shifts = {level: float(shift) for level, shift in record["shifts"].items()}
        return Setup(mapping_from(record), tuple(record["left_out"]), shifts)
    except _DAMAGE as error:
        raise YeadonError(_DAMAGED) from error


@lru_cache(maxsize=64)
def parse_attachment(text: str) -> Attachment:
    try:
        record = json.loads(text)
        left, right = record["hand_rolls"]
        setup = parse_setup(json.dumps(record["setup"]))
        return Attachment(
            setup,
            float(record["size"]),
            {level: (float(x), float(y)) for level, (x, y) in record["centers"].items()},
            (float(left), float(right)),
            _standing(record.get("standing", {}), setup.mapping),
        )
    except _DAMAGE as error:
        raise YeadonError(_DAMAGED) from error


def _standing(record: dict[str, Any], mapping: BoneMapping) -> StandingPose:
    moves = {
        role: tuple(
            map(tuple, np.reshape(record["moves"][role], (len(names), 7)).astype(float).tolist())
        )
        for role, names in (mapping.bones.items() if record.get("moves") else ())
    }
    return StandingPose(float(record.get("scale", 1.0)), moves)
