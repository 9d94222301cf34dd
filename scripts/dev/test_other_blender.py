"""Install the add-on in the oldest Blender (with Python 3.11) or the newest (3.13), and use it.

    python -m scripts.dev.test_other_blender [ARGUMENT ...]

Arguments go to pytest.
"""

import os
import sys

from scripts.dev.environment import prepare, run

TESTS = "tests/install", "tests/blender/rig", "--ignore=tests/install/test_package.py"

if __name__ == "__main__":
    os.environ.setdefault("YEADON_VENV", ".venv-other")
    run(prepare("other-blender"), "-m", "pytest", *TESTS, *sys.argv[1:])
