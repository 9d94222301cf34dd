"""Binary glTF with the draft KHR_physics_rigid_bodies. The nodes stand in the initial pose."""

import json
import struct
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ...body.colors import SOLE_COLOR, Color, linear_color
from ...geometry.mesh import TriangleMesh
from ...geometry.shapes import BoxCollider, CapsuleCollider, Collider, MeshCollider
from ...mechanics.arrays import Array
from ...mechanics.rotations import to_quaternion
from ...mechanics.transform import frame_along
from ...mechanics.tree import Joint
from ...simulation.conventions import Axes, Conventions
from ...simulation.description import Description
from ...simulation.joints import cone_angle, joint_frame
from ...simulation.links import Link
from .names import Target
from .text import Files

Json: TypeAlias = dict[str, Any]

_FLOAT, _UNSIGNED_SHORT = 5126, 5123
_VERTEX_BUFFER, _INDEX_BUFFER = 34962, 34963
_FILE_HEADER, _CHUNK_HEADER = struct.Struct("<4sII"), struct.Struct("<I4s")
# A joint limits turns about three perpendicular axes, which cannot hold a shoulder's range.
CONVENTIONS = Conventions(Axes.LEFT_UP_FORWARD, ball_shoulders=True, hinge_shoulders=False)

_PHYSICS, _SHAPES = "KHR_physics_rigid_bodies", "KHR_implicit_shapes"
_ALL_AXES = [0, 1, 2]


class _Glb:
    """The binary glTF container: numbered lists, such as "nodes", and their meshes' buffer."""

    def __init__(self) -> None:
        self._lists: dict[str, list[Json]] = defaultdict(list)
        self._buffer = b""

    def add(self, kind: str, item: Json) -> int:
        return _append(self._lists[kind], item)

    def add_mesh(self, name: str, surface: TriangleMesh, material: int) -> int:
        points, corners = surface.vertices.astype("<f4"), surface.triangles.astype("<u2").ravel()
        bounds = {"min": points.min(axis=0).tolist(), "max": points.max(axis=0).tolist()}
        positions = self._add_array(points, _VERTEX_BUFFER, _FLOAT, {"type": "VEC3", **bounds})
        indices = self._add_array(corners, _INDEX_BUFFER, _UNSIGNED_SHORT, {"type": "SCALAR"})
        part = {"attributes": {"POSITION": positions}, "indices": indices, "material": material}
        return self.add("meshes", {"name": name, "primitives": [part]})

    def to_bytes(self, top: Json) -> bytes:
        """The GLB file, with `top` as the document's other keys."""
        document = top | self._lists | {"buffers": [{"byteLength": len(self._buffer)}]}
        text = _padded(json.dumps(document, separators=(",", ":")).encode(), b" ")
        chunks = b"".join(
            _CHUNK_HEADER.pack(len(data), kind) + data
            for kind, data in ((b"JSON", text), (b"BIN", self._buffer))
        )
        return _FILE_HEADER.pack(b"glTF", 2, _FILE_HEADER.size + len(chunks)) + chunks

    def _add_array(self, array: NDArray[Any], target: int, component: int, layout: Json) -> int:
        place = {"buffer": 0, "byteOffset": len(self._buffer), "byteLength": array.nbytes}
        view = self.add("bufferViews", place | {"target": target})
        self._buffer += _padded(array.tobytes(), b"\0")
        accessor = {"bufferView": view, "componentType": component, "count": len(array)}
        return self.add("accessors", accessor | layout)


def _append(items: list[Json], item: Json) -> int:
    """Append `item`, and return the index by which glTF refers to it."""
    items.append(item)
    return len(items) - 1


def _padded(data: bytes, filler: bytes) -> bytes:
    return data + filler * (-len(data) % 4)


def write(description: Description, target: Target) -> Files:
    scene = _Scene(description)
    return {target.file: scene.to_bytes(target.model)}


