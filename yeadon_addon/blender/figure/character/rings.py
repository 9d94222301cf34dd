"""The measuring rings, as curves on a character's bones that slide along their limbs."""

from dataclasses import replace
from typing import Any

import bpy
import numpy as np
from bpy.types import Context, Object

from ....body.levels import PARTS
from ....body.solids import SOLID_INDEX
from ....character.measuring import Ring
from ....character.sizing import Sizing
from ....formats.saved.attachment import Setup
from ....mechanics.transform import Transform
from ...data import keys
from ...data.followers import follow, link_beside, make_data_own, new_follower, tagged_children
from ...data.materials import plain_material
from ...data.matrices import to_matrix
from ...data.storage import stored_definition
from .bones import bone_unit
from .reading import placement_of

_MATERIALS = {
    True: ("Yeadon ring", (0.1, 0.9, 0.65)),
    False: ("Yeadon estimated ring", (1.0, 0.55, 0.1)),
}
_THICKNESS = 0.0035  # of the layout's size


def shape_rings(context: Context, armature: Object, sizing: Sizing) -> None:
    """Make or reshape every ring, at rest where its tape lay."""
    unit, layout = bone_unit(armature, context.scene), sizing.layout
    placement = placement_of(armature, context.scene, stored_definition(armature).body)
    existing = tagged_children(armature, keys.RING)
    for ring in sizing.scan.rings:
        target = existing.get(ring.level) or _new_ring(armature, ring.level)
        center = ring.points.mean(axis=0)
        _shape(target, ring, (ring.points - center) / unit, _THICKNESS * layout.size / unit)
        solid = SOLID_INDEX[f"{ring.level[1]}{max(int(ring.level[2]), 1)}"]
        bone = placement.bones[placement.subject.solid_links[solid]]
        frame = layout.spans[ring.span].frame @ Transform.of(translation=center)
        in_bone = layout.skeleton.frames[layout.skeleton.index[bone]].inverse() @ frame
        follow(target, armature, bone, to_matrix(in_bone, unit))
        target.location = (0.0, 0.0, 0.0)


def with_moved_rings(context: Context, armature: Object, setup: Setup) -> Setup:
    """The setup, with each level shifted as far as the user has moved its ring."""
    unit, shifts = bone_unit(armature, context.scene), dict(setup.shifts)
    for level, ring in tagged_children(armature, keys.RING).items():
        if ring.location.z:
            moved = PARTS[level[1]].direction * ring.location.z * unit
            shifts[level] = shifts.get(level, 0.0) + moved
    return replace(setup, shifts=shifts)


def _new_ring(armature: Object, level: str) -> Object:
    name = f"{level} {PARTS[level[1]].landmarks[int(level[2])]}"
    ring = new_follower(armature, name, bpy.data.curves.new(name, "CURVE"), keys.RING, level)
    link_beside(armature, [ring])
    ring.lock_location = (True, True, False)
    ring.hide_render = True
    ring.show_in_front = True  # or a click would mostly hit the skin
    return ring


def _shape(target: Object, ring: Ring, points: Any, radius: float) -> None:
    make_data_own(target)
    curve: Any = target.data
    curve.dimensions = "3D"
    curve.bevel_depth, curve.bevel_resolution = radius, 1
    curve.splines.clear()
    spline = curve.splines.new("POLY")
    spline.use_cyclic_u = True
    spline.points.add(len(points) - 1)
    spline.points.foreach_set("co", np.pad(points, ((0, 0), (0, 1)), constant_values=1.0).ravel())
    material = plain_material(*_MATERIALS[ring.is_measured])
    material[keys.RING] = True
    curve.materials.clear()
    curve.materials.append(material)
    target.color = material.diffuse_color
