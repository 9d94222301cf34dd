"""The `yeadon-rig` command line. Each module of `commands` is one command."""

import argparse
import errno
import io
import os
import pkgutil
import re
import sys
import traceback
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import NoReturn

from ..errors import YeadonError
from ..formats import backups
from ..resources import version
from . import commands
from .messages import show_findings

BAD_INPUT = 2
_OUR_FAULT = 70
_INTERRUPTED = 130
_BROKEN_PIPE = 141
_OUTPUTS = "output", "render"


def main(arguments: Sequence[str] | None = None) -> int:
    """Run one command and return its exit status."""
    words = sys.argv[1:] if arguments is None else list(arguments)
    options = _parser(words).parse_args(_with_joined_axes(words))
    with backups.recording(_input_files(options)) as warnings:
        try:
            return options.run(options) or 0
        except YeadonError as error:
            print(f"error: {error}", file=sys.stderr)
            return BAD_INPUT
        finally:
            show_findings(warnings)


def run() -> NoReturn:
    """The process's entry point."""
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # not every console can show "kg·m²"
    try:
        try:
            status = main()
        finally:  # also after --help, which exits
            sys.stdout.flush()
    except KeyboardInterrupt:
        status = _INTERRUPTED
    except Exception as error:
        if _is_closed_pipe(error):
            os._exit(_BROKEN_PIPE)
        traceback.print_exc()
        status = _OUR_FAULT
    if "bpy" in sys.modules:
        # Some versions of Blender's module crash or hang in a normal exit.
        sys.stderr.flush()
        os._exit(status)
    sys.exit(status)


def _input_files(options: argparse.Namespace) -> list[Path]:
    given = [value for name, value in vars(options).items() if name not in _OUTPUTS]
    values = [item for value in given for item in (value if isinstance(value, list) else [value])]
    paths = [value for value in values if isinstance(value, str | Path)]
    return [Path(path) for path in paths if os.path.isfile(path)]  # noqa: PTH113 (never raises)


def _is_closed_pipe(error: Exception) -> bool:
    """Windows calls it an invalid argument."""
    is_invalid = isinstance(error, OSError) and error.errno == errno.EINVAL and not error.filename
    return isinstance(error, BrokenPipeError) or (sys.platform == "win32" and is_invalid)


def _with_joined_axes(words: list[str]) -> list[str]:
    """The words with `--up -Y` as `--up=-Y`, since argparse takes the axis for an option."""
    joined: list[str] = []
    for word in words:
        if joined[-1:] == ["--up"] and re.fullmatch("-[xyzXYZ]", word):
            joined[-1] += f"={word}"
        else:
            joined.append(word)
    return joined


def _parser(words: Sequence[str]) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="yeadon-rig", description="Yeadon's human inertia model, for Blender and for engines."
    )
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    names = [module.name for module in pkgutil.iter_modules(commands.__path__)]
    if words and words[0] in names:
        names = [words[0]]  # importing only the command that was asked for keeps start-up short
    else:
        parser.add_argument("--version", action="version", version=f"%(prog)s {version()}")
    for name in names:
        module = import_module(f".{name}", commands.__name__)
        summary = str(module.__doc__).splitlines()[0].replace("%", "%%")
        command = subparsers.add_parser(name, help=summary, description=module.__doc__)
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    return parser
