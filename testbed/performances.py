"""Made-up motions of a generated body, whose physics is known."""

import numpy as np

from testbed.subjects import typical_subject
from yeadon_addon.body.body import build_body
from yeadon_addon.body.subject import subject_of
from yeadon_addon.mechanics import kinematics
from yeadon_addon.mechanics.motion import Motion
from yeadon_addon.mechanics.transform import Transform

G = 9.81
BODY = build_body(typical_subject())
SUBJECT = subject_of(BODY)


def clock(seconds=1.0, rate=60):
    return np.arange(round(seconds * rate) + 1) / rate


def performed(time, root=None, body=BODY, **angles):
    """With the named angles, each a number or one for each time, and the `root` frame."""
    vector = np.zeros((len(time), len(body.tree.hinges)))
    names = [hinge.name for hinge in body.tree.hinges]
    for name, angle in angles.items():
        vector[:, names.index(name)] = angle
    root = root or Transform.of(translation=(0, 0, body.root_height))
    rotations = kinematics.joint_rotations(body.tree, vector)
    return Motion(kinematics.link_frames(body.tree, rotations, root), 1 / (time[1] - time[0]))


def moved(motion, placement):
    """By one transform, or one for each frame."""
    return Motion(placement[..., None] @ motion.links, motion.rate, motion.first_frame)


def shifted(motion, x=0.0, y=0.0, z=0.0):
    return moved(motion, Transform.of(translation=np.stack(np.broadcast_arrays(x, y, z), axis=-1)))


def on_left_foot(motion, body=BODY):
    """Moved so that the left foot stays where it is when standing."""
    foot = body.tree.index("foot_l")
    standing = performed(clock(), body=body).links[0, foot]
    return moved(motion, standing @ motion.links[:, foot].inverse())


def leaning(time, angle, body=BODY):
    """Straight, and turned forward at the ankles."""
    bent = performed(time, body=body, ankle_dorsiflexion_l=angle, ankle_dorsiflexion_r=angle)
    return on_left_foot(bent, body)


def hop(time, take_off=0.3, duration=0.5, gravity=G):
    """The height of a body that stands, flies along a parabola, and stands again."""
    since = time - take_off
    return np.maximum(gravity * since * (duration - since) / 2, 0)
