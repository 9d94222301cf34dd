"""Makes the virtual environment that the other scripts run in. Needs only the standard library."""

import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SUPPORTED_PYTHONS = ((3, 11), (3, 13))
# What Blender's module needs from a Debian or Ubuntu that has no desktop.
SYSTEM_LIBRARIES = (
    "libegl-mesa0 libegl1 libgl1 libgl1-mesa-dri libgomp1 libice6 libsm6 libx11-6 libxext6 "
    "libxfixes3 libxi6 libxkbcommon0 libxrender1 libxxf86vm1"
)


def prepare(*requirements: str) -> Path:
    """The Python of `.venv`, or of YEADON_VENV, with the project and `requirements` installed."""
    if sys.version_info[:2] not in SUPPORTED_PYTHONS:
        sys.exit("Blender's module exists for Python 3.11 and 3.13: run this with one of those.")
    folder = ROOT / os.environ.get("YEADON_VENV", ".venv")
    python = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    if not python.exists():
        print(f"Setting up {folder.name}. Blender's module is a large download.", flush=True)
        venv.create(folder, with_pip=True, symlinks=os.name != "nt")
    listed = [f"--requirement=requirements/{name}.txt" for name in requirements]
    run(python, "-m", "pip", "install", "--quiet", "--no-compile", *listed, "--editable", ".")
    _provide_system_libraries(python)
    return python


def run(*command: str | Path) -> None:
    """In the project's folder. A failure has said why, so it only ends the script."""
    status = subprocess.run(command, cwd=ROOT, check=False).returncode
    if status:
        sys.exit(status)


def _provide_system_libraries(python: Path) -> None:
    probe = subprocess.run(
        [python, "-c", "import bpy, os; os._exit(0)"], capture_output=True, text=True, check=False
    )
    if probe.returncode == 0:
        return
    if not (shutil.which("apt-get") and os.geteuid() == 0):
        sys.exit(
            f"{probe.stderr}\nBlender's module does not load. On Debian or Ubuntu, run this and "
            f"try again:\n  sudo apt-get install {SYSTEM_LIBRARIES}"
        )
    run("apt-get", "update", "-qq")
    run("apt-get", "install", "-qqy", "--no-install-recommends", *SYSTEM_LIBRARIES.split())
