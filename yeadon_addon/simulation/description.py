"""A subject as every exporter sees it: links, joints and shapes in the format's own axes."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..body.colors import segment_color
from ..body.pose import Pose
from ..body.subject import Subject
from ..errors import Finding, Severity, YeadonError
from ..mechanics import kinematics
from ..mechanics.arrays import Array
from ..mechanics.transform import Transform
from . import initial_state
from .articulation import Articulation, articulate
from .conventions import Conventions
from .exclusions import Colliders, excluded_pairs, floor_depth
from .joints import joint_damping
from .links import Link, one_hinge_each
from .options import ExportOptions


@dataclass(frozen=True, eq=False)
class Description:
    """`segment_links` put each parent before its children. `exclusions` must not collide.

    `initial` and `standing` are coordinates in the order of `articulation.names`.
    """

    articulation: Articulation
    segment_links: tuple[Link, ...]
    exclusions: tuple[tuple[str, str], ...]
    initial: Array
    standing: Array
    findings: tuple[Finding, ...]

    @cached_property
    def links(self) -> tuple[Link, ...]:
        """The segments' links, with dummy links if the format needs them."""
        if not self.articulation.conventions.dummy_links:
            return self.segment_links
        return tuple(p for link in self.segment_links for p in one_hinge_each(link, self.mass))

    @property
    def mass(self) -> float:
        return float(self.articulation.tree.inertias.mass.sum())

    @property
    def up(self) -> Array:
        return self.articulation.conventions.axes.up

    @property
    def is_fixed(self) -> bool:
        return self.articulation.fixed_base is not None

    @cached_property
    def initial_values(self) -> dict[str, float]:
        return dict(zip(self.articulation.names, self.initial.tolist(), strict=True))

    @cached_property
    def initial_frames(self) -> dict[str, Transform]:
        """Where each of `links` starts in the world."""
        placed = self.articulation.link_frames(self.initial)
        frames = {link.name: placed[index] for index, link in enumerate(self.segment_links)}
        for dummy in self.links:
            if dummy.name not in frames and dummy.parent:
                turn = dummy.joint.rotation(np.array([self.initial_values[dummy.joint.name]]))
                frames[dummy.name] = frames[dummy.parent] @ Transform(turn, dummy.offset)
        return frames

    @property
    def root_frame(self) -> Transform:
        """Where the pelvis starts."""
        return self.initial_frames[self.links[0].name]


def describe(
    subject: Subject,
    conventions: Conventions,
    options: ExportOptions,
    pose: Pose | Transform | None = None,
) -> Description:
    """The subject on its body's own segments, for a format with these `conventions`.

    A `Pose` is set down on the floor. Segment frames (segments) stay where they are.
    """
    subject, body = subject.segmented, subject.body
    articulation = articulate(subject, conventions, options)
    links = [_link(subject, articulation, index, options) for index in range(len(body.segments))]
    colliders = [link.colliders for link in links]
    standing = _on_floor(body.segment_frames(), articulation, colliders)
    if isinstance(pose, Transform):
        start = _checked(pose, len(links))
    else:
        start = _on_floor(body.segment_frames(pose), articulation, colliders)
    wanted = articulation.to_links(start)
    if options.base == "fixed":
        articulation = replace(articulation, fixed_base=wanted[0])
    initial = articulation.coordinates(start)
    reached = articulation.link_frames(initial)

    turns = kinematics.rotations_between(articulation.tree, reached)
    widened = list(map(initial_state.with_widened_limits, links, turns))
    depth = floor_depth(colliders, reached, conventions.axes.up)
    warnings = (
        *initial_state.limit_warnings(links, widened),
        *initial_state.turn_warnings(articulation.tree, wanted, reached),
        *initial_state.floor_warnings(depth),
    )
    names, poses = subject.tree.names, [articulation.to_links(standing), reached]
    excluded = excluded_pairs(names, subject.tree.parents, colliders, poses)
    return Description(
        articulation,
        segment_links=tuple(widened),
        exclusions=tuple((names[first], names[second]) for first, second in excluded),
        initial=initial,
        standing=articulation.coordinates(standing),
        findings=tuple(Finding(Severity.WARNING, text) for text in warnings),
    )


def _link(subject: Subject, articulation: Articulation, index: int, options: ExportOptions) -> Link:
    segment, tree = subject.body.segments[index], articulation.tree
    to_link = articulation.link_axes[index].T
    meshes = tuple(mesh.turned(to_link) for mesh in subject.mesh_colliders(index))
    soles = tuple(sole.turned(to_link) for sole in subject.sole_colliders(index))
    primitives = (shape.turned(to_link) for shape in subject.primitive_colliders(index))
    peaks = [max(map(abs, subject.torque_limits(hinge.name))) for hinge in segment.joint.hinges]
    return Link(
        name=segment.name,
        parent=segment.parent,
        offset=tree.rest.translation[index],
        joint=tree.joints[index],
        is_ball=index in articulation.balls,
        effort_per_torque=segment.joint.axes @ to_link.T / np.reshape(peaks, (-1, 1)),
        damping=joint_damping(subject, segment),
        inertia=tree.inertias[index],
        color=segment_color(segment),
        meshes=meshes,
        soles=soles,
        colliders=(*(meshes if options.colliders == "mesh" else primitives), *soles),
    )


def _checked(frames: Transform, count: int) -> Transform:
    if frames.translation.shape != (count, 3) or not np.isfinite(frames.matrix).all():
        raise YeadonError(f"The pose must be one finite frame for each of the {count} segments.")
    return frames


def _on_floor(frames: Transform, articulation: Articulation, colliders: Colliders) -> Transform:
    up = articulation.conventions.axes.up
    depth = floor_depth(colliders, articulation.to_links(frames), up)
    return Transform.of(translation=(0, 0, depth)) @ frames
