"""The mapping of a character's bones to roles, and the checks that it makes a humanoid."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise
from math import degrees

import numpy as np

from ..body.levels import SIDES
from ..errors import Finding, Severity, YeadonError, has_errors, suggestion
from ..mechanics.arrays import Array, across, unit
from .roles import ARM, CHAIN_ROLES, LEG, REQUIRED_ROLES, ROLES
from .skeleton import Skeleton

# What even a cartoon keeps to: a limb's lower part over its upper, and a limb over the trunk.
_LIMB_RATIOS = (0.4, 2.0)
_LIMBS_PER_TRUNK = (0.35, 4.5)
_SIDE_RATIO = 1.35
_STEEPEST_STOOP = 40.0
_SHORTEST_SHARE = 1e-3
_NECK_WIDTH = 0.2  # of the trunk's length
_BIPED_LEGS = 1.25  # times the trunk; those of dogs and cats are shorter
_UNUSABLE = "The bone mapping cannot be used:"


@dataclass(frozen=True)
class BoneMapping:
    """The bones' names by role. A role that is absent has no bone."""

    bones: Mapping[str, tuple[str, ...]]

    def __post_init__(self) -> None:
        for role, names in self.bones.items():
            if role not in ROLES:
                raise YeadonError(f"There is no role named {role!r}.{suggestion(role, ROLES)}")
            if len(names) > 1 and role not in CHAIN_ROLES:
                raise YeadonError(f"The role {role} takes one bone, but has {len(names)}.")
        ordered = {role: tuple(self.bones[role]) for role in ROLES if self.bones.get(role)}
        object.__setattr__(self, "bones", ordered)

    def __contains__(self, role: str) -> bool:
        return role in self.bones

    def __getitem__(self, role: str) -> str:
        return self.bones[role][0]

    @property
    def missing(self) -> list[str]:
        return [role for role in REQUIRED_ROLES if role not in self]

    def numbers(self, skeleton: Skeleton, *roles: str) -> list[int]:
        """The skeleton's numbers of all bones in these roles."""
        return [skeleton.index[name] for role in roles for name in self.bones.get(role, ())]


def check_mapping(skeleton: Skeleton, mapping: BoneMapping) -> list[Finding]:
    """The warnings on a mapping. Raises `YeadonError` if no body can be placed by it."""
    findings = mapping_findings(skeleton, mapping)
    if has_errors(findings):
        raise YeadonError(_UNUSABLE, findings)
    return findings


def check_names(skeleton: Skeleton, mapping: BoneMapping) -> None:
    """Raises `YeadonError` unless each required role has a bone of its own."""
    if errors := [Finding(Severity.ERROR, text) for text in _unusable(skeleton, mapping)]:
        raise YeadonError(_UNUSABLE, errors)


def mapping_findings(
    skeleton: Skeleton, mapping: BoneMapping, *, may_stoop: bool = False
) -> list[Finding]:
    """Errors where the mapping cannot be used, or else warnings where it is not human.

    With `may_stoop` the skeleton is in a pose of its take, in which a biped need not stand.
    """
    errors = list(_unusable(skeleton, mapping)) or list(_degenerate(skeleton, mapping))
    if errors:
        return [Finding(Severity.ERROR, message) for message in errors]
    warnings = *_implausible(skeleton, mapping), *_misposed(skeleton, mapping, may_stoop)
    return [Finding(Severity.WARNING, message) for message in warnings]


def stands(skeleton: Skeleton, mapping: BoneMapping) -> bool:
    return not any(_degenerate(skeleton, mapping)) and not any(_misposed(skeleton, mapping, False))


def is_biped(skeleton: Skeleton, mapping: BoneMapping) -> bool:
    leg = pairwise(mapping.numbers(skeleton, *(kind + "_l" for kind in LEG)))
    trunk = _middle(skeleton, mapping, "upper_arm") - _middle(skeleton, mapping, "thigh")
    return bool(sum(skeleton.distance(*pair) for pair in leg) > _BIPED_LEGS * np.linalg.norm(trunk))


def is_limb(skeleton: Skeleton, bones: list[int]) -> bool:
    """Whether three joints are spaced as those of an arm or a leg."""
    upper, lower = (skeleton.distance(*pair) for pair in pairwise(bones))
    return _LIMB_RATIOS[0] * upper < lower < _LIMB_RATIOS[1] * upper


