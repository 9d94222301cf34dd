"""MJCF, MuJoCo's format: the model, and a scene that sets it on a floor."""

from xml.etree.ElementTree import Element

import numpy as np
from numpy.typing import ArrayLike

from ...body.colors import SOLE_COLOR
from ...geometry.shapes import BoxCollider, CapsuleCollider, Collider, MeshCollider
from ...mechanics.arrays import Array
from ...mechanics.rotations import from_quaternion, to_quaternion, to_rotation_vector
from ...simulation.conventions import Conventions
from ...simulation.description import Description
from ...simulation.joints import cone_angle
from ...simulation.links import Link
from .names import Target
from .text import Files, add, document, mesh_files

CONVENTIONS = Conventions(ball_shoulders=True)

# With "implicitfast" or MuJoCo's 2 ms, a hand that whips around can blow a tumble up.
_TIMESTEP, _INTEGRATOR = 0.001, "implicit"
# Harder than MuJoCo's defaults, with which a light foot or hand gives way under the whole body.
_LIMIT_SOLREF, _CONTACT_SOLREF = (0.006, 1), (0.01, 1)
_SERVO_SAG = 0.1  # rad, under the joint's full strength
_LEAST_SERVO_LAG = 0.004  # s; stable with any shorter time step


def write(description: Description, target: Target) -> Files:
    return {
        target.file: document(_model(description, target)),
        f"{target.stem}_scene.xml": document(_scene(description, target)),
        **mesh_files(description.links, target.mesh_folder),
    }


def _model(description: Description, target: Target) -> Element:
    model = Element("mujoco", model=target.model)
    add(model, "compiler", angle="radian", autolimits="true", inertiafromgeom="false")
    add(model, "option", timestep=_TIMESTEP, integrator=_INTEGRATOR)
    _add_defaults(model)
    _add_assets(add(model, "asset"), description, target)
    _add_bodies(add(model, "worldbody"), description)
    contact = add(model, "contact")
    for first, second in description.exclusions:
        add(contact, "exclude", body1=first, body2=second)
    actuators = add(model, "actuator")
    for link in description.links:
        _add_servos(actuators, link)
    _add_sensors(add(model, "sensor"), description)
    keys = add(model, "keyframe")
    for name, qpos in ("initial", description.initial), ("standing", description.standing):
        add(keys, "key", name=name, qpos=qpos, ctrl=_controls(description, qpos))
    return model


def _add_defaults(model: Element) -> None:
    defaults = add(model, "default")
    add(defaults, "joint", solreflimit=_LIMIT_SOLREF)
    add(defaults, "geom", solref=_CONTACT_SOLREF)
    add(add(defaults, "default", class_="visual"), "geom", contype=0, conaffinity=0, group=2)
    add(add(defaults, "default", class_="collision"), "geom", group=3)
    add(add(defaults, "default", class_="sole"), "geom", group=2, material="sole")


def _add_assets(assets: Element, description: Description, target: Target) -> None:
    add(assets, "material", name="sole", rgba=(*SOLE_COLOR, 1))
    for link in description.links:
        add(assets, "material", name=link.name, rgba=np.round((*link.color, 1), 3), specular=0.2)
        for mesh in link.meshes:
            add(assets, "mesh", name=mesh.name, file=f"{target.mesh_folder}/{mesh.name}.obj")


def _add_bodies(world: Element, description: Description) -> None:
    root, *limbs = description.links
    base = description.articulation.link_frames(description.standing)[0]
    pelvis = add(
        world, "body", name=root.name, pos=base.translation, quat=to_quaternion(base.rotation)
    )
    if not description.is_fixed:
        add(pelvis, "freejoint", name=root.name)
    add(pelvis, "site", name="imu", group=4)
    _add_contents(pelvis, root)
    bodies: dict[str | None, Element] = {root.name: pelvis}
    for link in limbs:
        body = bodies[link.name] = add(bodies[link.parent], "body", name=link.name, pos=link.offset)
        _add_joints(body, link)
        _add_contents(body, link)


def _add_joints(body: Element, link: Link) -> None:
    damping = link.damping
    if link.is_ball:
        cone = cone_angle(link.joint)
        limit = None if cone is None else (0, cone)
        add(body, "joint", name=link.joint.name, type="ball", range=limit, damping=damping)
        return
    for hinge in link.joint.hinges:
        limits = hinge.lower, hinge.upper
        add(body, "joint", name=hinge.name, axis=hinge.axis, range=limits, damping=damping)


