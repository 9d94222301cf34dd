import errno
import os
import subprocess
import sys
from pathlib import Path

import pytest

from yeadon_addon import cli


@pytest.mark.parametrize("arguments", [("inertia", "male"), ("--help",)])
def test_a_closed_pipe_is_no_traceback(arguments, monkeypatch):
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    reader, writer = os.pipe()
    os.close(reader)
    command = sys.executable, "-m", "yeadon_addon", *arguments
    ended = subprocess.run(
        command, cwd=Path(__file__).parents[2], stdout=writer, stderr=subprocess.PIPE, check=False
    )
    os.close(writer)
    assert (ended.returncode, ended.stderr) == (141, b"")


@pytest.mark.parametrize(("platform", "is_pipe"), [("win32", True), ("linux", False)])
def test_windows_calls_a_closed_pipe_an_invalid_argument(monkeypatch, platform, is_pipe):
    monkeypatch.setattr(sys, "platform", platform)
    assert cli._is_closed_pipe(OSError(errno.EINVAL, "Invalid argument")) == is_pipe
    assert not cli._is_closed_pipe(OSError(errno.EINVAL, "Invalid argument", "a file"))
