"""The transactional outbox that carries database changes to the search index."""

from collections.abc import Iterable

from django.db import models


class OutboxEntry(models.Model):
    """The recording changed or was deleted, so its documents in the index are stale."""

    # Not a foreign key: the entry outlives a deleted recording.
    recording_id = models.BigIntegerField()

    def __str__(self) -> str:
        return f"outbox entry for recording {self.recording_id}"


def record_changes(recording_ids: Iterable[int]) -> None:
    """Write an outbox entry per recording. Call it in the transaction that changes them."""
    OutboxEntry.objects.bulk_create(OutboxEntry(recording_id=pk) for pk in recording_ids)
