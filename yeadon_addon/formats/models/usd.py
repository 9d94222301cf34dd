"""USD text with the UsdPhysics schemas. The links stand in the initial pose; angles are degrees."""

from collections.abc import Iterable, Iterator
from math import degrees, radians
from textwrap import indent

import numpy as np
from numpy.typing import ArrayLike

from ...body.colors import linear_color
from ...geometry.shapes import BoxCollider, CapsuleCollider, Collider, MeshCollider
from ...mechanics.arrays import Array
from ...mechanics.dynamics import EARTH_GRAVITY
from ...mechanics.rotations import to_quaternion
from ...mechanics.transform import frame_along
from ...simulation.conventions import Conventions
from ...simulation.description import Description
from ...simulation.joints import cone_angle
from ...simulation.links import Link
from .names import Target
from .text import Files, number, numbers

# Engines disagree on the angles of one joint with several axes, but not on a chain of hinges.
CONVENTIONS = Conventions(dummy_links=True)

_HEADER = """\
#usda 1.0
(
    defaultPrim = "{model}"
    kilogramsPerUnit = 1
    metersPerUnit = 1
    upAxis = "Z"
)
"""


def write(description: Description, target: Target) -> Files:
    top = f"/{target.model}"
    links = [_link(description, link, top) for link in description.links]
    joints = [_joint(description, link, top) for link in description.links[1:]]
    if description.is_fixed:
        joints.insert(0, _weld(description, top))
    contents = [*links, _prim("Scope", "joints", joints)]
    figure = _prim("Xform", target.model, contents, ["PhysicsArticulationRootAPI"])
    gravity = [
        f"vector3f physics:gravityDirection = {_tuple(-description.up)}",
        f"float physics:gravityMagnitude = {EARTH_GRAVITY}",
    ]
    scene = _prim("PhysicsScene", "PhysicsScene", gravity)
    return {target.file: f"{_HEADER.format(model=target.model)}{figure}\n{scene}\n"}


def _link(description: Description, link: Link, top: str) -> str:
    frame = description.initial_frames[link.name]
    moments, axes = link.inertia.principal_axes()
    lines = [
        f"double3 xformOp:translate = {_tuple(frame.translation)}",
        f"quatd xformOp:orient = {_quaternion(frame.rotation)}",
        'uniform token[] xformOpOrder = ["xformOp:translate", "xformOp:orient"]',
        f"float physics:mass = {number(float(link.inertia.mass))}",
        f"point3f physics:centerOfMass = {_tuple(link.inertia.com)}",
        f"float3 physics:diagonalInertia = {_tuple(moments)}",
        f"quatf physics:principalAxes = {_quaternion(axes)}",
    ]
    schemas = ["PhysicsRigidBodyAPI", "PhysicsMassAPI"]
    if others := [f"<{top}/{b}>" for a, b in description.exclusions if a == link.name]:
        lines.append(f"rel physics:filteredPairs = [{', '.join(others)}]")
        schemas.append("PhysicsFilteredPairsAPI")
    shapes = dict.fromkeys((*link.meshes, *link.colliders))
    return _prim("Xform", link.name, [*lines, *(_shape(link, s) for s in shapes)], schemas)


def _shape(link: Link, shape: Collider) -> str:
    kind, lines = _geometry(shape)
    if shape in link.visuals:
        color = linear_color(link.color_of(shape))
        lines.append(f"color3f[] primvars:displayColor = [{_tuple(np.round(color, 4))}]")
    else:
        lines.append('uniform token purpose = "guide"')
    schemas = ["PhysicsCollisionAPI"] if shape in link.colliders else []
    if schemas and isinstance(shape, MeshCollider):
        schemas.append("PhysicsMeshCollisionAPI")
        lines.append('uniform token physics:approximation = "convexHull"')
    return _prim(kind, shape.name, lines, schemas)


