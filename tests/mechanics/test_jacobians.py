import numpy as np
import pytest

from support.comparing import assert_near
from support.peers import needs_pinocchio
from testbed.dynamics import hinge_axes
from testbed.pinocchio_model import (
    configurations,
    pin,
    pinocchio_model,
    random_state,
    random_tree,
    swapped,
)
from testbed.skeletons import humanoid, humanoid_mapping
from testbed.subjects import typical_subject
from yeadon_addon.body.body import build_body
from yeadon_addon.character.layout import lay_out
from yeadon_addon.character.placement import place
from yeadon_addon.mechanics import kinematics
from yeadon_addon.mechanics.jacobians import lock_free_axes, point_jacobians
from yeadon_addon.mechanics.rotations import from_rotation_vector, to_rotation_vector
from yeadon_addon.mechanics.transform import Transform

BODY = build_body(typical_subject())


def frames_at(tree, base, angles):
    return kinematics.link_frames(tree, kinematics.joint_rotations(tree, angles), base)


@pytest.fixture(params=["generated", "character", "random", "one link"])
def case(request):
    """A tree, four random states, two points on each link, and their Jacobians."""
    rng = np.random.default_rng(5)
    tree = BODY.tree
    if request.param == "character":
        tree = place(lay_out(humanoid().skeleton(), humanoid_mapping()), BODY, {}).subject.tree
    elif request.param != "generated":
        tree = random_tree(rng, 12 if request.param == "random" else 1)
    state = random_state(rng, len(tree.hinges), 4)
    links = rng.permutation(np.repeat(np.arange(len(tree.names)), 2))
    points, frames = rng.normal(size=(len(links), 3)), frames_at(tree, state.base, state.positions)
    axes = hinge_axes(tree, frames, state.positions)
    return tree, state, links, points, point_jacobians(tree, frames, axes, links, points)


@needs_pinocchio
def test_point_jacobians_equal_pinocchios(case):
    tree, state, links, points, jacobians = case
    model, mounts = pinocchio_model(tree)
    marks = []
    for link, point in zip(links, points, strict=True):
        joint, placement = mounts[link]
        at = placement * pin.SE3(np.eye(3), point)
        marks.append(model.addFrame(pin.Frame(f"point {len(marks)}", joint, 0, at, pin.OP_FRAME)))
    data = model.createData()
    for q, in_frame in zip(configurations(state), jacobians, strict=True):
        for mark, ours in zip(marks, in_frame, strict=True):
            theirs = pin.computeFrameJacobian(model, data, q, mark, pin.LOCAL_WORLD_ALIGNED)
            assert_near(swapped(swapped(ours).T).T, theirs, 1e-12)


def test_point_jacobians_equal_finite_differences(case):
    tree, state, links, points, jacobians = case

    def after(time):
        step = time * state.velocities
        base = state.base @ Transform(from_rotation_vector(step[:, :3]), step[:, 3:6])
        return frames_at(tree, base, state.positions + step[:, 6:])[:, links]

    early, late = after(-1e-6), after(1e-6)
    turn = to_rotation_vector(late.rotation @ early.rotation.swapaxes(-1, -2))
    expected = np.concatenate([turn, late.apply(points) - early.apply(points)], axis=-1) / 2e-6
    assert_near(np.einsum("fpij,fj->fpi", jacobians, state.velocities), expected, 1e-7)


def test_lock_free_axes_keep_every_degree_of_freedom_at_gimbal_lock():
    tree, links = BODY.tree, np.arange(len(BODY.tree.names))
    angles = np.zeros(len(tree.hinges))
    angles[tree.angle_slices[tree.index("upper_arm_l")]] = 0.3, np.pi / 2, -0.5
    frames = frames_at(tree, Transform.of(), angles)
    locked, free = (
        point_jacobians(tree, frames, axes, links, np.zeros(3)).reshape(-1, 6 + len(angles))
        for axes in (hinge_axes(tree, frames, angles), lock_free_axes(tree, frames))
    )
    rank = np.linalg.matrix_rank
    assert rank(locked) + 1 == rank(free) == rank(np.hstack([locked, free])) == 6 + len(angles)