def _add_contents(body: Element, link: Link) -> None:
    inertia = link.inertia
    tensor = (*inertia.moments, *inertia.products)
    add(body, "inertial", pos=inertia.com, mass=inertia.mass, fullinertia=tensor)
    for mesh in link.meshes:
        _add_geom(body, mesh, f"{mesh.name}_visual", "visual").set("material", link.name)
    for shape in link.colliders:
        _add_geom(body, shape, shape.name, "sole" if shape in link.soles else "collision")
    for sole in link.soles:
        # A little larger than the sole, so that its contacts lie inside.
        size = 1.2 * sole.half_size
        add(body, "site", name=sole.name, type="box", pos=sole.center, size=size, group=4)


def _add_geom(body: Element, shape: Collider, name: str, kind: str) -> Element:
    form: dict[str, ArrayLike]
    match shape:
        case MeshCollider():
            form = {"type": "mesh", "mesh": shape.name}
        case BoxCollider():
            form = {"type": "box", "pos": shape.center, "size": shape.half_size}
        case CapsuleCollider():
            form = {"type": "capsule", "fromto": shape.ends, "size": shape.radius}
    return add(body, "geom", name=name, class_=kind, **form)


def _add_servos(actuators: Element, link: Link) -> None:
    joint = link.joint.name
    if link.is_ball:
        reach = np.array([-1, 1]) * (cone_angle(link.joint) or np.pi)
        for axis, gear in zip("xyz", np.eye(3), strict=True):
            name, gains = f"{joint}_r{axis}", _gains(link, gear)
            add(actuators, "position", name=name, joint=joint, gear=gear, ctrlrange=reach, **gains)
        return
    for hinge in link.joint.hinges:
        limits = hinge.lower, hinge.upper
        gains = _gains(link, hinge.axis)
        add(actuators, "position", name=hinge.name, joint=hinge.name, ctrlrange=limits, **gains)


def _gains(link: Link, axis: ArrayLike) -> dict[str, float]:
    """A servo's gains, critically damped for the link alone, as more makes a foot chatter."""
    stiffness = link.torque_limit(axis) / _SERVO_SAG
    moment = link.inertia.inertia_about((0, 0, 0)).max()
    damping = max(2 * np.sqrt(stiffness * moment), _LEAST_SERVO_LAG * stiffness)
    return {"kp": stiffness, "kv": float(f"{damping:.3g}")}


def _controls(description: Description, qpos: Array) -> Array:
    """The servos' targets that hold `qpos`: a hinge's angle, and a ball's rotation vector."""
    parts = zip(description.links[1:], description.articulation.slices[1:], strict=True)
    return np.concatenate(
        [
            to_rotation_vector(from_quaternion(qpos[part])) if link.is_ball else qpos[part]
            for link, part in parts
        ]
    )


def _add_sensors(sensors: Element, description: Description) -> None:
    add(sensors, "framequat", name="imu_orientation", objtype="site", objname="imu")
    add(sensors, "gyro", name="imu_gyro", site="imu")
    add(sensors, "accelerometer", name="imu_accelerometer", site="imu")
    for link in description.links:
        for sole in link.soles:
            add(sensors, "touch", name=sole.name, site=sole.name)


def _scene(description: Description, target: Target) -> Element:
    scene = Element("mujoco", model=f"{target.model}_scene")
    add(scene, "include", file=target.file)
    joints = description.articulation.link_frames(description.standing).translation
    hips, size = description.root_frame.translation, 1.5 * float(np.ptp(joints[:, 2]))
    add(scene, "statistic", center=hips, extent=size)
    visual = add(scene, "visual")
    add(visual, "headlight", ambient=(0.35,) * 3, diffuse=(0.45,) * 3, specular=(0,) * 3)
    add(visual, "global", azimuth=150, elevation=-15, offwidth=1920, offheight=1080)
    assets = add(scene, "asset")
    sky = {"rgb1": (0.62, 0.72, 0.84), "rgb2": (0.95, 0.95, 0.95)}
    add(assets, "texture", type="skybox", builtin="gradient", width=64, height=64, **sky)
    tiles = {"rgb1": (0.7,) * 3, "rgb2": (0.62,) * 3}
    add(assets, "texture", name="floor", type="2d", builtin="checker", width=64, height=64, **tiles)
    add(assets, "material", name="floor", texture="floor", texuniform="true", texrepeat=(2, 2))
    world = add(scene, "worldbody")
    lamp = size * np.array([1.0, -0.7, 2.5])
    add(world, "light", name="lamp", pos=hips + lamp, dir=-lamp, diffuse=(0.45,) * 3, exponent=1)
    add(world, "geom", name="floor", type="plane", size=(0, 0, 0.05), material="floor")
    return scene
