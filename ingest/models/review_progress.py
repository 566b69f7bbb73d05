"""Totals of a recording's passages, so that the dashboard and the review queue read no passage."""

from django.db import models

from ingest.models.recording import Recording


class ReviewProgress(models.Model):
    """Written by ingest.review.progress."""

    recording = models.OneToOneField(
        Recording, on_delete=models.CASCADE, primary_key=True, related_name="review_progress"
    )
    reviewed_duration = models.FloatField(default=0.0)
    error_density = models.FloatField(default=0.0, db_index=True)  # Expected errors per unreviewed second.

    def __str__(self) -> str:
        return f"review progress of recording {self.recording_id}"
