"""The zip, in an empty Blender profile."""

import csv
import os
import subprocess
import sys
from pathlib import Path
from statistics import mean
from xml.etree import ElementTree

import pytest

ROOT = Path(__file__).parents[2]


def column(path, name):
    with path.open(encoding="utf-8-sig") as table:
        return [float(row[name]) for row in csv.DictReader(table)]


def test_the_zip_installs_and_exports_lifts_and_analyzes(shared, tmp_path):
    archive, profile = tmp_path / "addon.zip", tmp_path / "profile"
    profile.mkdir()
    builder = sys.executable, "-m", "scripts.dev.build_extension"  # runs Blender's validator too
    subprocess.run([*builder, "--output", archive], cwd=ROOT, check=True)
    job = subprocess.run(
        [sys.executable, Path(__file__).with_name("main_job.py"), archive, shared / "data"],
        cwd=tmp_path,
        env=os.environ | {"BLENDER_USER_RESOURCES": str(profile)},
        capture_output=True,
        text=True,
        check=False,
    )
    assert job.returncode == 0, job.stdout + job.stderr
    assert "Traceback" not in job.stdout + job.stderr
    masses = [
        float(part.get("mass"))
        for part in ElementTree.parse(tmp_path / "human.xml").iter("inertial")
    ]
    assert sum(masses) == pytest.approx(78.745)
    assert mean(column(tmp_path / "lift.csv", "a_grasp_z")) == pytest.approx(8 * 9.81, rel=0.02)
    assert mean(column(tmp_path / "walk.csv", "grf_z")) == pytest.approx(70 * 9.81, rel=0.03)
    assert (tmp_path / "rigs.blend").exists()


def test_enabling_the_addon_does_not_load_the_model():
    probe = (
        "import bpy, os, sys, yeadon_addon; yeadon_addon.register(); "
        "os._exit('yeadon_addon.mechanics' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", probe], cwd=ROOT, check=True)
