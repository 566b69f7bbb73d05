"""Recordings and collections. Every way of changing one writes its outbox entries."""

import secrets
from typing import Any

from django.db import models, transaction
from django.db.models.signals import post_delete
from django.dispatch import receiver
from django.utils.translation import gettext_lazy as _

from ingest.description.edtf import parse_edtf
from ingest.models.outbox import record_changes

PUBLIC_ID_ALPHABET = "0123456789abcdefghjkmnpqrstvwxyz"  # Crockford's base 32.
PUBLIC_ID_LENGTH = 16  # 80 random bits.


def generate_public_id() -> str:
    """Each random byte selects a character. 256 is a multiple of 32, so none is favored."""
    return secrets.token_bytes(PUBLIC_ID_LENGTH).translate(PUBLIC_ID_ALPHABET.encode() * 8).decode()


def format_recording_path(public_id: str) -> str:
    return f"/recordings/{public_id}/"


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
    # Its id for harvesters. Unlike the name and the primary key, it survives a rename and a restore.
    slug = models.SlugField(unique=True, default=generate_public_id, editable=False)
    name = models.CharField(_("name"), max_length=255, unique=True)
    description = models.TextField(_("description"), blank=True)
    # For its recordings that have no language of their own when they are transcribed.
    language = models.CharField(_("language"), max_length=35, blank=True, db_default="")

    def __str__(self) -> str:
        return self.name

    @transaction.atomic
    def save(self, *args: Any, **kwargs: Any) -> None:
        super().save(*args, **kwargs)
        record_changes(self.recordings.values_list("pk", flat=True), keeps_text=True)


class RecordingQuerySet(models.QuerySet["Recording"]):
    @transaction.atomic
    def update(self, **values: Any) -> int:
        recording_ids = list(self.values_list("pk", flat=True))
        row_count = super().update(**values)
        record_changes(recording_ids, keeps_text=True)
        return row_count


class Recording(models.Model):
    # The id in URLs and in the API. The primary key never leaves the archive.
    public_id = models.CharField(
        max_length=PUBLIC_ID_LENGTH, unique=True, default=generate_public_id, editable=False
    )
    # The archive's own shelf mark.
    identifier = models.CharField(_("identifier"), max_length=255, blank=True, db_index=True)
    title = models.CharField(_("title"), max_length=500)
    # Titles by language code.
    other_titles = models.JSONField(_("titles in other languages"), default=dict, blank=True)
    description = models.TextField(_("description"), blank=True)
    collection = models.ForeignKey(
        Collection,
        verbose_name=_("collection"),
        on_delete=models.PROTECT,
        null=True,
        blank=True,
        related_name="recordings",
    )
    language = models.CharField(_("language"), max_length=35)  # The main spoken language.
    # Nobody gave `language`, so each segment's is detected, and the most spoken one is stored there.
    detects_language = models.BooleanField(default=False, db_default=False, editable=False)
    other_languages = models.JSONField(_("other languages"), default=list, blank=True)
    # EDTF, as ingest.description.written_dates.normalize_date returns it; empty when unknown.
    date = models.CharField(_("date"), max_length=64, blank=True)
    earliest_date = models.DateField(null=True, editable=False, db_index=True)  # Derived from `date`.
    latest_date = models.DateField(null=True, editable=False)
    rights = models.TextField(_("rights"), blank=True)
    # Whether visitors may save clips.
    allows_download = models.BooleanField(_("visitors may download clips"), default=False)
    source_carrier = models.CharField(_("source carrier"), max_length=255, blank=True)
    # A catalog's other columns, by header.
    extra_fields = models.JSONField(_("other fields"), default=dict, blank=True)
    # The file names that the catalog gives for a recording that is not digitized yet.
    expected_file_names = models.JSONField(default=list, blank=True, editable=False)
    duration = models.FloatField(_("duration"), default=0.0)  # Decoded seconds, not the header's figure.
    access = models.CharField(_("access"), max_length=20, choices=Access, default=Access.PRIVATE)
    # The first public day of an embargoed recording.
    embargo_until = models.DateField(_("embargo ends on"), null=True, blank=True)
    transcript_status = models.CharField(
        _("transcript"), max_length=20, choices=TranscriptStatus, default=TranscriptStatus.PENDING
    )
    model_name = models.CharField(max_length=255, blank=True)  # The recognizer of a machine transcript.
    created_at = models.DateTimeField(_("added on"), auto_now_add=True)
    deleted_at = models.DateTimeField(null=True, blank=True)

    objects = RecordingQuerySet.as_manager()

    class Meta:
        # It covers the columns of the staff table, so that its counts and sorts read no wide row.
        indexes = [
            models.Index(
                fields=[
                    *("title", "identifier", "earliest_date", "duration", "language"),
                    *("access", "embargo_until", "transcript_status", "deleted_at"),
                ],
                name="recording_table_columns",
            ),
            # Counting a collection's visible recordings reads no row.
            models.Index(
                fields=["collection", "deleted_at", "access", "embargo_until", "duration"],
                name="recording_collection",
            ),
        ]

    def __str__(self) -> str:
        return self.title

    @transaction.atomic
    def save(self, *args: Any, **kwargs: Any) -> None:
        self.derive_date_range()
        super().save(*args, **kwargs)
        record_changes([self.pk], keeps_text=True)

    def get_absolute_url(self) -> str:
        return format_recording_path(self.public_id)

    def derive_date_range(self) -> None:
        """An open interval, such as ../1977, sorts and filters by its known end."""
        self.earliest_date = self.latest_date = None
        if self.date:
            date_range = parse_edtf(self.date)
            known_date = date_range.start or date_range.end
            assert known_date is not None
            self.earliest_date, self.latest_date = known_date.earliest, (date_range.end or known_date).latest


@receiver(post_delete, sender=Recording)
def record_deletion(instance: Recording, **kwargs: Any) -> None:
    """Django sends post_delete inside the deletion's transaction, for querysets too."""
    record_changes([instance.pk])
