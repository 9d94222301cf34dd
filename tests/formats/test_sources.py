from dataclasses import replace

import pytest

from testbed.subjects import typical_subject
from yeadon_addon.body.pose import Pose
from yeadon_addon.errors import YeadonError
from yeadon_addon.formats.measurements import write_measurements, write_subjects
from yeadon_addon.formats.poses import write_pose
from yeadon_addon.formats.sources import body_presets, load_body, load_measurements, load_pose
from yeadon_addon.resources import presets_folder, user_presets_folder


@pytest.fixture(autouse=True)
def own_presets(tmp_path, monkeypatch):
    monkeypatch.setenv("YEADON_RIG_PRESETS", str(tmp_path / "presets"))
    monkeypatch.chdir(tmp_path)
    return tmp_path / "presets"


def test_a_file_comes_before_the_users_preset_and_that_before_ours(own_presets, tmp_path):
    (tmp_path / "male").mkdir()  # such as an export's folder
    assert load_body("Male").mass > 70
    write_measurements(replace(typical_subject(), mass=61), own_presets / "bodies" / "male.txt")
    assert load_measurements("male").measurements.mass == 61
    (tmp_path / "male").rmdir()
    write_measurements(replace(typical_subject(), mass=62), "male")
    assert load_measurements("male").measurements.mass == 62
    assert body_presets()["female"].parent == presets_folder() / "bodies"


def test_a_pose_preset(own_presets):
    write_pose(Pose({"tilt": 1}), own_presets / "poses" / "My lean.txt")
    assert load_pose("my_lean") == Pose({"tilt": 1})


@pytest.mark.parametrize(
    ("source", "words"),
    [("femael", "Did you mean female?"), (".", "folder"), ("", "no file"), ("x" * 5000, "no file")],
    ids=["near", "folder", "empty", "long"],
)
def test_what_is_neither(source, words):
    with pytest.raises(YeadonError, match=words):
        load_body(source)


def test_a_given_mass_replaces_the_files_and_is_checked():
    path = write_measurements(replace(typical_subject(), mass=float("nan")), "a.txt")
    with pytest.raises(YeadonError, match=r"line \d+: The weighed mass"):
        load_body(path)
    assert load_body(path, mass=65).mass == pytest.approx(65)
    with pytest.raises(YeadonError, match="weighed mass is -1"):
        load_body("male", mass=-1)


@pytest.mark.parametrize(
    ("platform", "variable"), [("linux", "XDG_CONFIG_HOME"), ("win32", "APPDATA")]
)
def test_the_users_folder_follows_the_platform(monkeypatch, tmp_path, platform, variable):
    monkeypatch.delenv("YEADON_RIG_PRESETS")
    monkeypatch.setenv(variable, str(tmp_path))
    monkeypatch.setattr("sys.platform", platform)
    assert user_presets_folder() == tmp_path / "yeadon-rig" / "presets"


@pytest.mark.parametrize(("subject", "mass"), [("first", 61), ("2", 62), (2, 61), (3, 62)])
def test_a_subject_of_a_table_is_chosen_by_name_or_by_row(subject, mass):
    first = replace(typical_subject(), name="first", mass=61)
    write_subjects([first, replace(first, name="2", mass=62)], "group.csv")
    assert load_body("group.csv", subject=subject).mass == pytest.approx(mass)
