import mujoco
import numpy as np

from . import Base, link_record, position, principal, quaternion

_FREE, _BALL, _HINGE = 0, 1, 3


class Adapter(Base):
    def _joints(self, kind):
        joints = map(self.model.joint, range(self.model.njnt))
        return [joint.name for joint in joints if joint.type[0] == kind]

    def place(self, coordinates):
        for name in self._joints(_FREE):
            turn = quaternion(coordinates, "pelvis", "wxyz")
            self.data.joint(name).qpos = position(coordinates) + turn
        for name in self._joints(_BALL):
            self.data.joint(name).qpos = quaternion(coordinates, name, "wxyz")
        for name in self._joints(_HINGE):
            self.data.joint(name).qpos = coordinates[name]

    def links(self):
        mujoco.mj_kinematics(self.model, self.data)
        return {
            body.name: link_record(
                self.data.xpos[body.id],
                self.data.xmat[body.id].reshape(3, 3),
                body.mass[0],
                body.ipos,
                principal(body.inertia, np.roll(body.iquat, -1)),
            )
            for body in map(self.model.body, range(1, self.model.nbody))
        }

    def limits(self):
        return {name: self.model.joint(name).range for name in self._joints(_HINGE)}

    def touching(self):
        mujoco.mj_forward(self.model, self.data)
        pairs = self.model.geom_bodyid[self.data.contact.geom]
        return [[self.model.body(b).name for b in pair] for pair in pairs if all(pair)]

    def undamp(self):
        self.model.dof_damping[:] = 0

    def fly(self, spin, rates, seconds):
        self.model.opt.disableflags |= mujoco.mjtDisableBit.mjDSBL_ACTUATION
        self.model.opt.integrator = mujoco.mjtIntegrator.mjINT_RK4
        self.model.opt.timestep = 0.001
        self.data.qvel[3:6] = spin
        for name, rate in rates.items():
            self.data.joint(name).qvel = rate
        for _ in range(round(seconds / self.model.opt.timestep)):
            mujoco.mj_step(self.model, self.data)
            assert self.data.nefc == 0, "a limit or a contact would make engines differ"
