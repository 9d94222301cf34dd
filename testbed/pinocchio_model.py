"""A tree in Pinocchio, built from its hinges and not from our linkage, and random states."""

import os

import numpy as np

from yeadon_addon.mechanics.dynamics import State
from yeadon_addon.mechanics.inertia import MassProperties, inertia_from_spread
from yeadon_addon.mechanics.rotations import from_quaternion, to_quaternion
from yeadon_addon.mechanics.transform import Transform
from yeadon_addon.mechanics.tree import Hinge, Joint, Tree

try:
    import pinocchio as pin
except ModuleNotFoundError:
    if os.name != "nt":
        raise
    pin = None  # it has no wheel for Windows

_ALIGNED = {(1, 0, 0): "JointModelRX", (0, 1, 0): "JointModelRY", (0, 0, 1): "JointModelRZ"}


def pinocchio_model(tree):
    """The model, and for each link its joint and its place in that joint's frame.

    The tree's links must be in depth-first order, as Pinocchio's `crba` demands.
    """
    model = pin.Model()
    model.gravity.linear = np.array([0, 0, -9.81])
    root = model.addJoint(0, pin.JointModelFreeFlyer(), pin.SE3.Identity(), "root")
    mounts = [(root, pin.SE3.Identity())]
    for link, parent in enumerate(tree.parents[1:], start=1):
        joint, placement = mounts[parent]
        placement = placement * pin.SE3(tree.rest[link].matrix)
        for hinge in tree.joints[link].hinges:
            kind = _ALIGNED.get(hinge.axis)
            axis = map(float, hinge.axis)
            turn = getattr(pin, kind)() if kind else pin.JointModelRevoluteUnaligned(*axis)
            joint, placement = (
                model.addJoint(joint, turn, placement, hinge.name),
                pin.SE3.Identity(),
            )
        mounts.append((joint, placement))
    for link, (joint, placement) in enumerate(mounts):
        model.appendBodyToJoint(joint, pinocchio_inertia(tree.inertias[link]), placement)
    return model, mounts


def pinocchio_inertia(body):
    return pin.Inertia(float(body.mass), body.com.copy(), body.inertia.copy())


def configurations(state):
    quaternions = np.roll(to_quaternion(state.base.rotation), -1, axis=-1)
    return np.concatenate([state.base.translation, quaternions, state.positions], axis=-1)


def swapped(vectors):
    """Pinocchio puts the base's linear part first. Swapping twice changes nothing."""
    return np.concatenate([vectors[..., 3:6], vectors[..., :3], vectors[..., 6:]], axis=-1)


def random_placements(rng, *shape):
    return Transform(from_quaternion(rng.normal(size=(*shape, 4))), rng.normal(size=(*shape, 3)))


def random_inertias(rng, *shape):
    points = rng.normal(size=(*shape, 3, 5))
    inertia = inertia_from_spread(points @ points.swapaxes(-1, -2)) / 20
    return MassProperties(rng.uniform(1, 5, shape), rng.normal(size=(*shape, 3)) / 3, inertia)


def random_tree(rng, count=12):
    """Depth first, with welds, one to three hinges, and axes that point anywhere."""
    parents, joints, path = [-1], [Joint("root")], [0]
    for link in range(1, count):
        path = path[: rng.integers(max(1, len(path) - 2), len(path) + 1)]
        parents.append(path[-1])
        path.append(link)
        axes = from_quaternion(rng.normal(size=4))[: link % 4]
        if link == 7:
            axes[2] = 0.6 * axes[0] + 0.8 * axes[2]  # the first and last need not be perpendicular
        hinges = tuple(Hinge(f"hinge_{link}_{n}", tuple(axis)) for n, axis in enumerate(axes))
        joints.append(Joint(f"joint_{link}", hinges))
    names = tuple(f"link_{link}" for link in range(count))
    rest, inertias = random_placements(rng, count), random_inertias(rng, count)
    return Tree(names, tuple(parents), tuple(joints), rest, inertias)


def random_state(rng, steps, *shape):
    positions = rng.uniform(-np.pi, np.pi, (*shape, steps))
    return State(
        random_placements(rng, *shape), positions, 3 * rng.normal(size=(*shape, 6 + steps))
    )
