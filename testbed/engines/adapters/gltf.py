"""No engine: the physics extension is read back as its text describes it."""

from collections import defaultdict

import numpy as np
from scipy.spatial.transform import Rotation

from . import Base, homogeneous, link_record, position, principal, quaternion


class Adapter(Base):
    def __init__(self, variables):
        super().__init__(variables)
        self.nodes = self.gltf["nodes"]
        self.parents = {c: i for i, node in enumerate(self.nodes) for c in node.get("children", ())}
        self.settings = self.gltf["extensions"]["KHR_physics_rigid_bodies"]["physicsJoints"]
        self.locals = [
            homogeneous(node.get("translation", (0, 0, 0)), node.get("rotation", (0, 0, 0, 1)))
            for node in self.nodes
        ]

    def _having(self, key):
        return {index: physics[key] for index, physics in enumerate(self.physics) if key in physics}

    def _world(self, index):
        above = self._world(self.parents[index]) if index in self.parents else np.eye(4)
        return above @ self.locals[index]

    def place(self, coordinates):
        """Only the turns are taken over: where each link then lies follows from the joints."""
        if not self.physics[0]["motion"].get("isKinematic"):
            self.locals[0] = homogeneous(position(coordinates), quaternion(coordinates, "pelvis"))
        for index, joint in self._having("joint").items():
            other_end = joint["connectedNode"]
            motion = np.eye(4)
            motion[:3, :3] = self._turn(index, coordinates).as_matrix()
            in_child = np.linalg.inv(self.locals[other_end])
            self.locals[self.parents[other_end]] = self.locals[index] @ motion @ in_child

    def _turn(self, index, coordinates):
        name = self.nodes[index]["name"]
        if f"{name}_qw" in coordinates:
            axes = Rotation.from_matrix(self.locals[index][:3, :3])
            return axes.inv() * Rotation.from_quat(quaternion(coordinates, name)) * axes
        turn = Rotation.identity()
        for hinge, axis in self._hinges(index).items():
            turn = turn * Rotation.from_rotvec(coordinates[hinge] * axis)
        return turn

    def _hinges(self, index):
        hinges = self.nodes[index].get("extras", {}).get("yeadon_hinges", ())
        return {hinge["name"]: np.array(hinge["axis"]) for hinge in hinges}

    def limits(self):
        ranges = {}
        for index, joint in self._having("joint").items():
            for limit in self.settings[joint["joint"]]["limits"]:
                for name, axis in self._hinges(index).items():
                    if sign := round(axis[limit.get("angularAxes", [])].sum()):
                        ranges[name] = sorted([sign * limit["min"], sign * limit["max"]])
        return ranges

    def links(self):
        records = {}
        for index, motion in self._having("motion").items():
            frame = self._world(index)
            inertia = principal(motion["inertiaDiagonal"], motion["inertiaOrientation"])
            records[self.nodes[index]["name"]] = link_record(
                frame[:3, 3], frame[:3, :3], motion["mass"], motion["centerOfMass"], inertia
            )
        return records

    def colliders(self):
        """By link: each one's bounds in the link's frame, and the systems that it ignores."""
        filters = self.gltf["extensions"]["KHR_physics_rigid_bodies"]["collisionFilters"]
        found = defaultdict(list)
        for index, collider in self._having("collider").items():
            link, rule = (
                self.nodes[self.parents[index]]["name"],
                filters[collider["collisionFilter"]],
            )
            assert rule["collisionSystems"] == [link]
            bounds = self._bounds(collider["geometry"]) + self.locals[index][:3, 3]
            found[link].append({"bounds": bounds, "ignores": rule["notCollideWithSystems"]})
        return found

    def _bounds(self, geometry):
        if "mesh" in geometry:
            (part,) = self.gltf["meshes"][geometry["mesh"]]["primitives"]
            points = self.gltf["accessors"][part["attributes"]["POSITION"]]
            return np.array([points["min"], points["max"]])
        shape = self.gltf["extensions"]["KHR_implicit_shapes"]["shapes"][geometry["shape"]]
        form = shape[shape["type"]]
        size = form.get("size") or np.add((0, form["height"], 0), 2 * form["radiusTop"])
        return np.outer((-0.5, 0.5), size)
