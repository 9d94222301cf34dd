import numpy as np
import pybullet as pb

from . import Base, link_record, matrix, position, principal, quaternion

_STEP = 0.0002


class Adapter(Base):
    def __init__(self, variables):
        self.human, self.indices = variables["human"], variables["links"]
        joints = [pb.getJointInfo(self.human, i) for i in range(pb.getNumJoints(self.human))]
        self.hinges = {info[1].decode(): info for info in joints if info[2] == pb.JOINT_REVOLUTE}

    def close(self):
        pb.disconnect()

    def place(self, coordinates):
        if "pelvis_tx" in coordinates:
            pelvis = position(coordinates), quaternion(coordinates, "pelvis")
            inertial = pb.getDynamicsInfo(self.human, -1)[3:5]
            pb.resetBasePositionAndOrientation(
                self.human, *pb.multiplyTransforms(*pelvis, *inertial)
            )
        for name, info in self.hinges.items():
            pb.resetJointState(self.human, info[0], coordinates[name])

    def links(self):
        return {name: self._link(index) for name, index in self.indices.items()}

    def _link(self, index):
        mass, _, moments, com, axes, *_ = pb.getDynamicsInfo(self.human, index)
        if index < 0:
            center, turn = pb.getBasePositionAndOrientation(self.human)
        else:
            center, turn, *_ = pb.getLinkState(self.human, index, computeForwardKinematics=True)
        rotation = matrix(turn) @ matrix(axes).T
        return link_record(center - rotation @ com, rotation, mass, com, principal(moments, axes))

    def limits(self):
        return {name: info[8:10] for name, info in self.hinges.items()}

    def touching(self):
        pb.performCollisionDetection()
        names = {index: name for name, index in self.indices.items()}
        return [[names[c[3]], names[c[4]]] for c in pb.getContactPoints() if c[8] < 0]

    def fly(self, spin, rates, seconds):
        pelvis = self._link(-1)
        pb.resetBaseVelocity(self.human, np.cross(spin, pelvis["com"] - pelvis["origin"]), spin)
        for name, rate in rates.items():
            index = self.hinges[name][0]
            pb.resetJointState(self.human, index, pb.getJointState(self.human, index)[0], rate)
        pb.setTimeStep(_STEP)
        for _ in range(round(seconds / _STEP)):
            pb.stepSimulation()
