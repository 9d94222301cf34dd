"""Shows the massless soles. They are curves, so that every mesh of a rig is a solid with mass."""

from math import pi
from typing import Any

import bpy
from bpy.types import Object

from ....body import naming
from ....body.colors import SOLE_COLOR
from ....character.placement import Placement
from ....geometry.shapes import BoxCollider
from ....mechanics.rotations import about_axis
from ....mechanics.transform import Transform
from ...data import keys
from ...data.followers import (
    follow,
    link_beside,
    make_data_own,
    new_follower,
    remove_follower,
    tagged_children,
)
from ...data.materials import plain_material
from ...data.matrices import to_matrix

# A flat curve is extruded along its z, and a sole is thick along its segment's y.
_CURVE_AXES = about_axis((1, 0, 0), -pi / 2).round()
_CORNERS = ((-1, -1), (1, -1), (1, 1), (-1, 1))


def shape_soles(armature: Object, placement: Placement, meters_per_unit: float) -> None:
    unused = tagged_children(armature, keys.SOLE)
    body = placement.subject.body
    for sole in placement.subject.soles:
        index = body.tree.index(sole.name)
        target = unused.pop(sole.name, None)
        if target is None:
            name = naming.sole_name(body.segments[index])
            target = new_follower(armature, name, _new_slab(name), keys.SOLE, sole.name)
            link_beside(armature, [target])
        make_data_own(target)
        _size_slab(target.data, sole, meters_per_unit)
        in_bone = placement.links_in_bones[index] @ Transform.of(_CURVE_AXES, sole.center)
        follow(target, armature, placement.bones[index], to_matrix(in_bone, meters_per_unit))
    for target in unused.values():
        remove_follower(target, keys.SOLE)


def _new_slab(name: str) -> Any:
    curve: Any = bpy.data.curves.new(name, "CURVE")
    curve.dimensions = "2D"
    curve.fill_mode = "BOTH"
    curve.materials.append(plain_material("Yeadon sole", SOLE_COLOR))
    spline = curve.splines.new("POLY")
    spline.points.add(len(_CORNERS) - 1)
    spline.use_cyclic_u = True
    spline.use_smooth = False
    return curve


def _size_slab(curve: Any, sole: BoxCollider, meters_per_unit: float) -> None:
    width, thickness, length = (half / meters_per_unit for half in sole.half_size)
    curve.extrude = thickness
    for point, (across, along) in zip(curve.splines[0].points, _CORNERS, strict=False):
        point.co = (across * width, along * length, 0.0, 1.0)
