"""A rig read back with none of the product's code for rigs."""

import bpy
import numpy as np

from yeadon_addon.mechanics.inertia import MassProperties


def properties_from_bones(armature, meters_per_unit=1.0):
    """The whole body from the documented custom properties alone, as a user's script would."""
    bpy.context.view_layer.update()
    parts = []
    for bone in armature.pose.bones:
        if "yeadon_mass" in bone:
            matrix = armature.matrix_world @ bone.matrix
            turn = np.array(matrix.to_3x3().normalized())
            (xx, yy, zz), (xy, xz, yz) = bone["yeadon_moments"], bone["yeadon_products"]
            tensor = turn @ [[xx, xy, xz], [xy, yy, yz], [xz, yz, zz]] @ turn.T
            center = np.array(matrix.translation) * meters_per_unit + turn @ list(
                bone["yeadon_com"]
            )
            parts.append((bone["yeadon_mass"], center, tensor))
    return MassProperties(*map(np.array, zip(*parts, strict=True))).combined()
