"""The tests' side of an engine's process."""

import atexit
import json
import os
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path

import numpy as np
import pytest

from support.peers import LACKS_PINOCCHIO, NO_PINOCCHIO
from testbed import ROOT
from testbed.engines.catalog import ENVIRONMENT

SET_UP = "run `python3.11 -m scripts.dev.setup_engines`"
VALIDATE_GLTF = """
const bytes = new Uint8Array(require("fs").readFileSync(process.argv[1]));
require("gltf-validator").validateBytes(bytes).then(r => console.log(JSON.stringify(r.issues)));
"""


def require(present, reason):
    if not present:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def load(engine, export, folder=None, lines=None):
    """The `Process` of `engine`, with an export named "human" loaded in its initial state."""
    if engine.adapter == "pinocchio" and LACKS_PINOCCHIO:
        pytest.skip(NO_PINOCCHIO)
    python = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    require(not engine.apart or python.exists(), f"{engine.name} is not installed: {SET_UP}")
    process = _process(engine.adapter, python if engine.apart else Path(sys.executable))
    process.call("load", str(folder or export.folder), lines or engine.lines())
    return process


class Process:
    """See `testbed.engines.adapters.Base` for what an engine can be asked."""

    def __init__(self, adapter, python):
        self._log = tempfile.TemporaryFile("w+", errors="replace")  # noqa: SIM115
        self._child = subprocess.Popen(
            [python, "-m", "testbed.engines.worker", adapter],
            env=os.environ | {"OMP_NUM_THREADS": "1"},
            cwd=ROOT,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._log,
            text=True,
        )
        atexit.register(self._child.communicate)

    def call(self, method, *arguments):
        self._log.seek(0)
        self._log.truncate()
        print(json.dumps([method, arguments]), file=self._child.stdin, flush=True)
        answer = json.loads(self._child.stdout.readline() or '{"error": "The engine died."}')
        self._log.seek(0)
        self.printed = self._log.read()
        if "error" in answer:
            _process.cache_clear()
            pytest.fail(f"{answer['error']}\n{self.printed}", pytrace=False)
        return answer["result"]

    def place(self, names, coordinates):
        """Set the named coordinates, and give `links`."""
        self.call("place", dict(zip(names, map(float, coordinates), strict=True)))
        return self.links()

    def links(self):
        """By name: each link's "origin", "mass", "com" and "inertia" in the engine's world."""
        links = self.call("links").items()
        return {name: {key: np.array(v) for key, v in link.items()} for name, link in links}


@cache
def _process(adapter, python):
    return Process(adapter, python)
