"""Installs Raadi's locked dependencies into .venv and runs a command. Needs only the standard library.

python scripts/run.py demo    runs `raadi demo`; any other raadi command works too
python scripts/run.py test    runs the linters, the type checker and the default test suite
"""

import os
import shutil
import signal
import subprocess
import sys
import venv
from pathlib import Path

ROOT_DIRECTORY = Path(__file__).resolve().parent.parent
ENVIRONMENT_DIRECTORY = ROOT_DIRECTORY / ".venv"
PROGRAM_DIRECTORY = ENVIRONMENT_DIRECTORY / ("Scripts" if os.name == "nt" else "bin")
UV_REQUIREMENT = "uv>=0.14,<0.15"
TEST_COMMANDS = (
    ["ruff", "check"],
    ["ruff", "format", "--check"],
    ["mypy"],
    ["lint-imports"],
    ["pytest", "--numprocesses", "logical", "--maxprocesses", "4"],
)


def run_program(name: str, *arguments: str) -> None:
    """Run a program of the environment in the checkout, and exit if it fails."""
    if status := subprocess.call([PROGRAM_DIRECTORY / name, *arguments], cwd=ROOT_DIRECTORY):
        raise SystemExit(status)


def install_dependencies(*sync_options: str) -> None:
    if not shutil.which("uv", path=PROGRAM_DIRECTORY):
        print(f"Installing Raadi into {ENVIRONMENT_DIRECTORY}", file=sys.stderr)
        venv.create(ENVIRONMENT_DIRECTORY, with_pip=True, symlinks=os.name != "nt")
        run_program(
            "python", "-m", "pip", "install", "--quiet", "--disable-pip-version-check", UV_REQUIREMENT
        )
    # --inexact keeps uv itself and any extras that the user added.
    run_program(
        "uv",
        "sync",
        "--frozen",
        "--inexact",
        "--system-certs",
        "--python",
        str(ENVIRONMENT_DIRECTORY),
        *sync_options,
    )


def run_raadi(arguments: list[str]) -> int:
    program = str(PROGRAM_DIRECTORY / "raadi")
    if os.name != "nt":
        os.execv(program, [program, *arguments])  # Signals then reach the server directly.
    with subprocess.Popen([program, *arguments]) as process:
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # The console sends Ctrl-C to the child too.
        return process.wait()


def main() -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        raise SystemExit(f"Raadi needs Python 3.11 or later; this is {sys.version.split()[0]}")
    if sys.argv[1:] == ["test"]:
        install_dependencies()
        for command in TEST_COMMANDS:
            run_program(*command)
    else:
        install_dependencies("--no-dev")
        raise SystemExit(run_raadi(sys.argv[1:]))


if __name__ == "__main__":
    main()
