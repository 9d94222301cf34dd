"""SDFormat, for Gazebo and Drake. Its joints start at zero, so a pose takes a further file."""

from collections.abc import Iterator
from itertools import combinations
from xml.etree.ElementTree import Element

import numpy as np

from ...geometry.shapes import BoxCollider, CapsuleCollider, Collider, MeshCollider
from ...mechanics.transform import Transform
from ...simulation.conventions import Conventions
from ...simulation.description import Description
from ...simulation.joints import SPEED_LIMIT
from ...simulation.links import Link
from . import gazebo
from .names import Target
from .text import Files, add, add_values, document, mesh_file, mesh_files
from .urdf import DRAKE_NAMESPACE, srdf, tensor_entries

CONVENTIONS = Conventions(dummy_links=True)

_VERSION = "1.9"
_POSED = "_posed.sdf"
_UNTURNED = (0, 0, 0)


def write(description: Description, target: Target) -> Files:
    models = {target.file: _sdf(description, target, posed=False)}
    if description.is_posed:
        models[f"{target.stem}{_POSED}"] = _sdf(description, target, posed=True)
    return {
        **{file: document(model) for file, model in models.items()},
        f"{target.stem}_sdf.srdf": srdf(description, target.model),
        "model.config": document(_config(target, list(models)[-1])),
        **mesh_files(description.links, target.mesh_folder, normals=True),
    }


def warnings(description: Description) -> Iterator[str]:
    if description.is_posed:
        yield (
            f"Gazebo starts every joint at zero. For it, the file that ends in {_POSED} has the "
            "initial pose as its zero, so its joint angles count from there."
        )
    masks, apart = gazebo.collide_bitmasks(description), description.exclusions
    pairs = (pair for pair in combinations(masks, 2) if pair not in apart)
    if lost := [f"{a} and {b}" for a, b in pairs if not masks[a] & masks[b]]:
        yield f"Gazebo has too few contact masks, so there these do not collide: {', '.join(lost)}."


def _sdf(description: Description, target: Target, posed: bool) -> Element:
    root = Element("sdf", DRAKE_NAMESPACE, version=_VERSION)
    model, frames = add(root, "model", name=target.model), description.initial_frames
    base = description.root_frame if posed else gazebo.unposed_root(description)
    add(model, "pose", gazebo.pose_values(base))
    add(model, "self_collide", "true")
    masks = gazebo.collide_bitmasks(description)
    if description.is_fixed:
        weld = add(model, "joint", name="base", type="fixed")
        add_values(weld, parent="world", child=description.links[0].name)
    for link in description.links:
        element = _add_link(model, link, target.mesh_folder, masks.get(link.name, 0))
        if link.parent:
            place, zero = Transform.of(translation=link.offset), 0.0
            if posed:
                place = frames[link.parent].inverse() @ frames[link.name]
                zero = description.initial_values.get(link.joint.name, 0.0)
            add(element, "pose", gazebo.pose_values(place), relative_to=link.parent)
            _add_joint(model, link, link.parent, zero)
    for pair in description.exclusions:
        name = "_and_".join(pair)
        group = add(model, "drake:collision_filter_group", name=name)
        for member in pair:
            add(group, "drake:member", member)
        add(group, "drake:ignored_collision_filter_group", name)
    return root


def _add_joint(model: Element, link: Link, parent: str, zero: float) -> None:
    joint = add(model, "joint", name=link.joint.name, type="ball" if link.is_ball else "revolute")
    add_values(joint, parent=parent, child=link.name)
    axis = add(joint, "axis")
    if not link.is_ball:
        (hinge,) = link.joint.hinges
        add(axis, "xyz", hinge.axis)
        limit = add(axis, "limit")
        add_values(limit, lower=hinge.lower - zero, upper=hinge.upper - zero)
        add_values(limit, effort=link.torque_limit(hinge.axis), velocity=SPEED_LIMIT)
    add(add(axis, "dynamics"), "damping", link.damping)


def _add_link(model: Element, link: Link, mesh_folder: str, mask: int) -> Element:
    element = add(model, "link", name=link.name)
    inertial = add(element, "inertial")
    add_values(inertial, pose=(*link.inertia.com, *_UNTURNED), mass=link.inertia.mass)
    add_values(add(inertial, "inertia"), **tensor_entries(link.inertia))
    for shape in link.visuals:
        visual = add(element, "visual", name=f"{shape.name}_visual")
        _add_geometry(visual, shape, mesh_folder)
        color = np.round((*link.color_of(shape), 1), 3)
        add_values(add(visual, "material"), ambient=color, diffuse=color)
    for collider in link.colliders:
        collision = add(element, "collision", name=collider.name)
        _add_geometry(collision, collider, mesh_folder)
        add(add(add(collision, "surface"), "contact"), "collide_bitmask", mask)
    return element


def _add_geometry(parent: Element, shape: Collider, mesh_folder: str) -> None:
    if not isinstance(shape, MeshCollider):
        add(parent, "pose", (*shape.center, *_UNTURNED))
    geometry = add(parent, "geometry")
    match shape:
        case MeshCollider():
            add(add(geometry, "mesh"), "uri", mesh_file(shape, mesh_folder))
        case BoxCollider():
            add(add(geometry, "box"), "size", 2 * shape.half_size)
        case CapsuleCollider():
            add_values(add(geometry, "capsule"), radius=shape.radius, length=2 * shape.half_length)


def _config(target: Target, file: str) -> Element:
    config = Element("model")
    add_values(config, name=target.model, version="1.0")
    add(config, "sdf", file, version=_VERSION)
    add(config, "description", "A human with the mass properties of Yeadon's inertia model.")
    return config
