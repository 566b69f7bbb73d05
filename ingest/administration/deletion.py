"""Soft deletion. A deleted recording keeps its files, transcript and access, and nobody can see it."""

from collections.abc import Iterable

from django.utils import timezone

from ingest.administration.recording_updates import update_recordings
from ingest.models import Recording, User


def delete_recordings(recordings: Iterable[Recording], user: User | None) -> int:
    """All get the same `deleted_at`, by which one deletion can be undone. Return their count."""
    present_recordings = [recording for recording in recordings if recording.deleted_at is None]
    return update_recordings(present_recordings, user, "delete_recording", deleted_at=timezone.now())


def restore_recordings(recordings: Iterable[Recording], user: User | None) -> int:
    return update_recordings(recordings, user, "restore_recording", deleted_at=None)
