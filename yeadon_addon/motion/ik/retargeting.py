"""A figure's pose on the body's own segments, whatever its bones are."""

import numpy as np

from ...blender.figure.figure import Figure
from ...mechanics import kinematics
from ...mechanics.arrays import transposed
from ...mechanics.motion import Motion
from ...mechanics.transform import Transform
from .fitting import Fit, fit_segments


def segment_frames(figure: Figure, link_frames: Transform) -> Transform:
    """The frames (..., segments) of the body's own segments, from the figure's (..., links).

    A character's bones may bend within a segment, which then goes with its heaviest solid.
    """
    body = figure.body
    members = body.solid_segments == np.arange(len(body.segments))[:, None]
    solids = np.argmax(members * body.solids.mass, axis=1)
    in_links = figure.solids_in_links[solids] @ body.solid_placements[solids].inverse()
    return link_frames[..., figure.solid_links[solids]] @ in_links


def fit_motion(figure: Figure, motion: Motion) -> Fit:
    """The nearest motion of the body's own joints, with how far it is from the figure's."""
    frames, names = segment_frames(figure, motion.links), figure.tree.names
    origins = frames.translation.copy()
    for index, segment in enumerate(figure.body.segments):
        if segment.side and segment.name in names:
            origins[:, index] = motion.links.translation[:, names.index(segment.name)]
    return fit_segments(figure.body, Transform(frames.rotation, origins))


def zero_frames(figure: Figure) -> Transform:
    """The figure's links with every joint at zero, and the pelvis at the origin."""
    return kinematics.link_frames(figure.tree, np.tile(np.eye(3), (len(figure.tree.names), 1, 1)))


def links_on_segments(figure: Figure, segments: Transform) -> Transform:
    """The inverse of `segment_frames`: bones keep their lengths, and turn as their segments do.

    A bone that the body has no segment for, such as a toe's, keeps still on its parent.
    """
    tree, body, zero = figure.tree, figure.body, zero_frames(figure)
    turned = segments.rotation @ transposed(body.segment_frames().rotation)
    followed: list[int] = []
    for name, parent in zip(figure.anatomy.segments, tree.parents, strict=True):
        followed.append(body.tree.index(name) if name in body.tree.names else followed[parent])
    axes = Transform.of(turned[..., followed, :, :] @ zero.rotation)
    root = segments[..., 0] @ segment_frames(figure, zero)[0].inverse()
    return kinematics.link_frames(tree, kinematics.rotations_between(tree, axes), root)
