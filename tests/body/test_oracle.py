"""The oracle against textbook solids and the reference values, and the model against the oracle."""

import json
from itertools import product
from math import pi
from types import SimpleNamespace

import numpy as np
import pytest
from scipy.spatial import ConvexHull

from support.comparing import assert_near, assert_same_properties
from support.oracle import (
    DENSITY_SETS,
    YEADON_ANGLES,
    Oracle,
    Stadium,
    dome,
    frustum,
    joint_turns,
    mesh_cloud,
    stadium,
    yeadon_turns,
)
from testbed.subjects import random_pose, subject_from_yaml
from yeadon_addon import (
    BodyOptions,
    Measurements,
    Pose,
    build_body,
    load_body,
    mass_properties_in_poses,
    mass_properties_of_bodies,
    write_measurements,
)

TOLERANCE = 1e-11
LAST_SOLIDS = {"s": 8, "a": 7, "b": 7, "j": 9, "k": 9}
SOLIDS = [f"{part}{n}" for part, last in LAST_SOLIDS.items() for n in range(1, last + 1)]


def textbook(volume, center, *squared_radii):
    return SimpleNamespace(mass=volume, com=center, inertia=volume * np.diag(squared_radii))


@pytest.mark.parametrize(
    ("cloud", "expected"),
    [
        (frustum(Stadium(2), Stadium(2), -3), textbook(12 * pi, (0, 0, -1.5), 1.75, 1.75, 2)),
        (frustum(Stadium(2), Stadium(0), 4), textbook(16 * pi / 3, (0, 0, 1), 1.2, 1.2, 1.2)),
        (dome(1, 1), textbook(2 * pi / 3, (0, 0, 3 / 8), 83 / 320, 83 / 320, 2 / 5)),
        (
            frustum(Stadium(1e-13, 3), Stadium(1e-13, 3), 6),
            textbook(72e-13, (0, 0, 3), 3, 6, 3),
        ),
    ],
    ids=["cylinder", "cone", "hemisphere", "plate"],
)
def test_the_oracle_gives_textbook_solids(cloud, expected):
    assert_same_properties(cloud, expected, TOLERANCE)


def hull_of(corners):
    triangles = ConvexHull(corners).simplices
    inward = np.linalg.det(corners[triangles] - corners.mean(axis=0)) < 0
    triangles[inward] = triangles[inward, ::-1]
    return mesh_cloud(corners, triangles)


def test_the_oracles_mesh_integral_gives_a_box():
    corners = np.array(list(product((1, 7), (2, 14), (-9, -3))), dtype=float)
    box = textbook(432, (4, 8, -6), 15, 6, 15)
    assert_same_properties(hull_of(corners), box, TOLERANCE)


def test_the_oracles_stadium_solid_is_the_hull_of_its_taped_ends():
    angles, ends = np.linspace(-pi / 2, pi / 2, 400), []
    for perimeter, width, z in (0.9, 0.33, 0), (0.5, 0.24, 0.2):
        radius, reach = stadium(perimeter, width)
        half = np.column_stack([reach + radius * np.cos(angles), radius * np.sin(angles)])
        outline = np.vstack([half, -half])
        assert ConvexHull(outline).area == pytest.approx(perimeter, rel=1e-5)
        assert np.ptp(outline[:, 0]) == pytest.approx(width, rel=1e-5)
        ends.append(np.column_stack([outline, np.full(len(outline), z)]))
    solid = frustum(stadium(0.9, 0.33), stadium(0.5, 0.24), 0.2)
    assert_same_properties(solid, hull_of(np.vstack(ends)), 1e-4)


def test_the_oracle_gives_the_reference_values(shared, measurement_files):
    paths = sorted((shared / "reference").glob("*.json"))
    assert paths
    for case in (json.loads(path.read_text()) for path in paths):
        subject = subject_from_yaml(measurement_files / case["file"])
        oracle = Oracle(subject.values, 11, case["densities"], case["symmetric"], subject.mass)
        pairs = [(oracle.solids[name], case["solids"][name]) for name in SOLIDS]
        pairs += [(oracle.posed(yeadon_turns(p["angles"])), p) for p in case["poses"].values()]
        for name, segment in oracle.segments.items():
            pairs.append((segment.cloud, case["segments"][name]))
            assert_near(segment.origin, case["segments"][name]["origin_in_parent"], 1e-8)
        for cloud, expected in pairs:
            assert_same_properties(cloud, SimpleNamespace(**expected), 1e-8)


