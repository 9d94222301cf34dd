"""The body as every exporter sees it: links, joints and shapes in the format's own axes."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..body.body import Body
from ..body.colors import segment_color
from ..body.pose import Pose
from ..errors import Finding, Severity, YeadonError
from ..geometry import shapes
from ..mechanics import kinematics
from ..mechanics.arrays import Array
from ..mechanics.transform import Transform
from . import initial_state
from .articulation import Articulation, articulate
from .conventions import Conventions
from .exclusions import excluded_pairs
from .joints import effort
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
        """With dummy links, if the format needs them."""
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
    body: Body,
    conventions: Conventions,
    options: ExportOptions,
    pose: Pose | Transform | None = None,
) -> Description:
    """A `Pose` is set down on the floor. Segment frames (segments) stay where they are."""
    articulation = articulate(body, conventions, options)
    links = [_link(body, articulation, index, options) for index in range(len(body.segments))]
    standing = _on_floor(body.segment_frames(), articulation, links)
    if isinstance(pose, Transform):
        start = _checked(pose, len(links))
    else:
        start = _on_floor(body.segment_frames(pose), articulation, links)
    wanted = articulation.to_links(start)
    if options.base == "fixed":
        articulation = replace(articulation, fixed_base=wanted[0])
    initial = articulation.coordinates(start)
    reached = articulation.link_frames(initial)

    turns = kinematics.rotations_between(articulation.tree, reached)
    widened = list(map(initial_state.holding, links, turns))
    depth = initial_state.floor_depth(links, reached, conventions.axes.up)
    warnings = (
        *initial_state.limit_warnings(links, widened),
        *initial_state.turn_warnings(articulation.tree, wanted, reached),
        *initial_state.floor_warnings(depth),
    )
    return Description(
        articulation,
        segment_links=tuple(widened),
        exclusions=excluded_pairs(links, [articulation.to_links(standing), reached]),
        initial=initial,
        standing=articulation.coordinates(standing),
        findings=tuple(Finding(Severity.WARNING, text) for text in warnings),
    )


def _link(body: Body, articulation: Articulation, index: int, options: ExportOptions) -> Link:
    segment, tree = body.segments[index], articulation.tree
    to_link = Transform.of(articulation.link_axes[index].T)
    meshes, soles = shapes.meshes(body, segment, to_link), shapes.soles(body, segment, to_link)
    solid = meshes if options.colliders == "mesh" else shapes.primitives(body, segment, to_link)
    return Link(
        name=segment.name,
        parent=segment.parent,
        offset=tree.rest.translation[index],
        joint=tree.joints[index],
        is_ball=index in articulation.balls,
        effort=effort(body, segment),
        inertia=tree.inertias[index],
        color=segment_color(segment),
        meshes=meshes,
        soles=soles,
        colliders=(*solid, *soles),
    )


def _checked(frames: Transform, count: int) -> Transform:
    if frames.translation.shape != (count, 3) or not np.isfinite(frames.matrix).all():
        raise YeadonError(f"The pose must be one finite frame for each of the {count} segments.")
    return frames


def _on_floor(frames: Transform, articulation: Articulation, links: list[Link]) -> Transform:
    up = articulation.conventions.axes.up
    depth = initial_state.floor_depth(links, articulation.to_links(frames), up)
    return Transform.of(translation=(0, 0, depth)) @ frames
