"""Inverse dynamics and the mass matrix, beside Pinocchio called from Python."""

import numpy as np

from scripts.benchmark.timing import Case, Work
from testbed.pinocchio_model import configurations, pin, pinocchio_model, random_state, swapped
from yeadon_addon.formats.sources import load_body
from yeadon_addon.mechanics.dynamics import inverse_dynamics, mass_matrix
from yeadon_addon.mechanics.linkage import Linkage

FRAMES = 10_000


def cases():
    tree, rng = load_body("male").tree, np.random.default_rng(0)
    linkage, (model, _) = Linkage.from_tree(tree), pinocchio_model(tree)
    data, state = model.createData(), random_state(rng, len(tree.hinges), FRAMES)
    accelerations = rng.normal(size=state.velocities.shape)
    inputs = configurations(state), swapped(state.velocities), swapped(accelerations)

    # Like ours, the peer's loops keep what they compute.
    def rnea():
        forces = np.empty((FRAMES, model.nv))
        for frame, (q, v, a) in enumerate(zip(*inputs, strict=True)):
            forces[frame] = pin.rnea(model, data, q, v, a)

    def crba():
        matrices = np.empty((FRAMES, model.nv, model.nv))
        for frame, q in enumerate(inputs[0]):
            matrices[frame] = pin.crba(model, data, q)

    yield Case(
        "Inverse dynamics, 10,000 frames",
        Work(lambda: inverse_dynamics(linkage, state, accelerations), FRAMES),
        Work(rnea, FRAMES, "Pinocchio"),
        "1×; aim 2×",
    )
    yield Case(
        "Mass matrix, 10,000 frames",
        Work(lambda: mass_matrix(linkage, state.positions), FRAMES),
        Work(crba, FRAMES, "Pinocchio"),
        "2×",
    )
