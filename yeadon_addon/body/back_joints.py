"""Gives a subject the model's two joints of the back, where its own spine has too few bones."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from ..mechanics.inertia import concatenated, grouped
from ..mechanics.motion import Motion
from ..mechanics.transform import Transform, joined_frames
from ..mechanics.tree import Joint, Tree
from .segments import FINEST_SEGMENTS, Segment
from .solids import SOLID_INDEX, SOLIDS
from .subject import Subject

_BACK = [segment for segment in FINEST_SEGMENTS if segment.joint.name in ("lumbar", "thoracic")]


def with_back_joints(subject: Subject, motion: Motion) -> tuple[Subject, Motion]:
    """A bone that spans such a joint is cut there into two links, which move as one."""
    for segment in _BACK:
        if segment.name not in subject.segments:
            subject, link = _cut(subject, segment)
            lower, frames = motion.links[:, [link]], motion.links
            parts = (
                frames[:, : link + 1],
                lower @ subject.tree.rest[link + 1],
                frames[:, link + 1 :],
            )
            motion = replace(motion, links=joined_frames(parts, axis=-1))
    return subject, motion


@lru_cache(maxsize=8)
def _cut(subject: Subject, segment: Segment) -> tuple[Subject, int]:
    """The subject with a new link for the `segment`, and the link just before it, its parent."""
    tree, first = subject.tree, SOLID_INDEX[segment.solids[0].name]
    link, numbers = int(subject.solid_links[first]), np.arange(len(SOLIDS))
    cut = Transform.of(translation=subject.solids_in_links.translation[first])
    moved = (subject.solid_links == link) & (numbers >= first)
    solid_links = subject.solid_links + (subject.solid_links > link) + moved
    places = subject.solids_in_links.translation - moved[:, None] * cut.translation
    solids_in_links = Transform(subject.solids_in_links.rotation, places)
    # All that hangs from the bone goes with its upper part, but for the legs.
    is_leg = np.array([str(name).startswith("thigh") for name in subject.segments])
    parents = np.array(tree.parents)
    lifted = (parents == link) & ~is_leg
    rest = Transform(tree.rest.rotation, tree.rest.translation - lifted[:, None] * cut.translation)
    parents, new = (parents + (parents > link) + lifted).tolist(), link + 1
    bones = len(tree.names) - len(subject.props)
    solids = subject.body.solids.transformed(solids_in_links)
    cut_tree = Tree(
        names=(*tree.names[:new], segment.name, *tree.names[new:]),
        parents=(*parents[:new], link, *parents[new:]),
        joints=(*tree.joints[:new], Joint(segment.joint.name), *tree.joints[new:]),
        rest=joined_frames([rest[:new], cut[None], rest[new:]]),
        inertias=concatenated([grouped(solids, solid_links, bones + 1), tree.inertias[bones:]]),
    )
    props = (
        prop._replace(carrier=carrier)
        for prop, carrier in zip(subject.props, parents[bones:], strict=True)
    )
    return replace(
        subject,
        tree=cut_tree,
        segments=(*subject.segments[:new], segment.name, *subject.segments[new:]),
        solid_links=solid_links,
        solids_in_links=solids_in_links,
        props=tuple(props),
    ), link
