"""Made-up jumps, and a flight integrated by Pinocchio and SciPy for comparison."""

import tomllib
from math import pi, tau

import numpy as np
from scipy.integrate import solve_ivp
from scipy.spatial.transform import Rotation

from testbed.documents import code_with
from testbed.pinocchio_model import pin, pinocchio_model
from yeadon_addon.formats.flight_examples import example_of
from yeadon_addon.mechanics import kinematics
from yeadon_addon.mechanics.motion import Motion
from yeadon_addon.mechanics.rotations import about_axis, from_quaternion, to_rotation_vector
from yeadon_addon.mechanics.transform import Transform
from yeadon_addon.motion.analysis.settings import AnalysisSettings
from yeadon_addon.motion.analysis.situation import NO_SET, situation_of
from yeadon_addon.motion.flight.repair import repair_steps
from yeadon_addon.motion.kinetics import kinetics_of
from yeadon_addon.motion.thresholds import BLEND_SECONDS
from yeadon_addon.steps import finish

GROUND_SECONDS = 0.5


def double_twist():
    """The manual's flight, before it is optimized."""
    return example_of(tomllib.loads(code_with("flight.md", "Double Twist", "toml")))


def repair_flights(subject, motion, ranges):
    """With the usual settings, over a floor on Earth."""
    situation = situation_of(subject, motion, AnalysisSettings(), NO_SET)
    return finish(repair_steps(subject, situation, NO_SET, ranges, BLEND_SECONDS))


def jointed(tree, angles, rate):
    """A motion of the joints (frames, hinges) about a pelvis that stays put."""
    return Motion(kinematics.link_frames(tree, kinematics.joint_rotations(tree, angles)), rate)


def named_angles(tree, count, **angles):
    """(count, hinges). A limb's angle without its side is for both."""
    table = np.zeros((count, len(tree.hinges)))
    for column, hinge in enumerate(tree.hinges):
        table[:, column] = angles.get(hinge.name, angles.get(hinge.name[:-2], 0.0))
    return table


class Twister:
    """Smooth joint motion that makes a double somersault twist, with every joint astir."""

    duration = 2.0

    def __init__(self, tree):
        self.tree, rng = tree, np.random.default_rng(3)
        self.mean = named_angles(tree, 1, shoulder_abduction=pi / 2, ankle_dorsiflexion=-0.7)[0]
        self.swing = named_angles(tree, 1, shoulder_abduction_l=-1.4, shoulder_abduction_r=1.4)[0]
        self.stir = rng.uniform(-0.12, 0.12, len(tree.hinges))
        self.pace = rng.uniform(2, 9, len(tree.hinges))
        straight = kinematics.composite(tree, self.motion(2).links[0]).inertia[0, 0]
        self.momentum = np.array([-straight * 2.18 * tau / self.duration, 0, 0])

    def angles(self, time):
        return self.mean + self.swing * np.sin(pi * time / 2) + self.stir * np.sin(self.pace * time)

    def rates(self, time):
        stirring = self.stir * self.pace * np.cos(self.pace * time)
        return self.swing * pi / 2 * np.cos(pi * time / 2) + stirring

    def motion(self, rate):
        times = np.arange(round(self.duration * rate) + 1) / rate
        return jointed(self.tree, self.angles(times[:, None]), rate)

    def pinocchio_landing(self, tolerance=1e-10):
        return pinocchio_path(self.tree, self, self.momentum, self.duration, tolerance)[-1]


class KeyedJoints:
    """A keyed flight's joint angles at any time, with their rates by central differences."""

    def __init__(self, example, tree):
        self.example, self.tree = example, tree

    def angles(self, time):
        return self.example.joint_angles(self.tree, np.array([time]))[0]

    def rates(self, time):
        before, after = self.example.joint_angles(self.tree, time + np.array([-1e-6, 1e-6]))
        return (after - before) / 2e-6


def pinocchio_path(tree, joints, momentum, duration, tolerance=1e-10):
    """The pelvis's axes (steps, 3, 3) from upright on, by the centroidal momentum matrix."""
    model, _ = pinocchio_model(tree)
    data, still = model.createData(), np.zeros(model.nv)

    def turning(time, xyzw):
        pose = np.concatenate([np.zeros(3), xyzw / np.linalg.norm(xyzw), joints.angles(time)])
        matrix = pin.ccrba(model, data, pose, still)[3:]
        spin = np.linalg.solve(matrix[:, 3:6], momentum - matrix[:, 6:] @ joints.rates(time))
        return np.append(xyzw[3] * spin + np.cross(xyzw[:3], spin), -xyzw[:3] @ spin) / 2

    limits = {"rtol": tolerance, "atol": tolerance}
    path = solve_ivp(turning, (0, duration), [0, 0, 0, 1], "DOP853", **limits)
    return from_quaternion(np.roll(path.y.T, 1, axis=1))


