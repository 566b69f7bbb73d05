"""Corrections that visitors propose."""

from django.db import models
from django.utils import timezone

from ingest.models.recording import Recording


class SuggestionStatus(models.TextChoices):
    PENDING = "pending"
    ACCEPTED = "accepted"
    REJECTED = "rejected"


class Suggestion(models.Model):
    recording = models.ForeignKey(Recording, on_delete=models.CASCADE, related_name="suggestions")
    start = models.FloatField()
    end = models.FloatField()
    original_text = models.TextField()  # The segment as the visitor saw it.
    text = models.TextField()
    comment = models.TextField(blank=True)
    contributor = models.CharField(max_length=100, blank=True)
    status = models.CharField(
        max_length=10, choices=SuggestionStatus, default=SuggestionStatus.PENDING, db_index=True
    )
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.text
