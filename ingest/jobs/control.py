"""What staff do with jobs: retry, cancel, pause, resume and prioritize them, and estimate their ends."""

from collections import defaultdict

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from ingest.errors import ArchiveError
from ingest.jobs import job_queue
from ingest.jobs.kinds import JOB_KINDS
from ingest.models import Job, JobPriority, JobStatus, TranscriptStatus, User
from ingest.models.audit import record_action

# The statuses in which each action is allowed.
ACTION_STATUSES = {
    "retry": (JobStatus.FAILED, JobStatus.CANCELED),
    "pause": job_queue.ACTIVE_STATUSES,
    "resume": (JobStatus.PAUSED,),
    "cancel": (*job_queue.UNFINISHED_STATUSES, JobStatus.FAILED),
    "set_priority": job_queue.UNFINISHED_STATUSES,
}
RATE_SAMPLE_COUNT = 20  # Recent jobs of a kind from which its rate is estimated.


def list_job_actions(job: Job) -> list[str]:
    return [action for action, statuses in ACTION_STATUSES.items() if job.status in statuses]


@transaction.atomic
def retry_job(job: Job, user: User | None) -> None:
    _begin_action(job, "retry", "retry_job", user)
    job_queue.requeue_job(job)
    job.refresh_from_db()


@transaction.atomic
def pause_job(job: Job, user: User | None) -> None:
    """A running job stops at its next heartbeat, and commits nothing more."""
    _begin_action(job, "pause", "pause_job", user)
    job.status, job.lease_expires_at = JobStatus.PAUSED, None
    job.save(update_fields=["status", "lease_expires_at"])


@transaction.atomic
def resume_job(job: Job, user: User | None) -> None:
    _begin_action(job, "resume", "resume_job", user)
    job_queue.requeue_job(job)
    job.refresh_from_db()


@transaction.atomic
def cancel_job(job: Job, user: User | None) -> None:
    """What the job has committed stays, and a retry continues after it."""
    _begin_action(job, "cancel", "cancel_job", user)
    job.status, job.lease_expires_at, job.finished_at = JobStatus.CANCELED, None, timezone.now()
    job.save(update_fields=["status", "lease_expires_at", "finished_at"])
    old_statuses = (TranscriptStatus.PENDING, TranscriptStatus.FAILED)
    job_queue.change_transcript_status(job, old_statuses, TranscriptStatus.NO_MODEL)


STATUS_ACTIONS = {"retry": retry_job, "pause": pause_job, "resume": resume_job, "cancel": cancel_job}


@transaction.atomic
def set_job_priority(job: Job, priority: int, user: User | None) -> None:
    if priority not in JobPriority.values:
        raise ArchiveError(f"priority={priority!r} is not one of {JobPriority.values}")
    _begin_action(job, "set_priority", "set_job_priority", user, priority=int(priority))
    job.priority = priority
    job.save(update_fields=["priority"])


def estimate_remaining_seconds() -> dict[int, float]:
    """Return the seconds until each queued or running job ends, by its id.

    A job is left out until one of its kind has run long enough to have a rate.
    """
    active_jobs = Job.objects.filter(status__in=job_queue.ACTIVE_STATUSES, recording__deleted_at=None)
    rows = active_jobs.order_by(*job_queue.QUEUE_ORDER).values_list(
        "pk", "kind", "status", "progress", "total", "rate"
    )
    kind_rates = {kind: _estimate_rate(kind) for kind in {row[1] for row in rows}}
    queue_seconds: dict[str, float] = defaultdict(float)
    estimates = {}
    for pk, kind, status, progress, total, rate in sorted(rows, key=lambda row: row[2] != JobStatus.RUNNING):
        is_running, queue = status == JobStatus.RUNNING, JOB_KINDS[kind].queue
        if total and (rate := rate if is_running and rate else kind_rates[kind]):
            seconds = max(total - progress, 0.0) / rate
            queue_seconds[queue] += seconds
            estimates[pk] = seconds if is_running else queue_seconds[queue]
    return estimates


def _estimate_rate(kind: str) -> float:
    recent_jobs = Job.objects.filter(kind=kind, rate__gt=0, progress__gt=0).order_by("-pk")
    samples = recent_jobs.values_list("progress", "rate")[:RATE_SAMPLE_COUNT]
    seconds = sum(progress / rate for progress, rate in samples)
    return sum(progress for progress, _rate in samples) / seconds if seconds else 0.0


def _begin_action(job: Job, action: str, audit_action: str, user: User | None, **details: int) -> None:
    """Lock and reload the job, check that its status allows `action`, and audit it."""
    try:
        job.refresh_from_db(from_queryset=Job.objects.select_for_update())
    except Job.DoesNotExist:
        raise ArchiveError(_("This job no longer exists.")) from None
    if action not in list_job_actions(job):
        message = _("This is not possible for a job with the status “%(status)s”.")
        raise ArchiveError(message % {"status": job.get_status_display()})
    record_action(user, audit_action, job.recording, kind=job.kind, **details)
