import subprocess
import sys

import click
import pytest

from portal.cli import COMMAND_SUMMARIES, cli


def test_help_lists_every_command_without_importing_django_or_numpy(pytestconfig):
    command = [sys.executable, "-X", "importtime", "-m", "portal", "--help"]
    result = subprocess.run(command, capture_output=True, text=True, check=True, cwd=pytestconfig.rootpath)

    imported_packages = {line.split("|")[-1].strip().split(".")[0] for line in result.stderr.splitlines()}
    assert "click" in imported_packages
    assert not imported_packages & {"django", "numpy"}
    assert all(f"  {name} " in result.stdout for name in COMMAND_SUMMARIES)


@pytest.mark.parametrize("name", COMMAND_SUMMARIES)
def test_every_listed_command_loads(name):
    assert cli.get_command(click.Context(cli), name).help


@pytest.mark.parametrize(
    ("arguments", "expected_output"),
    [
        (["ingest", "--help"], "--dry-run"),
        (["makemigrations", "--check", "--dry-run"], "No changes detected"),
    ],
)
def test_manage_py_runs_our_commands_and_djangos(pytestconfig, arguments, expected_output):
    command = [sys.executable, pytestconfig.rootpath / "manage.py", *arguments]

    assert expected_output in subprocess.run(command, capture_output=True, text=True, check=True).stdout
