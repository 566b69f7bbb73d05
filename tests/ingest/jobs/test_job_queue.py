from datetime import timedelta

import pytest
from django.utils import timezone

from ingest.jobs import job_queue
from ingest.models import Job, JobStatus, TranscriptStatus
from ingest.transcription import queue_transcription
from tests.ingest.factories import create_recording


@pytest.fixture(autouse=True)
def recording(archive):
    recording = create_recording(transcript_status=TranscriptStatus.PENDING)
    queue_transcription(recording)
    return recording


def claim_job(worker_id, exited_ids=()):
    return job_queue.claim_job(Job.objects.all(), worker_id, lambda other_id: other_id in exited_ids)


def expire_lease():
    Job.objects.update(lease_expires_at=timezone.now() - timedelta(seconds=1))


def test_a_leased_job_is_taken_over_only_when_its_lease_expires_or_its_worker_exits():
    assert claim_job("a").worker_id == "a"
    assert claim_job("b") is None
    assert claim_job("b", exited_ids={"a"}).worker_id == "b"
    expire_lease()
    assert claim_job("c").worker_id == "c"


def test_renewing_a_lease_keeps_other_workers_out():
    job = claim_job("a")
    expire_lease()

    assert job_queue.renew_lease(job)
    assert claim_job("b") is None


def test_a_worker_that_lost_its_lease_cannot_commit_or_fail_the_job():
    stale_job = claim_job("a")
    expire_lease()
    claim_job("b")

    with pytest.raises(job_queue.LeaseLostError), job_queue.commit_chunk(stale_job):
        pass
    job_queue.fail_job(stale_job, "late", may_retry=False)

    assert Job.objects.get().status == JobStatus.RUNNING


def test_a_job_that_keeps_killing_workers_fails_without_blocking_the_queue(recording):
    for _ in range(job_queue.MAX_ATTEMPTS):
        assert claim_job("a", exited_ids={"a"}).recording == recording
    next_recording = create_recording(transcript_status=TranscriptStatus.PENDING)
    queue_transcription(next_recording)

    assert claim_job("a", exited_ids={"a"}).recording == next_recording
    recording.refresh_from_db()
    assert recording.transcript_status == TranscriptStatus.FAILED


def test_attempts_that_commit_a_chunk_or_stop_cleanly_are_not_counted():
    for _ in range(2 * job_queue.MAX_ATTEMPTS):
        with job_queue.commit_chunk(claim_job("a", exited_ids={"a"})):
            pass
    for _ in range(2 * job_queue.MAX_ATTEMPTS):
        job_queue.release_jobs("a")
        assert claim_job("a") is not None


def test_a_retry_waits_for_its_delay():
    job_queue.fail_job(claim_job("a"), "disk error", may_retry=True)

    assert claim_job("a") is None
    Job.objects.update(available_at=timezone.now())
    assert claim_job("a").attempt_count == 2
