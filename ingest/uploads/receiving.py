"""Receives files in chunks. A file's size on disk is the offset at which its transfer resumes."""

import os
import re
import shutil
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import transaction
from django.utils.translation import gettext as _
from filelock import FileLock

from ingest.audio.storage import create_directory
from ingest.discovery import normalize_name
from ingest.errors import ArchiveError
from ingest.jobs import job_queue
from ingest.jobs.kinds import STORE_UPLOAD
from ingest.models import JobPriority, JobStatus, Recording, Upload, User
from ingest.models.audit import record_action
from ingest.pipeline import IngestOptions
from ingest.uploads.wav_header import HEADER_SIZE, SAMPLE_SIZE, build_wav_header

MAX_FILE_SIZE = 200 * 10**9
MAX_FILE_COUNT = 2000
MAX_CHUNK_SIZE = 16 * 2**20
MAX_NAME_SIZE = 240  # Bytes of UTF-8.
CAPTURE_SAMPLE_RATES, CAPTURE_CHANNEL_COUNTS = range(8000, 384_001), range(1, 9)
# What a path or Windows does not allow in a file name, and the dot that would hide the file.
UNSAFE_NAME_PATTERN = re.compile(
    r'[\0-\x1f\ud800-\udfff/\\:*?"<>|]|^\.|[. ]$|^(?=(con|prn|aux|nul|com\d|lpt\d) *(\.|$))', re.IGNORECASE
)


class OffsetError(ArchiveError):
    """A chunk does not continue its file, which has `offset` bytes."""

    def __init__(self, offset: int) -> None:
        super().__init__(f"the file continues at offset={offset}")
        self.offset = offset


@dataclass(frozen=True, slots=True)
class DeclaredFile:
    name: str
    size: int
    modified: int = 0  # Any value that changes with the content, so that an edited file does not resume.


