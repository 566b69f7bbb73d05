import datetime
import errno
import hashlib

import pytest

from ingest import pipeline
from ingest.administration.publishing import set_access
from ingest.audio import storage
from ingest.discovery import Source, SourceGroup
from ingest.errors import ArchiveError
from ingest.models import Access, Job, Recording, TranscriptStatus
from ingest.pipeline import IngestOptions, ingest_source
from ingest.transcripts.passages import append_passages, load_transcript
from tests.ingest.factories import build_segment
from tests.ingest.media import convert_audio, list_media_files, write_speech, write_transcribed_speech

pytestmark = pytest.mark.usefixtures("archive", "tiny_model")
SOMALI = IngestOptions(language="so")


@pytest.fixture
def source(tmp_path):
    return Source(write_speech(tmp_path / "Warka 1977.WAV"))


def test_the_master_is_a_byte_for_byte_copy_with_its_checksum(source):
    content = source.path.read_bytes()

    recording = ingest_source(source, SOMALI).recording

    master = recording.masters.get()
    assert master.checksum == hashlib.sha256(content).hexdigest()
    assert storage.get_master_path(master.checksum, master.original_name).read_bytes() == content
    assert source.path.read_bytes() == content
    assert (recording.title, recording.duration, recording.access) == ("Warka 1977", 2.0, Access.PRIVATE)


def test_the_same_bytes_give_one_recording_that_a_later_run_publishes(archive, source, tmp_path):
    first = ingest_source(source, SOMALI)
    copy = Source(write_speech(tmp_path / "copy.wav"))

    second = ingest_source(copy, IngestOptions(publish=True))
    third = ingest_source(copy, SOMALI)

    assert (first.is_new, second.is_new) == (True, False)
    assert list(Recording.objects.all()) == [first.recording]
    assert (third.recording.title, third.recording.access) == ("Warka 1977", Access.PUBLIC)
    assert (len(list_media_files(archive)), Job.objects.count()) == (3, 1)


def test_ingesting_again_restores_an_altered_master(source):
    master = ingest_source(source, SOMALI).recording.masters.get()
    master_path = storage.get_master_path(master.checksum, master.original_name)
    master_path.write_bytes(bytes(master.byte_count))

    outcome = ingest_source(source, SOMALI)

    assert master_path.read_bytes() == source.path.read_bytes()
    assert "restored" in outcome.notices[0]


def test_a_transcript_supplied_later_replaces_the_job_and_gets_roots(source):
    ingest_source(source, SOMALI)
    write_transcribed_speech(source.path, "Birlab, roob")

    recording = ingest_source(Source(source.path, (source.path.with_suffix(".vtt"),)), SOMALI).recording

    (segment,) = load_transcript(recording)
    assert [(word.text, word.roots) for word in segment.words] == [
        ("Birlab,", ("bir", "lab")),
        ("roob", ("roob",)),
    ]
    assert (segment.language, recording.transcript_status) == ("so", TranscriptStatus.IMPORTED)
    assert not Job.objects.exists()


def test_correcting_the_language_discards_machine_output(source):
    recording = ingest_source(source, SOMALI).recording
    append_passages(recording, [build_segment("roob")])

    recording = ingest_source(source, IngestOptions(language="sw")).recording

    assert (recording.language, recording.transcript_status) == ("sw", TranscriptStatus.NO_MODEL)
    assert (recording.passages.count(), Job.objects.count()) == (0, 0)


def test_a_truncated_file_has_its_decoded_duration_and_a_notice(tmp_path):
    path = convert_audio(write_speech(tmp_path / "whole.wav", 10), tmp_path / "cut.mp3", "libmp3lame")
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 5])

    outcome = ingest_source(Source(path), SOMALI)

    assert outcome.recording.duration == pytest.approx(1.9, abs=0.1)
    assert "truncation (the header declares 10.0 s)" in outcome.notices[0]


@pytest.mark.parametrize("error", [OSError(errno.ENOSPC, "No space left on device"), KeyboardInterrupt()])
@pytest.mark.parametrize("target", ["shutil.copyfile", "ingest.pipeline.queue_transcription"])
def test_a_failure_while_storing_leaves_nothing(archive, source, monkeypatch, target, error):
    def raise_error(*arguments):
        raise error

    monkeypatch.setattr(target, raise_error)

    with pytest.raises(type(error)):
        ingest_source(source, SOMALI)

    assert not Recording.objects.exists()
    assert list_media_files(archive) == []


def test_a_source_that_grows_during_ingest_is_refused(archive, source, monkeypatch):
    inspection = pipeline.inspect_group(SourceGroup("tape", (source,)))
    monkeypatch.setattr(pipeline, "inspect_group", lambda group: inspection)
    write_speech(source.path, duration=3)

    with pytest.raises(ArchiveError, match="changed while it was read"):
        ingest_source(source, SOMALI)

    assert list_media_files(archive) == []


def test_the_staging_files_of_a_killed_process_are_removed(archive, source):
    abandoned_path = write_speech(archive / "media" / "staging" / "zz" / "master")

    ingest_source(source, SOMALI)

    assert not abandoned_path.exists()


@pytest.mark.parametrize("access", [Access.PRIVATE, Access.CATALOG_ONLY, Access.EMBARGOED])
def test_ingesting_a_file_again_does_not_lift_a_restriction(source, access):
    options = IngestOptions(language="so", publish=True)
    set_access([ingest_source(source, options).recording], access, embargo_until=datetime.date.max)

    outcome = ingest_source(source, options)

    assert Recording.objects.get().access == access
    assert "raadi publish" in outcome.notices[-1]
