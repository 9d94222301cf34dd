"""Keyed shots on a modeled set, each of which a person could perform."""

from typing import NamedTuple

import numpy as np

from testbed.performances import BODY, SUBJECT, G, clock, moved, on_left_foot, performed, shifted
from yeadon_addon.body.probes import probes_of
from yeadon_addon.body.regions import REGIONS
from yeadon_addon.mechanics.motion import Motion
from yeadon_addon.mechanics.rotations import about_axis
from yeadon_addon.mechanics.transform import Transform
from yeadon_addon.motion.analysis.situation import Surroundings
from yeadon_addon.motion.contacts.surfaces import Box, RigidSurface
from yeadon_addon.motion.time_series import eased

TIME = clock(2.0, 30)
PROBES = probes_of(SUBJECT)


class Shot(NamedTuple):
    motion: Motion
    pieces: tuple[RigidSurface, ...]

    @property
    def surroundings(self):
        return Surroundings(self.pieces)


def block(name, top, size, rotation=None):
    """A box of this `size`, with the middle of its top at `top`."""
    half = np.array(size) / 2
    placement = Transform.of(rotation, top) @ Transform.of(translation=(0, 0, -half[2]))
    return RigidSurface(name, Box(half), placement)


def both(**angles):
    return {f"{name}_{side}": angle for name, angle in angles.items() for side in "lr"}


def crouched(depth, time=TIME, toes_up=0.0):
    """On flat feet, with the center of mass over them."""
    legs = both(
        hip_flexion=2.05 * depth,
        knee_flexion=1.8 * depth,
        ankle_dorsiflexion=0.72 * depth + toes_up,
    )
    return on_left_foot(performed(time, **legs))


def points_of(motion, region):
    """The centers (frames, probes, 3) of a region's probes, and their radii."""
    own = PROBES.of(REGIONS.index(region))
    return PROBES.placed(motion.links)[:, own], PROBES.radii[own]


def bottom_of(motion, region):
    centers, radii = points_of(motion, region)
    return (centers[0, :, 2] - radii).min()


def squats(time=TIME):
    return 0.6 * np.sin(np.pi * time / 2) ** 2


def jump_onto_a_box():
    """It dips, leaps up 0.3 m and ahead 0.5 m, and stands up again."""
    time, take_off, flight = clock(2.6, 30), 1.0, 0.5
    since = np.clip(time - take_off, 0, flight)
    pushing = 0.85 * eased(time / 0.7) * (1 - np.clip((time - 0.72) / 0.28, 0, 1) ** 2)
    landing = (
        0.6 * np.sin(np.clip((time - 1.5) / 0.3, 0, 1) * np.pi / 2) * eased((2.5 - time) / 0.7)
    )
    rise = (0.3 / flight + G * flight / 2) * since - G * since**2 / 2
    motion = shifted(crouched(pushing + landing, time), y=-0.5 * since / flight, z=rise)
    return Shot(motion, (block("Box", (0, -0.75, 0.3), (0.8, 0.6, 0.3)),))


def squats_on_a_slope(degrees=20):
    slope = Transform.of(about_axis((1, 0, 0), -np.radians(degrees)), (0, 0, 1))
    motion = moved(crouched(squats(), toes_up=np.radians(degrees)), slope)
    return Shot(motion, (block("Slope", (0, 0, 1), (2, 3, 0.1), slope.rotation),))


def sitting_on_a_chair():
    """Upright, and raising an arm."""
    legs = both(hip_flexion=np.pi / 2, knee_flexion=np.pi / 2, elbow_flexion=1.5)
    motion = on_left_foot(performed(TIME, shoulder_flexion_l=2 * squats(), **legs))
    hips = motion.links.translation[0, 0]
    top = 0, hips[1] - 0.05, bottom_of(motion, "pelvis")
    return Shot(motion, (block("Chair", top, (0.45, 0.42, 0.04)),))


def swinging_from_a_bar():
    """Straight, and at a pendulum's own rate."""
    hanging = performed(TIME, **both(shoulder_flexion=np.pi))
    palms = PROBES.placed(hanging.links)[0, PROBES.palms].mean(axis=0)
    whole = BODY.tree.inertias.transformed(hanging.links[0]).combined()
    drop = palms[2] - whole.com[2]
    rate = np.sqrt(whole.mass * G * drop / (whole.inertia[0, 0] + whole.mass * drop**2))
    swing = Transform.of(about_axis((1, 0, 0), 0.35 * np.sin(rate * TIME)), (0, 0, 2.6))
    motion = moved(hanging, swing @ Transform.of(translation=-palms))
    return Shot(motion, (block("Bar", (0, 0, 2.615), (1.5, 0.03, 0.03)),))


def riding_a_platform():
    """Which rises, travels and turns."""
    path = np.column_stack([1.2 * TIME, 0 * TIME, 0.6 + 0.3 * np.sin(2 * TIME)])
    ride = Transform.of(about_axis((0, 0, 1), 0.5 * TIME), path)
    deck = block("Platform", (0, 0, 0), (1.2, 1.2, 0.1))
    piece = RigidSurface(deck.name, deck.shape, ride @ deck.placement)
    return Shot(moved(crouched(squats()), ride), (piece,))


def leaning_on_a_wall():
    """Back, from the ankles, with the shoulders on it."""
    angles = both(ankle_dorsiflexion=-0.25, elbow_flexion=1.5 + squats(), shoulder_flexion=0.6)
    motion = on_left_foot(performed(TIME, neck_flexion=0.6, **angles))
    centers, radii = points_of(motion, "chest")
    face = (centers[0, :, 1] + radii).max()
    return Shot(motion, (block("Wall", (0, face + 0.1, 2.5), (3, 0.2, 2.5)),))


def kneeling():
    angles = both(knee_flexion=1.75, ankle_dorsiflexion=-0.8, shoulder_flexion=squats())
    motion = performed(TIME, Transform.of(about_axis((1, 0, 0), -0.05)), **angles)
    return Shot(shifted(motion, z=-bottom_of(motion, "shank_l")), ())


def lying():
    supine = Transform.of(about_axis((1, 0, 0), -np.pi / 2))
    motion = performed(TIME, supine, elbow_flexion_l=squats())
    return Shot(shifted(motion, z=-bottom_of(motion, "pelvis")), ())


def hanging_jump():
    """A stiff figure that rises, waits and comes down: what no support may explain."""
    rising = eased((TIME - 0.3) / 0.3) * eased((1.7 - TIME) / 0.3)
    return shifted(performed(TIME), z=0.5 * rising)


SHOTS = {
    shot.__name__: shot
    for shot in (
        jump_onto_a_box,
        squats_on_a_slope,
        sitting_on_a_chair,
        swinging_from_a_bar,
        riding_a_platform,
        leaning_on_a_wall,
        kneeling,
        lying,
    )
}
