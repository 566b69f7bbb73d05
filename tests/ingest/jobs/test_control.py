import time

import pytest

from ingest.errors import ArchiveError
from ingest.jobs import control, job_queue
from ingest.jobs.kinds import ALIGN, JOB_KINDS, RECOGNITION_QUEUE, STORE_UPLOAD, TRANSCRIBE, JobKind
from ingest.jobs.worker import Worker
from ingest.models import AuditEntry, Job, JobPriority, JobStatus, TranscriptStatus
from tests.ingest.factories import create_recording

pytestmark = pytest.mark.usefixtures("archive")


def queue_decode(**options):
    return job_queue.enqueue_job(
        TRANSCRIBE, create_recording(transcript_status=TranscriptStatus.PENDING), **options
    )


def claim_job():
    return job_queue.claim_job(Job.objects.all(), "a", lambda worker_id: False)


def read_statuses(job):
    job = Job.objects.get(pk=job.pk)
    return job.status, job.recording.transcript_status


def test_jobs_are_claimed_by_priority_and_then_by_age():
    first, second, third = queue_decode(), queue_decode(), queue_decode()

    control.set_job_priority(third, JobPriority.HIGH, None)

    assert [claim_job(), claim_job(), claim_job()] == [third, first, second]


def test_a_paused_job_commits_nothing_and_resumes_from_its_state():
    queue_decode()
    job = claim_job()
    with job_queue.commit_chunk(job):
        job.state["position"] = 30

    control.pause_job(Job.objects.get(), None)
    with pytest.raises(job_queue.LeaseLostError), job_queue.commit_chunk(job):
        pass
    assert claim_job() is None
    control.resume_job(job, None)

    assert claim_job().state == {"position": 30}
    assert list(AuditEntry.objects.order_by("pk").values_list("action", flat=True)) == [
        "pause_job",
        "resume_job",
    ]


def test_cancel_and_retry_keep_the_recordings_status_in_step():
    job = queue_decode()
    with pytest.raises(ArchiveError, match="Queued"):
        control.retry_job(job, None)

    control.cancel_job(job, None)
    assert read_statuses(job) == (JobStatus.CANCELED, TranscriptStatus.NO_MODEL)
    control.retry_job(job, None)
    assert read_statuses(job) == (JobStatus.QUEUED, TranscriptStatus.PENDING)


def test_alignment_waits_for_the_decode_even_at_a_higher_priority():
    decode = queue_decode()
    alignment = job_queue.enqueue_job(ALIGN, decode.recording, priority=JobPriority.HIGH)

    running_job = claim_job()
    assert (running_job, claim_job()) == (decode, None)
    job_queue.finish_job(running_job)
    assert claim_job() == alignment


def test_an_estimate_includes_the_jobs_ahead_in_the_same_queue_only():
    running, last, following = queue_decode(), queue_decode(total=600), queue_decode(total=300, priority=1)
    upload = job_queue.enqueue_job(STORE_UPLOAD, total=50)
    assert control.estimate_remaining_seconds() == {}

    Job.objects.filter(pk=running.pk).update(status=JobStatus.RUNNING, progress=100, total=300, rate=10)
    Job.objects.create(kind=STORE_UPLOAD, status=JobStatus.SUCCEEDED, progress=5, rate=25)

    expected_seconds = {running.pk: 20, following.pk: 50, last.pk: 110, upload.pk: 2}
    assert control.estimate_remaining_seconds() == pytest.approx(expected_seconds)


def test_a_running_job_yields_to_one_of_higher_priority(monkeypatch):
    def report_until_stopped(context):
        queue_decode(priority=JobPriority.HIGH)
        for _ in range(1000):
            context.report_progress(0, 1)
            time.sleep(0.01)

    monkeypatch.setitem(JOB_KINDS, "endless", JobKind("Endless", "", RECOGNITION_QUEUE, is_preemptible=True))
    monkeypatch.setattr("ingest.jobs.worker.import_string", lambda path: report_until_stopped)
    monkeypatch.setattr("ingest.jobs.worker.HEARTBEAT_INTERVAL", 0.01)
    job = job_queue.enqueue_job("endless")

    with Worker() as worker:
        worker.run_job(worker.claim_job(Job.objects.all()), lambda fraction: None, Job.objects.all())

        job.refresh_from_db()
        assert (job.status, job.attempt_count) == (JobStatus.QUEUED, 0)
        assert worker.claim_job(Job.objects.all()).priority == JobPriority.HIGH
