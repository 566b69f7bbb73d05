"""Revisions: the history of the corrections that people made to a transcript."""

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from ingest.models.recording import Recording
from ingest.models.user import User


class RevisionKind(models.TextChoices):
    EDIT = "edit", _("Edited")
    SUGGESTION = "suggestion", _("Accepted a suggestion")
    RESTORATION = "restoration", _("Restored an earlier version")


class Revision(models.Model):
    """A row never changes once its transaction commits. It holds unredacted text."""

    recording = models.ForeignKey(Recording, on_delete=models.CASCADE, related_name="revisions")
    author = models.ForeignKey(User, on_delete=models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    kind = models.CharField(max_length=12, choices=RevisionKind, default=RevisionKind.EDIT)
    # Chosen by the client, so that a request that is repeated after a lost response is applied once.
    change_id = models.CharField(max_length=64, blank=True, db_index=True)
    start = models.FloatField(default=0.0)
    end = models.FloatField(default=0.0)
    # Snapshots of the removed and of the added passages; see ingest.transcripts.passage_rows.
    before = models.JSONField(default=list)
    after = models.JSONField(default=list)

    def __str__(self) -> str:
        return f"revision {self.pk} of recording {self.recording_id}"
