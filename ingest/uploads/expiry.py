"""Concludes the uploads that nobody came back to."""

import time
from contextlib import suppress

from ingest.errors import ArchiveError
from ingest.models import JobStatus, Upload
from ingest.uploads.receiving import discard_upload, finish_upload, read_offsets
from ingest.uploads.wav_header import HEADER_SIZE

# Seconds. A browser that is offline keeps capturing, and sends the rest when it reconnects.
CAPTURE_IDLE_TIMEOUT = 12 * 3600
UPLOAD_IDLE_TIMEOUT = 14 * 24 * 3600


def measure_idle_seconds(upload: Upload) -> float:
    times = [upload.created_at.timestamp()]
    for path in upload.list_paths():
        with suppress(FileNotFoundError):
            times.append(path.stat().st_mtime)
    return time.time() - max(times)


def expire_uploads() -> None:
    """A capture may be the only copy of its tape, so it is ingested, and removed only after that."""
    for upload in Upload.objects.select_related("job"):
        idle_seconds = measure_idle_seconds(upload)
        is_stored = upload.job is not None and upload.job.status == JobStatus.SUCCEEDED
        with suppress(ArchiveError):  # Its job is still unfinished.
            if upload.capture_format and not is_stored and read_offsets(upload)[0] > HEADER_SIZE:
                if idle_seconds > CAPTURE_IDLE_TIMEOUT:
                    finish_upload(upload)
            elif idle_seconds > UPLOAD_IDLE_TIMEOUT:
                discard_upload(upload, None)
