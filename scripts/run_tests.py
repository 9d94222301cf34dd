"""Install what the tests need and run them. Arguments go to pytest.

python scripts/run_tests.py [ARGUMENT ...]
"""

import sys

from dev.environment import prepare, run

if __name__ == "__main__":
    run(prepare("test"), "-m", "pytest", *sys.argv[1:])