def _unusable(skeleton: Skeleton, mapping: BoneMapping) -> Iterator[str]:
    if mapping.missing:
        yield f"No bone is mapped to {', '.join(mapping.missing)}."
    roles: dict[str, str] = {}
    for role, names in mapping.bones.items():
        for name in names:
            if name not in skeleton.index:
                yield f"{role}: there is no bone named {name!r}.{suggestion(name, skeleton.names)}"
            elif name in roles:
                yield f"The bone {name!r} is mapped to both {roles[name]} and {role}."
            roles[name] = role


def _degenerate(skeleton: Skeleton, mapping: BoneMapping) -> Iterator[str]:
    size = np.ptp(skeleton.heads[mapping.numbers(skeleton, *REQUIRED_ROLES)], axis=0).max()
    pairs = [
        *((a + side, b + side) for limb in (ARM, LEG) for a, b in pairwise(limb) for side in SIDES),
        ("thigh_l", "thigh_r"),
        ("upper_arm_l", "upper_arm_r"),
    ]
    for first, second in pairs:
        if skeleton.distance(*mapping.numbers(skeleton, first, second)) <= _SHORTEST_SHARE * size:
            yield f"The bones of {first} and {second} start at the same point."
    trunk = _middle(skeleton, mapping, "upper_arm") - _middle(skeleton, mapping, "thigh")
    span = np.subtract(*skeleton.heads[mapping.numbers(skeleton, "thigh_l", "thigh_r")])
    if np.linalg.norm(np.cross(trunk, unit(span))) <= _SHORTEST_SHARE * size:
        yield "The shoulders are in line with the hips, which leaves no trunk."


def _implausible(skeleton: Skeleton, mapping: BoneMapping) -> Iterator[str]:
    hips, shoulders = _middle(skeleton, mapping, "thigh"), _middle(skeleton, mapping, "upper_arm")
    trunk = float(np.linalg.norm(shoulders - hips))
    for label, kinds in ("arm", ARM), ("leg", LEG):
        lengths = []
        for side in SIDES:
            bones = mapping.numbers(skeleton, *(kind + side for kind in kinds))
            lengths.append(sum(skeleton.distance(*pair) for pair in pairwise(bones)))
            if not is_limb(skeleton, bones):
                names = ", ".join(skeleton.names[bone] for bone in bones)
                yield f"The bones {names} are not spaced like the joints of a human {label}."
        if max(lengths) > _SIDE_RATIO * min(lengths):
            yield f"One {label} is {max(lengths) / min(lengths):.1f} times as long as the other."
        if not _LIMBS_PER_TRUNK[0] < lengths[0] / trunk < _LIMBS_PER_TRUNK[1]:
            yield f"The {label}s are {lengths[0] / trunk:.1f} times as long as the trunk."


def _misposed(skeleton: Skeleton, mapping: BoneMapping, may_stoop: bool) -> Iterator[str]:
    hips, shoulders = _middle(skeleton, mapping, "thigh"), _middle(skeleton, mapping, "upper_arm")
    trunk, up = float(np.linalg.norm(shoulders - hips)), unit(shoulders - hips)
    stoop = degrees(np.arccos(np.clip(up @ unit(hips - _middle(skeleton, mapping, "foot")), -1, 1)))
    if stoop > _STEEPEST_STOOP and not (may_stoop and is_biped(skeleton, mapping)):
        yield f"At rest the trunk is {stoop:.0f}° from the line of the legs, so it does not stand."
    if (skeleton.heads[skeleton.index[mapping["head"]]] - hips) @ up < 0.8 * trunk:
        yield f"The head's bone, {mapping['head']}, is below the shoulders."
    hip_span, shoulder_span = (
        np.subtract(*skeleton.heads[mapping.numbers(skeleton, kind + "_l", kind + "_r")])
        for kind in ("thigh", "upper_arm")
    )
    if np.linalg.norm(across(shoulder_span, up)) < _NECK_WIDTH * trunk:
        yield "The shoulders are narrower than a neck, so the skeleton is likely misread."
    if hip_span @ shoulder_span <= 0:
        yield "The left arm and the left leg are on opposite sides."


def _middle(skeleton: Skeleton, mapping: BoneMapping, kind: str) -> Array:
    return skeleton.heads[mapping.numbers(skeleton, kind + "_l", kind + "_r")].mean(axis=0)
