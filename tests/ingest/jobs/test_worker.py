import time
from datetime import timedelta

import numpy as np
import pytest

from asr.errors import ModelError
from asr.recognizer import Recognizer
from ingest.discovery import Source
from ingest.jobs import job_queue
from ingest.jobs.worker import Worker, has_worker_exited
from ingest.models import Job, JobStatus, TranscriptStatus
from ingest.pipeline import IngestOptions, ingest_source
from ingest.transcripts.passages import load_transcript
from tests.ingest.media import write_speech, write_wav

pytestmark = pytest.mark.usefixtures("archive", "tiny_model")


def queue_file(path):
    return ingest_source(Source(path), IngestOptions(language="so")).recording.jobs.get()


def complete_job(job, on_progress=lambda seconds: None):
    with Worker() as worker:
        return worker.complete_job(job.pk, on_progress)


def test_a_job_stores_words_and_posteriors(tmp_path):
    job = complete_job(queue_file(write_speech(tmp_path / "a.wav", 5)))

    (segment,) = load_transcript(job.recording, include_hypotheses=True)
    assert (job.status, job.progress) == (JobStatus.SUCCEEDED, 5.0)
    assert (job.recording.transcript_status, job.recording.model_name) == (TranscriptStatus.MACHINE, "tiny")
    assert segment.words and segment.roots and segment.posteriors.frames


def test_silence_is_reported_as_no_speech(tmp_path):
    job = complete_job(queue_file(write_wav(tmp_path / "a.wav", np.zeros(32000))))

    assert job.recording.transcript_status == TranscriptStatus.NO_SPEECH


def test_an_unexpected_error_is_retried_a_bounded_number_of_times(tmp_path, monkeypatch):
    attempts = []

    def raise_error(*arguments, **options):
        attempts.append(1)
        raise RuntimeError("out of memory")

    monkeypatch.setattr(Recognizer, "transcribe_file", raise_error)
    monkeypatch.setattr(job_queue, "RETRY_DELAY", timedelta(0))

    job = complete_job(queue_file(write_speech(tmp_path / "a.wav")))

    assert len(attempts) == job_queue.MAX_ATTEMPTS
    assert (job.status, job.error) == (JobStatus.FAILED, "RuntimeError: out of memory")


def test_a_batch_attempts_a_failing_model_download_once(tmp_path, monkeypatch):
    attempts = []

    def raise_error(language_code):
        attempts.append(language_code)
        raise ModelError("Cannot download")

    monkeypatch.setattr("asr.recognizer.load_recognizer", raise_error)
    queued_jobs = [queue_file(write_speech(tmp_path / f"{seed}.wav", seed=seed)) for seed in range(2)]

    with Worker() as worker:
        errors = [worker.complete_job(job.pk, lambda seconds: None).error for job in queued_jobs]

    assert (attempts, errors) == (["so"], ["Cannot download"] * 2)


def test_the_heartbeat_renews_the_lease_while_the_decoder_is_busy(tmp_path, monkeypatch):
    monkeypatch.setattr("ingest.jobs.worker.HEARTBEAT_INTERVAL", 0.01)
    expiries = set()

    def watch_lease(*arguments, **options):
        deadline = time.monotonic() + 10
        while len(expiries) < 3 and time.monotonic() < deadline:
            expiries.add(Job.objects.get().lease_expires_at)
        return []

    monkeypatch.setattr(Recognizer, "transcribe_file", watch_lease)

    complete_job(queue_file(write_speech(tmp_path / "a.wav")))

    assert len(expiries) == 3


def test_only_a_local_worker_without_its_lock_counts_as_exited():
    with Worker() as worker:
        assert not has_worker_exited(worker.worker_id)

    assert has_worker_exited(worker.worker_id)
    assert not has_worker_exited("another-host-0123")
