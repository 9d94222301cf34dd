"""Keeps the volumes of a character's tail, wings and the like, which have the body's density."""

import json
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from bpy.types import Object

from ....body.body import Body
from ....character.appendages import Appendage
from ....errors import Finding, Severity, YeadonError
from ....mechanics.inertia import MassProperties
from ...data import keys
from ...data.copies import original_bones


def store_appendages(armature: Object, appendages: Sequence[Appendage]) -> None:
    rows = {
        bone: [float(part.mass), *part.com.tolist(), *part.inertia.ravel().tolist()]
        for appendage in appendages
        for bone, part in appendage.parts.items()
    }
    armature.pop(keys.APPENDAGES, None)
    if rows:
        armature[keys.APPENDAGES] = json.dumps(rows, separators=(",", ":"))


def appendage_inertias(armature: Object, body: Body) -> dict[str, MassProperties]:
    """By bone, in its frame. A bone that was deleted has taken its mass with it."""
    if not (text := armature.get(keys.APPENDAGES)):
        return {}
    renamed, density = original_bones(armature, keys.MAPPED_AS), mean_density(body)
    return {
        name: MassProperties(density * part.mass, part.com, density * part.inertia)
        for bone, part in _parsed(str(text)).items()
        if (name := renamed.get(bone, bone)) in armature.pose.bones
    }


def mean_density(body: Body) -> float:
    return float(body.mass / (body.solids.mass / body.densities).sum())


def appendage_findings(appendages: Sequence[Appendage], body: Body) -> list[Finding]:
    density = mean_density(body)
    flesh = [f"{one.root} ({density * one.volume:.3g} kg)" for one in appendages if one.parts]
    cloth = [one.root for one in appendages if not one.parts]
    remarks = (
        (
            flesh,
            "These bones and their children carry the mass of their own skin's volume, on top of "
            f"the body's {body.mass:.1f} kg: {{}}. If one is not flesh, leave it out "
            "(--leave-out).",
        ),
        (cloth, "The skin on these bones is taken for hair or cloth, and has no mass: {}."),
    )
    return [
        Finding(Severity.NOTE, text.format(", ".join(names))) for names, text in remarks if names
    ]


@lru_cache(maxsize=16)
def _parsed(text: str) -> dict[str, MassProperties]:
    try:
        rows = {bone: np.array(row, dtype=float) for bone, row in json.loads(text).items()}
        return {
            bone: MassProperties(np.asarray(row[0]), row[1:4], row[4:].reshape(3, 3))
            for bone, row in rows.items()
        }
    except (ValueError, TypeError, AttributeError, IndexError) as error:
        raise YeadonError("The character's stored appendages are damaged. Attach again.") from error
