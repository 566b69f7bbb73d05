"""Sets columns on many recordings at once, with an audit entry for each one that changes."""

from collections.abc import Iterable
from typing import Any

from django.db import transaction

from ingest.models import Recording, User
from ingest.models.audit import record_actions
from ingest.terms import split_into_batches


@transaction.atomic
def update_recordings(recordings: Iterable[Recording], user: User | None, action: str, **values: Any) -> int:
    """Apply `values` to the rows and to the given instances. Return the number of rows that changed."""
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


def _serialize_value(value: Any) -> str | bool | None:
    return value if value is None or isinstance(value, bool) else str(value)
