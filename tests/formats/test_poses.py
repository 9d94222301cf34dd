from math import pi

import pytest
import yeadon

from testbed.subjects import random_pose, typical_subject
from yeadon_addon.body.pose import POINTED_FEET, Pose
from yeadon_addon.errors import YeadonError
from yeadon_addon.formats.measurements import write_measurements
from yeadon_addon.formats.poses import read_pose, write_pose

pytestmark = pytest.mark.filterwarnings("ignore:Joint angle")


def read(tmp_path, text):
    (tmp_path / "pose.txt").write_text(text, encoding="utf-8")
    return read_pose(tmp_path / "pose.txt")


@pytest.mark.parametrize("pose", [Pose(), Pose({"twist": 1e-5}), random_pose(0)])
def test_every_angle_returns(tmp_path, pose):
    assert read_pose(write_pose(pose, tmp_path / "pose.txt")) == pose


def test_both_ways_through_the_yeadon_package(tmp_path):
    pose = random_pose(1)
    body = write_measurements(typical_subject(), tmp_path / "body.txt")
    human = yeadon.Human(str(body), str(write_pose(pose, tmp_path / "ours.txt")))
    assert pose.to_yeadon() == human.CFG
    human.write_CFG(tmp_path / "theirs.txt")
    assert read_pose(tmp_path / "theirs.txt") == Pose.from_yeadon(pose.to_yeadon())


@pytest.mark.parametrize(
    "text",
    [
        "knee_flexion_l: 1.5707963267948966",
        "Kneeling\n\nKNEE_FLEXION_L = 90 deg  # bent",
        "knee_flexion_l: 90,0°",
        "knee_flexion_l (deg)\t90",
        "angle;value\nknee_flexion_l;90;\nunit;degrees",
        'name,"value (deg)"\n"knee_flexion_l","90"',
        '{"unit": "deg", "knee_flexion_l": 90}',
    ],
)
def test_our_names_leave_the_feet_standing(tmp_path, text):
    assert read(tmp_path, text).angles == pytest.approx({"knee_flexion_l": pi / 2})


def test_a_name_without_its_side_sets_both(tmp_path):
    assert read(tmp_path, "hip_flexion: 1").angles == {"hip_flexion_l": 1, "hip_flexion_r": 1}
    with pytest.raises(YeadonError, match="conflicts with hip_flexion on line 1"):
        read(tmp_path, "hip_flexion: 1\nhip_flexion_r: 0.5")


def test_the_packages_names_point_the_feet_unless_told_otherwise(tmp_path):
    assert read(tmp_path, "somersault: 1").angles == POINTED_FEET | {"somersault": 1}
    mixed = read(tmp_path, "PJ1extension: -1\nankle_dorsiflexion_l: 0")
    assert mixed.angles == {"hip_flexion_l": 1, "ankle_dorsiflexion_r": -pi / 2}


def test_every_problem_is_named_at_once(tmp_path):
    text = "J1J2flexion: 1\nknee_flexion_l: 2\ntwistt: 1\ntilt: nan\ntwist: 3 cm\nsomersault:"
    with pytest.raises(YeadonError) as caught:
        read(tmp_path, text)
    expected = "conflicts with J1J2flexion", "Did you mean twist?", "finite", "'cm'", "finite"
    for line, (finding, words) in enumerate(zip(caught.value.findings, expected, strict=True), 2):
        assert (finding.line, words in finding.message) == (line, True)


@pytest.mark.parametrize(
    ("text", "words"), [("", "no angles"), ("#yeadon-rig format_version: 2\ntilt: 1", "update")]
)
def test_what_is_no_pose(tmp_path, text, words):
    with pytest.raises(YeadonError, match=words):
        read(tmp_path, text)
