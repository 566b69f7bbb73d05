"""Changes who may see recordings."""

import datetime
import re
from collections.abc import Iterable
from pathlib import Path

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from ingest.access import match_ended_embargo
from ingest.administration.recording_updates import update_recordings
from ingest.audio.storage import compute_checksum
from ingest.errors import ArchiveError
from ingest.models import Access, AuditEntry, Recording, User


def resolve_recording(reference: str) -> Recording:
    """Return the recording that `reference` names: its id, the URL of its page, or its source file."""
    match = re.search(r"/recordings/(\w+)", reference)
    recording = Recording.objects.filter(public_id=match[1] if match else reference).first()
    if recording is None and Path(reference).is_file():
        recording = Recording.objects.filter(masters__checksum=compute_checksum(Path(reference))).first()
    if recording is None:
        raise ArchiveError(f"no recording has the id, URL or source file {reference!r}; see `raadi list`")
    if recording.deleted_at:
        raise ArchiveError(f"the recording {reference!r} is deleted; restore it from the staff pages first")
    return recording


def set_access(
    recordings: Iterable[Recording],
    access: Access,
    user: User | None = None,
    embargo_until: datetime.date | None = None,
) -> int:
    """Return the number of recordings that changed. `embargo_until` applies to Access.EMBARGOED only.

    Pages and audio follow on the next request. A newly public recording is found once it is indexed.
    """
    if access != Access.EMBARGOED:
        embargo_until = None
    elif embargo_until is None or embargo_until <= timezone.localdate():
        # A mistyped year would otherwise publish the recording at once.
        raise ArchiveError(_("An embargo needs an end date in the future."))
    return update_recordings(recordings, user, "set_access", access=access, embargo_until=embargo_until)


def publish_recordings(recordings: Iterable[Recording], user: User | None) -> int:
    """Publish only the private ones, so that a bulk action cannot end a promised restriction by accident."""
    return set_access((item for item in recordings if item.access == Access.PRIVATE), Access.PUBLIC, user)


def is_restricted(recording: Recording) -> bool:
    """Return whether a person or a catalog withheld it, as opposed to its being private by default."""
    if recording.access != Access.PRIVATE:
        return recording.access != Access.PUBLIC
    return AuditEntry.objects.filter(recording=recording, details__changes__has_key="access").exists()


def set_download_permission(recordings: Iterable[Recording], allows_download: bool, user: User | None) -> int:
    return update_recordings(recordings, user, "set_access", allows_download=allows_download)


def lift_embargoes() -> None:
    """Store as public the recordings whose embargo has ended, which brings them into search."""
    recordings = Recording.objects.filter(match_ended_embargo())
    if recordings.exists():  # Most runs take no write lock.
        with transaction.atomic():
            locked_recordings = recordings.select_for_update().only("pk")
            update_recordings(
                locked_recordings, None, "lift_embargo", access=Access.PUBLIC, embargo_until=None
            )
