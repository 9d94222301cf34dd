"""Against the joint-space dynamics, which is itself checked against Pinocchio."""

import numpy as np
import pytest

from support.comparing import assert_near
from testbed.dynamics import generalized_forces, momentum
from testbed.performances import BODY, SUBJECT
from yeadon_addon.body.regions import REGIONS
from yeadon_addon.mechanics import dynamics, kinematics
from yeadon_addon.mechanics.dynamics import State
from yeadon_addon.mechanics.linkage import Linkage
from yeadon_addon.mechanics.motion import Motion
from yeadon_addon.mechanics.rotations import about_axis
from yeadon_addon.mechanics.transform import Transform
from yeadon_addon.motion.analysis import AnalysisSettings, analyze
from yeadon_addon.motion.contacts import ContactOverride

LINKAGE = Linkage.from_tree(BODY.tree)
NAMES = [hinge.name for hinge in BODY.tree.hinges]
RATE, MIDDLE = 2000, 4


class Flailing:
    """Every joint and the root in accelerated motion, known exactly at the middle frame."""

    def __init__(self, lift, overrides=()):
        rng = np.random.default_rng(11)
        time = (np.arange(2 * MIDDLE + 1)[:, None] - MIDDLE) / RATE
        q, v, a = rng.normal(size=(3, len(NAMES))) * [[0.2], [1], [3]]
        axis, spin, velocity, push = np.array([0.6, 0, 0.8]), 1.5, *rng.normal(size=(2, 3))
        root = Transform(
            about_axis(axis, spin * time[:, 0]),
            (0, 0, BODY.root_height + lift) + velocity * time + push * time**2 / 2,
        )
        turns = kinematics.joint_rotations(BODY.tree, q + v * time + a * time**2 / 2)
        motion = Motion(kinematics.link_frames(BODY.tree, turns, root), RATE)
        self.state = State(root[MIDDLE], q, np.concatenate([spin * axis, velocity, v]))
        self.accelerations = np.concatenate([[0, 0, 0], push - np.cross(spin * axis, velocity), a])
        self.analysis = analyze(SUBJECT, motion, AnalysisSettings(0, floor=0, contacts=overrides))

    def forces_with_ground_at(self, point, link):
        """Inverse dynamics, with the ground's reaction on `link` at this point of the floor."""
        ground, frame = self.analysis.ground, self.analysis.motion.links[MIDDLE, link]
        lever, force = np.append(point, 0) - frame.translation, ground.force[MIDDLE]
        moment = np.cross(lever, force) + (0, 0, ground.free_moment[MIDDLE])
        supplied = generalized_forces(BODY.tree, self.state, [link], [[*moment, *force]])
        return dynamics.inverse_dynamics(LINKAGE, self.state, self.accelerations) - supplied

    def assert_hinge_torques(self, forces):
        """Only at knees, elbows and wrists are the reported axes the hinges' own."""
        joints = self.analysis.joints
        own = [name for name in joints.hinges if name.startswith(("knee", "elbow", "wrist"))]
        last = [name for name in joints.hinges if "rotation" in name or "inversion" in name]
        ours = joints.torques[MIDDLE, [joints.hinges.index(name) for name in own + last]]
        assert_near(ours, forces[[6 + NAMES.index(name) for name in own + last]], 1e-5)


@pytest.fixture(scope="module")
def flying():
    return Flailing(lift=1.0)


def test_momentum_and_energy(flying):
    kinetics, state = flying.analysis.kinetics, flying.state
    ours = np.concatenate([kinetics.angular_momentum[MIDDLE], kinetics.linear_momentum[MIDDLE]])
    assert_near(ours, momentum(LINKAGE, state), 1e-8)
    matrix = dynamics.mass_matrix(LINKAGE, state.positions)
    assert_near(
        kinetics.kinetic_energy[MIDDLE], state.velocities @ matrix @ state.velocities / 2, 1e-8
    )


def test_force_torques_and_power_in_the_air(flying):
    forces = dynamics.inverse_dynamics(LINKAGE, flying.state, flying.accelerations)
    assert_near(flying.analysis.ground.force[MIDDLE], forces[3:6], 1e-6)
    flying.assert_hinge_torques(forces)
    power = forces[6:] @ flying.state.velocities[6:]
    assert_near(flying.analysis.joints.powers[MIDDLE].sum(), power, 1e-5)


def test_the_ground_reaction_at_the_zero_moment_point_leaves_the_base_nothing_to_do():
    standing = Flailing(lift=0.0)
    ground = standing.analysis.ground
    forces = standing.forces_with_ground_at(ground.zmp[MIDDLE], 0)
    assert np.abs(forces[:6]).max() < 1e-5 * ground.weight


def test_torques_on_one_foot():
    standing = Flailing(0.0, tuple(ContactOverride(n, 1, 9, n == "foot_l") for n in REGIONS))
    analysis, foot = standing.analysis, BODY.tree.index("foot_l")
    force, moment = (part[MIDDLE, foot] for part in analysis.forces.on_links)
    assert force[2] == pytest.approx(analysis.ground.force[MIDDLE, 2], rel=1e-4)
    lever = analysis.kinetics.com[MIDDLE] - analysis.motion.links.translation[MIDDLE, foot]
    wrench = [*(moment + np.cross(lever, force)), *force]
    supplied = generalized_forces(BODY.tree, standing.state, [foot], [wrench])
    needed = dynamics.inverse_dynamics(LINKAGE, standing.state, standing.accelerations)
    standing.assert_hinge_torques(needed - supplied)


def test_joint_angles_are_those_that_were_posed(flying):
    joints = flying.analysis.joints
    posed = flying.state.positions[[NAMES.index(name) for name in joints.hinges]]
    assert_near(joints.angles[MIDDLE], posed, 1e-9)