class _Scene:
    def __init__(self, description: Description) -> None:
        self._description = description
        self._glb = _Glb()
        self._nodes: dict[str, Json] = {}
        self._shapes: list[Json] = []
        self._joints: list[Json] = []
        self._filters: list[Json] = []
        for link in description.links:
            self._add_link(link)

    def to_bytes(self, name: str) -> bytes:
        physics = {"physicsJoints": self._joints, "collisionFilters": self._filters}
        extensions = {_PHYSICS: physics, _SHAPES: {"shapes": self._shapes}}
        if not self._shapes:  # glTF allows no empty list
            del extensions[_SHAPES]
        return self._glb.to_bytes(
            {
                "asset": {"version": "2.0", "generator": "Yeadon Rig"},
                "extensionsUsed": list(extensions),
                "extensions": extensions,
                "scene": 0,
                "scenes": [{"name": name, "nodes": [0]}],
            }
        )

    def _add_link(self, link: Link) -> None:
        frames = self._description.initial_frames
        place = frames[link.name]
        if link.parent:
            place = frames[link.parent].inverse() @ place
        motion = _motion(link)
        if self._description.is_fixed and not link.parent:
            motion["isKinematic"] = True
        node = _node(link.name, place.translation, place.rotation) | _physics(motion=motion)
        self._nodes[link.name] = node
        self._add_node(link.parent, node)
        self._add_shapes(link)
        if link.parent:
            self._add_joint(link)

    def _add_node(self, parent: str | None, node: Json) -> int:
        index = self._glb.add("nodes", node)
        if parent:
            self._nodes[parent].setdefault("children", []).append(index)
        return index

    def _add_shapes(self, link: Link) -> None:
        contacts: Json = {"collisionSystems": [link.name]}
        pairs = [pair for pair in self._description.exclusions if link.name in pair]
        contacts["notCollideWithSystems"] = [a if b == link.name else b for a, b in pairs]
        filter_index = _append(self._filters, contacts)
        material = self._add_material(link.name, link.color)
        meshes = {m.name: self._glb.add_mesh(m.name, m.surface, material) for m in link.meshes}
        for sole in link.soles:
            rubber = self._add_material(sole.name, SOLE_COLOR)
            meshes[sole.name] = self._glb.add_mesh(sole.name, sole.surface, rubber)
        for name, mesh in meshes.items():
            self._add_node(link.name, {"name": name, "mesh": mesh})
        for shape in link.colliders:
            collider = {"geometry": self._geometry(shape, meshes), "collisionFilter": filter_index}
            center = np.zeros(3) if isinstance(shape, MeshCollider) else shape.center
            node = _node(f"{shape.name}_collider", center, np.eye(3))
            self._add_node(link.name, node | _physics(collider=collider))

    def _add_material(self, name: str, color: Color) -> int:
        surface = {"baseColorFactor": [*linear_color(color), 1], "metallicFactor": 0}
        return self._glb.add("materials", {"name": name, "pbrMetallicRoughness": surface})

    def _geometry(self, shape: Collider, meshes: dict[str, int]) -> Json:
        match shape:
            case MeshCollider():
                return {"mesh": meshes[shape.name], "convexHull": True}
            case BoxCollider():
                form = {"type": "box", "box": {"size": (2 * shape.half_size).tolist()}}
            case CapsuleCollider():
                radii = {"radiusTop": shape.radius, "radiusBottom": shape.radius}
                form = {"type": "capsule", "capsule": {"height": 2 * shape.half_length, **radii}}
        return {"shape": _append(self._shapes, form)}

    def _add_joint(self, link: Link) -> None:
        axes, name = _constraint_axes(link.joint), link.joint.name
        in_child = self._add_node(link.name, _node(f"{name}_child", np.zeros(3), axes))
        centered = {"linearAxes": _ALL_AXES, "min": 0, "max": 0}
        damper = {"type": "angular", "mode": "force", "velocityTarget": 0, "damping": link.damping}
        settings = {
            "limits": [centered, *_angular_limits(link, axes)],
            "drives": [damper | {"axis": _axis_index(axes, axis)} for axis in link.joint.axes],
        }
        joint = {"connectedNode": in_child, "joint": _append(self._joints, settings)}
        node = _node(name, link.offset, axes) | _physics(joint=joint)
        if not link.is_ball:  # what gives a table of named angles its meaning
            hinges = [{"name": h.name, "axis": (h.axis @ axes).tolist()} for h in link.joint.hinges]
            node["extras"] = {"yeadon_hinges": hinges}
        self._add_node(link.parent, node)


def _motion(link: Link) -> Json:
    moments, axes = link.inertia.principal_axes()
    return {
        "mass": float(link.inertia.mass),
        "centerOfMass": link.inertia.com.tolist(),
        "inertiaDiagonal": moments.tolist(),
        "inertiaOrientation": _quaternion(axes),
    }


def _constraint_axes(joint: Joint) -> Array:
    """A joint's frame: the first hinge is x and the last z, as y allows only a quarter turn."""
    if len(joint.hinges) != 2:
        return joint_frame(joint)
    first, last = joint.axes
    return frame_along(first, np.cross(last, first))


def _axis_index(axes: Array, hinge_axis: Array) -> int:
    return int(np.argmax(np.abs(hinge_axis @ axes)))


def _angular_limits(link: Link, axes: Array) -> Iterator[Json]:
    if link.is_ball:
        if cone := cone_angle(link.joint):
            yield {"angularAxes": _ALL_AXES, "min": 0, "max": cone}
        return
    ranges = np.zeros((3, 2))
    for hinge, axis in zip(link.joint.hinges, link.joint.axes, strict=True):
        index = _axis_index(axes, axis)
        ranges[index] = np.sort((axis @ axes[:, index]) * np.array([hinge.lower, hinge.upper]))
    for index, (lower, upper) in enumerate(ranges.tolist()):
        yield {"angularAxes": [index], "min": lower, "max": upper}


def _node(name: str, position: Array, rotation: Array) -> Json:
    return {"name": name, "translation": position.tolist(), "rotation": _quaternion(rotation)}


def _physics(**properties: Json) -> Json:
    return {"extensions": {_PHYSICS: properties}}


def _quaternion(rotation: Array) -> list[float]:
    """A rotation's quaternion, with w last."""
    return np.roll(to_quaternion(rotation), -1).clip(-1, 1).tolist()
