"""Librarians' verdicts on search hits."""

from django.db import models

from ingest.models.recording import Recording


class HitJudgment(models.Model):
    """Whether the query is said from `start` to `end`. Times, unlike passage ids, outlast a new decode."""

    recording = models.ForeignKey(Recording, on_delete=models.CASCADE, related_name="hit_judgments")
    query_key = models.CharField(max_length=500, db_index=True)  # See search.query.compute_query_key.
    start = models.FloatField()
    end = models.FloatField()
    is_correct = models.BooleanField()

    def __str__(self) -> str:
        return f"{self.query_key} at {self.start:.1f} s"
