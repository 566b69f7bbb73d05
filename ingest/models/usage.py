"""Usage counts. They hold no address, session or time of day, so no row identifies a visitor."""

from django.db import models

from ingest.models.recording import Recording

MAX_QUERY_LENGTH = 200


class QueryStatistic(models.Model):
    text = models.CharField(max_length=MAX_QUERY_LENGTH, unique=True)  # Lowercase, with single spaces.
    search_count = models.PositiveIntegerField(default=0)
    result_count = models.PositiveIntegerField(default=0)  # Recordings that the latest search found.
    last_search_date = models.DateField()

    def __str__(self) -> str:
        return self.text


class PlayStatistic(models.Model):
    recording = models.OneToOneField(
        Recording, on_delete=models.CASCADE, primary_key=True, related_name="play_statistic"
    )
    play_count = models.PositiveIntegerField(default=0)

    def __str__(self) -> str:
        return f"{self.play_count} plays of recording {self.recording_id}"
