"""Install the physics engines and validators that tests/engines needs, in .venv-engines.

python3.11 -m scripts.dev.setup_engines
"""

import os
import shutil
import sys
import venv

from scripts.dev.environment import ROOT, run

FOLDER = ROOT / ".venv-engines"
GLTF_VALIDATOR = "gltf-validator@2.0.0-dev.3.10"
SYSTEM_PACKAGES = {"check_urdf": "liburdfdom-tools", "npm": "npm"}


def provide_programs() -> None:
    missing = [package for program, package in SYSTEM_PACKAGES.items() if not shutil.which(program)]
    if missing and shutil.which("apt-get") and os.geteuid() == 0:
        run("apt-get", "update", "-qq")
        run("apt-get", "install", "-qqy", "--no-install-recommends", *missing)
    elif missing:
        print(f"Some tests will skip. On Debian or Ubuntu: sudo apt install {' '.join(missing)}")


def main() -> None:
    if sys.version_info[:2] != (3, 11):
        sys.exit("Run this with Python 3.11, for which every engine has a wheel.")
    python = FOLDER / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    if not python.exists():
        venv.create(FOLDER, with_pip=True, symlinks=os.name != "nt")
    run(python, "-m", "pip", "install", "--quiet", "--no-compile", "-r", "requirements/engines.txt")
    provide_programs()
    if npm := shutil.which("npm"):
        run(
            npm,
            "install",
            "--silent",
            "--no-save",
            "--no-audit",
            "--prefix",
            FOLDER,
            GLTF_VALIDATOR,
        )


if __name__ == "__main__":
    main()
