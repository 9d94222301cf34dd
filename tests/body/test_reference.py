"""Real subjects against values from independent numerical integration."""

import json
from types import SimpleNamespace

import pytest

from support.comparing import assert_near, assert_same_properties
from testbed.subjects import subject_from_yaml
from yeadon_addon import BodyOptions, Pose, build_body
from yeadon_addon.body.solids import SOLID_INDEX

TOLERANCE = 1e-7


@pytest.fixture(
    params=[
        "female1-symmetric-chandler",
        "male1-asymmetric-clauser",
        "male1-symmetric-dempster",
        "male4-asymmetric-dempster",
    ]
)
def reference(request, shared):
    return json.loads((shared / "reference" / f"{request.param}.json").read_text())


def body_for(reference, folder, segments):
    options = BodyOptions(segments, reference["densities"], reference["symmetric"])
    return build_body(subject_from_yaml(folder / reference["file"]), options)


def test_solids_and_segments(reference, measurement_files):
    body = body_for(reference, measurement_files, 11)
    assert reference["solids"].keys() == SOLID_INDEX.keys()
    for name, expected in reference["solids"].items():
        assert_same_properties(
            body.solids[SOLID_INDEX[name]], SimpleNamespace(**expected), TOLERANCE
        )
    assert set(reference["segments"]) == set(body.tree.names)
    for name, expected in reference["segments"].items():
        index = body.tree.index(name)
        assert_same_properties(body.tree.inertias[index], SimpleNamespace(**expected), TOLERANCE)
        assert_near(body.tree.rest.translation[index], expected["origin_in_parent"], TOLERANCE)


@pytest.mark.parametrize("segments", [11, 16, 20])
def test_whole_body_in_every_pose(reference, measurement_files, segments):
    body = body_for(reference, measurement_files, segments)
    for expected in reference["poses"].values():
        whole = body.mass_properties(Pose.from_yeadon(expected["angles"]))
        assert_same_properties(whole, SimpleNamespace(**expected), TOLERANCE)


def test_a_weighed_subject_stands_at_his_stature(measurement_files):
    body = build_body(subject_from_yaml(measurement_files / "male4.txt"))
    assert body.stature == pytest.approx(1.758, abs=0.001)
    assert body.unscaled_mass == pytest.approx(84.58, abs=0.005)
