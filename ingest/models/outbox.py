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


def record_changes(recording_ids: Iterable[int], *, keeps_text: bool = False) -> None:
    """Write an outbox entry per recording. Call it in the transaction that changes them.

    Unless `keeps_text` is set, search withholds the recordings until they are indexed again.
    """
    OutboxEntry.objects.bulk_create(OutboxEntry(recording_id=pk, keeps_text=keeps_text) for pk in recording_ids)
