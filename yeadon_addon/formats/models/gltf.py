"""Binary glTF with the draft KHR_physics_rigid_bodies. The nodes stand in the initial pose.

The bodies are siblings, since the reference loader joins nested ones into one.
"""

from functools import cache

import numpy as np

from ...body.colors import SOLE_COLOR
from ...character.own_skeleton import OwnSkeleton
from ...geometry.shapes import BoxCollider, CapsuleCollider, Collider, MeshCollider
from ...mechanics.arrays import Array, length, transposed
from ...mechanics.transform import Transform
from ...simulation.conventions import Axes, Conventions
from ...simulation.description import Description
from ...simulation.links import Link
from .glb import Glb, Json, append, node_at, quaternion
from .gltf_limits import ALL_AXES, angular_limits, constraint, is_braced
from .names import Target
from .text import Files

# A joint limits turns about three perpendicular axes, which cannot hold a shoulder's range.
CONVENTIONS = Conventions(
    Axes.LEFT_UP_FORWARD, ball_shoulders=True, hinge_shoulders=False, bone_name=str
)

_PHYSICS, _SHAPES = "KHR_physics_rigid_bodies", "KHR_implicit_shapes"


def write(description: Description, target: Target) -> Files:
    return {target.file: _Scene(description, target.model).to_bytes()}


