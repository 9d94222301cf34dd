"""The choices that an export offers."""

import os
from dataclasses import dataclass

from ..body.pose import Pose
from ..errors import YeadonError

CHOICES = {
    "colliders": ("mesh", "primitive"),
    "base": ("floating", "fixed"),
    "joints": ("auto", "ball", "hinge"),
    "profile": ("exact", "training"),
    "actuators": ("auto", "torque", "position"),
}


@dataclass(frozen=True)
class ExportOptions:
    """The choices of an export. An unknown choice raises `YeadonError`.

    Attributes:
        format: A format's name, such as "mjcf"; with None, the file's extension decides.
        colliders: "mesh" for the solids' own, or "primitive" for a capsule or box per body part.
        base: "floating", or "fixed" to weld the pelvis to the world.
        joints: A three-axis joint is one "ball" or three of "hinge"; "auto" lets the format choose.
        profile: "exact", or "training" for an MJCF model that is quick and stable under any action.
            That has colliders and joints of its own.
        actuators: In MJCF, "position" servos or, for training, "torque" motors; "auto" is
            motors for training and servos otherwise.
        into: An OpenSim model, of which a copy is written with the body's mass properties in it.
    """

    format: str | None = None
    colliders: str = "mesh"
    base: str = "floating"
    joints: str = "auto"
    profile: str = "exact"
    actuators: str = "auto"
    into: str | os.PathLike[str] | None = None

    def __post_init__(self) -> None:
        for option, choices in CHOICES.items():
            if getattr(self, option) not in choices:
                raise YeadonError(
                    f"The option {option} is {getattr(self, option)!r}; "
                    f"expected one of {', '.join(choices)}."
                )

    @property
    def is_training(self) -> bool:
        return self.profile == "training"

    @property
    def has_motors(self) -> bool:
        return self.is_training and self.actuators != "position"


@dataclass(frozen=True)
class FigureExport:
    """What to take from a figure: its own skeleton or the model's, a pose, and `frames` of motion.

    Without a `pose` or the `current_pose`, it starts on the first of the frames, or else standing.
    """

    own_skeleton: bool = False
    pose: Pose | None = None
    current_pose: bool = False
    frames: tuple[int, int] | None = None
    velocities: bool = False
