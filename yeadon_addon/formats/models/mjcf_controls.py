"""The actuators, sensors and camera of an MJCF model."""

from collections.abc import Mapping
from xml.etree.ElementTree import Element

import numpy as np
from numpy.typing import ArrayLike

from ...geometry.shapes import Collider
from ...mechanics.arrays import Array
from ...mechanics.rotations import from_quaternion, to_rotation_vector
from ...simulation import training
from ...simulation.description import Description
from ...simulation.joints import cone_angle
from ...simulation.links import Link
from ...simulation.options import ExportOptions
from .text import add

_SERVO_SAG = 0.1  # rad, under the joint's full strength
_LEAST_SERVO_LAG = 0.004  # s; stable with any shorter time step
_AROUND = 1.2  # times a shape's size, so that its contacts lie inside the site
_SITE_GROUP = 4
# The shapes that get a site and a touch sensor for training, besides the soles.
_ENDS = {f"{name}_capsule": name for name in ("head", "hand_l", "hand_r", "foot_l", "foot_r")}
_CAMERA = np.array([0.0, -3.5, 0.4])  # in heights of the hips, from the figure's right


def add_actuators(actuators: Element, description: Description) -> None:
    for link in description.links:
        if description.options.is_training:
            _add_limited(actuators, link, description.options)
        else:
            _add_servos(actuators, link)


def holding_controls(description: Description, qpos: Array) -> Array | None:
    """The servos' targets that hold `qpos`: a hinge's angle, and a ball's rotation vector."""
    if description.options.has_motors:
        return None
    parts = zip(description.links[1:], description.articulation.slices[1:], strict=True)
    return np.concatenate(
        [
            to_rotation_vector(from_quaternion(qpos[part])) if link.is_ball else qpos[part]
            for link, part in parts
        ]
    )


def _add_limited(actuators: Element, link: Link, options: ExportOptions) -> None:
    """A motor takes -1 to 1 on every body, and gives no more than its weaker direction can."""
    for hinge in link.joint.hinges:
        torques = np.array(link.torque_range(hinge.axis))
        form: dict[str, ArrayLike]
        if options.has_motors:
            gear = np.abs(torques).max()
            kind, form = "motor", {"gear": gear, "ctrlrange": (-1, 1), "forcerange": torques / gear}
        else:
            stiffness = training.drive(link, hinge.axis, options).stiffness
            limits = hinge.lower, hinge.upper
            kind, form = "position", {"kp": stiffness, "ctrlrange": limits, "forcerange": torques}
        add(actuators, kind, name=hinge.name, joint=hinge.name, **form)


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


def add_sensors(sensors: Element, bodies: Mapping[str, Element], description: Description) -> None:
    """Add the sensors, and their sites in the `bodies`. For training there is a camera too."""
    pelvis, is_training = bodies[description.links[0].name], description.options.is_training
    add(pelvis, "site", name="imu", group=_SITE_GROUP)
    add(sensors, "framequat", name="imu_orientation", objtype="site", objname="imu")
    add(sensors, "gyro", name="imu_gyro", site="imu")
    add(sensors, "accelerometer", name="imu_accelerometer", site="imu")
    for link in description.links:
        for shape in link.colliders:
            if shape in link.soles:
                name = shape.name.removesuffix("_sole") if is_training else shape.name
                _add_touch(sensors, bodies[link.name], name, shape)
            elif is_training and shape.name in _ENDS:
                _add_touch(sensors, bodies[link.name], _ENDS[shape.name], shape)
    if is_training:
        for kind, suffix in ("jointpos", "pos"), ("jointvel", "vel"):
            for hinge in description.articulation.tree.hinges:
                add(sensors, kind, name=f"{hinge.name}_{suffix}", joint=hinge.name)
        hips = description.articulation.link_frames(description.standing).translation[0, 2]
        axes = 1, 0, 0, 0, _CAMERA[2], -_CAMERA[1]
        add(pelvis, "camera", name="track", mode="trackcom", pos=hips * _CAMERA, xyaxes=axes)


def _add_touch(sensors: Element, body: Element, name: str, shape: Collider) -> None:
    highest, lowest = shape.reach(np.eye(3)), -shape.reach(-np.eye(3))
    box = {"pos": (highest + lowest) / 2, "size": _AROUND * (highest - lowest) / 2}
    add(body, "site", name=name, type="box", **box, group=_SITE_GROUP)
    add(sensors, "touch", name=name, site=name)
