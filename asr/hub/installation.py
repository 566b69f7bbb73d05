"""Downloading a snapshot and converting it once, safely against crashes and concurrent processes."""

import os
import shutil
import sys
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock, Timeout

from asr.hub.snapshot import Snapshot


def install_snapshot(snapshot: Snapshot, output_directory: Path, convert: Callable[[Path], None]) -> None:
    """Create `output_directory` unless it exists. `convert` writes its files into the given directory."""
    if output_directory.exists():
        return
    snapshot.directory.mkdir(parents=True, exist_ok=True)
    lock = FileLock(snapshot.directory / "install.lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        print(f"Waiting for another process to install {snapshot.repository}", file=sys.stderr)
        lock.acquire()
    try:
        if not output_directory.exists():
            _convert_snapshot(snapshot, output_directory, convert)
    finally:
        lock.release()


def _convert_snapshot(snapshot: Snapshot, output_directory: Path, convert: Callable[[Path], None]) -> None:
    # httpx takes a noticeable time to import and is needed only once.
    from asr.hub.download import download_snapshot

    download_snapshot(snapshot)
    print(f"Converting {snapshot.repository} once", file=sys.stderr)
    staging_directory = snapshot.directory / "staging"
    shutil.rmtree(staging_directory, ignore_errors=True)
    staging_directory.mkdir()
    convert(staging_directory)
    for path in staging_directory.iterdir():
        with path.open("r+b") as file:
            os.fsync(file.fileno())
    staging_directory.replace(output_directory)
