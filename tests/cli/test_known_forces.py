"""`analyze` on made-up clips, against the forces that they were made from."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from support import clips

WEIGHT = clips.MASS * clips.GRAVITY


@pytest.fixture
def analyzed(cli, addon, tmp_path):
    """The table of a clip, and all that was said about it."""

    def run(clip, *options, **writing):
        path = clip.write(tmp_path / "clip.bvh", **writing)
        status, output, errors = cli("analyze", path, *options, "-o", tmp_path / "clip.csv")
        assert status == 0, errors
        table = np.genfromtxt(tmp_path / "clip.csv", delimiter=",", names=True)
        rows = (tmp_path / "clip.csv").read_text().splitlines()[1:]
        return table, [set(row.rpartition(",")[2].split()) for row in rows], output + errors

    return run


def vectors(table, name, axes="xyz"):
    return np.column_stack([table[f"{name}_{axis}"] for axis in axes])


def feet(table):
    return np.column_stack([table["foot_l_contact"], table["foot_r_contact"]]) == 1


def rms(offsets):
    return np.sqrt(np.mean(np.sum(offsets**2, axis=1)))


def test_unfiltered_and_with_the_performers_own_body(analyzed, sample):
    walk = clips.walk()
    table, _, _ = analyzed(walk, "--body", sample("performer.txt"), "--cutoff", 0)
    assert vectors(table, "com") == pytest.approx(walk.com, abs=1e-5)
    inner = table[1:-1]
    assert vectors(inner, "grf") == pytest.approx(walk.force[1:-1], abs=0.001 * WEIGHT)
    assert vectors(inner, "zmp", "xy") == pytest.approx(walk.pressure_center(), abs=5e-4)
    momentum = walk.momentum()[1:-1]
    assert vectors(inner, "h") == pytest.approx(momentum, abs=0.03 * np.abs(momentum).max())


@pytest.mark.parametrize(("clip", "limit"), [(clips.walk, 0.02), (clips.jump, 0.05)])
def test_the_force_with_the_default_filter_and_an_estimated_body(analyzed, clip, limit):
    table, problems, said = analyzed(clip(), "--mass", clips.MASS)
    assert rms(vectors(table, "grf") - clip().force) < limit * WEIGHT
    assert not any(problems)
    assert "frame rate" not in said


@pytest.mark.parametrize("clip", [clips.walk, clips.jump])
def test_the_zero_moment_point_with_the_default_filter(analyzed, clip):
    loaded = clip().force[1:-1, 2] > 0.3 * WEIGHT
    found = vectors(analyzed(clip())[0], "zmp", "xy")[1:-1]
    assert rms((found - clip().pressure_center())[loaded]) < 0.04


def test_the_jumps_flight(analyzed):
    table, _, _ = analyzed(clips.jump())
    airborne = table["frame"][~feet(table).any(axis=1)]
    assert (airborne[0], airborne[-1]) == pytest.approx(clips.JUMP_FLIGHT, abs=2)
    assert (np.diff(airborne) == 1).all()


def test_the_walks_steps_over_ground_and_in_place(analyzed):
    walk = clips.walk()
    in_place = replace(walk, hips=walk.hips - np.linspace(0, walk.com[-1] - walk.com[0], 104))
    for clip in walk, in_place:
        touching = feet(analyzed(clip)[0])
        assert touching[walk.planted].all()
        assert np.mean(touching == walk.planted) > 0.85


def test_the_walk_at_triple_speed_is_impossible(analyzed):
    _, problems, _ = analyzed(clips.walk(), "--fps", 180)
    assert np.mean([not found for found in problems]) < 0.2
    assert "too_strong" in set().union(*problems)


@pytest.mark.parametrize("axis", [(1, 0, 0), (-1, 0, 0), (0, 1, 0)])
def test_the_tilted_walk_is_off_balance(analyzed, axis):
    walk, tilt = clips.walk(), Rotation.from_rotvec(np.multiply(axis, 15), degrees=True)
    _, problems, _ = analyzed(walk.turned(tilt, walk.hips * (1, 1, 0)))
    assert np.mean(["off_balance" in found for found in problems]) > 0.5


def test_the_impossible_backflip(analyzed):
    writing = {"unit": 0.01, "stated_rate": 120, "t_pose": True}
    said = analyzed(clips.backflip(), **writing)[2]
    assert "T-pose" in said
    assert "frame rate is at odds with gravity" in said
    table, problems, said = analyzed(clips.backflip(), "--fps", 60, **writing)
    first, last = clips.FLIP_FLIGHT
    for problem in "hangs_in_air", "spin_changes":
        frames = table["frame"][[problem in found for found in problems]]
        assert first <= frames[0] < frames[-1] <= last
    assert "Falls too fast" in said
