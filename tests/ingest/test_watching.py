import pytest

from ingest import watching
from ingest.jobs.worker import Worker
from ingest.models import Access, Job, JobStatus, Recording
from tests.ingest.factories import build_segment
from tests.ingest.media import write_speech, write_vtt


@pytest.fixture
def inbox(archive, settings, tmp_path, monkeypatch):
    settings.WATCH_DIRECTORY, settings.WATCH_LANGUAGE = tmp_path / "inbox", "sw"
    monkeypatch.setattr(watching, "SETTLE_DURATION", 0)
    monkeypatch.setattr(watching, "_observations", {})
    return settings.WATCH_DIRECTORY


def scan_directory(count):
    for _ in range(count):
        watching.scan_watched_directory()


def run_jobs():
    with Worker() as worker:
        while job := worker.claim_job(Job.objects.all()):
            worker.run_job(job, lambda fraction: None)


def test_a_file_is_ingested_once_and_only_after_it_stops_growing(inbox, monkeypatch):
    for duration in (1, 2, 3):
        path = write_speech(inbox / "tape.wav", duration)
        scan_directory(1)
    with monkeypatch.context() as patch:
        patch.setattr(watching, "SETTLE_DURATION", 60)
        scan_directory(2)
    assert not Job.objects.exists()

    scan_directory(3)
    run_jobs()

    recording = Recording.objects.get()
    assert (recording.duration, recording.language, recording.access) == (3, "sw", Access.PRIVATE)
    assert (Job.objects.count(), path.is_file()) == (1, True)


def test_a_file_that_grows_while_it_is_queued_waits_again(inbox):
    write_speech(inbox / "tape.wav", 1)
    scan_directory(2)
    write_speech(inbox / "tape.wav", 2)

    run_jobs()
    assert not Recording.objects.exists()
    scan_directory(2)
    run_jobs()

    assert Recording.objects.get().duration == 2


def test_a_later_side_and_a_later_transcript_join_the_recording(inbox):
    write_speech(inbox / "K7_B.wav")
    scan_directory(2)
    run_jobs()
    write_speech(inbox / "K7_A.wav", seed=1)
    write_vtt(inbox / "K7_B.vtt", build_segment("mvua"))

    scan_directory(2)
    run_jobs()

    recording = Recording.objects.get()
    assert recording.passages.get().start == recording.masters.get(side_number=2).start > 2


def test_a_bad_file_fails_one_job_with_its_cause(inbox):
    inbox.mkdir()
    (inbox / "tape.mp3").touch()

    for _ in range(2):
        scan_directory(2)
        run_jobs()

    assert Job.objects.get().status == JobStatus.FAILED
    assert "tape.mp3: the file is empty" in Job.objects.get().error
