"""Build the zip that Blender installs, with Blender's own packager, and validate it.

    python -m scripts.dev.build_extension [--output ZIP]

Needs the bpy module. The first build downloads the manifest's wheels with pip, into .wheel_cache.
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
import tomllib
from importlib.metadata import files
from pathlib import Path

from scripts.dev.environment import ROOT

MANIFEST = "blender_manifest.toml"
WHEEL_CACHE = ROOT / ".wheel_cache"


def build(output: Path) -> None:
    output.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        stage = Path(folder) / "extension"
        _stage(stage)
        _packager("build", "--source-dir", stage, "--output-filepath", output)
    _packager("validate", output)


def _manifest() -> dict:
    return tomllib.loads((ROOT / MANIFEST).read_text())


def _stage(stage: Path) -> None:
    """Blender wants the manifest beside the package's __init__.py."""
    shutil.copytree(ROOT / "yeadon_addon", stage, ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copytree(ROOT / "presets", stage / "presets")
    shutil.copy(ROOT / "LICENSE", stage)
    shutil.copy(ROOT / MANIFEST, stage)
    for wheel in map(Path, _manifest()["wheels"]):
        (stage / wheel).parent.mkdir(exist_ok=True)
        shutil.copy(_cached(wheel.name), stage / wheel)


def _cached(wheel: str) -> Path:
    """A wheel's name says all that pip needs to fetch it."""
    if not (WHEEL_CACHE / wheel).exists():
        project, version, python, abi, platforms = wheel.removesuffix(".whl").split("-")
        options = {
            "--python-version": "311" if abi == "none" else python.removeprefix("cp"),
            "--abi": abi,
            "--platform": platforms.split(".")[0],
            "--only-binary": ":all:",
            "--dest": WHEEL_CACHE,
        }
        pip = sys.executable, "-m", "pip", "download", "--quiet", "--no-deps"
        flags = (f"{name}={value}" for name, value in options.items())
        subprocess.run([*pip, *flags, f"{project}=={version}"], check=True)
    return WHEEL_CACHE / wheel


def _packager(*arguments: str | Path) -> None:
    script = next(path for path in files("bpy") or () if path.name == "blender_ext.py")
    subprocess.run([sys.executable, script.locate(), *arguments], check=True)


def main() -> None:
    version = _manifest()["version"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--output", type=Path, default=ROOT / "dist" / f"yeadon_rig-{version}.zip")
    output = parser.parse_args().output.resolve()
    build(output)
    print(f"Wrote {output}")


if __name__ == "__main__":
    main()