def _geometry(shape: Collider) -> tuple[str, list[str]]:
    match shape:
        case MeshCollider(surface=surface):
            points = surface.vertices.round(7)
            return "Mesh", [
                _extent(points.min(axis=0), points.max(axis=0)),
                f"int[] faceVertexCounts = {[3] * len(surface.triangles)}",
                f"int[] faceVertexIndices = {surface.triangles.ravel().tolist()}",
                f"point3f[] points = {list(map(tuple, points.tolist()))}",
                'uniform token subdivisionScheme = "none"',
            ]
        case BoxCollider():
            return "Cube", [
                _extent(-np.ones(3), np.ones(3)),
                "double size = 2",
                f"double3 xformOp:translate = {_tuple(shape.center)}",
                f"double3 xformOp:scale = {_tuple(shape.half_size)}",
                'uniform token[] xformOpOrder = ["xformOp:translate", "xformOp:scale"]',
            ]
        case CapsuleCollider():
            corner = shape.radius + shape.half_length * shape.axis
            return "Capsule", [
                _extent(-corner, corner),
                'uniform token axis = "Z"',
                f"double height = {number(2 * shape.half_length)}",
                f"double radius = {number(shape.radius)}",
                f"double3 xformOp:translate = {_tuple(shape.center)}",
                'uniform token[] xformOpOrder = ["xformOp:translate"]',
            ]


def _joint(description: Description, link: Link, top: str) -> str:
    # A hinge's only axis, or the one that a ball's cone lies around: along the limb.
    axes = frame_along(link.joint.axes[-1])
    lines = [
        *_attachment(0, f"{top}/{link.parent}", link.offset, axes),
        *_attachment(1, f"{top}/{link.name}", np.zeros(3), axes),
        'uniform token physics:axis = "X"',
    ]
    if link.is_ball:
        if cone := cone_angle(link.joint):
            lines += [f"float physics:coneAngle{n}Limit = {number(degrees(cone))}" for n in (0, 1)]
        return _prim("PhysicsSphericalJoint", link.joint.name, lines)
    (hinge,) = link.joint.hinges
    values = {
        "physics:lowerLimit": degrees(hinge.lower),
        "physics:upperLimit": degrees(hinge.upper),
        "state:angular:physics:position": degrees(description.initial_values[hinge.name]),
        "drive:angular:physics:stiffness": 0.0,
        "drive:angular:physics:damping": radians(link.damping),  # per degree
        "drive:angular:physics:maxForce": link.torque_limit(hinge.axis),
    }
    lines += [f"float {name} = {number(value)}" for name, value in values.items()]
    schemas = ["PhysicsDriveAPI:angular", "PhysicsJointStateAPI:angular"]
    return _prim("PhysicsRevoluteJoint", hinge.name, lines, schemas)


def _weld(description: Description, top: str) -> str:
    base = description.root_frame
    lines = [
        *_attachment(0, None, base.translation, base.rotation),
        *_attachment(1, f"{top}/{description.links[0].name}", np.zeros(3), np.eye(3)),
    ]
    return _prim("PhysicsFixedJoint", "base", lines)


def _attachment(end: int, body: str | None, position: Array, axes: Array) -> Iterator[str]:
    if body:
        yield f"rel physics:body{end} = <{body}>"
    yield f"point3f physics:localPos{end} = {_tuple(position)}"
    yield f"quatf physics:localRot{end} = {_quaternion(axes)}"


def _prim(kind: str, name: str, contents: Iterable[str], schemas: Iterable[str] = ()) -> str:
    applied = ", ".join(f'"{schema}"' for schema in schemas)
    metadata = f" (\n    prepend apiSchemas = [{applied}]\n)" if applied else ""
    inside = indent("\n".join(contents), "    ")
    return f'\ndef {kind} "{name}"{metadata}\n{{\n{inside}\n}}'


def _extent(lowest: Array, highest: Array) -> str:
    return f"float3[] extent = [{_tuple(lowest)}, {_tuple(highest)}]"


def _quaternion(rotation: Array) -> str:
    return _tuple(to_quaternion(rotation))


def _tuple(values: ArrayLike) -> str:
    return f"({numbers(values, ', ')})"
