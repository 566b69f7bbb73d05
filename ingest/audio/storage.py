"""The media directory: content-addressed masters and access copies, written durably."""

import hashlib
import os
import re
import shutil
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path, PurePath
from urllib.parse import quote, unquote_to_bytes

from django.conf import settings
from filelock import FileLock, Timeout

from ingest.errors import ArchiveError


def compute_checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def get_master_path(checksum: str, original_name: str) -> Path:
    suffix = PurePath(original_name).suffix.lower()
    name = checksum + suffix if re.fullmatch(r"\.[a-z0-9]{1,8}", suffix) else checksum
    return Path(settings.MEDIA_ROOT, "masters", checksum[:2], name)


def get_access_copy_path(checksum: str) -> Path:
    return Path(settings.MEDIA_ROOT, "access", checksum[:2], f"{checksum}.mp3")


def get_peaks_path(checksum: str) -> Path:
    return get_access_copy_path(checksum).with_suffix(".peaks")


def quote_path(path: Path) -> str:
    """Percent-encode a path, which may hold bytes that are not UTF-8, for a database column."""
    return quote(os.fsencode(path))


def unquote_path(text: str) -> Path:
    return Path(os.fsdecode(unquote_to_bytes(text)))


@contextmanager
def open_staging_directory(checksums: Iterable[str]) -> Iterator[Path]:
    """Yield an empty directory on the media volume, and exclude other processes that store `checksums`."""
    root = Path(settings.MEDIA_ROOT, "staging")
    _remove_abandoned_directories(root)
    # One order for every process prevents a deadlock.
    directories = [root / prefix for prefix in sorted({checksum[:2] for checksum in checksums})]
    with ExitStack() as stack:
        for directory in directories:
            stack.enter_context(_create_staging_lock(directory))
        shutil.rmtree(directories[0], ignore_errors=True)
        create_directory(root)
        directories[0].mkdir()
        stack.callback(shutil.rmtree, directories[0], ignore_errors=True)
        yield directories[0]


def copy_verified_file(source: Path, destination: Path, checksum: str) -> None:
    shutil.copyfile(source, destination)
    check_unchanged(source, destination, checksum)


def check_unchanged(source: Path, copy: Path, checksum: str) -> None:
    if compute_checksum(copy) != checksum:
        raise ArchiveError(
            f"{source}: the file changed while it was read; ingest it again when it is complete"
        )


def move_file_durably(source: Path, destination: Path) -> None:
    """Rename `source`, and return only when its content and its new name would survive a power cut."""
    with source.open("r+b") as file:  # Windows syncs only a file that is open for writing.
        os.fsync(file.fileno())
    create_directory(destination.parent)
    source.replace(destination)
    _sync_directory(destination.parent)


def _create_staging_lock(directory: Path) -> FileLock:
    return FileLock(settings.LOCK_DIRECTORY / f"staging-{directory.name}.lock")


def _remove_abandoned_directories(staging_root: Path) -> None:
    """Remove what killed processes left: the operating system has released their locks."""
    for directory in staging_root.glob("*"):
        with suppress(Timeout), _create_staging_lock(directory).acquire(blocking=False):
            shutil.rmtree(directory, ignore_errors=True)


def create_directory(directory: Path) -> None:
    if not directory.is_dir():
        create_directory(directory.parent)
        directory.mkdir(exist_ok=True)
        _sync_directory(directory.parent)


def _sync_directory(directory: Path) -> None:
    if os.name == "nt":  # Windows cannot open a directory, and NTFS journals its entries.
        return
    descriptor = os.open(directory, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
