"""A lift as one MJCF scene: the lifters, the box, and the motion as keyframes.

The lifters' names begin with `a_` and `b_`. As in every MJCF export, +x is Blender's -y.
"""

from dataclasses import replace
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import numpy as np

from ...body.colors import palette_color
from ...mechanics import kinematics
from ...mechanics.arrays import Array
from ...mechanics.rotations import to_quaternion
from ...mechanics.transform import Transform
from ...motion.lifting.lift import Lift, LifterSamples
from ...motion.lifting.team import HANDLE_RADIUS
from ...simulation.description import Description, describe
from ...simulation.initial_state import with_widened_limits
from ...simulation.options import ExportOptions
from ..numbers import rounded
from . import mjcf
from .names import Target
from .text import Files, add, document, mesh_files, numbers

_WORLD = Transform.of(mjcf.CONVENTIONS.axes.from_blender)
# With hinges alone, a joint's coordinate is also its servo's target.
_OPTIONS = ExportOptions(joints="hinge")
_REFERENCES = "name", "mesh", "material", "joint", "site", "objname", "body1", "body2"
_OWN_SECTIONS = "asset", "worldbody", "contact", "actuator", "sensor"
_SHARED_SECTIONS = "compiler", "option", "default"
_ROOT_COORDINATES = 7


def lift_scene_files(lift: Lift, file: str) -> Files:
    """The scene, named `file`, and its meshes, by their paths from its folder."""
    samples, target = lift.sampled(), Target(file)
    scene, coordinates = Element("mujoco", model=target.model), []
    meshes: Files = {}
    for lifter in samples.lifters:
        name, frames = lifter.member.name, lifter.link_frames()
        description, own = _described(lifter, frames), Target(f"{name}_{file}")
        model, stage, *_ = mjcf.write(description, own).values()
        if not len(scene):
            _start(scene, ElementTree.fromstring(model), ElementTree.fromstring(stage))
        _merge(scene, ElementTree.fromstring(model), f"{name}_")
        meshes |= mesh_files(description.links, own.mesh_folder)
        coordinates.append(description.articulation.coordinates(frames))
    box_frames = _WORLD @ samples.box_frames @ _WORLD.inverse()
    box = _add_box(_section(scene, "worldbody"), lift, box_frames[0])
    for lifter in samples.lifters:
        _add_grips(scene, box, lift, lifter)
    _add_table(_section(scene, "worldbody"), lift)
    _add_keys(scene, samples.times, coordinates, box_frames)
    return {file: document(scene), **meshes}


def _described(lifter: LifterSamples, frames: Transform) -> Description:
    """A lifter's description, with joint limits wide enough for the whole motion."""
    description = describe(lifter.member.lifter.subject, mjcf.CONVENTIONS, _OPTIONS, frames[0])
    articulation, links = description.articulation, description.segment_links
    extremes = np.union1d(lifter.angles.argmin(axis=0), lifter.angles.argmax(axis=0))
    moved = articulation.to_links(frames[extremes])
    for turns in kinematics.rotations_between(articulation.tree, moved):
        links = tuple(map(with_widened_limits, links, turns))
    return replace(description, segment_links=links)


def _section(root: Element, tag: str) -> Element:
    found = root.find(tag)
    return add(root, tag) if found is None else found


def _start(scene: Element, model: Element, stage: Element) -> None:
    scene.extend(_section(model, tag) for tag in _SHARED_SECTIONS)
    scene.extend(part for part in stage if part.tag != "include")
    for default in scene.iterfind("default//geom[@material]"):
        default.set("material", "a_" + default.attrib["material"])


def _merge(scene: Element, model: Element, prefix: str) -> None:
    for tag in _OWN_SECTIONS:
        for element in _section(model, tag).iter():
            for key in element.attrib.keys() & _REFERENCES:
                element.set(key, prefix + element.attrib[key])
        _section(scene, tag).extend(_section(model, tag))


def _add_box(world: Element, lift: Lift, start: Transform) -> Element:
    box = add(world, "body", name="box", pos=start.translation, quat=to_quaternion(start.rotation))
    add(box, "freejoint", name="box")
    inertia = lift.team.box.properties.transformed(_WORLD)
    add(box, "inertial", pos=inertia.com, mass=inertia.mass, diaginertia=inertia.moments)
    size = np.abs(_WORLD.apply(lift.scenario.box.size)) / 2
    add(box, "geom", name="box", type="box", size=size, rgba=_color("orange", 0.8))
    return box


def _add_grips(scene: Element, box: Element, lift: Lift, lifter: LifterSamples) -> None:
    """Tie each hand to its place on the handle, so that the scene can also be simulated."""
    member = lifter.member
    name, bar = member.name, lift.team.bar(member)
    form = {"type": "capsule", "fromto": numbers(_WORLD.apply(bar)), "size": numbers(HANDLE_RADIUS)}
    add(box, "geom", name=f"{name}_handle", class_="visual", rgba=_color("gray"), **form)
    for side, sign in ("l", -member.facing), ("r", member.facing):
        hand, grip, held = (f"{name}_{part}_{side}" for part in ("hand", "grip", "handle"))
        body = next(body for body in scene.iter("body") if body.get("name") == hand)
        add(body, "site", name=grip, pos=(0, 0, -member.chain.palm_length), group=4)
        place = sign * member.chain.hand_spread, *bar[0, 1:]
        add(box, "site", name=held, pos=_WORLD.apply(place), group=4)
        add(_section(scene, "equality"), "connect", name=grip, site1=grip, site2=held)
        for arm in body.iter("body"):
            add(_section(scene, "contact"), "exclude", body1="box", body2=arm.attrib["name"])
        add(_section(scene, "contact"), "exclude", body1="box", body2=f"{name}_forearm_{side}")


def _add_table(world: Element, lift: Lift) -> None:
    if table := lift.scenario.table:
        center, size = map(_WORLD.apply, table.block(lift.scenario.box))
        form = {"type": "box", "pos": center, "size": np.abs(size) / 2}
        add(world, "geom", name="table", rgba=_color("gray"), **form)


def _add_keys(scene: Element, times: Array, lifters: list[Array], box: Transform) -> None:
    positions = np.hstack([*lifters, box.translation, to_quaternion(box.rotation)])
    targets = np.hstack([own[:, _ROOT_COORDINATES:] for own in lifters])
    keys = add(scene, "keyframe")
    for time, qpos, ctrl in zip(times, rounded(positions), rounded(targets), strict=True):
        add(keys, "key", time=time, qpos=qpos, ctrl=ctrl)


def _color(name: str, shade: float = 1.0) -> str:
    return numbers(np.round((*palette_color(name, shade), 1), 3))
