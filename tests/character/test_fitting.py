import numpy as np
import pytest

from support.comparing import assert_near
from testbed.subjects import random_pose, typical_subject
from yeadon_addon.body.body import build_body
from yeadon_addon.body.options import BodyOptions
from yeadon_addon.mechanics import kinematics
from yeadon_addon.mechanics.rotations import about_axis, from_rotation_vector
from yeadon_addon.mechanics.transform import Transform
from yeadon_addon.motion.ik.fitting import fit_segments


def poses(body):
    frames = [body.segment_frames(random_pose(seed)) for seed in range(8)]
    return Transform(*(np.array([vars(f)[part] for f in frames]) for part in vars(frames[0])))


@pytest.mark.parametrize("segments", [11, 16, 20])
def test_a_motion_that_the_joints_can_make_is_kept(segments):
    body = build_body(typical_subject(), BodyOptions(segments))
    fit = fit_segments(body, poses(body))
    assert_near(fit.segments.matrix, poses(body).matrix, 1e-9)
    assert fit.distances.max() < 1e-9


def test_any_other_is_brought_onto_the_hinges_and_near_its_joints():
    body, rng = build_body(typical_subject()), np.random.default_rng(0)
    true, tree = poses(body), body.tree
    noise = from_rotation_vector(rng.normal(scale=0.1, size=true.translation.shape))
    targets = Transform(noise @ true.rotation, true.translation)
    fit = fit_segments(body, targets)

    def by_hinges(frames):
        angles = kinematics.joint_angles(tree, kinematics.rotations_between(tree, frames))
        return kinematics.link_frames(tree, kinematics.joint_rotations(tree, angles), frames[:, 0])

    assert_near(by_hinges(fit.segments).matrix, fit.segments.matrix, 1e-9)
    unfitted = np.linalg.norm(by_hinges(targets).translation - true.translation, axis=-1)
    assert fit.distances.max() < unfitted.max() / 5
    assert f"{1000 * fit.distances.max():.1f} mm" in fit.summary(1)


def test_a_twisted_wrist_keeps_the_hand_in_line():
    body = build_body(typical_subject())
    standing, hand = body.segment_frames(), body.tree.index("hand_l")
    rotations = np.tile(standing.rotation, (16, 1, 1, 1))
    rotations[:, hand] = about_axis((0, 0, 1), np.radians(np.arange(0, 160, 10)))
    fit = fit_segments(body, Transform.of(rotations, standing.translation))
    assert fit.segments.rotation[:, hand, 2, 2].min() > 0.99
