"""What a figure's ragdoll is made of and how it starts, in meters."""

from dataclasses import dataclass

import numpy as np
from bpy.types import Scene

from ....body.colors import segment_color
from ....body.segments import Segment
from ....geometry.shapes import Box
from ....mechanics.arrays import transposed
from ....mechanics.rotations import from_rotation_vector, to_rotation_vector
from ....mechanics.transform import Transform
from ....mechanics.tree import Joint
from ....motion.ik.retargeting import zero_frames
from ....simulation.exclusions import excluded_pairs
from ....simulation.initial_state import floor_depth
from ....simulation.joints import effort, tilted_shoulder
from ....simulation.links import Link
from ....simulation.ragdoll import Boxes, boxes_of
from ...animation.sampling import sample_motion
from ...figure.figure import Figure

_UP = np.array([0.0, 0.0, 1.0])


@dataclass(frozen=True, eq=False)
class Plan:
    """`lead_in` (frames, boxes) ends at `frame`. `apart` are boxes that must not collide.

    `segments` name the boxes, and `dampings` are their joints', in N·m·s/rad.
    """

    boxes: Boxes
    segments: tuple[Segment, ...]
    dampings: tuple[float, ...]
    frame: int
    lead_in: Transform
    apart: tuple[tuple[int, int], ...]
    floor: float


def plan_ragdoll(figure: Figure, scene: Scene, damping: float) -> Plan:
    """From the pose that the figure has now, keyed or not, and its animation's velocity."""
    frames, started = figure.link_frames(), _moving_segments(figure)
    boxes = boxes_of(figure.tree, frames, [_joint(s) if s else None for s in started])
    segments = tuple(segment for segment in started if segment)
    links = [_link(figure, boxes, segments, index) for index in range(len(segments))]
    start = boxes.frames(frames)
    before, zero = _frame_before(figure, scene, boxes, start), boxes.at_zero(start[0])
    names = [link.name for link in links]
    unposed = boxes.frames(zero_frames(figure))
    pairs = [(names.index(a), names.index(b)) for a, b in excluded_pairs(links, [unposed, start])]
    return Plan(
        boxes,
        segments,
        dampings=tuple(damping * link.damping for link in links),
        frame=scene.frame_current,
        lead_in=Transform.stack([zero, zero, before, start]),
        apart=tuple((first, second) for first, second in pairs if boxes.parents[second] != first),
        floor=min(0.0, -floor_depth(links, start, _UP)),
    )


def _link(figure: Figure, boxes: Boxes, segments: tuple[Segment, ...], index: int) -> Link:
    """A box as the exporters see a link, for their rules on contacts and damping."""
    segment, head = segments[index], boxes.heads[index]
    return Link(
        name=segment.name,
        parent=segments[boxes.parents[index]].name if index else None,
        offset=figure.tree.rest.translation[head],
        joint=segment.joint,
        is_ball=False,
        effort=effort(figure.body, segment),
        inertia=figure.tree.inertias[head],
        color=segment_color(segment),
        meshes=(),
        soles=(),
        colliders=(Box(segment.name, np.zeros(3), boxes.sizes[index] / 2),),
    )


def _moving_segments(figure: Figure) -> list[Segment | None]:
    """For each link, the body's segment that it starts. Props and spare bones start none."""
    by_name = {segment.name: segment for segment in figure.body.segments}
    names, parents = figure.anatomy.segments, figure.tree.parents
    return [
        by_name.get(name or "") if parent < 0 or name != names[parent] else None
        for name, parent in zip(names, parents, strict=True)
    ]


def _joint(segment: Segment) -> Joint:
    return tilted_shoulder(segment) if segment.kind == "upper_arm" else segment.joint


def _frame_before(figure: Figure, scene: Scene, boxes: Boxes, start: Transform) -> Transform:
    """Where the boxes come from, if they keep their velocity. Later frames may have no keys."""
    frame = scene.frame_current
    samples = boxes.frames(sample_motion(figure, scene, frame - 2, frame).links)
    turns = to_rotation_vector(samples.rotation @ transposed(samples.rotation[-1]))
    # The slope at the end of the parabola through the three.
    spin, shift = (np.gradient(x, axis=0, edge_order=2)[-1] for x in (turns, samples.translation))
    return Transform(from_rotation_vector(-spin) @ start.rotation, start.translation - shift)
