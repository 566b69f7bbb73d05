"""The audit log: who changed what."""

from typing import Any

from django.db import models
from django.utils import timezone

from ingest.models.recording import Recording
from ingest.models.user import User


class AuditEntry(models.Model):
    created_at = models.DateTimeField(default=timezone.now, db_index=True)
    # Null for the command line and for scheduled tasks.
    user = models.ForeignKey(User, on_delete=models.PROTECT, null=True, related_name="+")
    action = models.CharField(max_length=40)
    recording = models.ForeignKey(Recording, on_delete=models.SET_NULL, null=True, related_name="+")
    details = models.JSONField(default=dict)

    def __str__(self) -> str:
        return self.action


def record_action(user: User | None, action: str, recording: Recording | None = None, **details: Any) -> None:
    """Call it in the transaction that makes the change."""
    AuditEntry.objects.create(user=user, action=action, recording=recording, details=details)
