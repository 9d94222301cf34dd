"""The joint ranges as Limit Rotation constraints."""

from typing import Any

import numpy as np
from bpy.types import Object

from ....body.body import Body
from ....mechanics.arrays import Array
from ....mechanics.tree import Joint
from .bones import EULER_ORDER, bones_in_segments

CONSTRAINT_NAME = "Yeadon joint limits"


def set_limits(armature: Object, body: Body, bones: tuple[str, ...], enabled: bool) -> None:
    """Add or remove our constraints. One that is there already stays as the user has tuned it."""
    bone_axes = bones_in_segments(body.options.segments).rotation
    for joint, name, axes in zip(body.tree.joints, bones, bone_axes, strict=True):
        constraints = armature.pose.bones[name].constraints
        present: Any = constraints.get(CONSTRAINT_NAME)
        if present is not None and not enabled:
            constraints.remove(present)
        elif present is None and enabled and joint.hinges:
            _limit(constraints.new("LIMIT_ROTATION"), joint, axes)


def _limit(constraint: Any, joint: Joint, bone_axes: Array) -> None:
    constraint.name = CONSTRAINT_NAME
    constraint.owner_space = "LOCAL"
    constraint.euler_order = EULER_ORDER
    constraint.use_transform_limit = True
    # An axis without a hinge is held at zero.
    constraint.use_limit_x = constraint.use_limit_y = constraint.use_limit_z = True
    for hinge in joint.hinges:
        in_bone = np.array(hinge.axis) @ bone_axes
        index = int(np.abs(in_bone).argmax())
        lower, upper = sorted(in_bone[index] * np.array([hinge.lower, hinge.upper]))
        setattr(constraint, f"min_{'xyz'[index]}", lower)
        setattr(constraint, f"max_{'xyz'[index]}", upper)
