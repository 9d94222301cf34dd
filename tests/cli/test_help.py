import pkgutil
from importlib.metadata import version

import pytest

from yeadon_addon.cli import commands

COMMANDS = [module.name for module in pkgutil.iter_modules(commands.__path__)]


def test_the_help_lists_every_command(cli):
    status, output, _ = cli("--help")
    assert status == 0
    assert set(COMMANDS) <= set(output.split())


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help(cli, command):
    status, output, _ = cli(command, "--help")
    assert status == 0
    assert f"usage: yeadon-rig {command}" in output


def test_no_command_is_a_usage_error(cli):
    status, _, errors = cli()
    assert status == 2
    assert "COMMAND" in errors


def test_the_version_is_the_installed_one(cli):
    assert cli("--version")[:2] == (0, f"yeadon-rig {version('yeadon-rig')}\n")
