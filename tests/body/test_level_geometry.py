from itertools import combinations

import numpy as np
import pytest
from scipy.spatial import ConvexHull

from testbed.subjects import random_pose, random_subject, typical_subject
from yeadon_addon import BodyOptions, build_body
from yeadon_addon.body import level_geometry
from yeadon_addon.body.levels import NAMES
from yeadon_addon.body.meshes import solid_vertices
from yeadon_addon.body.pose import POINTED_FEET, Pose
from yeadon_addon.body.solids import SOLID_INDEX, SOLIDS


@pytest.mark.parametrize("segments", [11, 16, 20])
def test_every_drawn_tape_is_as_long_as_its_measurement(segments):
    body = build_body(random_subject(seed=2), BodyOptions(segments, symmetric=False))
    frames = body.solid_frames(random_pose(seed=3))
    for name in NAMES:
        path = level_geometry.measurement_path(body, frames, name)
        length = np.linalg.norm(np.diff(path, axis=0), axis=1).sum()
        assert length == pytest.approx(body.measurements.values[name], rel=3e-3), name


def test_marks_lie_where_the_person_is_measured():
    body = build_body(typical_subject())
    frames, values = body.solid_frames(Pose(POINTED_FEET)), body.measurements.values
    rings = level_geometry.level_rings(body, frames)
    assert len(rings) == 45
    assert rings["Ls3"][:, 2] == pytest.approx(values["Ls3L"])
    assert rings["Lk3"][:, 2] == pytest.approx(-values["Lk3L"])
    assert rings["Lk3"][:, 0].mean() < 0 < rings["Lj3"][:, 0].mean()
    for name, axis in {"Ls4w": 0, "Ls4d": 1, "Lj6d": 1, "Lj8w": 0, "La2L": 2}.items():
        assert np.ptp(level_geometry.measurement_path(body, frames, name), axis=0).argmax() == axis


def test_exploded_solids_do_not_touch():
    body = build_body(typical_subject())
    frames = level_geometry.exploded(body, body.solid_frames(Pose(POINTED_FEET)))
    corners = [frames[i].apply(solid_vertices(body.sections, s, 16)) for i, s in enumerate(SOLIDS)]
    planes = [ConvexHull(points).equations for points in corners]

    def separates(one, other):
        return ((corners[other] @ planes[one][:, :3].T + planes[one][:, 3]).min(0) > 0.005).any()

    pairs = combinations(range(40), 2)
    assert not [(a, b) for a, b in pairs if not (separates(a, b) or separates(b, a))]


def test_which_measurements_shape_a_solid():
    assert level_geometry.measurements_shaping(SOLID_INDEX["a1"]) == ["La0p", "La1p", "La2L"]
    assert level_geometry.measurements_shaping(SOLID_INDEX["k1"]) == [
        "Ls0p",
        "Ls0w",
        "Lk1L",
        "Lk1p",
    ]
    assert level_geometry.solids_shaped_by("Ls5p") == [SOLID_INDEX["s6"]]
    assert all(level_geometry.solids_shaped_by(name) for name in NAMES)
