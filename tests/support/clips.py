"""BVH clips of the oracle's body, whose center of mass follows a path that is given in advance.

The ground force is then that path's acceleration, and the rest follows from the oracle's points.
"""

from dataclasses import dataclass, replace
from functools import cache

import numpy as np
from scipy.integrate import cumulative_trapezoid
from scipy.interpolate import BPoly, CubicSpline
from scipy.spatial.transform import Rotation

from support.oracle import TOES_FORWARD, Oracle
from yeadon_addon import Measurements, estimate_measurements

GRAVITY, MASS = 9.81, 70.0
_ESTIMATED = estimate_measurements("male", 1.755, 84.3).values
PERFORMER = Measurements({name: round(value, 5) for name, value in _ESTIMATED.items()}, MASS)
JUMP_FLIGHT, FLIP_FLIGHT = (112, 174), (49, 81)
STEP_SECONDS, SWING_SHARE = 0.55, 0.8

_BODY = Oracle(PERFORMER.values, mass=MASS)
_ANKLE_HEIGHT = 0.6 * PERFORMER.values["Lj6d"]
_THIGH, _SHANK = (-_BODY.segments[name].origin[2] for name in ("shank_l", "foot_l"))
_HALF_STANCE = _BODY.segments["thigh_l"].origin[0]
HIP_HEIGHT = _ANKLE_HEIGHT + _THIGH + _SHANK
MIDFOOT = -0.06
_LIMBS = {"upper_arm": "Arm", "forearm": "ForeArm", "hand": "Hand"}
_LIMBS |= {"thigh": "UpLeg", "shank": "Leg", "foot": "Foot"}
_SIDES = {"_l": "Left", "_r": "Right"}
_BONES = {"pelvis": "Hips", "thorax": "Spine", "chest": "Spine1", "head": "Head"}
_BONES |= {kind + s: side + bone for kind, bone in _LIMBS.items() for s, side in _SIDES.items()}
_Y_UP = Rotation.from_euler("x", -90, degrees=True)


@dataclass(frozen=True)
class Clip:
    """By frame: the `hips`, each segment's turn, the ground's `force`, and the `planted` feet."""

    rate: float
    hips: np.ndarray
    turns: dict
    force: np.ndarray
    planted: np.ndarray

    def _points(self):
        """Each segment's masses, and their places by frame."""
        for name, (origin, axes) in _BODY.frames(self.turns).items():
            cloud = _BODY.segments[name].cloud
            places = cloud.points @ axes.as_matrix().swapaxes(1, 2)
            yield cloud.masses, places + (self.hips + origin)[:, None]

    @property
    def com(self):
        return self.hips + _center(self.turns)

    def momentum(self):
        """Angular, about the center of mass."""
        center = self.com[:, None]
        return sum(
            masses @ np.cross(places - center, np.gradient(places, axis=0) * self.rate)
            for masses, places in self._points()
        )

    def pressure_center(self):
        """Where on the floor the force balances every point's, in all frames but the two ends."""
        moment = 0
        for masses, places in self._points():
            pull = np.diff(places, 2, axis=0) * self.rate**2 + (0, 0, GRAVITY)
            moment += masses @ np.cross(places[1:-1], pull)
        lift = MASS * (np.diff(self.com[:, 2], 2) * self.rate**2 + GRAVITY)
        return moment[:, [1, 0]] * (-1, 1) / lift[:, None]

    def turned(self, turn, pivots):
        turns = self.turns | {"pelvis": turn * self.turns["pelvis"]}
        return replace(self, hips=pivots + turn.apply(self.hips - pivots), turns=turns)

    def write(self, path, unit=1.0, stated_rate=None, t_pose=False):
        """Y up, with `unit` meters to the unit. `t_pose` puts one in place of the first frame."""
        lines, order = _hierarchy("pelvis", unit)
        hips, columns = self.hips.copy(), []
        for name in order:
            turn = self.turns[name] * TOES_FORWARD.inv() if "foot" in name else self.turns[name]
            columns.append((_Y_UP * turn * _Y_UP.inv()).as_euler("ZYX", degrees=True))
            if t_pose:
                columns[-1][0] = {"upper_arm_l": 90, "upper_arm_r": -90}.get(name, 0), 0, 0
                hips[0] = 0, 0, HIP_HEIGHT
        table = np.hstack([_Y_UP.apply(hips) / unit, *columns])
        frame_time = 1 / (stated_rate or self.rate)
        lines = ["HIERARCHY", *lines, "MOTION", f"Frames: {len(table)}"]
        lines += [f"Frame Time: {frame_time:.8f}", *map(_numbers, table)]
        path.write_text("\n".join(lines) + "\n")
        return path


