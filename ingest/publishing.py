"""Changes who may see recordings."""

import re
from collections.abc import Iterable
from pathlib import Path

from django.db import transaction

from ingest.errors import ArchiveError
from ingest.models import Access, Recording
from ingest.storage import compute_checksum


def resolve_recording(reference: str) -> Recording:
    """Return the recording that `reference` names: its id, the URL of its page, or its source file."""
    match = re.search(r"/recordings/(\w+)", reference)
    recording = Recording.objects.filter(public_id=match[1] if match else reference).first()
    if recording is None and Path(reference).is_file():
        recording = Recording.objects.filter(masters__checksum=compute_checksum(Path(reference))).first()
    if recording is None:
        raise ArchiveError(f"no recording has the id, URL or source file {reference!r}; see `raadi list`")
    return recording


def set_access(recordings: Iterable[Recording], access: Access) -> None:
    """Pages and audio follow on the next request. A newly public recording is found once it is indexed."""
    with transaction.atomic():
        for recording in recordings:
            recording.access = access
            recording.save(update_fields=["access"])
