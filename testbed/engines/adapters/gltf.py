"""The physics extension, read back as its text describes it. Havok runs in `heavy`."""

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
        pelvis, motion = next(iter(self._having("motion").items()))
        if not motion.get("isKinematic"):
            self.locals[pelvis] = homogeneous(
                position(coordinates), quaternion(coordinates, "pelvis")
            )
        for index, joint in self._having("joint").items():
            if not self.nodes[index]["name"].endswith("_brace"):
                other_end, turn = joint["connectedNode"], np.eye(4)
                turn[:3, :3] = self._turn(index, coordinates).as_matrix()
                in_child = np.linalg.inv(self.locals[other_end])
                self.locals[self.parents[other_end]] = self._world(index) @ turn @ in_child

    def depths(self):
        """How many nodes lie above each body."""

        def depth(index):
            return 1 + depth(self.parents[index]) if index in self.parents else 0

        return list(map(depth, self._having("motion")))

    def joint_gaps(self):
        """By joint: how far its two ends are from the distance that it must keep."""
        gaps = {}
        for index, joint in self._having("joint").items():
            apart = self._world(index)[:3, 3] - self._world(joint["connectedNode"])[:3, 3]
            wanted = self.settings[joint["joint"]]["limits"][0]["min"]
            gaps[self.nodes[index]["name"]] = np.linalg.norm(apart) - wanted
        return gaps

    def _turn(self, index, coordinates):
        name = self.nodes[index]["name"]
        if f"{name}_qw" in coordinates:
            axes = Rotation.from_matrix(self.locals[index][:3, :3])
            return axes.inv() * Rotation.from_quat(quaternion(coordinates, name)) * axes
        turn = Rotation.identity()
        for hinge, (axis, zero) in self._hinges(index).items():
            turn = turn * Rotation.from_rotvec((coordinates[hinge] - zero) * axis)
        return turn

    def _hinges(self, index):
        hinges = self.nodes[index].get("extras", {}).get("yeadon_hinges", ())
        return {hinge["name"]: (np.array(hinge["axis"]), hinge["zero"]) for hinge in hinges}

    def limits(self):
        ranges = {}
        for index, joint in self._having("joint").items():
            for limit in self.settings[joint["joint"]]["limits"]:
                for name, (axis, zero) in self._hinges(index).items():
                    if sign := round(axis[limit.get("angularAxes", [])].sum()):
                        ranges[name] = sorted(zero + sign * limit[end] for end in ("min", "max"))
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