class _Scene:
    def __init__(self, description: Description, name: str) -> None:
        self._description, self._name = description, name
        self._glb = Glb()
        self._roots = [self._glb.add_node(None, {"name": name})]
        self._nodes: dict[str, int] = {}
        self._shapes: list[Json] = []
        self._joints: list[Json] = []
        self._filters: list[Json] = []
        for link in description.links:
            self._add_link(link)
        for bone, parent, frame in description.riders:
            self._nodes[bone] = self._add_node(parent, node_at(bone, frame))
        if description.own and description.surfaces:
            self._add_skin(description.own)

    def to_bytes(self) -> bytes:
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
                "scenes": [{"name": self._name, "nodes": self._roots}],
            }
        )

    def _add_link(self, link: Link) -> None:
        motion = _motion(link)
        if self._description.is_fixed and not link.parent:
            motion["isKinematic"] = True
        node = node_at(link.name, self._description.initial_frames[link.name])
        self._nodes[link.name] = self._glb.add_node(self._roots[0], node | _physics(motion=motion))
        if link.colliders:
            self._add_shapes(link)
        if link.parent:
            self._add_joint(link, link.parent)

    def _add_node(self, parent: str, node: Json) -> int:
        return self._glb.add_node(self._nodes[parent], node)

    def _add_shapes(self, link: Link) -> None:
        contacts: Json = {"collisionSystems": [link.name]}
        pairs = [pair for pair in self._description.exclusions if link.name in pair]
        contacts["notCollideWithSystems"] = [a if b == link.name else b for a, b in pairs]
        filter_index = append(self._filters, contacts)
        material = self._glb.add_material(link.segment, link.color)
        meshes = {
            m.mesh_name: self._glb.add_mesh(m.mesh_name, m.surface, material)
            for m in link.all_meshes
        }
        for sole in link.soles:
            rubber = self._glb.add_material(sole.name, SOLE_COLOR)
            meshes[sole.name] = self._glb.add_mesh(sole.name, sole.surface, rubber)
        for visual in () if self._description.surfaces else link.visuals:
            self._add_node(link.name, {"name": visual.name, "mesh": meshes[visual.name]})
        for shape in link.colliders:
            collider = {"geometry": self._geometry(shape, meshes), "collisionFilter": filter_index}
            center = np.zeros(3) if isinstance(shape, MeshCollider) else shape.center
            node = node_at(f"{shape.name}_collider", Transform.of(translation=center))
            self._add_node(link.name, node | _physics(collider=collider))

    def _geometry(self, shape: Collider, meshes: dict[str, int]) -> Json:
        match shape:
            case MeshCollider():
                return {"mesh": meshes[shape.mesh_name], "convexHull": True}
            case BoxCollider():
                form = {"type": "box", "box": {"size": (2 * shape.half_size).tolist()}}
            case CapsuleCollider():
                radii = {"radiusTop": shape.radius, "radiusBottom": shape.radius}
                form = {"type": "capsule", "capsule": {"height": 2 * shape.half_length, **radii}}
        return {"shape": append(self._shapes, form)}

    def _add_joint(self, link: Link, parent: str) -> None:
        frames, placed = constraint(link), self._description.initial_frames
        turn = placed[parent].rotation.T @ placed[link.name].rotation
        centered = {"linearAxes": ALL_AXES, "min": 0, "max": 0}
        damper = {"type": "angular", "mode": "force", "velocityTarget": 0, "damping": link.damping}
        settings = {
            "limits": [centered, *angular_limits(link, frames, turn)],
            "drives": [damper | {"axis": frames.nearest(axis)} for axis in link.joint.axes],
        }
        ends = Transform(frames.in_parent, link.offset), Transform.of(frames.in_child)
        node = self._connect(link.joint.name, link, parent, ends, settings)
        if not link.is_ball:  # what gives a table of named angles its meaning
            hinges = [
                {"name": hinge.name, "axis": (hinge.axis @ frames.axes).tolist(), "zero": zero}
                for hinge, zero in zip(link.joint.hinges, frames.zeros, strict=True)
            ]
            node["extras"] = {"yeadon_hinges": hinges}
        if is_braced(link):
            self._add_brace(link, parent, turn)

    def _add_brace(self, link: Link, parent: str, turn: Array) -> None:
        """Keep the angle between two hinges, by a fixed distance between a point on each axis."""
        first, last = length(link.inertia.com) * link.joint.axes[[0, -1]]
        ends = Transform.of(translation=link.offset + first), Transform.of(translation=last)
        apart = length(turn @ last - first)
        settings = {"limits": [{"linearAxes": ALL_AXES, "min": apart, "max": apart}]}
        self._connect(f"{link.joint.name}_brace", link, parent, ends, settings)

    def _connect(
        self, name: str, link: Link, parent: str, ends: tuple[Transform, Transform], settings: Json
    ) -> Json:
        in_child = self._add_node(link.name, node_at(f"{name}_child", ends[1]))
        joint = {"connectedNode": in_child, "joint": append(self._joints, settings)}
        node = node_at(name, ends[0]) | _physics(joint=joint)
        self._add_node(parent, node)
        return node

    def _add_skin(self, own: OwnSkeleton) -> None:
        glb, add_texture = self._glb, cache(self._glb.add_texture)
        unbind = glb.add_array(transposed(own.bind.inverse().matrix).astype("<f4"))
        joints = [self._nodes[name] for name in own.names]
        skin = glb.add("skins", {"joints": joints, "inverseBindMatrices": unbind})
        for surface in own.surfaces:
            attributes: dict[str, Array] = {"NORMAL": surface.normals.astype("<f4")}
            bones, weights = surface.influences()
            for number, start in enumerate(range(0, bones.shape[1], 4)):
                attributes[f"JOINTS_{number}"] = bones[:, start : start + 4].astype("<u2")
                attributes[f"WEIGHTS_{number}"] = weights[:, start : start + 4].astype("<f4")
            attributes["TEXCOORD_0"] = surface.uvs_from_top.astype("<f4")
            image = (
                {"baseColorTexture": {"index": add_texture(t)}} if (t := surface.texture) else {}
            )
            material = glb.add_material(surface.name, surface.color, **image)
            if surface.is_cut_out:
                glb.lists["materials"][material] |= {"alphaMode": "MASK", "doubleSided": True}
            if surface.opacity < 1:
                written = glb.lists["materials"][material]
                written["alphaMode"] = "BLEND"
                written["pbrMetallicRoughness"]["baseColorFactor"][3] = surface.opacity
            mesh = glb.add_mesh(surface.name, surface.mesh, material, **attributes)
            node = {"name": surface.name, "mesh": mesh, "skin": skin}
            self._roots.append(glb.add_node(None, node))


def _motion(link: Link) -> Json:
    moments, axes = link.inertia.principal_axes()
    return {
        "mass": float(link.inertia.mass),
        "centerOfMass": link.inertia.com.tolist(),
        "inertiaDiagonal": moments.tolist(),
        "inertiaOrientation": quaternion(axes),
    }


def _physics(**properties: Json) -> Json:
    return {"extensions": {_PHYSICS: properties}}
