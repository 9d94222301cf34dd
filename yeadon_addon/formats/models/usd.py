"""USD text with the UsdPhysics schemas. The links stand in the initial pose; angles are degrees."""

from collections.abc import Iterator
from math import degrees, radians

import numpy as np

from ...body.colors import linear_color
from ...geometry.shapes import BoxCollider, CapsuleCollider, Collider, MeshCollider
from ...mechanics.arrays import Array
from ...mechanics.dynamics import EARTH_GRAVITY
from ...mechanics.transform import frame_along
from ...simulation.conventions import Conventions
from ...simulation.description import Description
from ...simulation.joints import SPEED_LIMIT, cone_angle
from ...simulation.links import Link
from .names import Target
from .text import Files, number, texture_files
from .usd_skin import skin_prim
from .usd_text import extent, mesh, placement, prim, quaternion, vector


def _prim_name(bone: str) -> str:
    """A prim's name may have letters of any script, digits and underscores."""
    name = "".join(letter if f"_{letter}".isidentifier() else "_" for letter in bone)
    return name if name.isidentifier() else f"_{name}"


# Engines disagree on the angles of one joint with several axes, but not on a chain of hinges.
CONVENTIONS = Conventions(dummy_links=True, bone_name=_prim_name)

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
    contents = [*links, prim("Scope", "joints", joints)]
    if description.own:
        contents.append(skin_prim(description, description.own, top, target.mesh_folder))
    figure = prim("Xform", target.model, contents, ["PhysicsArticulationRootAPI"])
    gravity = [
        f"vector3f physics:gravityDirection = {vector(-description.up)}",
        f"float physics:gravityMagnitude = {EARTH_GRAVITY}",
    ]
    scene = prim("PhysicsScene", "PhysicsScene", gravity)
    textures = texture_files(description.surfaces, target.mesh_folder)
    return {
        target.file: f"{_HEADER.format(model=target.model)}{figure}\n{scene}\n",
        **{path: image for image, path in textures.items()},
    }


def warnings(description: Description) -> Iterator[str]:
    if description.articulation.balls:
        yield (
            "In PhysX, as in Isaac Sim, ball joints can go to NaN at the usual 60 and 120 Hz. "
            "Export with hinges for it (--joints hinge)."
        )
    if description.surfaces:
        yield (
            "USD cannot tie a skeleton to rigid bodies, so the skin stays in the initial pose "
            "until you copy the bodies' poses to it, as the manual's page on loading exports shows."
        )


def _link(description: Description, link: Link, top: str) -> str:
    moments, axes = link.inertia.principal_axes()
    lines = [
        *placement(description.initial_frames[link.name]),
        f"float physics:mass = {number(float(link.inertia.mass))}",
        f"point3f physics:centerOfMass = {vector(link.inertia.com)}",
        f"float3 physics:diagonalInertia = {vector(moments)}",
        f"quatf physics:principalAxes = {quaternion(axes)}",
    ]
    schemas = ["PhysicsRigidBodyAPI", "PhysicsMassAPI"]
    if others := [f"<{top}/{b}>" for a, b in description.exclusions if a == link.name]:
        lines.append(f"rel physics:filteredPairs = [{', '.join(others)}]")
        schemas.append("PhysicsFilteredPairsAPI")
    shown = () if description.surfaces else link.visuals
    lines += [_shape(link, s, s in shown) for s in dict.fromkeys((*link.colliders, *shown))]
    return prim("Xform", link.name, lines, schemas)


def _shape(link: Link, shape: Collider, is_shown: bool) -> str:
    kind, lines = _geometry(shape)
    if is_shown:
        color = linear_color(link.color_of(shape))
        lines.append(f"color3f[] primvars:displayColor = [{vector(np.round(color, 4))}]")
    else:
        lines.append('uniform token purpose = "guide"')
    schemas = ["PhysicsCollisionAPI"] if shape in link.colliders else []
    if schemas and isinstance(shape, MeshCollider):
        schemas.append("PhysicsMeshCollisionAPI")
        lines.append('uniform token physics:approximation = "convexHull"')
    return prim(
        kind, shape.mesh_name if isinstance(shape, MeshCollider) else shape.name, lines, schemas
    )


def _geometry(shape: Collider) -> tuple[str, list[str]]:
    match shape:
        case MeshCollider(surface=surface):
            return "Mesh", mesh(surface)
        case BoxCollider():
            return "Cube", [
                extent(-np.ones(3), np.ones(3)),
                "double size = 2",
                f"double3 xformOp:translate = {vector(shape.center)}",
                f"double3 xformOp:scale = {vector(shape.half_size)}",
                'uniform token[] xformOpOrder = ["xformOp:translate", "xformOp:scale"]',
            ]
        case CapsuleCollider():
            corner = shape.radius + shape.half_length * shape.axis
            return "Capsule", [
                extent(-corner, corner),
                'uniform token axis = "Z"',
                f"double height = {number(2 * shape.half_length)}",
                f"double radius = {number(shape.radius)}",
                f"double3 xformOp:translate = {vector(shape.center)}",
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
    # Without a limit on their speed, PhysX lets a fall's contacts drive the joints to NaN.
    turns = ("rotX", "rotY", "rotZ") if link.is_ball else ("angular",)
    schemas, fastest = [f"PhysxJointAxisAPI:{turn}" for turn in turns], round(degrees(SPEED_LIMIT))
    lines += [f"float physxJointAxis:{turn}:maxJointVelocity = {fastest}" for turn in turns]
    if link.is_ball:
        if cone := cone_angle(link.joint):
            lines += [f"float physics:coneAngle{n}Limit = {number(degrees(cone))}" for n in (0, 1)]
        return prim("PhysicsSphericalJoint", link.joint.name, lines, schemas)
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
    schemas += ["PhysicsDriveAPI:angular", "PhysicsJointStateAPI:angular"]
    return prim("PhysicsRevoluteJoint", hinge.name, lines, schemas)


def _weld(description: Description, top: str) -> str:
    base = description.root_frame
    lines = [
        *_attachment(0, None, base.translation, base.rotation),
        *_attachment(1, f"{top}/{description.links[0].name}", np.zeros(3), np.eye(3)),
    ]
    return prim("PhysicsFixedJoint", "base", lines)


def _attachment(end: int, body: str | None, position: Array, axes: Array) -> Iterator[str]:
    if body:
        yield f"rel physics:body{end} = <{body}>"
    yield f"point3f physics:localPos{end} = {vector(position)}"
    yield f"quatf physics:localRot{end} = {quaternion(axes)}"
