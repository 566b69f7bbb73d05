"""Changes many recordings at once."""

import time
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from django.db import transaction

from ingest.description.terms import split_into_batches
from ingest.models import Recording, User
from ingest.models.audit import record_actions

TRANSACTION_SIZE = 200  # Recordings.
MAX_LOCK_DURATION = 3.0
LOCK_RELEASE_DURATION = 0.15  # A connection that waits for SQLite's write lock polls every 0.1 s.


@transaction.atomic
def update_recordings(recordings: Iterable[Recording], user: User | None, action: str, **values: Any) -> int:
    """Apply `values` to the rows and to the given instances. Audit and count the rows that changed."""
    recordings = list(recordings)
    changed_count = 0
    for ids in split_into_batches([recording.pk for recording in recordings]):
        details = {}
        for row in Recording.objects.filter(pk__in=ids).select_for_update().values("pk", *values):
            changes = {
                name: [_serialize_value(row[name]), _serialize_value(value)]
                for name, value in values.items()
                if row[name] != value
            }
            if changes:
                details[row["pk"]] = {"changes": changes}
        changed_count += Recording.objects.filter(pk__in=list(details)).update(**values)
        record_actions(user, action, details)
    for recording in recordings:
        vars(recording).update(values)
    return changed_count


def apply_in_batches(
    recordings: Sequence[Recording], apply_change: Callable[[Sequence[Recording]], int]
) -> int:
    """Commit a slow change batch by batch, so that no other writer times out. Sum the results."""
    changed_count, lock_time = 0, time.monotonic()
    for start in range(0, len(recordings), TRANSACTION_SIZE):
        if time.monotonic() - lock_time > MAX_LOCK_DURATION:
            time.sleep(LOCK_RELEASE_DURATION)
            lock_time = time.monotonic()
        with transaction.atomic():
            changed_count += apply_change(recordings[start : start + TRANSACTION_SIZE])
    return changed_count


def _serialize_value(value: Any) -> str | bool | None:
    return value if value is None or isinstance(value, bool) else str(value)
