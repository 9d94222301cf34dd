import numpy as np
import opensim

from . import Base, link_record


class Adapter(Base):
    def place(self, coordinates):
        for name, value in coordinates.items():
            self.model.getCoordinateSet().get(name).setValue(self.state, value, False)

    def links(self):
        self.model.realizePosition(self.state)
        return {body.getName(): self._link(body) for body in self.model.getBodyList()}

    def _link(self, body):
        frame, inertia = body.getTransformInGround(self.state), body.getInertia()
        rotation = [[frame.R().get(row, column) for column in range(3)] for row in range(3)]
        xy, xz, yz = inertia.getProducts().to_numpy()
        tensor = np.diag(inertia.getMoments().to_numpy()) + [[0, xy, xz], [xy, 0, yz], [xz, yz, 0]]
        com = body.getMassCenter().to_numpy()
        return link_record(frame.p().to_numpy(), rotation, body.getMass(), com, tensor)

    def limits(self):
        """Those that act in a simulation."""
        forces = map(opensim.CoordinateLimitForce.safeDownCast, self.model.getForceSet())
        return {
            force.get_coordinate(): np.radians([force.getLowerLimit(), force.getUpperLimit()])
            for force in forces
            if force
        }

    def vertex_counts(self):
        return {body.getName(): sum(_vertex_counts(body)) for body in self.model.getBodyList()}

    def fly(self, spin, rates, seconds):
        forward, up, right = spin
        speeds = rates | {"pelvis_heading": up, "pelvis_roll": forward, "pelvis_pitch": -right}
        for name, speed in speeds.items():
            self.model.getCoordinateSet().get(name).setSpeedValue(self.state, speed)
        self.manager = opensim.Manager(self.model)
        self.manager.setIntegratorAccuracy(1e-6)
        self.manager.initialize(self.state)
        self.state = self.manager.integrate(seconds)


def _vertex_counts(body):
    for index in range(body.getPropertyByName("attached_geometry").size()):
        surface = opensim.PolygonalMesh()
        surface.loadFile(
            opensim.Mesh.safeDownCast(body.get_attached_geometry(index)).get_mesh_file()
        )
        yield surface.getNumVertices()
