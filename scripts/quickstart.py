"""Set everything up, then make a rig, its picture, a MuJoCo model and the add-on's zip in out/.

python scripts/quickstart.py [BODY]
"""

import argparse
from pathlib import Path

from dev.environment import prepare, run


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("body", nargs="?", default="male", help="a preset or a measurement file")
    body = parser.parse_args().body
    if Path(body).is_file():
        body = Path(body).resolve()
    python = prepare("blender")
    command = python, "-m", "yeadon_addon"
    run(*command, "build", body, "-o", "out/human.blend", "--render", "out/human.png")
    run(*command, "export", body, "-o", "out/human.xml")
    run(python, "-m", "scripts.dev.build_extension", "--output", "out/yeadon_rig.zip")


if __name__ == "__main__":
    main()
