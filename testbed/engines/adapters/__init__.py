"""One module per engine, whose `Adapter` takes over the variables of the documented lines.

They run without this project, and share no code with it.
"""

import numpy as np
from scipy.spatial.transform import Rotation


class Base:
    """An adapter offers these, as far as its engine can:

    place(coordinates)         set the coordinates, given by the export's names
    links()                    `link_record` by name
    limits()                   each hinge's range in radians, by name
    touching()                 the pairs of links in contact with each other
    fly(spin, rates, seconds)  simulate without servos, from an upright pelvis whose origin is at
                               rest and which turns at `spin`, with the hinges' `rates` by name
    """

    def __init__(self, variables):
        vars(self).update(variables)

    def close(self):
        pass


def link_record(origin, rotation, mass, com, inertia):
    """In the world, from `com` and `inertia` in the link's frame."""
    rotation = np.asarray(rotation, dtype=float)
    return {
        "origin": np.array(origin, dtype=float),
        "mass": float(mass),
        "com": origin + rotation @ com,
        "inertia": rotation @ inertia @ rotation.T,
    }


def principal(moments, xyzw):
    axes = matrix(xyzw)
    return axes @ np.diag(moments) @ axes.T


def matrix(xyzw):
    return Rotation.from_quat(xyzw).as_matrix()


def position(coordinates):
    return [coordinates[f"pelvis_t{axis}"] for axis in "xyz"]


def quaternion(coordinates, joint, order="xyzw"):
    return [coordinates[f"{joint}_q{part}"] for part in order]


def homogeneous(translation, xyzw):
    frame = np.eye(4)
    frame[:3, :3], frame[:3, 3] = matrix(xyzw), translation
    return frame
