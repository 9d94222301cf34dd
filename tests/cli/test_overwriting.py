"""A command whose output is one of its inputs works, and keeps the input."""

import os
import shutil
from pathlib import Path

import bpy
import pytest

from testbed.characters import make_armature
from yeadon_addon import export_body, load_body
from yeadon_addon.blender.headless.blend_files import open_blend


@pytest.mark.parametrize(
    ("source", "command"),
    [
        ("w.blend", "build w.blend --mass 61"),
        ("k.csv", "estimate --known k.csv --mass 61"),
        ("k.csv", "analyze flip.bvh --body k.csv"),
        ("flip.bvh", "fly flip.bvh"),
    ],
)
def test_the_input_is_kept_as_a_backup(cli, sample, tmp_path, monkeypatch, source, command):
    shutil.copy(sample("flip.bvh"), tmp_path)
    monkeypatch.chdir(tmp_path)
    cli("build", "male", "-o", "w.blend")
    cli("estimate", "--sex", "male", "-o", "k.csv")
    before = Path(source).read_bytes()
    status, _, errors = cli(*command.split(), "-o", tmp_path / source)
    assert status == 0
    assert f"kept as {source}.bak" in errors
    assert Path(f"{source}.bak").read_bytes() == before != Path(source).read_bytes()


def test_an_output_that_is_no_input_is_replaced_quietly(cli, tmp_path):
    (tmp_path / "k.csv").write_text("earlier")
    assert "kept" not in cli("estimate", "--sex", "male", "-o", tmp_path / "k.csv")[2]
    assert [path.name for path in tmp_path.iterdir()] == ["k.csv"]


@pytest.mark.parametrize(("output", "texture"), [("d", "//skin.png"), ("a/d", "//../skin.png")])
def test_attaching_keeps_texture_paths_relative(cli, scene, tmp_path, output, texture):
    make_armature()
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "d.blend"))
    image = bpy.data.images.new("skin", 1, 1)
    image.source, image.filepath, image.use_fake_user = "FILE", "//skin.png", True
    bpy.ops.wm.save_mainfile()
    assert cli("attach", tmp_path / "d.blend", "-o", tmp_path / f"{output}.blend")[0] == 0
    assert (tmp_path / "d.blend.bak").exists() == (output == "d")
    open_blend(tmp_path / f"{output}.blend")
    assert bpy.data.images["skin"].filepath.replace("\\", "/") == texture


@pytest.mark.parametrize(
    ("arguments", "side_file"),
    [
        ("-o human.xml", "human_scene.xml"),
        ("-o human.sdf", "model.config"),
        ("-o robot --format ros2", "robot/CMakeLists.txt"),
        ("-o robot --format ros2", "robot/urdf/robot.urdf"),
    ],
)
def test_exports_keep_the_users_side_files(cli, tmp_path, monkeypatch, arguments, side_file):
    monkeypatch.chdir(tmp_path)
    Path(side_file).parent.mkdir(parents=True, exist_ok=True)
    Path(side_file).write_text("mine")
    assert cli("export", "male", *arguments.split())[2].count("is kept as") == 1
    assert "kept" not in cli("export", "female", *arguments.split())[2]
    assert [path.read_text() for path in tmp_path.rglob("*.bak*")] == ["mine"]


def test_the_python_export_tells_of_its_backups(tmp_path):
    (tmp_path / "human_scene.xml").write_text("mine")
    findings = export_body(load_body("male"), tmp_path / "human.xml").findings
    assert "human_scene.xml.bak" in findings[-1].message


def test_an_output_that_cannot_be_resolved_is_bad_input(cli, tmp_path):
    folder = tmp_path / "CON"  # a device on Windows, and elsewhere a link to itself
    if os.name != "nt":
        folder.symlink_to(folder)
    assert cli("export", "male", "-o", folder / "human.xml")[0] == 2
