"""The bundled wheels, as the manifest names them."""

import tomllib
from importlib.metadata import version
from itertools import product
from pathlib import Path

import pytest

MANIFEST = Path(__file__).parents[2] / "blender_manifest.toml"
PLATFORMS = ("linux", "x86_64"), ("win", "amd64"), ("macosx", "x86_64"), ("macosx", "arm64")


@pytest.mark.parametrize("project", ["daqp", "json_comments"])
def test_every_python_and_platform_has_the_version_that_is_tested(project):
    wheels = tomllib.loads(MANIFEST.read_text())["wheels"]
    for python, (system, machine) in product(("cp311", "cp313"), PLATFORMS):
        parts = f"{project}-{version(project)}-{python}-", system, machine
        assert sum(all(part in wheel for part in parts) for wheel in wheels) == 1, parts
