"""Poses as named angles, and their translation from and to the `yeadon` package's 21."""

import reprlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from math import degrees, isclose, isfinite, pi

import numpy as np

from ..errors import Finding, Severity, YeadonError, suggestion
from ..mechanics.arrays import Array
from ..mechanics.transform import Transform
from ..mechanics.tree import Hinge, Joint, Tree
from .segments import FINEST_SEGMENTS

ORIENTATION = Joint(
    "orientation",
    (Hinge("somersault", (1, 0, 0)), Hinge("tilt", (0, 1, 0)), Hinge("twist", (0, 0, 1))),
)
_JOINTS = (ORIENTATION, *(segment.joint for segment in FINEST_SEGMENTS))
HINGES = {hinge.name: hinge for joint in _JOINTS for hinge in joint.hinges}
# In a file, a limb's angle without its side is for both.
BOTH_SIDES = {name[:-2]: (name, f"{name[:-2]}_r") for name in HINGES if name.endswith("_l")}

# The paper's foot continues the shank.
POINTED_FEET = {"ankle_dorsiflexion_l": -pi / 2, "ankle_dorsiflexion_r": -pi / 2}

# The package's angles all turn about +x, +y or +z, so each sign is that of our hinge's axis.
YEADON_ANGLES = {
    "somersault": "somersault",
    "tilt": "tilt",
    "twist": "twist",
    "PTsagittalFlexion": "lumbar_flexion",
    "PTbending": "lumbar_bending",
    "TCspinalTorsion": "thoracic_rotation",
    "TCsagittalSpinalFlexion": "thoracic_flexion",
    "CA1extension": "shoulder_flexion_l",
    "CA1adduction": "shoulder_abduction_l",
    "CA1rotation": "shoulder_rotation_l",
    "CB1extension": "shoulder_flexion_r",
    "CB1abduction": "shoulder_abduction_r",
    "CB1rotation": "shoulder_rotation_r",
    "A1A2extension": "elbow_flexion_l",
    "B1B2extension": "elbow_flexion_r",
    "PJ1extension": "hip_flexion_l",
    "PJ1adduction": "hip_abduction_l",
    "PK1extension": "hip_flexion_r",
    "PK1abduction": "hip_abduction_r",
    "J1J2flexion": "knee_flexion_l",
    "K1K2flexion": "knee_flexion_r",
}
_RANGE_TOLERANCE = 1e-6


@dataclass(frozen=True)
class Pose:
    """A body's joint angles. All zero is standing, palms forward.

    Attributes:
        angles: Radians by name; a missing one is zero, and an unknown one raises `YeadonError`.
            `somersault`, `tilt` and `twist` turn the whole body about the center of its hips.
    """

    angles: Mapping[str, float] = field(default_factory=dict)

    def __post_init__(self) -> None:
        _check(self.angles, HINGES)
        object.__setattr__(self, "angles", {name: float(a) for name, a in self.angles.items()})

    @classmethod
    def from_yeadon(cls, angles: Mapping[str, float]) -> "Pose":
        """The pose of the `yeadon` package's `angles` (radians by name), with pointed feet."""
        _check(angles, YEADON_ANGLES)
        ours = {YEADON_ANGLES[name]: angle for name, angle in angles.items()}
        return cls(POINTED_FEET | {name: _sign(name) * angle for name, angle in ours.items()})

    def to_yeadon(self) -> dict[str, float]:
        """The 21 angles that the `yeadon` package knows, in radians by its names."""
        return {theirs: _sign(ours) * self[ours] + 0.0 for theirs, ours in YEADON_ANGLES.items()}

    def __getitem__(self, name: str) -> float:
        if name not in self.angles:
            _check({name: 0.0}, HINGES)
        return self.angles.get(name, 0.0)

    @property
    def root(self) -> Transform:
        """The pelvis's frame in the body frame."""
        return Transform(ORIENTATION.rotation(self._vector(ORIENTATION.hinges)), np.zeros(3))

    def joint_angles(self, tree: Tree) -> Array:
        return self._vector(tree.hinges)

    def findings(self, tree: Tree) -> list[Finding]:
        """Warnings of angles outside their ranges, and of those that `tree` has no joint for."""
        available = {hinge.name for hinge in (*ORIENTATION.hinges, *tree.hinges)}
        messages = []
        for name, angle in self.angles.items():
            hinge = HINGES[name]
            if angle == 0 or isclose(angle, POINTED_FEET.get(name, 0.0), abs_tol=_RANGE_TOLERANCE):
                continue
            if name not in available:
                messages.append(
                    f"{name} is ignored: {len(tree.names)} segments have no such joint."
                )
            elif not hinge.lower - _RANGE_TOLERANCE <= angle <= hinge.upper + _RANGE_TOLERANCE:
                messages.append(
                    f"{name} is {degrees(angle):.0f}°, outside its range of "
                    f"{degrees(hinge.lower):g}° to {degrees(hinge.upper):g}°; it is used as given."
                )
        return [Finding(Severity.WARNING, message) for message in messages]

    def _vector(self, hinges: tuple[Hinge, ...]) -> Array:
        return np.array([self.angles.get(hinge.name, 0.0) for hinge in hinges])


def _sign(name: str) -> float:
    return sum(HINGES[name].axis)


def _check(angles: Mapping[str, float], known: Mapping[str, object]) -> None:
    if not hasattr(angles, "items"):
        raise YeadonError(f"The angles are {reprlib.repr(angles)}; expected radians by name.")
    for name, angle in angles.items():
        if name not in known:
            raise YeadonError(f"There is no angle named {name!r}.{suggestion(str(name), known)}")
        try:
            is_finite = isfinite(angle)
        except TypeError:
            is_finite = False
        if not is_finite:
            told = angle if isinstance(angle, float) else reprlib.repr(angle)
            raise YeadonError(f"The angle {name} is {told}; expected a finite number of radians.")
