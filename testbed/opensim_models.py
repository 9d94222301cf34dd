"""A laboratory's OpenSim model, made up to fit a body, in the layout of OpenSim 3 or 4."""

import re

import numpy as np
from scipy.spatial.transform import Rotation

_TO_OPENSIM = np.array([[0.0, -1, 0], [0, 0, 1], [-1, 0, 0]])
# By body: its parent, and our segment at whose joint it begins.
_LIMBS = {
    "femur": ("pelvis", "thigh"),
    "tibia": ("femur", "shank"),
    "calcn": ("tibia", "foot"),
    "humerus": ("torso", "upper_arm"),
    "radius": ("humerus", "forearm"),
    "hand": ("radius", "hand"),
}


def lab_model(body, cut, old=False, renamed=(), leg_scale=1.0, *, without="$^", backward="$^"):
    """The text. Each body's frame is turned and shifted at random, and its mass is 0.3 kg.

    Bodies whose names match `without` are left out. The joints to those that match `backward`
    have parent and child exchanged.
    """
    rng, origins = np.random.default_rng(0), body.segment_frames().translation @ _TO_OPENSIM.T
    rows = [("pelvis", "ground", np.zeros(3)), ("torso", "pelvis", np.array([-0.05, cut, 0]))]
    for side in "_r", "_l":
        for name, (parent, segment) in _LIMBS.items():
            joint = origins[body.tree.index(segment + side)]
            joint = joint * (1, leg_scale if segment in {"shank", "foot"} else 1, 1)
            rows.append((name + side, parent + side * (parent in _LIMBS), joint))
    frames, bodies, joints = {"ground": (Rotation.identity(), np.zeros(3))}, [], []
    for name, parent, joint in (row for row in rows if not re.search(without, row[0])):
        turn = Rotation.from_rotvec(rng.normal(size=3) * (name != "pelvis"))
        frames[name] = turn, joint + rng.normal(0, 0.05, 3) * (1, 1, name != "pelvis")
        ends = [
            (_text(axes.inv().apply(joint - origin)), _text(axes.inv().as_euler("XYZ")))
            for axes, origin in (frames[parent], frames[name])
        ]
        text = (_old_joint if old else _joint)(name, parent, ends)
        if re.search(backward, name):
            text = _joint(parent, name, ends[::-1]).replace(f"to_{parent}", f"from_{name}")
        bodies.append(_body(name, f"<Joint>{text}</Joint>" if old else "", old))
        joints.append("" if old else text)
    ground = '<Body name="ground"><mass>0</mass></Body>' if old else ""
    document = (
        f'<?xml version="1.0" encoding="UTF-8" ?>\n'
        f'<OpenSimDocument Version="{3 if old else 4}0000">\n'
        f'<Model name="lab"><credits>Zoë &amp; the lab</credits>\n'
        f'<BodySet name="bodyset"><objects>{ground}{"".join(bodies)}</objects></BodySet>\n'
        + (
            ""
            if old
            else f'<JointSet name="jointset"><objects>{"".join(joints)}</objects></JointSet>'
        )
        + "</Model>\n</OpenSimDocument>\n"
    )
    for before, after in renamed:
        document = document.replace(before, after)
    return document


def _text(values):
    return " ".join(f"{value:.12f}" for value in values)


def _body(name, joint, old):
    tensor = "<inertia>1e-4 1e-4 1e-4 0 0 0</inertia>"
    if old:
        tensor = "".join(f"<inertia_{axes}>1e-4</inertia_{axes}>" for axes in ("xx", "yy", "zz"))
    return (
        f'\n<Body name="{name}">\n\t<!--The <mass> -- in kg-->\n\t<mass>0.3</mass>\n'
        f"\t<mass_center> 0 0 0</mass_center>\n\t{tensor}{joint}\n</Body>"
    )


def _old_joint(name, parent, ends):
    (near, near_turn), (far, far_turn) = ends
    return (
        f'<WeldJoint name="to_{name}"><parent_body>{parent}</parent_body>'
        f"<location_in_parent>{near}</location_in_parent><location>{far}</location>"
        f"<orientation_in_parent>{near_turn}</orientation_in_parent>"
        f"<orientation>{far_turn}</orientation></WeldJoint>"
    )


def _joint(name, parent, ends):
    paths = "/ground" if parent == "ground" else f"/bodyset/{parent}", f"/bodyset/{name}"
    frames = "".join(
        f'<PhysicalOffsetFrame name="{end}"><socket_parent>{path}</socket_parent>'
        f"<translation>{place}</translation><orientation>{turn}</orientation></PhysicalOffsetFrame>"
        for end, path, (place, turn) in zip(("near", "far"), paths, ends, strict=True)
    )
    return (
        f'\n<WeldJoint name="to_{name}"><socket_parent_frame>near</socket_parent_frame>'
        f"<socket_child_frame>far</socket_child_frame><frames>{frames}</frames></WeldJoint>"
    )