def _numbers(row):
    return " ".join(f"{number:.7f}" for number in row)


def _hierarchy(name, unit):
    """The lines of a segment and all below it, and their names in the channels' order."""

    def offset(vector):
        return f"OFFSET {_numbers(_Y_UP.apply(vector) / unit)}"

    is_root, order = name == "pelvis", [name]
    channels = "6 Xposition Yposition Zposition" if is_root else "3"
    lines = [f"{'ROOT' if is_root else 'JOINT'} {_BONES[name]}", "{"]
    lines.append(offset((0, 0, HIP_HEIGHT) if is_root else _BODY.segments[name].origin))
    lines.append(f"CHANNELS {channels} Zrotation Yrotation Xrotation")
    for child in (child for child, row in _BODY.segments.items() if row.parent == name):
        more_lines, more_names = _hierarchy(child, unit)
        lines, order = lines + more_lines, order + more_names
    ends = {"head": (0, 0, 0.3), "hand": (0, 0, -0.18), "foot": (0, -0.14, -0.05)}
    if name[:4] in ends:
        lines += ["End Site", "{", offset(ends[name[:4]]), "}"]
    return [*lines, "}"], order


def _about(axis, angles):
    return Rotation.from_euler(axis, np.reshape(angles, (-1, 1)))


def _center(turns):
    frames = _BODY.frames(turns)
    clouds = ((frames[name], segment.cloud) for name, segment in _BODY.segments.items())
    return sum(c.mass * (origin + axes.apply(c.com)) for (origin, axes), c in clouds) / MASS


def _leg(side, reach):
    """The turns that put a level foot at `reach` from its hip."""
    x, y, z = reach.T
    knee = np.arccos((x**2 + y**2 + z**2 - _THIGH**2 - _SHANK**2) / (2 * _THIGH * _SHANK))
    behind = np.arctan2(_SHANK * np.sin(knee), _THIGH + _SHANK * np.cos(knee))
    thigh = _about("y", np.arctan2(-x, -z)) * _about("x", np.arctan2(y, np.hypot(x, z)) - behind)
    shank = _about("x", knee)
    turns = {"thigh": thigh, "shank": shank, "foot": (thigh * shank).inv() * TOES_FORWARD}
    return {kind + side: turn for kind, turn in turns.items()}


def _performed(rate, com, acceleration, steps, lean, swing):
    """`steps` are each ankle's y and lift. The hips go where the center of mass is `com`."""
    still = np.zeros(len(com))
    turns = dict.fromkeys(_BODY.segments, _about("x", still))
    turns |= {"thorax": _about("x", lean), "chest": _about("x", lean / 2)}
    for side, sign in ("_l", 1), ("_r", -1):
        turns["upper_arm" + side] = _about("x", sign * swing) * _about("y", still - sign * 0.2)
        turns["forearm" + side] = _about("x", still - 0.4)
    hips = com - (0, 0, 0.2)
    for _ in range(30):
        for side, sign, (y, lift) in zip(_SIDES, (1, -1), steps, strict=True):
            ankle = np.column_stack([still + sign * _HALF_STANCE, y, _ANKLE_HEIGHT + lift])
            turns |= _leg(side, ankle - hips - (sign * _HALF_STANCE, 0, 0))
        hips += 0.8 * (com - hips - _center(turns))
    planted = np.column_stack([lift < 1e-9 for _, lift in steps])
    return Clip(rate, hips, turns, MASS * (acceleration + (0, 0, GRAVITY)), planted)


