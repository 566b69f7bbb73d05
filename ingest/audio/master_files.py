"""Writes the files of a master: the preserved copy and its derivatives."""

import unicodedata
from collections.abc import Callable
from pathlib import Path

from asr.audio import AudioInfo
from ingest.audio import storage
from ingest.audio.derivatives import write_derivatives
from ingest.models import Master


def build_master(path: Path, checksum: str, audio: AudioInfo, *, is_copied: bool) -> Master:
    """Return an unsaved row, which `store_master_files` completes."""
    # A file name may hold bytes that are not UTF-8, which a database column cannot store.
    name = unicodedata.normalize("NFC", path.name.encode("utf-8", "replace").decode("utf-8"))
    master = Master(
        checksum=checksum,
        original_name=name,
        is_referenced=not is_copied,
        byte_count=path.stat().st_size,
        sample_rate=audio.sample_rate,
        channel_count=audio.channel_count,
    )
    master.source_path = path
    return master


def store_master_files(
    master: Master,
    path: Path,
    audio: AudioInfo,
    staging_directory: Path,
    on_progress: Callable[[float], None],
) -> None:
    """Write `master.stored_paths` from `path`, and set the fields that decoding gives, without saving."""
    access_copy_path, peaks_path = staging_directory / "access", staging_directory / "peaks"
    analysis = write_derivatives(path, audio, access_copy_path, peaks_path, on_progress)
    master.duration, master.frame_count = analysis.duration, analysis.frame_count
    master.loudness = analysis.loudness
    master.findings = [finding.to_dict() for finding in analysis.findings]
    if master.is_referenced:
        storage.check_unchanged(path, path, master.checksum)
    else:
        copy_master(master, path, staging_directory)
    storage.move_file_durably(access_copy_path, storage.get_access_copy_path(master.checksum))
    storage.move_file_durably(peaks_path, storage.get_peaks_path(master.checksum))


def copy_master(master: Master, path: Path, staging_directory: Path) -> None:
    staged_path = staging_directory / "master"
    storage.copy_verified_file(path, staged_path, master.checksum)
    storage.move_file_durably(staged_path, storage.get_master_path(master.checksum, master.original_name))


def repair_master_files(
    master: Master,
    path: Path,
    audio: AudioInfo,
    staging_directory: Path,
    on_progress: Callable[[float], None],
    *,
    is_copied: bool,
) -> list[str]:
    """Bring a stored master's files in order from `path`, which has its checksum. Return notices."""
    notices = []
    if master.is_referenced and is_copied:
        copy_master(master, path, staging_directory)
        master.is_referenced = False
        master.save(update_fields=["is_referenced"])
        notices.append("it was only referenced, and is now copied into the archive")
    elif master.is_referenced and path.resolve() != master.path and not _is_intact(master):
        master.source_path = path
        master.save(update_fields=["quoted_source_path"])
        notices.append("its master was offline or altered, and is relinked to this file")
    if not all(map(Path.is_file, master.stored_paths)) or not (master.is_referenced or _is_intact(master)):
        store_master_files(master, path, audio, staging_directory, on_progress)
        notices.append("its stored files were missing or altered, and are restored")
    return notices


def _is_intact(master: Master) -> bool:
    return master.path.is_file() and storage.compute_checksum(master.path) == master.checksum
