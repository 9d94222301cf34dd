"""The joint ranges as Limit Rotation constraints."""

from typing import Any

import numpy as np
from bpy.types import Object

from ....body.body import Body
from .bones import EULER_ORDER, bones_in_segments

CONSTRAINT_NAME = "Yeadon joint limits"
_SAME_ANGLE = 1e-5


def set_limits(armature: Object, body: Body, bones: tuple[str, ...], enabled: bool) -> None:
    """Add or remove our constraints. One that is there already stays as the user has tuned it."""
    for index, name in enumerate(bones):
        constraints = armature.pose.bones[name].constraints
        present: Any = constraints.get(CONSTRAINT_NAME)
        if present is not None and not enabled:
            constraints.remove(present)
        elif present is None and enabled and body.tree.joints[index].hinges:
            constraint = constraints.new("LIMIT_ROTATION")
            for field, value in _settings(body, index).items():
                setattr(constraint, field, value)


def is_plain_limit(constraint: Any, body: Body, index: int) -> bool:
    """Whether it is our constraint for that segment, as we made it."""
    return all(
        abs(getattr(constraint, field) - value) < _SAME_ANGLE
        if isinstance(value, float)
        else getattr(constraint, field, None) == value
        for field, value in _settings(body, index).items()
    )


def _settings(body: Body, index: int) -> dict[str, Any]:
    settings: dict[str, Any] = {
        "name": CONSTRAINT_NAME,
        "enabled": True,
        "influence": 1.0,
        "owner_space": "LOCAL",
        "euler_order": EULER_ORDER,
        "use_transform_limit": True,
    }
    for axis in "xyz":  # one without a hinge is held at zero
        settings |= {f"use_limit_{axis}": True, f"min_{axis}": 0.0, f"max_{axis}": 0.0}
    for hinge in body.tree.joints[index].hinges:
        in_bone = np.array(hinge.axis) @ bones_in_segments(body.options.segments).rotation[index]
        nearest = int(np.abs(in_bone).argmax())
        lower, upper = sorted(in_bone[nearest] * np.array([hinge.lower, hinge.upper]))
        settings |= {f"min_{'xyz'[nearest]}": lower, f"max_{'xyz'[nearest]}": upper}
    return settings
