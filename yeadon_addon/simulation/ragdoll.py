"""A tree as uniform boxes on joints with three limited Euler angles, which is all Bullet takes."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..mechanics import kinematics
from ..mechanics.arrays import Array, IntArray, transposed
from ..mechanics.inertia import MassProperties, grouped, principal_spreads
from ..mechanics.rotations import about_axis
from ..mechanics.transform import Transform
from ..mechanics.tree import Hinge, Joint, Tree
from .joints import centered_angles

# Half of a range. Bullet's outer angles wrap at 180°, and its middle one locks at 90°.
_WIDEST = np.radians((140.0, 85.0, 140.0))
_LOCKED = tuple(Hinge("", axis, 0.0, 0.0) for axis in ((1, 0, 0), (0, 1, 0), (0, 0, 1)))
_DECIMALS = 5  # of an angle that comes from single precision


@dataclass(frozen=True, eq=False)
class BoxJoint:
    """Turns about x, then y, then z of a frame that both boxes carry, between the two limits."""

    in_parent: Transform
    in_child: Transform
    lower: Array
    upper: Array


@dataclass(frozen=True, eq=False)
class Boxes:
    """Box i is the link `heads[i]` and those welded to it; `owners` give each link's box.

    `in_heads` place the boxes, which are centered and have the edge lengths `sizes`. `joints[i]`
    joins box i + 1 to `parents[i + 1]`.
    """

    heads: IntArray
    owners: IntArray
    parents: tuple[int, ...]
    masses: Array
    sizes: Array
    in_heads: Transform
    joints: tuple[BoxJoint, ...]

    def frames(self, link_frames: Transform) -> Transform:
        return link_frames[..., self.heads] @ self.in_heads

    def at_zero(self, root: Transform) -> Transform:
        """The boxes' frames with all of their joints' angles at zero."""
        frames = [root]
        for parent, joint in zip(self.parents[1:], self.joints, strict=True):
            frames.append(frames[parent] @ joint.in_parent @ joint.in_child.inverse())
        return Transform.stack(frames)


def equivalent_box(inertia: MassProperties) -> tuple[Transform, Array]:
    """The frame and the edge lengths of the uniform box that has these mass properties."""
    moments, axes = inertia.principal_axes()
    edges = np.sqrt(12 * principal_spreads(moments) / inertia.mass[..., None])
    return Transform(axes, inertia.com), edges


def boxes_of(tree: Tree, frames: Transform, joints: Sequence[Joint | None]) -> Boxes:
    """Links whose entry in `joints` is None are welded to their parents, as `frames` have them.

    The limits are widened to hold that pose, also about axes that a joint does not have.
    """
    heads = np.array([link for link, joint in enumerate(joints) if link == 0 or joint])
    owners = np.zeros(len(joints), dtype=int)
    owners[heads] = range(len(heads))
    for link in np.setdiff1d(range(len(joints)), heads):
        owners[link] = owners[tree.parents[link]]
    inertias = grouped(tree.inertias.transformed(frames), owners, len(heads))
    placed, sizes = equivalent_box(inertias)
    in_boxes = placed[owners].inverse() @ frames
    turns = kinematics.rotations_between(tree, frames)
    links_at_rest = Transform(frames.rotation @ transposed(turns), frames.translation)
    parents = owners[np.array(tree.parents)[heads]]
    box_joints = (
        _box_joint(
            joint, turns[link], placed[parent].inverse() @ links_at_rest[link], in_boxes[link]
        )
        for link, parent in zip(heads[1:], parents[1:], strict=True)
        if (joint := joints[link])
    )
    return Boxes(
        heads,
        owners,
        (-1, *parents[1:].tolist()),
        inertias.mass,
        sizes,
        in_boxes[heads].inverse(),
        tuple(box_joints),
    )


def _box_joint(joint: Joint, turn: Array, in_parent: Transform, in_child: Transform) -> BoxJoint:
    """Zero lies where the axes are at right angles, and in the middle of the outer two's ranges."""
    joint = joint if len(joint.hinges) == 3 else joint.filled(_LOCKED)
    first, middle, last = joint.axes
    angles = centered_angles(joint, turn).round(_DECIMALS)
    lower = np.minimum([hinge.lower for hinge in joint.hinges], angles)
    upper = np.maximum([hinge.upper for hinge in joint.hinges], angles)
    zero = np.array([(lower[0] + upper[0]) / 2, joint.square_angle, (lower[2] + upper[2]) / 2])
    widest = np.maximum(_WIDEST, np.abs(angles - zero))
    axes = np.stack([first, middle, np.cross(first, middle)], axis=-1)
    signs = 1.0, 1.0, np.sign(axes[:, 2] @ last)
    limits = np.sort(np.clip([lower - zero, upper - zero], -widest, widest) * signs, axis=0)
    inner = about_axis(middle, zero[1]) @ about_axis(last, zero[2])
    return BoxJoint(
        in_parent @ Transform.of(about_axis(first, zero[0]) @ axes),
        in_child @ Transform.of(inner.T @ axes),
        *limits,
    )
