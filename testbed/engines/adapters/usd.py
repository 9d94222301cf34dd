"""usd-core parses the physics but moves nothing, so the joints are followed here."""

import numpy as np
from pxr import Usd, UsdGeom, UsdPhysics, UsdSkel, UsdValidation
from scipy.spatial.transform import Rotation

from . import Base, homogeneous, link_record, position, principal, quaternion

_KIND = UsdPhysics.ObjectType


class Adapter(Base):
    def __init__(self, variables):
        super().__init__(variables)
        bodies = self._parsed(_KIND.RigidBody).items()
        self.frames = {name: _frame(body.position, body.rotation) for name, body in bodies}
        self.hinges = self._parsed(_KIND.RevoluteJoint)
        self.joints = self.hinges | self._parsed(_KIND.SphericalJoint)

    def _parsed(self, kind):
        paths, descriptions = self.physics.get(kind, ((), ()))
        return {path.name: item for path, item in zip(paths, descriptions, strict=True)}

    def _body_prims(self):
        return [prim for prim in self.stage.Traverse() if prim.HasAPI(UsdPhysics.RigidBodyAPI)]

    def place(self, coordinates):
        if welds := self._parsed(_KIND.FixedJoint):
            (weld,) = welds.values()
            self.frames["pelvis"] = _across(weld, np.eye(3))
        else:
            self.frames["pelvis"] = homogeneous(
                position(coordinates), quaternion(coordinates, "pelvis")
            )
        carrying = {joint.body1.name: (name, joint) for name, joint in self.joints.items()}
        for prim in self._body_prims()[1:]:
            name, joint = carrying[prim.GetName()]
            if name in self.hinges:
                turn = Rotation.from_rotvec(coordinates[name] * np.eye(3)[int(joint.axis)])
            else:
                axes = Rotation.from_quat(_xyzw(joint.localPose0Orientation))
                turn = axes.inv() * Rotation.from_quat(quaternion(coordinates, name)) * axes
            parent = self.frames[joint.body0.name]
            self.frames[prim.GetName()] = parent @ _across(joint, turn.as_matrix())

    def links(self):
        return {prim.GetName(): self._link(prim) for prim in self._body_prims()}

    def _link(self, prim):
        frame, mass = self.frames[prim.GetName()], UsdPhysics.MassAPI(prim)
        axes = _xyzw(mass.GetPrincipalAxesAttr().Get())
        inertia = principal(np.array(mass.GetDiagonalInertiaAttr().Get()), axes)
        com = np.array(mass.GetCenterOfMassAttr().Get())
        return link_record(frame[:3, 3], frame[:3, :3], mass.GetMassAttr().Get(), com, inertia)

    def limits(self):
        return {name: np.radians([j.limit.lower, j.limit.upper]) for name, j in self.hinges.items()}

    def colliders(self):
        """By link: each one's bounds in the link's frame, from its geometry and not its extent."""
        return {
            body.GetName(): [
                {"bounds": _bounds(UsdGeom.Boundable(prim))}
                for prim in body.GetChildren()
                if prim.HasAPI(UsdPhysics.CollisionAPI)
            ]
            for body in self._body_prims()
        }

    def skin(self):
        """The skeleton's joints, and all skinned points in the world, as UsdSkel poses them."""
        root, cache = UsdSkel.Root(self.stage.GetDefaultPrim().GetChild("skin")), UsdSkel.Cache()
        cache.Populate(root, Usd.PrimDefaultPredicate)
        (binding,) = cache.ComputeSkelBindings(root, Usd.PrimDefaultPredicate)
        skeleton, points = cache.GetSkelQuery(binding.GetSkeleton()), []
        for mesh in binding.GetSkinningTargets():
            posed = UsdGeom.Mesh(mesh.GetPrim()).GetPointsAttr().Get()
            mesh.ComputeSkinnedPoints(skeleton.ComputeSkinningTransforms(0), posed, 0)
            points.append(np.array(posed))
        return {"joints": list(skeleton.GetJointOrder()), "points": np.vstack(points)}

    def run(self, lines):
        exec(lines, vars(self))

    def validate(self):
        validators = UsdValidation.ValidationRegistry().GetOrLoadAllValidators()
        errors = UsdValidation.ValidationContext(validators).Validate(self.stage)
        return [error.GetErrorAsString() for error in errors]


def _bounds(shape):
    extent = UsdGeom.Boundable.ComputeExtentFromPlugins(shape, 0, shape.GetLocalTransformation())
    return np.array(extent)


def _across(joint, turn):
    motion = np.eye(4)
    motion[:3, :3] = turn
    in_child = _frame(joint.localPose1Position, joint.localPose1Orientation)
    in_parent = _frame(joint.localPose0Position, joint.localPose0Orientation)
    return in_parent @ motion @ np.linalg.inv(in_child)


def _frame(translation, rotation):
    return homogeneous(np.array(translation), _xyzw(rotation))


def _xyzw(rotation):
    return [*rotation.GetImaginary(), rotation.GetReal()]
