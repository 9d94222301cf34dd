import os
import re

import mujoco
import pytest

from testbed.subjects import typical_subject
from yeadon_addon.body.body import build_body
from yeadon_addon.errors import YeadonError
from yeadon_addon.formats.models.export import export_body, output_path
from yeadon_addon.formats.models.names import file_stem, identifier
from yeadon_addon.formats.models.registry import FORMATS
from yeadon_addon.simulation.options import ExportOptions

BODY = build_body(typical_subject())
AWKWARD_NAMES = [
    "My Rig.001",
    'a "quoted" <rig> & it\'s',
    "../../outside",
    "..",
    "/etc/x",
    "C:\\x\\y",
    "体操選手",
    "Ёжик",
    "",
    "NUL",
    "world",
    "pelvis",
    "2nd\n\0",
    "é" * 300,
]


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("row", FORMATS.values(), ids=FORMATS)
def test_an_export_says_what_it_wrote(row, tmp_path):
    export = export_body(BODY, tmp_path / f"human{row.extension}", ExportOptions(row.name))
    assert set(export.files) == set(snapshot(tmp_path))
    assert f"{export.path} ({row.label}, 16 segments, {BODY.mass:.2f} kg)" in export.summary
    assert all(file.name in export.summary for file in export.files if file.suffix != ".obj")
    assert not any(str(tmp_path).encode() in content for content in snapshot(tmp_path).values())


@pytest.mark.parametrize("name", AWKWARD_NAMES, ids=range(len(AWKWARD_NAMES)))
def test_any_name_gives_a_model_inside_the_folder(name, tmp_path):
    folder = tmp_path / "a" / "b"
    export = export_body(BODY, output_path(f"{folder}/", name, "mjcf"))
    assert export.path.parent == folder
    assert all(folder in file.parents for file in snapshot(tmp_path))
    assert mujoco.MjModel.from_xml_path(str(export.files[1])).nbody == 17
    assert re.fullmatch("[a-z][a-z0-9_]*", identifier(name))
    assert identifier(name) not in {"world", *BODY.tree.names}


def test_a_file_may_have_any_printable_name(tmp_path):
    name = "a & 'b'.xml" if os.name == "nt" else "a <b> & 'c' \"d\".xml"
    export = export_body(BODY, tmp_path / name)
    assert mujoco.MjModel.from_xml_path(str(export.files[1])).nbody == 17


def test_names_keep_their_letters_and_stay_distinct():
    assert file_stem("Zoë / 体操 राम") == "Zoë_体操_राम"
    assert file_stem("x" * 99 + "1") != file_stem("x" * 99 + "2")


def test_exports_in_one_folder_keep_their_own_files(tmp_path):
    names = "a b.xml", "a_b.xml", "人.xml", "猫.xml", "a_b.osim", "a_b.urdf", "a_b.sdf"
    files = [file for name in names for file in export_body(BODY, tmp_path / name).files]
    assert len(set(files)) == len(files)


def test_a_failed_export_leaves_earlier_files_as_they_were(tmp_path):
    last_mesh = max(export_body(BODY, tmp_path / "human.urdf").files)
    last_mesh.unlink()
    last_mesh.mkdir()
    before = snapshot(tmp_path)
    with pytest.raises(YeadonError, match="is a folder"):
        export_body(build_body(typical_subject().scaled(1.1)), tmp_path / "human.urdf")
    assert snapshot(tmp_path) == before


@pytest.mark.parametrize(
    ("name", "chosen", "message"),
    [
        ("human.stl", None, r"ends in one of \.xml"),
        ("human.xml", "urfd", "Did you mean urdf"),
        ("a\x01.xml", None, "unprintable"),
        ("..", "ros2", "name of a file"),
        ("x" * 300 + ".xml", None, "Cannot write" if os.name == "nt" else "too long"),
    ],
)
def test_bad_targets_are_refused(name, chosen, message, tmp_path):
    with pytest.raises(YeadonError, match=message):
        export_body(BODY, tmp_path / name, ExportOptions(chosen))
    assert not list(tmp_path.iterdir())


def test_an_unknown_choice_is_refused():
    with pytest.raises(YeadonError, match="expected one of floating, fixed"):
        ExportOptions(base="free")


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("human.URDF", {"joints": "ball"}, "no ball joints"),
        ("human.glb", {"joints": "hinge"}, "stay ball joints"),
        ("human.biomod", {"colliders": "primitive"}, "no colliders"),
    ],
)
def test_an_option_that_the_format_lacks_is_reported(name, options, message, tmp_path):
    (finding,) = export_body(BODY, tmp_path / name, ExportOptions(**options)).findings
    assert message in finding.message
