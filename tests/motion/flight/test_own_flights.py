"""Flights from a user's file, and the optimizer, with Pinocchio as the judge."""

import tomllib

import numpy as np
import pytest

from support.peers import needs_pinocchio
from testbed.documents import code_with
from testbed.flights import pinocchio_turns
from yeadon_addon import YeadonError, load_body, simulate_flight, write_pose
from yeadon_addon.formats.flight_examples import (
    example_of,
    example_text,
    flight_examples,
    load_example,
)

# With its arms further apart than the manual's, from where the search is short.
DOUBLE = code_with("flight.md", "Double Twist", "toml")
DOUBLE = DOUBLE.replace("= 30", "= 10").replace("= 150", "= 170").replace("= 20", "= 10")
LAYOUT = {"duration": 1, "somersaults": -1, "keys": [{"time": 0, "pose": "layout"}]}


def with_keys(*keys, **settings):
    return LAYOUT | {"keys": [*LAYOUT["keys"], *keys]} | settings


def sampled(example, tree):
    """Each angle in degrees, every millisecond."""
    angles = example.joint_angles(tree, np.arange(0, example.duration, 0.001))
    return dict(zip((hinge.name for hinge in tree.hinges), np.degrees(angles.T), strict=True))


@needs_pinocchio
def test_the_double_twist_that_is_found_lands_in_pinocchio_too(tmp_path):
    body, record = load_body("male"), tomllib.loads(DOUBLE)
    assert "twists, not 2" in simulate_flight(record).findings[0].message
    flight = simulate_flight(record, optimize=True)
    found = load_example(flight.write(tmp_path / "found.toml"))
    assert flight.findings == ()
    momentum = np.array([flight["h_x"][0], 0, 0])
    assert pinocchio_turns(found, body.tree, momentum) == pytest.approx([-360, 0, 720], abs=0.5)
    for hinge, angles in zip(body.tree.hinges, sampled(found, body.tree).values(), strict=True):
        assert np.degrees(hinge.lower) - 1e-3 <= angles.min()
        assert angles.max() <= np.degrees(hinge.upper) + 1e-3
        assert np.abs(np.diff(angles)).max() <= 1.0001  # 1000° a second
    again = simulate_flight(tmp_path / "found.toml")
    assert np.asarray(again) == pytest.approx(np.asarray(flight), abs=1e-3)


def test_only_what_is_free_changes_and_it_keeps_the_files_limits(tmp_path):
    arms = ["shoulder_abduction"]
    record = with_keys(
        {"time": 0.3, "shoulder_abduction_l": 8, "shoulder_abduction_r": 30, "free": arms},
        {"time": 1, "shoulder_abduction": 8, "knee_flexion": 10},
        twists=-0.5,
        max_joint_speed=200,
        ranges={"shoulder_abduction_r": [5, 90]},
    )
    flight, tree = simulate_flight(record, optimize=True), load_body("male").tree
    found, given = load_example(flight.write(tmp_path / "found.toml")), example_of(record)
    assert "twists, not -0.5" in flight.findings[0].message  # which such slow arms cannot make
    assert flight["twist"][-1] < simulate_flight(record)["twist"][-1]
    assert [key.time for key in found.keys] == [0, 0.3, 1]
    before, after = sampled(given, tree), sampled(found, tree)
    changed = {name for name in before if np.abs(after[name] - before[name]).max() > 1e-4}
    assert changed == {"shoulder_abduction_l", "shoulder_abduction_r"}
    assert max(np.abs(np.diff(angles)).max() for angles in after.values()) <= 0.2001
    assert after["shoulder_abduction_r"].min() >= 5 - 1e-3
    assert after["shoulder_abduction_l"].min() >= -1e-3


@pytest.mark.parametrize("name", flight_examples())
def test_a_written_flight_reads_back(name, subject):
    example = load_example(name)
    again = example_of(tomllib.loads(example_text(example)))
    times = np.linspace(0, example.duration, 50)
    assert again.joint_angles(subject.tree, times, 0.05) == pytest.approx(
        example.joint_angles(subject.tree, times, 0.05), abs=1e-6
    )
    assert not simulate_flight(name, fps=24).findings


def test_a_file_of_ones_own_flies_with_a_pose_beside_it(cli, tmp_path):
    write_pose({"hip_flexion_l": 1, "hip_flexion_r": 1}, tmp_path / "bent.txt")
    keys = '[[keys]]\ntime = 0.5\npose = "bent.txt"\n[[keys]]\ntime = 0\npose = "layout"\n'
    text = f"duration = 1.234\nsomersaults = 1\n{keys}"
    (tmp_path / "My Flip.TOML").write_text(text, encoding="utf-16", newline="\r\n")
    status, told, _ = cli("fly", tmp_path / "My Flip.TOML", "--fps", 500, "-o", tmp_path / "a.csv")
    assert (status, "somersaults 1.00 forward" in told) == (0, True)
    assert load_example(tmp_path / "My Flip.TOML").keys[1].angles["hip_flexion_r"] == 1


@pytest.mark.parametrize(
    ("record", "warning"),
    [
        (with_keys({"time": 1, "knee_flexion": 170}), "leave their ranges: knee_flexion_l"),
        (with_keys({"time": 0.1, "hip_flexion": 100}), "reaches 1875° a second"),
        (with_keys({"time": 1, "ball_extension_l": 20}), "no joint for ball_extension_l"),
        (with_keys({"time": 0.4, "shoulder_abduction_l": 170}), "lands with a tilt"),
    ],
)
def test_what_is_doubtful_gets_a_warning(record, warning):
    assert any(warning in finding.message for finding in simulate_flight(record).findings)


@pytest.mark.parametrize(
    ("record", "complaint"),
    [
        ({}, "duration is missing"),
        (LAYOUT | {"format_version": 2}, "version '2'"),
        (LAYOUT | {"twist": 1}, "Did you mean twists"),
        (LAYOUT | {"duration": "1 s"}, "expected a number"),
        (LAYOUT | {"duration": float("nan")}, "expected a number"),
        (LAYOUT | {"keys": []}, "keys must be a list"),
        (LAYOUT | {"ranges": {"hip_flexion": [9, 1]}}, "low, high"),
        (with_keys({"hip_flexion": 9}), "Key 2: time is missing"),
        (with_keys({"time": 2}), "from 0 to 1 seconds"),
        (with_keys({"time": 0, "hip_flexion": 9}), "already has a key"),
        (with_keys({"time": 1, "hip_flexon": 9}), "Did you mean hip_flexion"),
        (with_keys({"time": 1, "tilt": 9}), "no joint angle named 'tilt'"),
        (with_keys({"time": 1, "pose": "tuk"}), "Did you mean tuck"),
        (with_keys({"time": 1, "free": ["hip_flexion"]}), "no angle to start from"),
        (LAYOUT, "nothing to optimize"),
        (
            with_keys({"time": 0.5, "hip_flexion": 90, "free": "time"}, max_joint_speed=20),
            "under max_joint_speed",
        ),
    ],
)
def test_what_cannot_be_flown_is_told(record, complaint):
    with pytest.raises(YeadonError, match=complaint):
        simulate_flight(record, optimize=True)


def test_a_take_off_beyond_any_athlete_is_told():
    [warning] = simulate_flight(LAYOUT | {"somersaults": -3}).findings
    assert "The take-off is inhuman" in warning.message
