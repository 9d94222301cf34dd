import numpy as np
import pytest
from scipy.optimize import nnls
from scipy.spatial import ConvexHull

from yeadon_addon.geometry.polygons import convex_hulls, margins_inside
from yeadon_addon.motion.time_series import stretches


@pytest.fixture(params=["scattered", "on a grid, with repeats"])
def scatter(request):
    rng = np.random.default_rng(5)
    points = rng.normal(size=(150, 12, 2)) / 5
    if request.param != "scattered":
        points = points.round(1)
    present = rng.random((150, 12)) < 0.7
    present[:, :6] = True
    return points, present, rng.normal(size=(150, 2)) / 4


def test_hulls_and_margins_equal_scipys(scatter):
    points, present, probes = scatter
    hulls = convex_hulls(points, present)
    margins = margins_inside(hulls, probes)
    for frame, (x, y) in enumerate(hulls.swapaxes(1, 2)):
        own = points[frame, present[frame]]
        expected = ConvexHull(own)
        assert (x[:-1] @ y[1:] - y[:-1] @ x[1:]) / 2 == pytest.approx(expected.volume)
        depth = -(expected.equations @ (*probes[frame], 1)).max()
        weights, _ = nnls(np.vstack([own.T, np.full(len(own), 1e4)]), [*probes[frame], 1e4])
        outside = np.linalg.norm(weights @ own - probes[frame])
        assert margins[frame] == pytest.approx(depth if depth > 0 else -outside, abs=1e-6)


def test_nothing_a_point_and_a_line():
    points = np.tile([[0.0, 0], [1, 0], [2, 0]], (3, 1, 1))
    present = np.array([[False] * 3, [False, True, False], [True] * 3])
    margins = margins_inside(convex_hulls(points, present), np.tile([4.0, 0], (3, 1)))
    np.testing.assert_allclose(margins, [np.nan, -3, -2])


def test_stretches():
    mask = np.array([1, 1, 0, 1, 0, 0, 0, 1], dtype=bool)
    assert stretches(mask) == [slice(0, 2), slice(3, 4), slice(7, 8)]
    assert stretches(mask, shortest=2, bridge=1) == [slice(0, 4)]
    assert stretches(np.zeros(3, dtype=bool)) == []
