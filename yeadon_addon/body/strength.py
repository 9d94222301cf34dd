"""The greatest torque that each joint can hold, by the names of `body.joints`.

The figures are the peak isometric torques of the whole-body "Gymnast" set in the muscle add-on of
the Rigid Body Dynamics Library (Millard 2016), which scales several studies to one elite gymnast.
What that set lacks is assumed, and marked so. docs/analysis.md has the sources.
"""

from typing import NamedTuple

_ATHLETE_MASS = 69.6
_ATHLETE_STATURE = 1.732


class Strength(NamedTuple):
    """A hinge's peak torques in N·m, toward negative angles and toward positive ones."""

    negative: float
    positive: float
    assumed: bool = False


_SPINE = {
    "flexion": Strength(687.9, 211.7),
    "bending": Strength(211.7, 211.7, assumed=True),  # as flexion
    "rotation": Strength(105.8, 105.8, assumed=True),  # half of flexion
}
STRENGTHS: dict[str, Strength] = {
    **{f"{joint}_{name}": row for joint in ("lumbar", "thoracic") for name, row in _SPINE.items()},
    "neck_flexion": Strength(60.0, 30.0, assumed=True),
    "neck_bending": Strength(40.0, 40.0, assumed=True),
    "neck_rotation": Strength(15.0, 15.0, assumed=True),
    "shoulder_flexion": Strength(127.4, 91.1),
    "shoulder_abduction": Strength(128.5, 94.7, assumed=True),  # as with the arm level
    "shoulder_rotation": Strength(43.6, 50.5),
    "elbow_flexion": Strength(69.9, 101.4),
    "elbow_pronation": Strength(13.5, 13.0),
    "wrist_flexion": Strength(15.6, 39.2),
    "wrist_abduction": Strength(31.4, 23.8),
    "knuckles_flexion": Strength(2.5, 4.7, assumed=True),
    "hip_flexion": Strength(175.7, 157.3),
    "hip_abduction": Strength(157.3, 157.3, assumed=True),  # as flexion
    "hip_rotation": Strength(78.6, 78.6, assumed=True),  # half of flexion
    "knee_flexion": Strength(285.6, 98.8),
    "ankle_dorsiflexion": Strength(127.6, 44.3),
    "ankle_abduction": Strength(127.6, 127.6, assumed=True),  # as plantar flexion
    "ankle_inversion": Strength(127.6, 127.6, assumed=True),
    "ball_extension": Strength(11.8, 5.9, assumed=True),
}


def torque_limits(
    hinge: str, mass: float, stature: float, strength: float = 1.0
) -> tuple[float, float]:
    """The least and greatest torque (N·m) about a hinge such as "knee_flexion_l".

    They grow with mass times stature; a `strength` of 1 is an elite athlete of that size.
    """
    row = STRENGTHS[hinge.removesuffix("_l").removesuffix("_r")]
    scale = strength * mass * stature / (_ATHLETE_MASS * _ATHLETE_STATURE)
    return -scale * row.negative, scale * row.positive
