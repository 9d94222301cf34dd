"""Reads an attached character back, and refuses one that no longer fits its body."""

from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple
from zlib import crc32

import numpy as np
from bpy.types import Object, Scene

from ....body.body import Body
from ....character.layout import Layout, lay_out
from ....character.mapping import check_mapping
from ....character.placement import Placement, place
from ....errors import YeadonError
from ....formats.saved.attachment import Attachment, parse_attachment
from ...data import keys
from ...data.bulk import read_column
from ...data.storage import stored_definition
from ...data.units import meters_per_unit
from ..figure import Figure
from .bones import bone_unit, read_skeleton
from .setups import with_renamed_bones

_SIZE_TOLERANCE = 1e-3
_CENTER_TOLERANCE = 1e-4


class _State(NamedTuple):
    """All that a placement depends on. Overlays ask for the figure at every redraw."""

    armature: Object
    body: Body
    attachment: str
    unit: float
    bone_names: tuple[str, ...]
    bone_matrices: int  # their checksum


def figure(armature: Object, scene: Scene) -> Figure:
    body = stored_definition(armature).body
    placement = placement_of(armature, scene, body)
    # Generating a Rigify rig again makes the same bones anew, so the last check may not hold.
    if not armature.pose.bones[placement.bones[0]].get(keys.MASS):
        _check_properties.cache_clear()
    _check_properties(armature, placement)
    return Figure(**vars(placement), armature=armature, meters_per_unit=meters_per_unit(scene))


def stored_attachment(armature: Object) -> Attachment:
    attachment = parse_attachment(str(armature.get(keys.ATTACHMENT)))
    return replace(attachment, setup=with_renamed_bones(armature, attachment.setup))


def placement_of(armature: Object, scene: Scene, body: Body) -> Placement:
    bones: Any = armature.data.bones
    return _placement(
        _State(
            armature,
            body,
            str(armature.get(keys.ATTACHMENT)),
            # A turning object's scale wavers in single precision.
            float(f"{bone_unit(armature, scene):.6g}"),
            tuple(bones.keys()),
            crc32(read_column(bones, "matrix_local", 16).tobytes()),
        )
    )


def _layout(armature: Object, attachment: Attachment, unit: float) -> Layout:
    skeleton, mapping = read_skeleton(armature, unit), attachment.setup.mapping
    try:
        skeleton = attachment.standing.applied(skeleton, mapping, unit)
        check_mapping(skeleton, mapping)
    except YeadonError as error:
        raise YeadonError(
            f"The bones of {armature.name} have changed. Mend its mapping and attach again.",
            error.findings,
        ) from error
    layout = lay_out(skeleton, mapping, attachment.hand_rolls)
    if abs(layout.size / attachment.size - 1) > _SIZE_TOLERANCE:
        raise YeadonError(
            f"{armature.name} is {layout.size / attachment.size:.3f} times the size that it had "
            "when its body was attached. Give it that size back, or attach again."
        )
    return layout


@lru_cache(maxsize=32)
def _placement(state: _State) -> Placement:
    attachment = stored_attachment(state.armature)
    layout = _layout(state.armature, attachment, state.unit)
    return place(layout, state.body, attachment.centers)


@lru_cache(maxsize=32)
def _check_properties(armature: Object, placement: Placement) -> None:
    """The properties are in the bones' axes, so a new roll or joint makes them wrong."""
    inertias, bones = placement.inertias_in_bones, armature.pose.bones
    carrying = np.flatnonzero(inertias.mass)
    stored = [list(bones[placement.bones[link]].get(keys.COM, [np.inf] * 3)) for link in carrying]
    if not np.abs(stored - inertias.com[carrying]).max() < _CENTER_TOLERANCE:
        raise YeadonError(
            f"The bones of {armature.name} were edited since its body was attached. Use Rebuild."
        )