def _ease(share):
    share = np.clip(share, 0, 1)
    return share**3 * (10 - 15 * share + 6 * share**2)


def _upright(rate, rise, acceleration, lean):
    """On both feet or above them, with the center of mass `rise` over that of standing."""
    still = np.zeros(len(rise))
    standing = HIP_HEIGHT + _BODY.posed({}).com[2] - 0.015
    com = np.column_stack([still, still + MIDFOOT, standing + rise])
    steps = [(still, np.maximum(rise, 0))] * 2
    return _performed(rate, com, np.outer(acceleration, (0, 0, 1)), steps, lean, still)


@cache
def _balancing_lean():
    """By the depth of a crouch, the trunk's lean that cancels the legs' angular momentum."""
    depths, lean = np.linspace(0, 0.6, 25) ** 2, np.zeros(25)
    for _ in range(8):
        spin = _upright(1, -depths, 0 * depths, lean).momentum()[:, 0]
        lean = lean - cumulative_trapezoid(spin, initial=0) / 7  # kg·m², roughly the trunk's
    return CubicSpline(depths, lean)


def _leap(rate, count, flight, gravity):
    """A crouch, a push, a parabola over the frames of `flight`, and the same backward."""
    times, (start, end) = np.arange(count) / rate, (np.array(flight) - (1.5, 0.5)) / rate
    speed, depth = gravity * (end - start) / 2, 0.3
    push, rest, low = 1.8 * depth / speed, (0, 0, 0), (-depth, 0, 8)
    knots = -1, start - push - 0.6, start - push, start, end, end + push, end + push + 0.6, 9
    states = rest, rest, low, (0, speed, -gravity), (0, -speed, -gravity), low, rest, rest
    rise = BPoly.from_derivatives(knots, states)
    lean = _balancing_lean()(np.maximum(-rise(times), 0))
    return _upright(rate, rise(times), rise(times, 2), lean), (times - start) / (end - start)


@cache
def jump():
    """True to physics, in 280 frames at 120 a second."""
    return _leap(120, 280, JUMP_FLIGHT, GRAVITY)[0]


@cache
def backflip():
    """Impossible: it falls at 1.6 g and spins up in the air. 203 frames at 60 a second."""
    clip, progress = _leap(60, 203, FLIP_FLIGHT, 1.6 * GRAVITY)
    return clip.turned(_about("x", -2 * np.pi * _ease(progress)), clip.com)


@cache
def walk():
    """Swaying as an inverted pendulum does, in 104 frames at 60 a second."""
    phase, step = np.arange(104) / 60 / STEP_SECONDS, 0.45
    angle, pace = np.pi * phase, np.pi / STEP_SECONDS
    sway = np.column_stack([21 * np.cos(angle), 7 * np.sin(2 * angle), 10 * np.cos(2 * angle)])
    sway /= 1000
    com = sway + np.outer(phase, (0, -step, 0)) + (0, MIDFOOT, HIP_HEIGHT - 0.02)
    steps = []
    for first in 0, 1:
        strides, within = np.divmod(phase - first, 2)
        swung = np.clip((within - 1) / SWING_SHARE + 0.5, 0, 1)
        lift = 0.07 * (4 * swung * (1 - swung)) ** 2
        steps.append((-step * (first + 2 * (strides + _ease(swung))), lift))
    acceleration = -sway * (pace * np.array([1, 2, 2])) ** 2
    return _performed(60, com, acceleration, steps, 0 * phase + 0.1, -0.3 * np.sin(angle))
