"""SDFormat, for Gazebo and Drake. Its joints all start at zero, so an SRDF file has the pose."""

from xml.etree.ElementTree import Element

import numpy as np

from ...geometry.shapes import BoxCollider, CapsuleCollider, Collider, MeshCollider
from ...simulation.conventions import Conventions
from ...simulation.description import Description
from ...simulation.joints import SPEED_LIMIT
from ...simulation.links import Link
from .names import Target
from .text import Files, add, add_values, document, mesh_files
from .urdf import DRAKE_NAMESPACE, roll_pitch_yaw, srdf, tensor_entries

CONVENTIONS = Conventions(dummy_links=True)

_VERSION = "1.9"
_UNTURNED = (0, 0, 0)


def write(description: Description, target: Target) -> Files:
    return {
        target.file: document(_sdf(description, target)),
        f"{target.stem}_sdf.srdf": srdf(description, target.model),
        "model.config": document(_config(target)),
        **mesh_files(description.links, target.mesh_folder),
    }


def _sdf(description: Description, target: Target) -> Element:
    root = Element("sdf", DRAKE_NAMESPACE, version=_VERSION)
    model = add(root, "model", name=target.model)
    base = description.root_frame
    add(model, "pose", (*base.translation, *roll_pitch_yaw(base.rotation)))
    if description.is_fixed:
        weld = add(model, "joint", name="base", type="fixed")
        add_values(weld, parent="world", child=description.links[0].name)
    for link in description.links:
        if link.parent:
            _add_joint(model, link, link.parent)
        _add_link(model, link, target.mesh_folder)
    for pair in description.exclusions:
        name = "_and_".join(pair)
        group = add(model, "drake:collision_filter_group", name=name)
        for member in pair:
            add(group, "drake:member", member)
        add(group, "drake:ignored_collision_filter_group", name)
    return root


def _add_joint(model: Element, link: Link, parent: str) -> None:
    joint = add(model, "joint", name=link.joint.name, type="ball" if link.is_ball else "revolute")
    add_values(joint, parent=parent, child=link.name)
    axis = add(joint, "axis")
    if not link.is_ball:
        (hinge,) = link.joint.hinges
        add(axis, "xyz", hinge.axis)
        limit = add(axis, "limit")
        add_values(limit, lower=hinge.lower, upper=hinge.upper)
        add_values(limit, effort=link.torque_limit(hinge.axis), velocity=SPEED_LIMIT)
    add(add(axis, "dynamics"), "damping", link.damping)


def _add_link(model: Element, link: Link, mesh_folder: str) -> None:
    element = add(model, "link", name=link.name)
    if link.parent:
        add(element, "pose", (*link.offset, *_UNTURNED), relative_to=link.parent)
    inertial = add(element, "inertial")
    add_values(inertial, pose=(*link.inertia.com, *_UNTURNED), mass=link.inertia.mass)
    add_values(add(inertial, "inertia"), **tensor_entries(link.inertia))
    for shape in link.visuals:
        visual = add(element, "visual", name=f"{shape.name}_visual")
        _add_geometry(visual, shape, mesh_folder)
        color = np.round((*link.color_of(shape), 1), 3)
        add_values(add(visual, "material"), ambient=color, diffuse=color)
    for collider in link.colliders:
        _add_geometry(add(element, "collision", name=collider.name), collider, mesh_folder)


def _add_geometry(parent: Element, shape: Collider, mesh_folder: str) -> None:
    if not isinstance(shape, MeshCollider):
        add(parent, "pose", (*shape.center, *_UNTURNED))
    geometry = add(parent, "geometry")
    match shape:
        case MeshCollider():
            add(add(geometry, "mesh"), "uri", f"{mesh_folder}/{shape.name}.obj")
        case BoxCollider():
            add(add(geometry, "box"), "size", 2 * shape.half_size)
        case CapsuleCollider():
            add_values(add(geometry, "capsule"), radius=shape.radius, length=2 * shape.half_length)


def _config(target: Target) -> Element:
    config = Element("model")
    add_values(config, name=target.model, version="1.0")
    add(config, "sdf", target.file, version=_VERSION)
    add(config, "description", "A human with the mass properties of Yeadon's inertia model.")
    return config