def odd_subject(seed):
    """Far more uneven than a person. About a third of the sections make no stadium."""
    rng = np.random.default_rng(seed)
    preset = load_body(["female", "male"][seed % 2]).measurements.scaled(rng.uniform(0.6, 1.2))
    values = {
        name: value * (rng.uniform(0.96, 1.04) if name[3] == "L" else rng.uniform(0.8, 1.25))
        for name, value in preset.values.items()
    }
    values["Ls5L"] = values["Ls4L"] * rng.uniform(1.03, 1.15)
    values["Ls4d"] = values["Ls4w"] * (1.1 if seed % 5 == 0 else rng.uniform(0.4, 0.7))
    for name in values:
        if name[3] in "wd" and name[:3] != "Ls4":
            values[name] = values[name[:3] + "p"] / rng.uniform(1.75, 3.45)
    return Measurements(values)


def yeadon_angles(seed):
    names = sorted(set(" ".join(YEADON_ANGLES.values()).split()) - {"."})
    return dict(zip(names, np.random.default_rng(seed).uniform(-pi, pi, 21).tolist(), strict=True))


CASES = list(product([11, 16, 20], DENSITY_SETS, [True, False], [None, 61.5]))


@pytest.mark.parametrize("seed", range(len(CASES)), ids=lambda n: "-".join(map(str, CASES[n])))
def test_solids_segments_and_poses(seed):
    *options, mass = CASES[seed]
    values = odd_subject(seed).values
    body = build_body(Measurements(values, mass), BodyOptions(*options))
    oracle = Oracle(values, *options, mass)
    assert body.unscaled_mass == pytest.approx(oracle.unscaled_mass, rel=TOLERANCE)
    for index, name in enumerate(SOLIDS):
        assert_same_properties(body.solids[index], oracle.solids[name], TOLERANCE)

    assert set(body.tree.names) == set(oracle.segments)
    for name, segment in oracle.segments.items():
        assert_same_properties(body.tree.inertias[body.tree.index(name)], segment.cloud, TOLERANCE)

    ours, theirs = random_pose(seed), yeadon_angles(seed)
    for pose, turns in [
        (Pose({}), joint_turns({})),
        (ours, joint_turns(ours.angles)),
        (Pose.from_yeadon(theirs), yeadon_turns(theirs)),
    ]:
        assert_same_properties(body.mass_properties(pose), oracle.posed(turns), TOLERANCE)
        frames = body.segment_frames(pose)
        for name, (origin, axes) in oracle.frames(turns).items():
            assert_near(frames.translation[body.tree.index(name)], origin, TOLERANCE)
            assert_near(frames.rotation[body.tree.index(name)], axes.as_matrix(), TOLERANCE)


def test_the_subjects_break_every_stadium_both_ways():
    subjects = [odd_subject(seed).values for seed in range(len(CASES))]
    widths = [name for name in subjects[0] if name[3] in "wd" and name[:3] != "Ls4"]
    ratios = np.array([[values[n[:3] + "p"] / values[n] for n in widths] for values in subjects])
    assert (ratios.min(axis=0) < 2).all()
    assert (ratios.max(axis=0) > pi).all()


def test_many_bodies_and_many_poses():
    subjects, poses = [odd_subject(n) for n in range(5)], [random_pose(n) for n in range(5)]
    options = BodyOptions(20, "clauser", False)
    oracles = [Oracle(subject.values, 20, "clauser", False) for subject in subjects]
    bodies = mass_properties_of_bodies([s.as_array() for s in subjects], options, poses[0])
    angles = {name: np.array([pose.angles[name] for pose in poses]) for name in poses[0].angles}
    posed = mass_properties_in_poses(build_body(subjects[0], options), angles)
    for n in range(5):
        assert_same_properties(bodies[n], oracles[n].posed(joint_turns(poses[0].angles)), TOLERANCE)
        assert_same_properties(posed[n], oracles[0].posed(joint_turns(poses[n].angles)), TOLERANCE)


def test_the_command_line(cli, tmp_path):
    subject, angles = odd_subject(1), yeadon_angles(1)
    path = write_measurements(subject, tmp_path / "subject.txt")
    (tmp_path / "pose.txt").write_text("".join(f"{n}: {a}\n" for n, a in angles.items()))
    flags = "--segments", 11, "--densities", "clauser", "--asymmetric", "--mass", 70, "--json"
    status, output, _ = cli("inertia", path, "--pose", tmp_path / "pose.txt", *flags)
    assert status == 0
    result, oracle = json.loads(output), Oracle(subject.values, 11, "clauser", False, 70)
    pairs = [(result, oracle.posed(yeadon_turns(angles)))]
    pairs += [(result["solids"][name], cloud) for name, cloud in oracle.solids.items()]
    for name, segment in oracle.segments.items():
        pairs.append((result["segments"][name], segment.cloud))
        assert_near(result["segments"][name]["origin_in_parent"], segment.origin, 1e-7)
    for record, cloud in pairs:
        assert_same_properties(SimpleNamespace(**record), cloud, 1e-7)
