import numpy as np
import pytest

from support.comparing import assert_near, assert_same_properties
from support.peers import needs_pinocchio
from testbed.dynamics import forward_dynamics, generalized_forces, momentum
from testbed.pinocchio_model import (
    configurations,
    pin,
    pinocchio_inertia,
    pinocchio_model,
    random_inertias,
    random_state,
    random_tree,
    swapped,
)
from testbed.subjects import random_subject
from yeadon_addon.body.body import build_body
from yeadon_addon.body.options import BodyOptions
from yeadon_addon.mechanics import dynamics, kinematics
from yeadon_addon.mechanics.dynamics import State
from yeadon_addon.mechanics.linkage import DenavitHartenbergLink, Linkage
from yeadon_addon.mechanics.transform import Transform

FRAMES = 5


class Case:
    def __init__(self, tree, rng):
        self.tree, self.rng, self.linkage = tree, rng, Linkage.from_tree(tree)
        self.model, self.mounts = pinocchio_model(tree)
        self.data = self.model.createData()
        self.state = random_state(rng, len(tree.hinges), FRAMES)
        self.vectors = 10 * rng.normal(size=self.state.velocities.shape)
        self.theirs = list(
            zip(
                configurations(self.state),
                swapped(self.state.velocities),
                swapped(self.vectors),
                strict=True,
            )
        )

    def each_frame(self, function, arguments=3):
        return np.array(
            [np.array(function(self.model, self.data, *row[:arguments])) for row in self.theirs]
        )


@pytest.fixture(params=[11, 16, 20, "random", "one link"])
def case(request):
    rng = np.random.default_rng(7)
    if isinstance(request.param, str):
        return Case(random_tree(rng, 12 if request.param == "random" else 1), rng)
    return Case(
        build_body(random_subject(1), BodyOptions(request.param, symmetric=False)).tree, rng
    )


@needs_pinocchio
def test_inverse_dynamics_equals_pinocchios(case):
    forces = dynamics.inverse_dynamics(case.linkage, case.state, case.vectors)
    assert_near(swapped(forces), case.each_frame(pin.rnea), 1e-12)


@needs_pinocchio
def test_external_forces_on_every_link(case):
    loads = 100 * case.rng.normal(size=(FRAMES, len(case.mounts), 6))
    forces = dynamics.inverse_dynamics(case.linkage, case.state, case.vectors)
    forces -= generalized_forces(case.tree, case.state, range(len(case.mounts)), loads)
    for frame, (q, v, a) in enumerate(case.theirs):
        pin.forwardKinematics(case.model, case.data, q)
        local = [pin.Force.Zero() for _ in range(case.model.njoints)]
        for (joint, placement), load in zip(case.mounts, loads[frame], strict=True):
            holder = case.data.oMi[joint]
            at_link = pin.SE3(np.eye(3), (holder * placement).translation)
            local[joint] += holder.actInv(at_link.act(pin.Force(swapped(load))))
        assert_near(swapped(forces[frame]), pin.rnea(case.model, case.data, q, v, a, local), 1e-12)


@needs_pinocchio
def test_mass_matrix_equals_pinocchios(case):
    matrix = dynamics.mass_matrix(case.linkage, case.state.positions)
    upper = np.triu(case.each_frame(pin.crba, 1))
    expected = upper + np.triu(upper, 1).swapaxes(-1, -2)
    assert_near(swapped(swapped(matrix).swapaxes(-1, -2)), expected, 1e-12)


@needs_pinocchio
def test_forward_dynamics_equals_pinocchios(case):
    accelerations = forward_dynamics(case.linkage, case.state, case.vectors)
    assert_near(swapped(accelerations), case.each_frame(pin.aba), 1e-10)


@needs_pinocchio
def test_momentum_equals_pinocchios(case):
    expected = case.each_frame(pin.computeCentroidalMomentum, 2)
    assert_near(swapped(momentum(case.linkage, case.state)), expected, 1e-12)


@needs_pinocchio
def test_frames_equal_pinocchios_and_both_composites_agree(case):
    base, positions = case.state.base, case.state.positions
    expected = kinematics.link_frames(
        case.tree, kinematics.joint_rotations(case.tree, positions), base
    )
    for ours, (q, _, _) in zip(expected.matrix, case.theirs, strict=True):
        pin.forwardKinematics(case.model, case.data, q)
        theirs = [(case.data.oMi[joint] * at).homogeneous for joint, at in case.mounts]
        assert_near(ours, np.array(theirs), 1e-13)
    whole = dynamics.total_inertia(case.linkage, positions).transformed(base)
    assert_same_properties(whole, kinematics.composite(case.tree, expected), 1e-12)


def test_batches_of_any_shape_equal_single_frames(monkeypatch):
    monkeypatch.setattr(dynamics, "_BLOCK", 4000)
    rng = np.random.default_rng(2)
    linkage = Linkage.from_tree(random_tree(rng, 6))
    state = random_state(rng, len(linkage.dofs), 3, 1500)
    accelerations = rng.normal(size=linkage.dof_count)
    forces = dynamics.inverse_dynamics(linkage, state, accelerations)
    matrices = dynamics.mass_matrix(linkage, state.positions)
    wholes = dynamics.total_inertia(linkage, state.positions)
    for at in (0, 0), (2, 1000), (2, 1499):
        one = State(state.base[at], state.positions[at], state.velocities[at])
        assert_near(forces[at], dynamics.inverse_dynamics(linkage, one, accelerations), 1e-13)
        assert_near(matrices[at], dynamics.mass_matrix(linkage, one.positions), 1e-13)
        assert_same_properties(wholes[at], dynamics.total_inertia(linkage, one.positions), 1e-13)


@needs_pinocchio
def test_denavit_hartenberg_chain_with_slides_on_a_fixed_base():
    rng = np.random.default_rng(3)
    rows = [DenavitHartenbergLink(*rng.normal(size=4), slides=n % 3 != 2) for n in range(6)]
    inertias = random_inertias(rng, len(rows))
    model = pin.Model()
    for index, row in enumerate(rows):
        about_x = pin.SE3(pin.utils.rotate("x", row.twist), np.array([row.length, 0, 0]))
        about_z = pin.SE3(pin.utils.rotate("z", row.angle), np.array([0, 0, row.offset]))
        kind = pin.JointModelPZ() if row.slides else pin.JointModelRZ()
        joint = model.addJoint(index, kind, about_x * about_z, f"joint_{index}")
        model.appendBodyToJoint(joint, pinocchio_inertia(inertias[index]), pin.SE3.Identity())
    linkage = Linkage.from_denavit_hartenberg(rows, inertias)
    q, v, a = rng.normal(size=(3, len(rows)))
    state, gravity = State(Transform.of(), q, np.pad(v, (6, 0))), (0, 0, -9.81)

    forces = dynamics.inverse_dynamics(linkage, state, np.pad(a, (6, 0)), gravity)

    assert_near(forces[6:], pin.rnea(model, model.createData(), q, v, a), 1e-12)
    assert_near(forward_dynamics(linkage, state, forces, fixed_base=True), a, 1e-11)
