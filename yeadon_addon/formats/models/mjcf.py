"""MJCF, MuJoCo's format: the model, and a scene that sets it on a floor."""

from xml.etree.ElementTree import Element

import numpy as np
from numpy.typing import ArrayLike

from ...body.colors import SOLE_COLOR
from ...geometry.shapes import BoxCollider, CapsuleCollider, Collider, MeshCollider
from ...mechanics.rotations import to_quaternion
from ...simulation import training
from ...simulation.conventions import Conventions
from ...simulation.description import Description
from ...simulation.joints import cone_angle
from ...simulation.links import Link
from ..text import one_line
from .mjcf_controls import add_actuators, add_sensors, holding_controls
from .mjcf_scene import scene
from .mjcf_skin import add_skin
from .names import Target
from .text import Files, add, document, mesh_file, mesh_files

CONVENTIONS = Conventions(ball_shoulders=True, bone_name=one_line)

# With "implicitfast" or MuJoCo's 2 ms, a hand that whips around can blow a tumble up.
_TIMESTEP, _INTEGRATOR = 0.001, "implicit"
# Harder than MuJoCo's defaults, with which a light foot or hand gives way under the whole body.
_LIMIT_SOLREF, _CONTACT_SOLREF = (0.006, 1), (0.01, 1)
_SHOWN, _HIDDEN = 2, 3  # the viewer's groups


def write(description: Description, target: Target) -> Files:
    model = _model(description, target)
    textures = add_skin(model, description, target.mesh_folder)
    return {
        target.file: document(model),
        f"{target.stem}_scene.xml": document(scene(description, target)),
        **mesh_files(description.links, target.mesh_folder),
        **textures,
    }


def _model(description: Description, target: Target) -> Element:
    model = Element("mujoco", model=target.model)
    add(model, "compiler", angle="radian", autolimits="true", inertiafromgeom="false")
    _add_settings(model, description)
    _add_assets(add(model, "asset"), description, target)
    bodies = _add_bodies(add(model, "worldbody"), description)
    contact = add(model, "contact")
    for first, second in description.exclusions:
        add(contact, "exclude", body1=first, body2=second)
    add_actuators(add(model, "actuator"), description)
    add_sensors(add(model, "sensor"), bodies, description)
    keys = add(model, "keyframe")
    for name, qpos in ("initial", description.initial), ("standing", description.standing):
        add(keys, "key", name=name, qpos=qpos, ctrl=holding_controls(description, qpos))
    return model


def _add_settings(model: Element, description: Description) -> None:
    is_training, defaults = description.options.is_training, add(model, "default")
    if is_training:
        add(model, "option", timestep=training.TIMESTEP)
    else:
        add(model, "option", timestep=_TIMESTEP, integrator=_INTEGRATOR)
        add(defaults, "joint", solreflimit=_LIMIT_SOLREF)
        add(defaults, "geom", solref=_CONTACT_SOLREF)
    solids = _HIDDEN if description.surfaces else _SHOWN
    add(add(defaults, "default", class_="visual"), "geom", contype=0, conaffinity=0, group=solids)
    shapes = solids if is_training else _HIDDEN
    add(add(defaults, "default", class_="collision"), "geom", group=shapes)
    add(add(defaults, "default", class_="sole"), "geom", group=solids, material="sole")


def _add_assets(assets: Element, description: Description, target: Target) -> None:
    add(assets, "material", name="sole", rgba=(*SOLE_COLOR, 1))
    for name, color in {link.segment: link.color for link in description.links}.items():
        add(assets, "material", name=name, rgba=np.round((*color, 1), 3), specular=0.2)
    for link in description.links:
        for mesh in link.all_meshes:
            add(assets, "mesh", name=mesh.mesh_name, file=mesh_file(mesh, target.mesh_folder))


def _add_bodies(world: Element, description: Description) -> dict[str, Element]:
    base = description.articulation.link_frames(description.standing)[0]
    bodies: dict[str, Element] = {}
    for link in description.links:
        if link.parent is None:
            place = {"pos": base.translation, "quat": to_quaternion(base.rotation)}
            body = add(world, "body", name=link.name, **place)
            if not description.is_fixed:
                add(body, "freejoint", name=link.segment)
        else:
            body = add(bodies[link.parent], "body", name=link.name, pos=link.offset)
            _add_joints(body, link, description)
        _add_contents(body, link)
        bodies[link.name] = body
    for name, parent, frame in description.riders:
        place = {"pos": frame.translation, "quat": to_quaternion(frame.rotation)}
        bodies[name] = add(bodies[parent], "body", name=name, **place)
    return bodies


def _add_joints(body: Element, link: Link, description: Description) -> None:
    if link.is_ball:
        cone = cone_angle(link.joint)
        limit = None if cone is None else (0, cone)
        add(body, "joint", name=link.joint.name, type="ball", range=limit, damping=link.damping)
        return
    for hinge in link.joint.hinges:
        passive = {"damping": link.damping}
        if description.options.is_training:
            drive = training.drive(link, hinge.axis, description.options)
            passive = {"damping": drive.damping, "armature": drive.armature}
        limits = hinge.lower, hinge.upper
        add(body, "joint", name=hinge.name, axis=hinge.axis, range=limits, **passive)


def _add_contents(body: Element, link: Link) -> None:
    inertia = link.inertia
    tensor = (*inertia.moments, *inertia.products)
    add(body, "inertial", pos=inertia.com, mass=inertia.mass, fullinertia=tensor)
    for mesh in link.meshes:
        _add_geom(body, mesh, f"{mesh.name}_visual", "visual", link.segment)
    for shape in link.colliders:
        if shape in link.soles:
            _add_geom(body, shape, shape.name, "sole", None)
        else:
            _add_geom(body, shape, shape.name, "collision", link.segment)


def _add_geom(body: Element, shape: Collider, name: str, kind: str, material: str | None) -> None:
    form: dict[str, ArrayLike]
    match shape:
        case MeshCollider():
            form = {"type": "mesh", "mesh": shape.mesh_name}
        case BoxCollider():
            form = {"type": "box", "pos": shape.center, "size": shape.half_size}
        case CapsuleCollider():
            form = {"type": "capsule", "fromto": shape.ends, "size": shape.radius}
    add(body, "geom", name=name, class_=kind, **form, material=material)
