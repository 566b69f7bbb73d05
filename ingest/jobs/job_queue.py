"""The job queue: the state transitions that workers make, each in one transaction."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone

from ingest.jobs.kinds import JOB_KINDS, TRANSCRIBE
from ingest.models import Job, JobPriority, JobStatus, Recording, TranscriptStatus, User

LEASE_DURATION = timedelta(seconds=60)
RETRY_DELAY = timedelta(seconds=2)  # Doubles with each attempt.
MAX_ATTEMPTS = 3
ACTIVE_STATUSES = (JobStatus.QUEUED, JobStatus.RUNNING)
UNFINISHED_STATUSES = (*ACTIVE_STATUSES, JobStatus.PAUSED)
QUEUE_ORDER = ("-priority", "pk")
UNTRANSCRIBED_STATUSES = (TranscriptStatus.NO_MODEL, TranscriptStatus.FAILED, TranscriptStatus.NO_SPEECH)


class LeaseLostError(Exception):
    """The job was stopped or another worker claimed it, so this worker must write nothing more."""


def enqueue_job(
    kind: str,
    recording: Recording | None = None,
    parameters: dict[str, Any] | None = None,
    *,
    priority: int = JobPriority.NORMAL,
    total: float = 0.0,
    user: User | None = None,
) -> Job:
    """`total` is the amount of work, from which the time that a queued job needs is estimated."""
    if kind not in JOB_KINDS:
        raise ValueError(f"kind={kind!r} is not one of {', '.join(JOB_KINDS)}")
    return Job.objects.create(
        kind=kind, recording=recording, parameters=parameters or {}, priority=priority, total=total, user=user
    )


@transaction.atomic
def requeue_job(job: Job) -> None:
    """Queue a job that is not running. It resumes from its stored state."""
    Job.objects.filter(pk=job.pk).exclude(status=JobStatus.RUNNING).update(
        status=JobStatus.QUEUED, attempt_count=0, available_at=timezone.now(), error="", finished_at=None
    )
    change_transcript_status(job, UNTRANSCRIBED_STATUSES, TranscriptStatus.PENDING)


@transaction.atomic
def requeue_failed_jobs() -> None:
    """Retry transcriptions, whose usual causes of failure pass: a missing download, an unplugged disk."""
    for job in Job.objects.filter(kind=TRANSCRIBE, status=JobStatus.FAILED):
        requeue_job(job)


def filter_runnable_jobs(jobs: QuerySet[Job]) -> QuerySet[Job]:
    """Exclude the jobs of deleted recordings, and those that wait for another job."""
    for name, kind in JOB_KINDS.items():
        if kind.prerequisite_kind:
            prerequisites = Job.objects.filter(
                recording=OuterRef("recording"),
                kind=kind.prerequisite_kind,
                status__in=(*UNFINISHED_STATUSES, JobStatus.FAILED),
            )
            jobs = jobs.filter(~Q(kind=name) | ~Exists(prerequisites))
    return jobs.filter(recording__deleted_at=None)


def filter_due_jobs(jobs: QuerySet[Job]) -> QuerySet[Job]:
    return filter_runnable_jobs(jobs.filter(status=JobStatus.QUEUED, available_at__lte=timezone.now()))


def claim_job(jobs: QuerySet[Job], worker_id: str, has_exited: Callable[[str], bool]) -> Job | None:
    """Lease the first of `jobs` that is abandoned or due. `has_exited` tells whether a worker is dead."""
    now = timezone.now()
    abandoned_jobs = [
        job
        for job in jobs.filter(status=JobStatus.RUNNING).order_by(*QUEUE_ORDER)
        if (job.lease_expires_at and job.lease_expires_at < now) or has_exited(job.worker_id)
    ]
    for job in (*abandoned_jobs, *filter_due_jobs(jobs).order_by(*QUEUE_ORDER)[:10]):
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
    """Extend the lease and store the progress. Return False if the lease is lost."""
    expiry = timezone.now() + LEASE_DURATION
    return bool(_filter_leased_job(job).update(lease_expires_at=expiry, **_get_progress_values(job)))


@contextmanager
def commit_chunk(job: Job) -> Iterator[None]:
    """Open a transaction for part of the job's output, which also stores `job.state`.

    Raise LeaseLostError unless the job is still leased.
    """
    with transaction.atomic():
        if not renew_lease(job):
            raise LeaseLostError(f"job {job.pk} is no longer leased to worker {job.worker_id}")
        yield
        # Only consecutive attempts without progress count, so power cuts cannot fail a long recording.
        _filter_leased_job(job).update(attempt_count=1, state=job.state)
    job.attempt_count = 1


def finish_job(job: Job, result: str = "") -> None:
    job.progress = job.total
    _filter_leased_job(job).update(
        status=JobStatus.SUCCEEDED,
        lease_expires_at=None,
        finished_at=timezone.now(),
        error="",
        result=_escape_surrogates(result),
        **_get_progress_values(job),
    )


@transaction.atomic
def fail_job(job: Job, error: str, *, may_retry: bool) -> None:
    """Queue the job for a later attempt if it has one left; otherwise mark it and its recording failed."""
    is_final = not may_retry or job.attempt_count >= MAX_ATTEMPTS
    was_leased = _filter_leased_job(job).update(
        status=JobStatus.FAILED if is_final else JobStatus.QUEUED,
        available_at=timezone.now() + RETRY_DELAY * 2 ** (job.attempt_count - 1),
        lease_expires_at=None,
        finished_at=timezone.now() if is_final else None,
        error=_escape_surrogates(error),
        result=_escape_surrogates(job.result),
    )
    if was_leased and is_final:
        change_transcript_status(job, (TranscriptStatus.PENDING,), TranscriptStatus.FAILED)


def release_jobs(worker_id: str) -> None:
    """Return a worker's job to the queue, without counting the attempt."""
    Job.objects.filter(status=JobStatus.RUNNING, worker_id=worker_id).update(
        status=JobStatus.QUEUED, lease_expires_at=None, attempt_count=F("attempt_count") - 1
    )


def change_transcript_status(job: Job, old_statuses: tuple[str, ...], new_status: str) -> None:
    """A recording that has its transcript keeps its status while it is decoded again."""
    if job.kind == TRANSCRIBE and job.recording_id:
        recordings = Recording.objects.filter(pk=job.recording_id, transcript_status__in=old_statuses)
        recordings.update(transcript_status=new_status)


def _get_progress_values(job: Job) -> dict[str, float]:
    return {"progress": job.progress, "total": job.total, "rate": job.rate}


def _escape_surrogates(message: str) -> str:
    """A message may name a file whose name is not UTF-8, which a database column cannot store."""
    return message.encode("utf-8", "backslashreplace").decode("utf-8")


def _filter_leased_job(job: Job) -> QuerySet[Job]:
    return Job.objects.filter(pk=job.pk, status=JobStatus.RUNNING, worker_id=job.worker_id)
