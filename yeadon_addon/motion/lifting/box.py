"""The box as a floating body: two slides and a hinge, as Denavit-Hartenberg links.

Its coordinates are y and z of its center of mass, and its pitch about +x.
"""

from math import pi

import numpy as np

from ...mechanics.arrays import Array
from ...mechanics.dynamics import State, inverse_dynamics, mass_matrix
from ...mechanics.inertia import MassProperties
from ...mechanics.linkage import DenavitHartenbergLink, Linkage
from ...mechanics.rotations import about_axis
from ...mechanics.transform import Transform
from ...optimize.jets import Jet
from .scenario import LiftedBox, Point

_ROWS = (
    DenavitHartenbergLink(twist=-pi / 2, slides=True),
    DenavitHartenbergLink(twist=pi / 2, angle=pi / 2, slides=True),
    DenavitHartenbergLink(twist=pi / 2),
)
# The box's own axes in the last link's frame, where they lie as the world's at zero pitch.
_BOX_IN_LINK = Transform.of([[0, 1, 0], [0, 0, 1], [1, 0, 0]])


class FloatingBox:
    """`properties` are in the frame of the box's center; `center` and `corners` start at its
    center of mass."""

    def __init__(self, box: LiftedBox) -> None:
        self.half_size = complex(*box.size[1:]) / 2
        self.center = -complex(*box.center_of_mass)
        self.corners = self.center + rectangle_corners(self.half_size)
        self.properties = _mass_properties(box)
        placement = _BOX_IN_LINK @ Transform.of(translation=-self.properties.com)
        carried, last = self.properties.transformed(placement), np.array([0.0, 0.0, 1.0])
        inertias = MassProperties(
            last * carried.mass, np.zeros((3, 3)), np.multiply.outer(last, carried.inertia)
        )
        linkage = Linkage.from_denavit_hartenberg(_ROWS, inertias)
        # With the hinge at the center of mass, neither of these depends on the coordinates.
        at_rest = State(Transform.of(), np.zeros(3), np.zeros(9))
        self._gravity = inverse_dynamics(linkage, at_rest, np.zeros(9))[6:]
        self._mass_matrix = mass_matrix(linkage, np.zeros(3))[6:, 6:]
        self.weight = float(self._gravity[1])

    def resting_at(self, underside: Point) -> Array:
        """The coordinates of the level box, given the middle of its underside."""
        com = complex(*underside) + 1j * self.half_size.imag - self.center
        return np.array([com.real, com.imag, 0.0])

    def needed_load(self, accelerations: Jet) -> Jet:
        """The force along y and z and the moment that the hands must supply."""
        return accelerations @ self._mass_matrix + self._gravity

    def frames(self, coordinates: Array) -> Transform:
        """The frame (...) of the box's center in the world."""
        pitch, com = about_axis((1, 0, 0), coordinates[..., 2]), coordinates[..., [0, 0, 1]]
        return Transform(pitch, com * (0, 1, 1)) @ Transform.of(translation=-self.properties.com)


def rectangle_corners(half_size: complex) -> Array:
    """Counterclockwise from the lower one at -y."""
    return np.array([-half_size, half_size.conjugate(), half_size, -half_size.conjugate()])


def _mass_properties(box: LiftedBox) -> MassProperties:
    squares = np.square(box.size)
    moments = box.mass * (squares.sum() - squares) / 12
    if box.inertia is not None:
        moments *= box.inertia / moments[0]
    return MassProperties(np.array(box.mass), np.array([0, *box.center_of_mass]), np.diag(moments))