def pinocchio_turns(example, tree, momentum):
    """Somersault, tilt and twist in degrees at a keyed flight's end, all by Pinocchio and SciPy."""
    path = pinocchio_path(tree, KeyedJoints(example, tree), momentum, example.duration, 1e-8)
    return np.degrees(np.unwrap(Rotation.from_matrix(path).as_euler("XYZ"), axis=0)[-1])


def cartoon_jump(subject, rate=30, seconds=0.8, somersaults=0.0, twists=0.0, tilt=0.0, tuck=1.0):
    """As keyed by eye: a crouch, an even turn on a floaty arc, and a crouch on planted feet.

    Returns the motion and its first and last frame in the air.
    """
    tree, ground, air = subject.tree, round(GROUND_SECONDS * rate), round(seconds * rate)
    steps = np.arange(2 * ground + air + 1)
    flown = np.clip((steps - ground) / air, 0, 1)
    stood = (np.minimum(steps, ground) + np.maximum(steps - ground - air, 0)) / ground
    crouch, tucked = 0.3 + 0.5 * np.sin(pi * stood) ** 2, tuck * np.sin(pi * flown) ** 2
    angles = named_angles(
        tree,
        len(steps),
        hip_flexion=crouch + 1.5 * tucked,
        knee_flexion=2 * crouch + 1.4 * tucked,
        ankle_dorsiflexion=crouch,
        shoulder_flexion_l=0.8 * tucked,
        shoulder_flexion_r=0.6 * tucked,
    )
    links = jointed(tree, angles, rate).links
    sole = subject.contacts[0].corners(links).mean(axis=1)
    arc = np.column_stack([0 * flown, -0.6 * flown, 0.6 * np.sin(pi * flown)])
    turns = (
        about_axis((1, 0, 0), tau * somersaults * flown)
        @ about_axis((0, 1, 0), tilt * flown)
        @ about_axis((0, 0, 1), tau * twists * flown)
    )
    standing = -sole * (0, 1, 1)
    hips = standing + arc
    hips[ground : ground + air] = (standing[ground] + arc)[ground : ground + air]
    hips[ground + air :] = (standing @ turns[-1].T + arc + standing[0] - turns[-1] @ standing[0])[
        ground + air :
    ]
    return Motion(Transform(turns, hips)[:, None] @ links, rate), (ground + 2, ground + air)


def degrees_between(first, second):
    turns = to_rotation_vector(first @ np.swapaxes(second, -1, -2))
    return np.degrees(np.linalg.norm(turns, axis=-1))


def flight_errors(subject, motion, first, last, gravity=9.81):
    """Unfiltered: the worst shares by which the fall is not `gravity` and the momentum strays."""
    kinetics = kinetics_of(subject.tree.inertias, motion, cutoff=0)
    air = slice(first - motion.first_frame, last - motion.first_frame + 1)
    momentum, mean = kinetics.angular_momentum[air], kinetics.angular_momentum[air].mean(axis=0)
    return (
        np.linalg.norm(kinetics.acceleration[air] + (0, 0, gravity), axis=-1).max() / gravity,
        np.linalg.norm(momentum - mean, axis=-1).max() / np.linalg.norm(mean),
    )


def momentum_drift(subject, flight):
    """The worst share by which the poses' own momentum, by nine-frame differences, is off."""
    links, inertias, given = flight.motion.links, subject.tree.inertias, flight.launch.momentum
    weights = np.array([3, -32, 168, -672, 0, 672, -168, 32, -3]) / 840 * flight.motion.rate

    def rates(values):
        return np.lib.stride_tricks.sliding_window_view(values, 9, axis=0) @ weights

    placed = inertias.transformed(links)
    turning = rates(links.rotation) @ links.rotation[4:-4].swapaxes(-1, -2)
    spins, arms = turning[..., [2, 0, 1], [1, 2, 0]], placed.com - flight.com[:, None]
    own = (placed.inertia[4:-4] @ spins[..., None])[..., 0]
    momentum = (own + inertias.mass[:, None] * np.cross(arms[4:-4], rates(arms))).sum(axis=1)
    return np.linalg.norm(momentum - given, axis=-1).max() / np.linalg.norm(given)
