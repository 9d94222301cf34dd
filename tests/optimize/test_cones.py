import numpy as np
import pytest
from scipy.optimize import nnls

from yeadon_addon.optimize.cones import ConeProblems, forces_in_cones

FORCES, ROWS, EDGES = 5, 8, 360


def cost(problems, number, forces, friction):
    missing = problems.targets[number] - np.einsum("kim,ki->m", problems.effects[number], forces)
    widths = np.where(problems.free[number, :, None], 1, (friction, friction, 1))
    return missing @ missing + ((forces / widths) ** 2).sum(axis=1) @ (
        1 / problems.compliances[number]
    )


def by_scipy(problems, number, friction):
    """On the edges of a cone with many sides, or on both ways of each axis if there is none."""
    turns = np.linspace(0, 2 * np.pi, EDGES, endpoint=False)
    cone = np.column_stack([friction * np.cos(turns), friction * np.sin(turns), np.ones(EDGES)])
    spans = [np.vstack([np.eye(3), -np.eye(3)]) if free else cone for free in problems.free[number]]
    edges = np.vstack([np.kron(np.eye(FORCES)[force], span) for force, span in enumerate(spans)]).T
    widths = np.where(problems.free[number, :, None], 1, (friction, friction, 1))
    costs = np.diag((1 / widths / np.sqrt(problems.compliances[number, :, None])).ravel())
    rows = np.vstack([problems.effects[number].reshape(-1, ROWS).T, costs])
    weights, _ = nnls(
        rows @ edges, [*problems.targets[number], *np.zeros(3 * FORCES)], maxiter=10**5
    )
    return (edges @ weights).reshape(FORCES, 3)


@pytest.mark.parametrize(("friction", "stiffness"), [(0.8, 1), (0.1, 30), (1.5, 1000)])
def test_the_forces_stay_in_their_cones_and_cost_no_more_than_scipys(friction, stiffness):
    rng, count = np.random.default_rng(3), 25
    weights = np.where(np.arange(ROWS) < 6, stiffness, 1)
    problems = ConeProblems(
        rng.normal(size=(count, FORCES, 3, ROWS)) * weights,
        rng.normal(size=(count, ROWS)) * weights,
        10 ** rng.uniform(-3, 0, (count, FORCES)),
        rng.random((count, FORCES)) < 0.1,
    )
    forces, _ = forces_in_cones(problems, friction)
    shear = np.linalg.norm(forces[..., :2], axis=-1)
    assert (shear <= friction * forces[..., 2] + 1e-12)[~problems.free].all()
    for number in range(count):
        theirs = cost(problems, number, by_scipy(problems, number, friction), friction)
        assert 0.99 * theirs < cost(problems, number, forces[number], friction) < 1.0001 * theirs


def test_without_friction_or_compliance_a_force_has_no_shear_or_is_absent():
    effects, target = np.tile(np.eye(3), (1, 2, 1, 1)), np.array([[1.0, 2, 3]])
    problems = ConeProblems(effects, target, np.array([[1e9, 0]]), np.zeros((1, 2), dtype=bool))
    forces, missing = forces_in_cones(problems, 0.0)
    assert forces[0] == pytest.approx(np.array([[0, 0, 3], [0, 0, 0]]))
    assert missing[0] == pytest.approx([1, 2, 0], abs=1e-6)
