from pydrake.all import Quaternion, RigidTransform, RollPitchYaw, Simulator, SpatialVelocity

from . import Base, link_record, position, quaternion


class Adapter(Base):
    def __init__(self, variables):
        super().__init__(variables)
        self.state = self.plant.GetMyMutableContextFromRoot(self.context)
        self.pelvis = self.plant.GetBodyByName("pelvis")

    def _joints(self, kind):
        joints = map(self.plant.get_joint, self.plant.GetJointIndices())
        return {joint.name(): joint for joint in joints if joint.type_name() == kind}

    def place(self, coordinates):
        if self.pelvis.is_floating_base_body():
            turn = Quaternion(quaternion(coordinates, "pelvis", "wxyz"))
            pose = RigidTransform(turn, position(coordinates))
            self.plant.SetFreeBodyPose(self.state, self.pelvis, pose)
        for name, joint in self._joints("revolute").items():
            joint.set_angle(self.state, coordinates[name])
        for name, joint in self._joints("ball_rpy").items():
            turn = Quaternion(quaternion(coordinates, name, "wxyz"))
            joint.set_angles(self.state, RollPitchYaw(turn).vector())

    def links(self):
        indices = self.plant.GetBodyIndices(self.pelvis.model_instance())
        return {body.name(): self._link(body) for body in map(self.plant.get_body, indices)}

    def _link(self, body):
        pose, about_origin = body.EvalPoseInWorld(self.state), body.default_spatial_inertia()
        com = about_origin.get_com()
        inertia = about_origin.Shift(com).CalcRotationalInertia().CopyToFullMatrix3()
        rotation = pose.rotation().matrix()
        return link_record(pose.translation(), rotation, about_origin.get_mass(), com, inertia)

    def limits(self):
        hinges = self._joints("revolute").items()
        return {name: (j.position_lower_limit(), j.position_upper_limit()) for name, j in hinges}

    def touching(self):
        query = self.plant.get_geometry_query_input_port().Eval(self.state)
        frame_of = query.inspector().GetFrameId
        return [
            [self.plant.GetBodyFromFrameId(frame_of(shape)).name() for shape in (c.id_A, c.id_B)]
            for c in query.ComputePointPairPenetration()
        ]

    def fly(self, spin, rates, seconds):
        velocity = SpatialVelocity(spin, (0, 0, 0))
        self.plant.SetFreeBodySpatialVelocity(self.state, self.pelvis, velocity)
        for name, joint in self._joints("revolute").items():
            joint.set_angular_rate(self.state, rates[name])
        self.simulator = Simulator(self.diagram, self.context)
        self.simulator.AdvanceTo(seconds)
