"""Background work, stored as rows so that it survives a killed worker."""

from django.db import models
from django.utils import timezone

from ingest.models.recording import Recording


class JobKind(models.TextChoices):
    TRANSCRIBE = "transcribe"


class JobStatus(models.TextChoices):
    QUEUED = "queued"
    RUNNING = "running"
    SUCCEEDED = "succeeded"
    FAILED = "failed"


class Job(models.Model):
    recording = models.ForeignKey(Recording, on_delete=models.CASCADE, related_name="jobs")
    kind = models.CharField(max_length=20, choices=JobKind, default=JobKind.TRANSCRIBE)
    status = models.CharField(max_length=20, choices=JobStatus, default=JobStatus.QUEUED, db_index=True)
    attempt_count = models.PositiveSmallIntegerField(default=0)  # Attempts since the last committed chunk.
    available_at = models.DateTimeField(default=timezone.now)  # The earliest time of the next attempt.
    worker_id = models.CharField(max_length=64, blank=True)  # The holder of the lease.
    lease_expires_at = models.DateTimeField(null=True, blank=True)
    progress = models.FloatField(default=0.0)  # Seconds of audio processed.
    error = models.TextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["recording", "kind"], name="unique_job_per_recording")]

    def __str__(self) -> str:
        return f"{self.kind} job for recording {self.recording_id}"
