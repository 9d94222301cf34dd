import newton
import numpy as np
from scipy.spatial.transform import Rotation

from . import Base, link_record, matrix, position, quaternion

_STEP = 0.001


class Adapter(Base):
    def __init__(self, variables):
        super().__init__(variables)
        self.bodies = [label.rpartition("/")[2] for label in self.model.body_label]
        self.joints = [label.rpartition("/")[2] for label in self.model.joint_label]
        self.q_starts, self.v_starts = (
            self.model.joint_q_start.numpy(),
            self.model.joint_qd_start.numpy(),
        )
        self._move()

    def _of_kind(self, kind):
        indices = np.flatnonzero(self.model.joint_type.numpy() == kind)
        return {self.joints[index]: index for index in indices}

    def _move(self):
        newton.eval_fk(self.model, self.state.joint_q, self.state.joint_qd, self.state)

    def place(self, coordinates):
        q = self.state.joint_q.numpy()
        if "pelvis_tx" in coordinates:
            q[:7] = position(coordinates) + quaternion(coordinates, "pelvis")
        for name, index in self._of_kind(newton.JointType.REVOLUTE).items():
            q[self.q_starts[index]] = coordinates[name]
        for name, index in self._of_kind(newton.JointType.BALL).items():
            axes = Rotation.from_quat(self.model.joint_X_p.numpy()[index, 3:])
            turn = axes.inv() * Rotation.from_quat(quaternion(coordinates, name)) * axes
            q[self.q_starts[index] : self.q_starts[index + 1]] = turn.as_quat()
        self.state.joint_q.assign(q)
        self._move()

    def links(self):
        arrays = (
            self.state.body_q,
            self.model.body_mass,
            self.model.body_com,
            self.model.body_inertia,
        )
        rows = zip(self.bodies, *(array.numpy() for array in arrays), strict=True)
        return {name: link_record(q[:3], matrix(q[3:]), *rest) for name, q, *rest in rows}

    def limits(self):
        ends = self.model.joint_limit_lower.numpy(), self.model.joint_limit_upper.numpy()
        hinges = self._of_kind(newton.JointType.REVOLUTE).items()
        return {name: np.column_stack(ends)[self.v_starts[index]] for name, index in hinges}

    def may_collide(self):
        owners = self.model.shape_body.numpy()[self.model.shape_contact_pairs.numpy()]
        return [[self.bodies[body] for body in pair] for pair in np.unique(owners, axis=0)]

    def fly(self, spin, rates, seconds):
        v = self.state.joint_qd.numpy()
        v[:3], v[3:6] = np.cross(spin, self.model.body_com.numpy()[0]), spin
        for name, index in self._of_kind(newton.JointType.REVOLUTE).items():
            v[self.v_starts[index]] = rates[name]
        self.state.joint_qd.assign(v)
        self._move()
        following, control = self.model.state(), self.model.control()
        for _ in range(round(seconds / _STEP)):
            self.state.clear_forces()
            self.solver.step(self.state, following, control, None, _STEP)
            self.state, following = following, self.state
