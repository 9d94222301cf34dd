"""URDF, and the SRDF file that holds its contact exclusions and initial state."""

from xml.etree.ElementTree import Element

import numpy as np
from numpy.typing import ArrayLike

from ...body.colors import SOLE_COLOR
from ...geometry.shapes import BoxCollider, CapsuleCollider, Collider, MeshCollider
from ...mechanics.arrays import Array
from ...mechanics.inertia import MassProperties
from ...simulation.conventions import Conventions
from ...simulation.description import Description
from ...simulation.joints import SPEED_LIMIT
from ...simulation.links import Link
from . import gazebo
from .names import Target
from .text import Files, add, document, mesh_file, mesh_files

CONVENTIONS = Conventions(ball=None, dummy_links=True)
DRAKE_NAMESPACE = {"xmlns:drake": "http://drake.mit.edu"}
_ROOT_JOINT = "root_joint"  # Pinocchio's name for a free-flyer
_GROUP = "body"


def write(description: Description, target: Target) -> Files:
    return {
        target.file: robot_text(description, target.model, target.mesh_folder),
        f"{target.stem}.srdf": srdf(description, target.model),
        **mesh_files(description.links, target.mesh_folder, normals=True),
    }


def robot_text(description: Description, name: str, mesh_folder: str) -> str:
    """The URDF document. A floating pelvis is the root: engines disagree on a `floating` joint."""
    robot = Element("robot", DRAKE_NAMESPACE, name=name)
    settings = {"fusestatic": "false", "discardvisual": "false", "strippath": "false"}
    add(add(robot, "mujoco"), "compiler", **settings)
    colors = {"sole": SOLE_COLOR} | {link.name: link.color for link in description.segment_links}
    for material, color in colors.items():
        add(add(robot, "material", name=material), "color", rgba=np.round((*color, 1), 3))
    if description.is_fixed:
        add(robot, "link", name="world")
        weld = _add_joint(robot, "base", "fixed", "world", description.links[0].name)
        base = gazebo.pose_values(description.root_frame)
        add(weld, "origin", xyz=base[:3], rpy=base[3:])
    for link in description.links:
        if link.parent:
            _add_hinge(robot, link, link.parent)
        _add_link(robot, link, mesh_folder)
    _add_drake_filters(robot, description)
    if not description.is_fixed:  # or Gazebo would start it with its hips on the floor
        add(add(robot, "gazebo"), "pose", gazebo.pose_values(gazebo.unposed_root(description)))
    return document(robot)


def tensor_entries(inertia: MassProperties) -> dict[str, float]:
    values = (*inertia.moments, *inertia.products)
    return dict(zip(("ixx", "iyy", "izz", "ixy", "ixz", "iyz"), values, strict=True))


def _add_joint(robot: Element, name: str, kind: str, parent: str, child: str) -> Element:
    joint = add(robot, "joint", name=name, type=kind)
    add(joint, "parent", link=parent)
    add(joint, "child", link=child)
    return joint


def _add_hinge(robot: Element, link: Link, parent: str) -> None:
    (hinge,) = link.joint.hinges
    joint = _add_joint(robot, hinge.name, "revolute", parent, link.name)
    add(joint, "origin", xyz=link.offset)
    add(joint, "axis", xyz=hinge.axis)
    effort = link.torque_limit(hinge.axis)
    add(joint, "limit", lower=hinge.lower, upper=hinge.upper, effort=effort, velocity=SPEED_LIMIT)
    add(joint, "dynamics", damping=link.damping)


def _add_link(robot: Element, link: Link, mesh_folder: str) -> None:
    element = add(robot, "link", name=link.name)
    inertial = add(element, "inertial")
    add(inertial, "origin", xyz=link.inertia.com)
    add(inertial, "mass", value=link.inertia.mass)
    add(inertial, "inertia", **tensor_entries(link.inertia))
    for shape in link.visuals:
        (visual,) = _add_shape(element, "visual", shape, mesh_folder)
        visual.set("name", f"{shape.name}_visual")
        add(visual, "material", name="sole" if shape in link.soles else link.name)
    for collider in link.colliders:
        _add_shape(element, "collision", collider, mesh_folder)


def _add_shape(link: Element, role: str, shape: Collider, mesh_folder: str) -> list[Element]:
    def part(name: str, center: ArrayLike, kind: str, **size: ArrayLike) -> Element:
        element = add(link, role, name=name)
        add(element, "origin", xyz=center)
        add(add(element, "geometry"), kind, **size)
        return element

    name = shape.name
    match shape:
        case MeshCollider():
            return [part(name, (0, 0, 0), "mesh", filename=mesh_file(shape, mesh_folder))]
        case BoxCollider():
            return [part(name, shape.center, "box", size=2 * shape.half_size)]
        case CapsuleCollider(radius=radius):  # which URDF lacks
            return [
                part(name, shape.center, "cylinder", radius=radius, length=2 * shape.half_length),
                part(f"{name}_bottom", shape.ends[0], "sphere", radius=radius),
                part(f"{name}_top", shape.ends[1], "sphere", radius=radius),
            ]


def _add_drake_filters(robot: Element, description: Description) -> None:
    for pair in description.exclusions:
        name = "_and_".join(pair)
        group = add(robot, "drake:collision_filter_group", name=name)
        for link in pair:
            add(group, "drake:member", link=link)
        add(group, "drake:ignored_collision_filter_group", name=name)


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
    """The coordinates by joint name, with w last in quaternions."""
    root, *parts = (coordinates[part] for part in description.articulation.slices)
    values = {} if description.is_fixed else {_ROOT_JOINT: root[[0, 1, 2, 4, 5, 6, 3]]}
    for link, part in zip(description.segment_links[1:], parts, strict=True):
        if link.is_ball:
            values[link.joint.name] = np.roll(part, -1)
        else:
            values |= {hinge.name: part[i] for i, hinge in enumerate(link.joint.hinges)}
    return values