def start_upload(
    files: Sequence[DeclaredFile], options: dict[str, Any], user: User, recording: Recording | None = None
) -> Upload:
    """Return the user's unfinished upload of the same files, or a new one. `options` are IngestOptions."""
    IngestOptions(**options)
    if not 1 <= len(files) <= MAX_FILE_COUNT:
        raise ArchiveError(_("Choose from 1 to %(limit)d files.") % {"limit": MAX_FILE_COUNT})
    entries: dict[str, dict[str, Any]] = {}
    for file in files:
        name = _clean_name(file.name)
        if not 0 <= file.size <= MAX_FILE_SIZE:
            message = _("%(name)s is larger than the limit of %(limit)d GB.")
            raise ArchiveError(message % {"name": name, "limit": MAX_FILE_SIZE // 10**9})
        if normalize_name(name) in entries:
            raise ArchiveError(_("Two files are named %(name)s.") % {"name": name})
        entries[normalize_name(name)] = asdict(file) | {"name": name}
    declared_files = list(entries.values())
    unfinished_uploads = Upload.objects.filter(user=user, job=None, capture_format__isnull=True)
    upload = next((item for item in unfinished_uploads if item.files == declared_files), None)
    upload = upload or Upload(user=user, files=declared_files)
    # Ingesting copies each file into the archive before the uploaded ones are removed.
    _check_free_space(2 * sum(file.size for file in files) - sum(read_offsets(upload)))
    upload.options, upload.recording = options, recording
    upload.save()
    _create_files(upload)
    return upload


def start_capture(
    name: str,
    sample_rate: int,
    channel_count: int,
    options: dict[str, Any],
    user: User,
    recording: Recording | None = None,
) -> Upload:
    """Create a WAV file with no samples, to which 24-bit little-endian frames are appended."""
    IngestOptions(**options)
    if sample_rate not in CAPTURE_SAMPLE_RATES or channel_count not in CAPTURE_CHANNEL_COUNTS:
        raise ArchiveError(f"sample_rate={sample_rate} with channel_count={channel_count} is not supported")
    _check_free_space(2 * 3600 * sample_rate * channel_count * SAMPLE_SIZE)
    upload = Upload.objects.create(
        user=user,
        files=[asdict(DeclaredFile(_clean_name(f"{name}.wav"), MAX_FILE_SIZE))],
        capture_format={"sample_rate": sample_rate, "channel_count": channel_count},
        options=options,
        recording=recording,
    )
    _create_files(upload)
    append_chunk(upload, 0, 0, build_wav_header(sample_rate, channel_count, None))
    return upload


def read_offsets(upload: Upload) -> list[int]:
    return [_read_size(path) for path in upload.list_paths()]


def append_chunk(upload: Upload, index: int, offset: int, content: bytes) -> int:
    """Store `content` durably at `offset` of the file with this `index`, and return the next offset."""
    if not 0 <= index < len(upload.files):
        raise ArchiveError(f"index={index} is not one of the upload's {len(upload.files)} files")
    if len(content) > MAX_CHUNK_SIZE:
        raise ArchiveError(f"a chunk is larger than the limit of {MAX_CHUNK_SIZE} bytes")
    if offset + len(content) > upload.files[index]["size"]:
        raise ArchiveError(f"the chunk ends after the declared size={upload.files[index]['size']}")
    with _create_lock(upload):
        if not Upload.objects.filter(pk=upload.pk, job=None).exists():
            raise ArchiveError(_("This upload was finished or discarded in another window."))
        with (upload.directory / upload.files[index]["name"]).open("ab") as file:
            if file.tell() != offset:
                raise OffsetError(file.tell())
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
    return offset + len(content)


def finish_upload(upload: Upload) -> None:
    """Queue the complete files for ingest. A repeated call does nothing."""
    with _create_lock(upload), transaction.atomic():
        upload.refresh_from_db()
        if upload.job_id:
            return
        if upload.capture_format:
            _complete_wav_file(upload.list_paths()[0], **upload.capture_format)
        else:
            for file, offset in zip(upload.files, read_offsets(upload), strict=True):
                if offset != file["size"]:
                    raise ArchiveError(_("%(name)s is not complete.") % {"name": file["name"]})
        upload.job = job_queue.enqueue_job(
            STORE_UPLOAD,
            parameters={"name": str(upload)},
            priority=JobPriority.HIGH,
            total=sum(read_offsets(upload)),
            user=upload.user,
        )
        upload.save(update_fields=["job"])
        record_action(upload.user, "upload_files", upload.recording, name=str(upload))


def discard_upload(upload: Upload, user: User | None) -> None:
    """Remove the received files. Recordings that were made from them stay."""
    with _create_lock(upload):
        with transaction.atomic():
            upload.refresh_from_db()
            if upload.job and upload.job.status in job_queue.UNFINISHED_STATUSES:
                raise ArchiveError(_("The files are being stored. Cancel the job first."))
            if not upload.job or upload.job.status != JobStatus.SUCCEEDED:
                record_action(user, "discard_upload", name=str(upload))
                if upload.job:
                    upload.job.delete()
            upload.delete()
        remove_files(upload)


def remove_files(upload: Upload) -> None:
    shutil.rmtree(upload.directory.parent, ignore_errors=True)


def _clean_name(name: str) -> str:
    name = UNSAFE_NAME_PATTERN.sub("_", unicodedata.normalize("NFC", name))
    if not 0 < len(name.encode()) <= MAX_NAME_SIZE:
        message = _("A file name must have 1 to %(limit)d bytes: %(name)s")
        raise ArchiveError(message % {"limit": MAX_NAME_SIZE, "name": name[:50]})
    return name


def _check_free_space(size: int) -> None:
    create_directory(Path(settings.MEDIA_ROOT))
    if size > (free_size := shutil.disk_usage(settings.MEDIA_ROOT).free):
        message = _("This needs %(size).1f GB, but the archive's disk has only %(free).1f GB free.")
        raise ArchiveError(message % {"size": size / 1e9, "free": free_size / 1e9})


def _create_files(upload: Upload) -> None:
    create_directory(upload.directory)
    for path in upload.list_paths():
        path.touch()


def _read_size(path: Path) -> int:
    with suppress(FileNotFoundError):
        return path.stat().st_size
    return 0


def _complete_wav_file(path: Path, sample_rate: int, channel_count: int) -> None:
    data_size = max(_read_size(path) - HEADER_SIZE, 0)
    data_size -= data_size % (SAMPLE_SIZE * channel_count)
    if not data_size:
        raise ArchiveError(_("No audio was captured."))
    with path.open("r+b") as file:
        file.write(build_wav_header(sample_rate, channel_count, data_size))
        file.truncate(HEADER_SIZE + data_size + data_size % 2)  # RIFF pads a chunk to an even size.
        file.flush()
        os.fsync(file.fileno())


def _create_lock(upload: Upload) -> FileLock:
    """Uploads share 32 locks, so that lock files do not accumulate."""
    return FileLock(settings.LOCK_DIRECTORY / f"upload-{upload.public_id[0]}.lock")
