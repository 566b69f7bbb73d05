"""Background work, stored as rows so that it survives a killed worker."""

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from ingest.jobs.kinds import JOB_KINDS, TRANSCRIBE
from ingest.models.recording import Recording
from ingest.models.user import User


class JobStatus(models.TextChoices):
    QUEUED = "queued", _("Queued")
    RUNNING = "running", _("Running")
    PAUSED = "paused", _("Paused")
    SUCCEEDED = "succeeded", _("Finished")
    FAILED = "failed", _("Failed")
    CANCELED = "canceled", _("Canceled")


class JobPriority(models.IntegerChoices):
    LOW = -1, _("Low")
    NORMAL = 0, _("Normal")
    HIGH = 1, _("High")


class Job(models.Model):
    """Changed through ingest.jobs.job_queue and ingest.jobs.control."""

    kind = models.CharField(max_length=20, default=TRANSCRIBE)  # A key of JOB_KINDS.
    recording = models.ForeignKey(Recording, on_delete=models.CASCADE, null=True, related_name="jobs")
    parameters = models.JSONField(default=dict)  # "name", if present, tells people what the job is about.
    state = models.JSONField(default=dict)  # Where the next attempt resumes.
    user = models.ForeignKey(User, on_delete=models.SET_NULL, null=True, related_name="+")
    priority = models.SmallIntegerField(choices=JobPriority, default=JobPriority.NORMAL)
    status = models.CharField(max_length=20, choices=JobStatus, default=JobStatus.QUEUED)
    attempt_count = models.PositiveSmallIntegerField(default=0)  # Attempts since the last committed chunk.
    available_at = models.DateTimeField(default=timezone.now)  # The earliest time of the next attempt.
    worker_id = models.CharField(max_length=64, blank=True)  # The holder of the lease.
    lease_expires_at = models.DateTimeField(null=True, blank=True)
    # In the kind's own unit, such as seconds of audio or bytes. A total or a rate of 0 is unknown.
    progress = models.FloatField(default=0.0)
    total = models.FloatField(default=0.0)
    rate = models.FloatField(default=0.0)  # Units per second in the latest attempt.
    error = models.TextField(blank=True)
    result = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    finished_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        indexes = [models.Index(fields=["status", "-priority", "id"], name="job_queue_order")]
        constraints = [
            models.UniqueConstraint(
                fields=["recording"], condition=models.Q(kind=TRANSCRIBE), name="one_transcription_job"
            )
        ]

    def __str__(self) -> str:
        return f"{self.kind} job {self.pk}"

    @property
    def label(self) -> str:
        return str(JOB_KINDS[self.kind].label)

    @property
    def subject(self) -> str:
        return self.recording.title if self.recording else self.parameters.get("name", "")

    @property
    def fraction(self) -> float:
        return min(self.progress / self.total, 1.0) if self.total else 0.0
