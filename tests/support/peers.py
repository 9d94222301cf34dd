"""The libraries that we compare with, where they cannot be installed."""

import os
from importlib.util import find_spec

import pytest

LACKS_PINOCCHIO = os.name == "nt" and not find_spec("pinocchio")
NO_PINOCCHIO = "Pinocchio has no wheel for Windows"
needs_pinocchio = pytest.mark.skipif(LACKS_PINOCCHIO, reason=NO_PINOCCHIO)
