"""The transactional outbox that carries database changes to the search index."""

from collections.abc import Iterable

from django.db import models


class OutboxEntry(models.Model):
    """The recording changed or was deleted, so its documents in the index are stale."""

    # Not a foreign key: the entry outlives a deleted recording.
    recording_id = models.BigIntegerField()
    # True when no word was removed from the passages, so that the stale documents may still be searched.
    keeps_text = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"outbox entry for recording {self.recording_id}"


def record_changes(
    recording_ids: Iterable[int], *, keeps_text: bool = False, is_content_only: bool = False
) -> None:
    """Queue the recordings for indexing, and stamp them. Call it after the change, in its transaction."""
    from ingest.modifications import stamp_recordings  # It imports the models that import this module.

    unique_ids = list(dict.fromkeys(recording_ids))
    queue_indexing(unique_ids, keeps_text=keeps_text)
    stamp_recordings(unique_ids, is_content_only=is_content_only)


def queue_indexing(recording_ids: Iterable[int], *, keeps_text: bool = False) -> None:
    """Unless `keeps_text` is set, search withholds the recordings until they are indexed again."""
    OutboxEntry.objects.bulk_create(
        OutboxEntry(recording_id=pk, keeps_text=keeps_text) for pk in recording_ids
    )
