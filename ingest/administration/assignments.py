"""Assigns recordings to the staff who correct them."""

from collections.abc import Iterable

from django.db import transaction

from ingest.description.terms import split_into_batches
from ingest.models import Recording, User
from ingest.models.audit import record_actions


@transaction.atomic
def assign_recordings(recordings: Iterable[Recording], assignee: User, user: User | None) -> int:
    """Return the number of recordings that `assignee` did not have yet."""
    assigned_ids = set(assignee.assigned_recordings.values_list("pk", flat=True))
    details = {}
    for ids in split_into_batches([item.pk for item in recordings if item.pk not in assigned_ids]):
        assignee.assigned_recordings.add(*ids)
        details.update({pk: {"account": assignee.username} for pk in ids})
    record_actions(user, "assign_recording", details)
    return len(details)


@transaction.atomic
def unassign_recordings(recordings: Iterable[Recording], assignee: User, user: User | None) -> int:
    """Return the number of recordings that `assignee` had."""
    assigned_ids = set(assignee.assigned_recordings.values_list("pk", flat=True))
    details = {}
    for ids in split_into_batches([item.pk for item in recordings if item.pk in assigned_ids]):
        assignee.assigned_recordings.remove(*ids)
        details.update({pk: {"account": assignee.username} for pk in ids})
    record_actions(user, "unassign_recording", details)
    return len(details)
