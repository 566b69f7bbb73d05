"""The audit log: who changed what."""

from collections.abc import Mapping
from typing import Any

from django.db import models
from django.utils import timezone

from ingest.models.recording import Recording
from ingest.models.user import User


class AuditEntry(models.Model):
    created_at = models.DateTimeField(default=timezone.now, db_index=True)
    # Null for the command line and for scheduled tasks.
    user = models.ForeignKey(User, on_delete=models.PROTECT, null=True, related_name="+")
    action = models.CharField(max_length=40, db_index=True)
    recording = models.ForeignKey(Recording, on_delete=models.SET_NULL, null=True, related_name="+")
    details = models.JSONField(default=dict)

    def __str__(self) -> str:
        return self.action


def record_action(user: User | None, action: str, recording: Recording | None = None, **details: Any) -> None:
    """Call it in the transaction that makes the change."""
    AuditEntry.objects.create(user=user, action=action, recording=recording, details=details)


def record_actions(user: User | None, action: str, details_by_id: Mapping[int, dict[str, Any]]) -> None:
    """Like `record_action`, for many recordings by primary key."""
    now = timezone.now()
    AuditEntry.objects.bulk_create(
        AuditEntry(created_at=now, user=user, action=action, recording_id=pk, details=details)
        for pk, details in details_by_id.items()
    )
