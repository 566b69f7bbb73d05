"""Recordings and collections. Every way of changing one writes its outbox entries."""

import datetime
import re
import secrets
from typing import Any

from django.db import models, transaction
from django.db.models.signals import post_delete
from django.dispatch import receiver
from django.utils.translation import gettext_lazy as _

from ingest.models.outbox import record_changes

PUBLIC_ID_ALPHABET = "0123456789abcdefghjkmnpqrstvwxyz"  # Crockford's base 32.
PUBLIC_ID_LENGTH = 16  # 80 random bits.


def generate_public_id() -> str:
    return "".join(secrets.choice(PUBLIC_ID_ALPHABET) for _index in range(PUBLIC_ID_LENGTH))


def parse_earliest_date(date: str) -> datetime.date:
    """Return the first day of YYYY, YYYY-MM or YYYY-MM-DD. Raise ValueError for any other value."""
    if not re.fullmatch(r"\d{4}(-\d\d){0,2}", date):
        raise ValueError(f"date={date!r} is not YYYY, YYYY-MM or YYYY-MM-DD")
    return datetime.date.fromisoformat(f"{date}-01-01"[: len("YYYY-MM-DD")])


class Access(models.TextChoices):
    PRIVATE = "private", _("Private")
    PUBLIC = "public", _("Public")
    CATALOG_ONLY = "catalog_only", _("Catalog only")
    EMBARGOED = "embargoed", _("Embargoed")


class TranscriptStatus(models.TextChoices):
    PENDING = "pending", _("Transcription in progress")
    MACHINE = "machine", _("Machine transcript")
    IMPORTED = "imported", _("Supplied transcript")
    REVIEWED = "reviewed", _("Reviewed transcript")
    NO_SPEECH = "no_speech", _("No speech detected")
    NO_MODEL = "no_model", _("Not transcribed")
    FAILED = "failed", _("Transcription failed")
    NOT_DIGITIZED = "not_digitized", _("Not digitized")


class Collection(models.Model):
    name = models.CharField(max_length=255, unique=True)
    description = models.TextField(blank=True)

    def __str__(self) -> str:
        return self.name

    @transaction.atomic
    def save(self, *args: Any, **kwargs: Any) -> None:
        super().save(*args, **kwargs)
        record_changes(self.recordings.values_list("pk", flat=True))


class RecordingQuerySet(models.QuerySet["Recording"]):
    @transaction.atomic
    def update(self, **values: Any) -> int:
        record_changes(self.values_list("pk", flat=True))
        return super().update(**values)


class Recording(models.Model):
    # The id in URLs and in the API. The primary key never leaves the archive.
    public_id = models.CharField(
        max_length=PUBLIC_ID_LENGTH, unique=True, default=generate_public_id, editable=False
    )
    identifier = models.CharField(max_length=255, blank=True, db_index=True)  # The archive's own shelf mark.
    title = models.CharField(max_length=500)
    other_titles = models.JSONField(default=dict, blank=True)  # Titles by language code.
    description = models.TextField(blank=True)
    collection = models.ForeignKey(
        Collection, on_delete=models.PROTECT, null=True, blank=True, related_name="recordings"
    )
    language = models.CharField(max_length=35)  # The language that is decoded.
    other_languages = models.JSONField(default=list, blank=True)
    # YYYY, YYYY-MM or YYYY-MM-DD; empty when unknown.
    date = models.CharField(max_length=64, blank=True)
    earliest_date = models.DateField(null=True, editable=False, db_index=True)  # Derived from `date`.
    rights = models.TextField(blank=True)
    allows_download = models.BooleanField(default=False)  # Whether visitors may save clips.
    source_carrier = models.CharField(max_length=255, blank=True)
    extra_fields = models.JSONField(default=dict, blank=True)  # A catalog's other columns, by header.
    duration = models.FloatField(default=0.0)  # Decoded seconds, not the header's figure.
    access = models.CharField(max_length=20, choices=Access, default=Access.PRIVATE)
    embargo_until = models.DateField(null=True, blank=True)  # The first public day of an embargoed recording.
    transcript_status = models.CharField(
        max_length=20, choices=TranscriptStatus, default=TranscriptStatus.PENDING
    )
    model_name = models.CharField(max_length=255, blank=True)  # The recognizer of a machine transcript.
    created_at = models.DateTimeField(auto_now_add=True)
    deleted_at = models.DateTimeField(null=True, blank=True)

    objects = RecordingQuerySet.as_manager()

    def __str__(self) -> str:
        return self.title

    @transaction.atomic
    def save(self, *args: Any, **kwargs: Any) -> None:
        self.earliest_date = parse_earliest_date(self.date) if self.date else None
        super().save(*args, **kwargs)
        record_changes([self.pk])

    def get_absolute_url(self) -> str:
        return f"/recordings/{self.public_id}/"


@receiver(post_delete, sender=Recording)
def record_deletion(instance: Recording, **kwargs: Any) -> None:
    """Django sends post_delete inside the deletion's transaction, for querysets too."""
    record_changes([instance.pk])
