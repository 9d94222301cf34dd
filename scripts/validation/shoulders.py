"""Print how near captured arms come to gimbal lock, with tilted shoulder hinges and without.

python -m scripts.validation.shoulders CLIP ...
"""

import argparse
import os
import sys
from pathlib import Path

import bpy
import numpy as np

from yeadon_addon.blender.animation.sampling import sample_motion
from yeadon_addon.blender.animation.timeline import animated_frames
from yeadon_addon.blender.headless.loading import Request, load_figure
from yeadon_addon.mechanics.kinematics import rotations_between
from yeadon_addon.motion.ik.retargeting import segment_frames
from yeadon_addon.simulation.joints import centered_angles, engine_joint


def measure(path):
    """For each arm and frame: degrees from lock, plain and tilted, and whether within limits."""
    figure, _ = load_figure(Request(path))
    scene, body = bpy.context.scene, figure.body
    motion = sample_motion(figure, scene, *animated_frames(figure.armature, scene))
    turns = rotations_between(body.tree, segment_frames(figure.subject, motion.links))
    for link in map(body.tree.index, ("upper_arm_l", "upper_arm_r")):
        plain, tilted = body.segments[link].joint, engine_joint(body.segments[link].joint)
        cosines = np.abs(turns[:, link, :, 2] @ np.array([plain.axes[0], tilted.axes[0]]).T)
        lower, upper = np.array([(hinge.lower, hinge.upper) for hinge in tilted.hinges]).T
        angles = centered_angles(tilted, turns[:, link])
        within = ((lower <= angles) & (angles <= upper)).all(axis=-1)
        yield np.column_stack([np.degrees(np.arccos(cosines.clip(max=1))), within])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clips", nargs="+", type=Path, metavar="CLIP")
    rows = np.vstack([arm for clip in parser.parse_args().clips for arm in measure(clip)])
    print(f"{len(rows) // 2} frames; {rows[:, 2].mean():.2%} of arms within the tilted limits")
    for name, margins in zip(("plain", "tilted"), rows.T, strict=False):
        print(f"{name}: nearest {margins.min():.0f}°, 99% beyond {np.percentile(margins, 1):.0f}°")
    sys.stdout.flush()
    os._exit(0)  # some versions of Blender's module crash in a normal exit
