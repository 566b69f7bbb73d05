"""Runs `raadi` as a real process, as an operator would."""

import os
import re
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, contextmanager

TIMEOUT = 180


def start_raadi(home_directory, *arguments, **options):
    environment = os.environ | {"RAADI_HOME": str(home_directory)}
    command = [sys.executable, "-m", "portal", *map(str, arguments)]
    return subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, encoding="utf-8", **options)


def run_raadi(home_directory, *arguments, timeout=TIMEOUT):
    """Return the stdout of a command that must succeed."""
    with start_raadi(home_directory, *arguments) as process:
        try:
            output, _ = process.communicate(timeout=timeout)
        finally:
            process.kill()
    assert process.returncode == 0
    return output


@contextmanager
def serve_portal(home_directory, command="serve"):
    """Yield the process and the URL of a server on a free loopback port."""
    with start_raadi(home_directory, command, "--port", "0") as process:
        try:
            yield process, re.search(r"http://127\.0\.0\.1:\d+", process.stdout.readline())[0]
        finally:
            process.terminate()
            process.wait(TIMEOUT)


def query_database(home_directory, sql):
    """Return no rows until the process under test has created the schema."""
    try:
        with closing(
            sqlite3.connect(f"{(home_directory / 'archive.sqlite3').as_uri()}?mode=rw", uri=True)
        ) as db:
            return db.execute(sql).fetchall()
    except sqlite3.OperationalError:
        return []


def wait_until(get_value, timeout=TIMEOUT):
    """Poll until `get_value()` is truthy, and return it."""
    deadline = time.monotonic() + timeout
    while not (value := get_value()):
        assert time.monotonic() < deadline, f"the condition was not met within timeout={timeout}"
        time.sleep(0.02)
    return value
