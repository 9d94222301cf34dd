"""A format's joints, and the way between its named coordinates and the segments' frames.

Segment frames are the subject's links', in Blender's world: z up, the floor at zero, in
meters. Link frames have the same origins, and in the zero pose the axes of the format's world.
Leading axes count frames.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate

import numpy as np

from ..body.joints import MOVEMENTS
from ..body.subject import Subject
from ..mechanics import kinematics
from ..mechanics.arrays import Array, transposed
from ..mechanics.rotations import continuous_quaternions, from_quaternion, to_quaternion
from ..mechanics.transform import Transform
from ..mechanics.tree import Hinge, Joint, Tree
from .conventions import Conventions, Turn
from .joints import as_euler_angles, centered_angles, engine_joint, in_axes, joint_kind, unwrapped
from .options import ExportOptions

ROOT_POSITION = ("pelvis_tx", "pelvis_ty", "pelvis_tz")
# In Blender's axes. With the heading first and the pitch last, only lying on one side locks them.
_ROOT_ANGLES = Joint(
    "pelvis",
    (
        Hinge("pelvis_heading", (0.0, 0.0, 1.0)),
        Hinge("pelvis_roll", (0.0, -1.0, 0.0)),
        Hinge("pelvis_pitch", (1.0, 0.0, 0.0)),
    ),
)


@dataclass(frozen=True, eq=False)
class Articulation:
    """`tree` has a link for each segment, in link frames; `balls` index those on ball joints.

    `link_axes` (links, 3, 3) are the links' axes in their segments' frames. `fixed_base` is where
    the pelvis is welded in the format's world, unless it floats.
    """

    conventions: Conventions
    tree: Tree
    balls: frozenset[int]
    link_axes: Array
    fixed_base: Transform | None = None

    @cached_property
    def turns(self) -> tuple[Joint, ...]:
        """Each link's joint, the root's too. One without hinges is a quaternion, if it moves."""
        root = Joint(_ROOT_ANGLES.name)
        if self.conventions.root is Turn.ANGLES and self.fixed_base is None:
            root = in_axes(_ROOT_ANGLES, self.conventions.axes.from_blender)
        quaternions = self.balls if self.conventions.ball is Turn.QUATERNION else frozenset()
        return root, *(
            Joint(joint.name) if link in quaternions else joint
            for link, joint in enumerate(self.tree.joints[1:], start=1)
        )

    @cached_property
    def link_coordinates(self) -> tuple[tuple[str, ...], ...]:
        """The names of each link's coordinates. The root's start with its position."""
        root, *others = map(_turn_names, self.turns)
        return (*ROOT_POSITION, *root) if self.fixed_base is None else (), *others

    @cached_property
    def names(self) -> tuple[str, ...]:
        """The names of all coordinates, which are in meters and radians. Quaternions are wxyz."""
        return tuple(name for names in self.link_coordinates for name in names)

    @cached_property
    def slices(self) -> tuple[slice, ...]:
        """Each link's part of a vector of coordinates."""
        ends = list(accumulate(map(len, self.link_coordinates)))
        return tuple(map(slice, [0, *ends], ends))

    def coordinates(self, segment_frames: Transform) -> Array:
        """(..., names) from frames (..., links); a joint with too few axes turns as near as it can.

        Each frame stands alone: from one to the next, angles may wrap and quaternions change sign.
        """
        frames = self.to_links(segment_frames)
        rotations = kinematics.rotations_between(self.tree, frames)
        rotations[..., 0, :, :] = frames.rotation[..., 0, :, :]
        parts = [_turn_values(turn, rotations[..., i, :, :]) for i, turn in enumerate(self.turns)]
        root = [frames.translation[..., 0, :], parts[0]] if self.fixed_base is None else []
        return np.concatenate([*root, *parts[1:]], axis=-1)

    def continuous_coordinates(self, segment_frames: Transform) -> Array:
        """As `coordinates` of frames (frames, links), but without jumps from frame to frame."""
        coordinates = self.coordinates(segment_frames)
        for joint, values in self.turn_columns(coordinates):
            values[:] = unwrapped(joint, values) if joint.hinges else continuous_quaternions(values)
        return coordinates

    def turn_columns(self, coordinates: Array) -> list[tuple[Joint, Array]]:
        """Each joint that turns, with a view of its angles or its quaternion."""
        return [
            (joint, coordinates[:, part][:, -(len(joint.hinges) or 4) :])
            for joint, part in zip(self.turns, self.slices, strict=True)
            if part.stop > part.start
        ]

    def link_frames(self, coordinates: Array) -> Transform:
        """The links' frames (..., links) in the format's world, at `coordinates` (..., names)."""
        root, *others = (coordinates[..., part] for part in self.slices)
        base = self.fixed_base or Transform(_rotation(self.turns[0], root[..., 3:]), root[..., :3])
        turns = list(map(_rotation, self.turns[1:], others))
        still = np.broadcast_to(np.eye(3), turns[0].shape)
        return kinematics.link_frames(self.tree, np.stack([still, *turns], axis=-3), base)

    def segment_frames(self, coordinates: Array) -> Transform:
        """The inverse of `coordinates`."""
        return self.to_segments(self.link_frames(coordinates))

    def to_links(self, segment_frames: Transform) -> Transform:
        return self._world @ segment_frames @ Transform.of(self.link_axes)

    def to_segments(self, link_frames: Transform) -> Transform:
        return self._world.inverse() @ link_frames @ Transform.of(transposed(self.link_axes))

    @property
    def _world(self) -> Transform:
        return Transform.of(self.conventions.axes.from_blender)


def articulate(subject: Subject, conventions: Conventions, options: ExportOptions) -> Articulation:
    """A subject's links in a format, with a floating base that a description may weld."""
    source = subject.tree
    zero = kinematics.link_frames(source, np.eye(3))
    standing = Transform.of(conventions.axes.from_blender) @ zero
    balls = _balls(source, conventions, "hinge" if options.is_training else options.joints)
    joints = []
    for link, anatomical in enumerate(source.joints):
        joint = in_axes(engine_joint(anatomical), standing.rotation[link])
        by_angles = link in balls and conventions.ball is Turn.ANGLES
        joints.append(as_euler_angles(joint) if by_angles else joint)
    offsets = standing.translation - standing.translation[np.maximum(source.parents, 0)]
    tree = replace(
        source,
        joints=tuple(joints),
        rest=Transform.of(translation=offsets),
        inertias=source.inertias.transformed(Transform.of(standing.rotation)),
    )
    return Articulation(conventions, tree, balls, transposed(standing.rotation))


def _balls(tree: Tree, conventions: Conventions, choice: str) -> frozenset[int]:
    if conventions.ball is None:
        return frozenset()
    shoulders = conventions.ball_shoulders if choice == "auto" else not conventions.hinge_shoulders
    return frozenset(
        link
        for link, joint in enumerate(tree.joints)
        if (choice == "ball" and len(MOVEMENTS[joint_kind(joint)]) == 3)
        or (shoulders and joint.name.startswith("shoulder"))
    )


def _turn_names(turn: Joint) -> tuple[str, ...]:
    return tuple(hinge.name for hinge in turn.hinges) or tuple(f"{turn.name}_q{x}" for x in "wxyz")


def _turn_values(turn: Joint, rotation: Array) -> Array:
    return centered_angles(turn, rotation) if turn.hinges else to_quaternion(rotation)


def _rotation(turn: Joint, values: Array) -> Array:
    return turn.rotation(values) if turn.hinges else from_quaternion(values)
