import numpy as np
import pytest

from testbed.flights import degrees_between
from yeadon_addon.body.body import build_body
from yeadon_addon.body.estimation import estimate
from yeadon_addon.body.subject import subject_of
from yeadon_addon.errors import YeadonError
from yeadon_addon.formats.flight_examples import flight_examples, load_example
from yeadon_addon.formats.sources import load_body
from yeadon_addon.motion.flight.examples import fly_example
from yeadon_addon.motion.kinetics import kinetics_of


@pytest.mark.parametrize("name", flight_examples())
@pytest.mark.parametrize("preset", ["female_5th", "male_95th"])
def test_any_body_lands_upright_on_the_floor(name, preset):
    body = load_body(preset)
    flight = fly_example(load_example(name), body, 24)
    corners = [contact.corners(flight.motion.links) for contact in subject_of(body).contacts]
    lowest = np.hstack(corners)[..., 2].min(axis=1)
    assert lowest[[0, -1]] == pytest.approx(0, abs=1e-4)
    assert lowest[1:-1].min() > 0
    assert flight.motion.links.rotation[-1, 0, 2, 2] > 0.99


@pytest.mark.parametrize("name", flight_examples())
def test_the_joints_keep_to_their_ranges(subject, name):
    example, tree = load_example(name), subject.tree
    angles = example.joint_angles(tree, np.linspace(0, example.duration, 200))
    lower, upper = np.array([(hinge.lower, hinge.upper) for hinge in tree.hinges]).T
    assert ((lower - 1e-9 <= angles) & (angles <= upper + 1e-9)).all()


def test_tucking_speeds_the_spin():
    flight = fly_example(load_example("back_tuck"), load_body("male"), 60)
    spin = -np.diff(flight.angles[:, 0])
    assert flight.somersaults == pytest.approx(-0.98, abs=1e-4)
    assert spin[28] > 2.5 * spin[0]


def test_the_arms_alone_make_a_full_twist_of_a_plain_somersault(subject):
    example = load_example("full_twist")
    flight = fly_example(example, load_body("male"), 60)
    moving = np.ptp(example.joint_angles(subject.tree, flight.motion.times), axis=0) > 0
    names = {hinge.name for hinge, moves in zip(subject.tree.hinges, moving, strict=True) if moves}
    assert names == {"shoulder_abduction_l", "shoulder_abduction_r"}
    assert flight.angles[:7, 1:] == pytest.approx(0, abs=1e-6)
    assert (flight.somersaults, flight.twists) == pytest.approx((-1, 1), abs=1e-3)


def test_a_body_too_wide_for_the_full_twist_still_lands_its_somersault():
    body = build_body(estimate("female", 1.6, 95).measurements)
    flight = fly_example(load_example("full_twist"), body, 24)
    assert flight.somersaults == pytest.approx(-1, abs=1e-3)
    assert 0.7 < flight.twists < 0.99


def test_the_cat_turns_with_no_momentum(subject):
    flight = fly_example(load_example("cat_turn"), load_body("male"), 240)
    momentum = kinetics_of(subject.tree.inertias, flight.motion, 0).angular_momentum
    assert np.abs(momentum).max() < 0.02
    assert abs(flight.twists) > 0.4


def test_the_frame_rate_changes_nothing():
    slow, fast = (fly_example(load_example("full_twist"), load_body("male"), r) for r in (24, 120))
    pelvises = slow.motion.links.rotation[:, 0], fast.motion.links.rotation[::5, 0]
    assert degrees_between(*pelvises).max() < 1e-3
    assert slow.com == pytest.approx(fast.com[::5])


def test_a_mistyped_name_is_met_with_the_nearest():
    assert load_example("Back-Tuck") is load_example("back_tuck")
    with pytest.raises(YeadonError, match="Did you mean full_twist"):
        load_example("ful_twist")
