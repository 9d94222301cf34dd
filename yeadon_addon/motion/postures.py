"""Finds from a character's take which way is up, and the pose in which it stands."""

from dataclasses import dataclass, field

import numpy as np

from ..character.mapping import BoneMapping, check_names, stands
from ..character.skeleton import Skeleton
from ..character.standing import StandingPose, standing_pose
from ..character.take import Take
from ..errors import Finding, Severity
from ..mechanics.arrays import Array
from ..mechanics.rotations import shortest_turn
from .up_axis import AXES, Up, axis_name, axis_named, find_up

_DERIVED = (
    "The rest pose does not stand, so a standing pose is derived from the bones and the frames."
)


@dataclass(frozen=True, eq=False)
class Posture:
    """The pose to measure, and any `turn` about the world's origin that sets the take upright."""

    standing: StandingPose = field(default_factory=StandingPose)
    turn: Array | None = None
    findings: tuple[Finding, ...] = ()


@dataclass(frozen=True, eq=False)
class UpChoice:
    """The `axis` that is up, such as "-Y", or None to find it. It is named in the frame `axes`."""

    axis: str | None = None
    axes: Array = field(default_factory=lambda: np.eye(3))


def posture_of(
    skeleton: Skeleton,
    mapping: BoneMapping,
    take: Take,
    choice: UpChoice | None,
    *,
    world_axes: Array,
    has_skin: bool,
) -> Posture:
    """Without a `choice` the character is not turned. `world_axes` are the skeleton's own."""
    check_names(skeleton, mapping)
    up, findings = Up(AXES["Z"]), []
    if choice is not None:
        if choice.axis is not None:
            up = Up(choice.axes @ axis_named(choice.axis))
        else:
            joints = {role: take.of([mapping[role]]).translation[:, 0] for role in mapping.bones}
            foot, head = skeleton.heads[mapping.numbers(skeleton, "foot_l", "head")]
            rest_axis = axis_name(world_axes @ (head - foot))
            up = find_up(joints, rest_axis if stands(skeleton, mapping) else None)
            findings += _up_findings(up, choice.axes)
    turn = shortest_turn(up.direction, AXES["Z"])
    standing = standing_pose(skeleton, mapping, take.turned(turn), has_skin=has_skin)
    if standing.scale != 1.0:
        message = f"The bones are posed at {standing.scale:.4g} times their size, and measured so."
        findings.append(Finding(Severity.NOTE, message))
    if standing.moves:
        findings.append(Finding(Severity.NOTE, _DERIVED))
    is_turned = not np.allclose(turn, np.eye(3), atol=1e-5)
    return Posture(standing, turn if is_turned else None, tuple(findings))


def _up_findings(up: Up, axes: Array) -> list[Finding]:
    found, expected = (axis_name(direction @ axes) for direction in (up.direction, AXES["Z"]))
    if found == expected:
        message = (
            f"The body neither stands nor rests on a floor at zero, so {expected} is only assumed "
            "to be up. If it is not, set --up."
        )
        return [] if up.is_certain else [Finding(Severity.WARNING, message)]
    message = (
        f"The up axis {'is' if up.is_certain else 'seems to be'} {found}, not {expected}, so the "
        f"character is turned upright. To keep it as it was, set --up to {expected}."
    )
    return [Finding(Severity.NOTE if up.is_certain else Severity.WARNING, message)]
