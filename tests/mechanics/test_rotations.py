import numpy as np
import pytest
from scipy.spatial.transform import Rotation, Slerp

from yeadon_addon.mechanics import rotations
from yeadon_addon.mechanics.transform import frame_along
from yeadon_addon.mechanics.tree import Hinge, Joint

RANDOM = Rotation.from_quat(np.random.default_rng(0).normal(size=(200, 4)))
EDGES = Rotation.from_rotvec([(0, 0, 0), (1e-10, 0, 0), (0, np.pi - 1e-9, 0), (0, 0, 3.1)])


def joint(*axes):
    return Joint("joint", tuple(Hinge(str(axis), axis) for axis in axes))


@pytest.mark.parametrize("turns", [RANDOM, EDGES])
def test_conversions_agree_with_scipy(turns):
    matrices, vectors = turns.as_matrix(), turns.as_rotvec()
    quaternions = np.roll(turns.as_quat(canonical=True), 1, axis=-1)
    assert rotations.from_quaternion(3 * quaternions) == pytest.approx(matrices, abs=1e-14)
    assert rotations.to_quaternion(matrices) == pytest.approx(quaternions, abs=1e-14)
    assert rotations.from_rotation_vector(vectors) == pytest.approx(matrices, abs=1e-14)
    assert rotations.to_rotation_vector(matrices) == pytest.approx(vectors, abs=1e-14)


def test_three_hinges_are_body_fixed_angles():
    angles, hinges = RANDOM.as_euler("XYZ"), joint((1, 0, 0), (0, 1, 0), (0, 0, 1))
    assert hinges.rotation(angles) == pytest.approx(RANDOM.as_matrix(), abs=1e-13)
    assert hinges.angles(RANDOM.as_matrix()) == pytest.approx(angles, abs=1e-12)


@pytest.mark.parametrize(
    "axes",
    [
        [(-1, 0, 0), (0, 1, 0), (0, 0, -1)],
        [(-1, 0, 0), (0, -1, 0), (0, 0, -1)],
        [(0.8, 0, 0.6), (0, 1, 0), (0, 0, 1)],
        [(-1, 0, 0), (0, 0, -1)],
        [(1, 0, 0), (0, -1, 0)],
        [(0, 0.6, 0.8)],
    ],
)
def test_angles_come_back_for_any_hinges(axes):
    angles = np.random.default_rng(1).uniform(-0.9, 0.9, (50, len(axes)))
    assert joint(*axes).angles(joint(*axes).rotation(angles)) == pytest.approx(angles, abs=1e-12)


@pytest.mark.parametrize("gap", [0, 1e-12, 1e-8, 1e-5])
def test_angles_still_give_the_rotation_at_gimbal_lock(gap):
    hinges = joint((-1, 0, 0), (0, -1, 0), (0, 0, -1))
    turn = hinges.rotation(np.array([0.7, np.pi / 2 - gap, -0.3]))
    assert hinges.rotation(hinges.angles(turn)) == pytest.approx(turn, abs=1e-7)


@pytest.mark.parametrize("order", ["XYZ", "ZXY", "ZYX", "YXZ"])
def test_continuous_angles_follow_tumbles_through_and_onto_gimbal_lock(order):
    middles = [np.linspace(0, end, 73) for end in (720, -720, 700, 60, -4000)]
    outer = np.linspace((30, -20), (500, -300), 73)
    angles = np.radians([np.insert(outer, 1, middle, axis=1) for middle in middles]).swapaxes(0, 1)
    turns = Rotation.from_euler(order, angles.reshape(-1, 3)).as_matrix().reshape(73, -1, 3, 3)
    axes = np.eye(3)[["XYZ".index(letter) for letter in order]]
    single = turns.astype(np.float32).astype(float)
    assert rotations.continuous_angles(axes, single) == pytest.approx(angles, abs=1e-4)
    assert rotations.continuous_angles(axes, turns[:, 0]) == pytest.approx(angles[:, 0], abs=1e-9)


@pytest.mark.parametrize("middle", [[90], [90, 90, 90], [90, 90, 80, 70], [70, 80, 90, 90]])
def test_continuous_angles_hold_still_in_a_lock_at_either_end(middle):
    turns = Rotation.from_euler("XYZ", [(40, angle, 25) for angle in middle], degrees=True)
    angles = rotations.continuous_angles(np.eye(3), turns.as_matrix())
    assert Rotation.from_euler("XYZ", angles).as_matrix() == pytest.approx(turns.as_matrix())
    assert np.ptp(angles[:, [0, 2]], axis=0).max() < 1e-9


def test_orthonormal_takes_out_a_stretch():
    stretch = np.array([[1.2, 0.1, 0], [0.1, 0.9, 0.05], [0, 0.05, 1]])
    assert rotations.orthonormal(RANDOM.as_matrix() @ stretch) == pytest.approx(RANDOM.as_matrix())


def test_slerp_and_the_angle_between_agree_with_scipy():
    first, second, fractions = RANDOM[0], RANDOM[1], np.linspace(0, 1, 7)
    ends = first.as_matrix(), second.as_matrix()
    expected = Slerp([0, 1], RANDOM[:2])(fractions).as_matrix()
    assert rotations.slerp(*ends, fractions) == pytest.approx(expected, abs=1e-13)
    assert rotations.angle_between(*ends) == pytest.approx((first.inv() * second).magnitude())


@pytest.mark.parametrize("column", range(3))
def test_a_frame_along_an_axis_is_the_rotation_that_has_it(column):
    for turn in [np.eye(3), *RANDOM[:20].as_matrix()]:
        axis, second = turn[:, column], turn[:, (column + 1) % 3]
        assert frame_along(axis, 2 * second - axis, column) == pytest.approx(turn)
        for no_hint in None, np.zeros(3), 3 * axis:
            frame = frame_along(axis, no_hint, column)
            assert frame[:, column] == pytest.approx(axis)
            assert Rotation.from_matrix(frame).as_matrix() == pytest.approx(frame)
