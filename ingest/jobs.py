"""The job queue: every state transition of a job, each in one transaction."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from ingest.models import Job, JobStatus, Recording, TranscriptStatus

LEASE_DURATION = timedelta(seconds=60)
RETRY_DELAY = timedelta(seconds=2)  # Doubles with each attempt.
MAX_ATTEMPTS = 3
UNFINISHED_STATUSES = (JobStatus.QUEUED, JobStatus.RUNNING)


class LeaseLostError(Exception):
    """The job was deleted or another worker claimed it, so this worker must write nothing more."""


@transaction.atomic
def enqueue_job(recording: Recording) -> None:
    """Queue the recording's transcription, unless it is already queued or running."""
    if not recording.jobs.filter(status__in=UNFINISHED_STATUSES).exists():
        values = {"status": JobStatus.QUEUED, "attempt_count": 0, "available_at": timezone.now(), "error": ""}
        Job.objects.update_or_create(recording=recording, defaults=values)
    recording.transcript_status = TranscriptStatus.PENDING
    recording.save(update_fields=["transcript_status"])


@transaction.atomic
def requeue_failed_jobs() -> None:
    for recording in Recording.objects.filter(jobs__status=JobStatus.FAILED):
        enqueue_job(recording)


def claim_job(jobs: QuerySet[Job], worker_id: str, has_exited: Callable[[str], bool]) -> Job | None:
    """Lease the oldest of `jobs` that is abandoned or due. `has_exited` tells whether a worker is dead."""
    now = timezone.now()
    abandoned_jobs = [
        job
        for job in jobs.filter(status=JobStatus.RUNNING).order_by("pk")
        if (job.lease_expires_at and job.lease_expires_at < now) or has_exited(job.worker_id)
    ]
    due_jobs = jobs.filter(status=JobStatus.QUEUED, available_at__lte=now).order_by("pk")[:10]
    for job in (*abandoned_jobs, *due_jobs):
        with transaction.atomic():
            # Compare and swap: the update matches no row if another worker changed the job meanwhile.
            unchanged_job = Job.objects.filter(
                pk=job.pk,
                status=job.status,
                lease_expires_at=job.lease_expires_at,
                attempt_count=job.attempt_count,
            )
            if not unchanged_job.update(
                status=JobStatus.RUNNING,
                worker_id=worker_id,
                lease_expires_at=now + LEASE_DURATION,
                attempt_count=F("attempt_count") + 1,
            ):
                continue
            job.refresh_from_db()
            if job.attempt_count <= MAX_ATTEMPTS:
                return job
            fail_job(
                job, f"the worker process ended {MAX_ATTEMPTS} times at the same position", may_retry=False
            )
    return None


def renew_lease(job: Job) -> bool:
    """Extend the lease and store `job.progress`. Return False if the lease is lost."""
    expiry = timezone.now() + LEASE_DURATION
    return bool(_filter_leased_job(job).update(lease_expires_at=expiry, progress=job.progress))


@contextmanager
def commit_chunk(job: Job) -> Iterator[None]:
    """Open a transaction for part of the job's output. Raise LeaseLostError unless it is still leased."""
    with transaction.atomic():
        if not renew_lease(job):
            raise LeaseLostError(f"job {job.pk} is no longer leased to worker {job.worker_id}")
        yield
        # Only consecutive attempts without progress count, so power cuts cannot fail a long recording.
        _filter_leased_job(job).update(attempt_count=1)
    job.attempt_count = 1


def finish_job(job: Job) -> None:
    _filter_leased_job(job).update(status=JobStatus.SUCCEEDED, lease_expires_at=None, error="")


@transaction.atomic
def fail_job(job: Job, error: str, *, may_retry: bool) -> None:
    """Queue the job for a later attempt if it has one left; otherwise mark it and its recording failed."""
    is_final = not may_retry or job.attempt_count >= MAX_ATTEMPTS
    was_leased = _filter_leased_job(job).update(
        status=JobStatus.FAILED if is_final else JobStatus.QUEUED,
        available_at=timezone.now() + RETRY_DELAY * 2 ** (job.attempt_count - 1),
        lease_expires_at=None,
        error=error,
    )
    if was_leased and is_final:
        Recording.objects.filter(pk=job.recording_id).update(transcript_status=TranscriptStatus.FAILED)


def release_jobs(worker_id: str) -> None:
    """Return the jobs of a worker that is stopping to the queue, without counting the attempt."""
    Job.objects.filter(status=JobStatus.RUNNING, worker_id=worker_id).update(
        status=JobStatus.QUEUED, lease_expires_at=None, attempt_count=F("attempt_count") - 1
    )


def _filter_leased_job(job: Job) -> QuerySet[Job]:
    return Job.objects.filter(pk=job.pk, status=JobStatus.RUNNING, worker_id=job.worker_id)
