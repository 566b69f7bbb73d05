"""Preservation events: the log of what was checked, exported and restored."""

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from ingest.models.master import Master


class EventKind(models.TextChoices):
    FIXITY_CHECK = "fixity_check"
    ARCHIVE_CHECK = "archive_check"  # Files, database and index were compared. It has no master.
    BAG_EXPORT = "bag_export"
    BAG_IMPORT = "bag_import"


class EventOutcome(models.TextChoices):
    OK = "ok", _("Intact")
    MISSING = "missing", _("Missing")
    ALTERED = "altered", _("Altered")
    UNREADABLE = "unreadable", _("Unreadable")
    OFFLINE = "offline", _("Offline")
    ORPHANED = "orphaned", _("Orphaned")
    INCONSISTENT = "inconsistent", _("Inconsistent")


class PreservationEvent(models.Model):
    # Meta.indexes already covers this column.
    master = models.ForeignKey(
        Master, on_delete=models.CASCADE, null=True, related_name="events", db_index=False
    )
    created_at = models.DateTimeField(default=timezone.now)
    kind = models.CharField(max_length=20, choices=EventKind)
    outcome = models.CharField(max_length=20, choices=EventOutcome, default=EventOutcome.OK)
    details = models.JSONField(default=dict, blank=True)

    class Meta:
        indexes = [models.Index(fields=["master", "kind", "-created_at"], name="latest_preservation_event")]

    def __str__(self) -> str:
        return f"{self.kind}: {self.outcome}"
