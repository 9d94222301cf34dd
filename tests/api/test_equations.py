"""The public mass matrix and inverse dynamics, beside Pinocchio's."""

import numpy as np
import pytest

from support.peers import needs_pinocchio
from testbed.pinocchio_model import pin, pinocchio_model, swapped
from yeadon_addon import BodyOptions, Pose, YeadonError, inverse_dynamics, load_body, mass_matrix


@needs_pinocchio
@pytest.mark.parametrize("segments", [11, 16, 20])
def test_they_are_pinocchios(segments):
    body, rng = load_body("female", BodyOptions(segments)), np.random.default_rng(segments)
    model, names = pinocchio_model(body.tree)[0], list(mass_matrix(body))
    data, turns = model.createData(), ["somersault", "tilt", "twist"]
    pose, rates, changes = (
        {name: rng.normal(size=3) for name in own} for own in (turns + names[6:], names, names)
    )
    matrices = np.asarray(mass_matrix(body, pose))
    forces = np.asarray(inverse_dynamics(body, pose, velocities=rates, accelerations=changes))
    for row in range(3):
        root = Pose({name: pose[name][row] for name in turns}).root.rotation
        q = np.hstack([0, 0, 0, pin.Quaternion(root).coeffs(), [pose[n][row] for n in names[6:]]])
        v, a = (swapped(np.array([own[n][row] for n in names])) for own in (rates, changes))
        assert swapped(forces[row]) == pytest.approx(pin.rnea(model, data, q, v, a), abs=1e-9)
        theirs = np.triu(pin.crba(model, data, q))
        assert np.triu(swapped(swapped(matrices[row]).T)) == pytest.approx(theirs, abs=1e-11)


def test_holding_an_arm_out_takes_its_weight_times_its_lever():
    body, pose = load_body("male"), {"shoulder_abduction_l": np.pi / 2}
    arm = body.mass_properties(pose, ["upper_arm_l", "forearm_l", "hand_l"])
    shoulder = body.segment_frames(pose).translation[body.tree.index("upper_arm_l")]
    held = inverse_dynamics(body, pose, gravity=10)
    assert held["shoulder_abduction_l"] == pytest.approx([10 * arm.mass * (arm.com - shoulder)[0]])
    assert held["pelvis_tz"] == pytest.approx([10 * body.mass])


def test_an_angle_without_a_joint_is_not_lost_in_silence():
    (warning,) = mass_matrix(load_body("male"), {"ball_extension_l": 0.3}).findings
    assert "ball_extension_l" in warning.message


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ({"velocities": {"knee_flexion": 1}}, "Did you mean knee_flexion_"),
        ({"pose": {"tilt": [1, 2]}, "velocities": {"pelvis_rx": [1, 2, 3]}}, "one for each pose"),
        ({"accelerations": {"pelvis_tz": np.nan}}, "finite"),
    ],
)
def test_unusable_values_are_refused(arguments, complaint):
    with pytest.raises(YeadonError, match=complaint):
        inverse_dynamics(load_body("male"), **arguments)
