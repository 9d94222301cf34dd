"""SRDF: the contact exclusions and the initial state, beside a URDF or SDFormat model."""

from xml.etree.ElementTree import Element

import numpy as np

from ...mechanics.arrays import Array
from ...simulation.description import Description
from .text import add, document

_ROOT_JOINT = "root_joint"  # Pinocchio's name for a free-flyer
_GROUP = "body"


def srdf(description: Description, name: str) -> str:
    robot = Element("robot", name=name)
    if not description.is_fixed:
        ends = {"parent_frame": "world", "child_link": description.links[0].name}
        add(robot, "virtual_joint", name=_ROOT_JOINT, type="floating", **ends)
    group = add(robot, "group", name=_GROUP)
    for joint in _joint_values(description, description.initial):
        add(group, "joint", name=joint)
    for state, coordinates in ("initial", description.initial), ("standing", description.standing):
        element = add(robot, "group_state", name=state, group=_GROUP)
        for joint, value in _joint_values(description, coordinates).items():
            add(element, "joint", name=joint, value=value)
    jointed = {(link.parent, link.name) for link in description.segment_links}
    for first, second in description.exclusions:
        reason = "Adjacent" if (first, second) in jointed else "Default"
        add(robot, "disable_collisions", link1=first, link2=second, reason=reason)
    return document(robot)


def _joint_values(description: Description, coordinates: Array) -> dict[str, Array]:
    """Quaternions have w last here."""
    root, *parts = (coordinates[part] for part in description.articulation.slices)
    values = {} if description.is_fixed else {_ROOT_JOINT: root[[0, 1, 2, 4, 5, 6, 3]]}
    for link, part in zip(description.segment_links[1:], parts, strict=True):
        if link.is_ball:
            values[link.joint.name] = np.roll(part, -1)
        else:
            values |= {hinge.name: part[i] for i, hinge in enumerate(link.joint.hinges)}
    return values
