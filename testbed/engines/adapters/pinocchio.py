import numpy as np
import pinocchio as pin

from . import Base, link_record, position, quaternion

_STEP = 0.0001


class Adapter(Base):
    def __init__(self, variables):
        super().__init__(variables)
        self.data = self.model.createData()
        joints = list(zip(self.model.names, self.model.joints, strict=True))[1:]
        self.hinges = {name: joint for name, joint in joints if joint.nq == 1}

    def place(self, coordinates):
        if self.root:
            self.q[:7] = position(coordinates) + quaternion(coordinates, "pelvis")
        for name, joint in self.hinges.items():
            self.q[joint.idx_q] = coordinates[name]

    def links(self):
        pin.framesForwardKinematics(self.model, self.data, self.q)
        records = {}
        for frame, place in zip(self.model.frames, self.data.oMf, strict=True):
            if frame.type == pin.FrameType.BODY and frame.name != "world":
                joint = _joint_of(frame)
                # What is welded to the world counts as the world's, in the world's frame.
                inertia = frame.placement.actInv(self.model.inertias[joint])
                records[frame.name] = link_record(
                    place.translation, place.rotation, inertia.mass, inertia.lever, inertia.inertia
                )
        return records

    def limits(self):
        ranges = np.column_stack([self.model.lowerPositionLimit, self.model.upperPositionLimit])
        return {name: ranges[joint.idx_q] for name, joint in self.hinges.items()}

    def touching(self):
        results = pin.GeometryData(self.shapes)
        pin.computeCollisions(self.model, self.data, self.shapes, results, self.q, False)
        names = [self.model.frames[shape.parentFrame].name for shape in self.shapes.geometryObjects]
        pairs = zip(self.shapes.collisionPairs, results.collisionResults, strict=True)
        return [[names[p.first], names[p.second]] for p, result in pairs if result.isCollision()]

    def fly(self, spin, rates, seconds):
        v = np.zeros(self.model.nv)
        v[3:6] = spin
        for name, rate in rates.items():
            v[self.hinges[name].idx_v] = rate
        for _ in range(round(seconds / _STEP)):
            v += _STEP * pin.aba(self.model, self.data, self.q, v, -self.model.damping * v)
            self.q = pin.integrate(self.model, self.q, _STEP * v)


def _joint_of(frame):
    return frame.parentJoint if hasattr(frame, "parentJoint") else frame.parent
