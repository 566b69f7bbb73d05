import pytest
from django.urls import reverse

from asr.detection.detector import OTHER
from ingest.access import OPERATOR
from ingest.description.cataloging import apply_metadata, create_recordings
from ingest.description.metadata import Metadata
from ingest.discovery import Source, SourceGroup
from ingest.jobs.worker import Worker, update_index
from ingest.models import Collection, JobStatus, Recording
from ingest.pipeline import IngestOptions, ingest_group, ingest_source
from ingest.retrieval.searching import search_archive
from ingest.review.vocabulary import save_vocabulary_entry
from ingest.transcription import decode_again
from search.request import SearchRequest
from tests.asr.detection.mixed_program import install_models, write_program

pytestmark = pytest.mark.usefixtures("archive", "engine")


@pytest.fixture
def engine(tiny_model, monkeypatch):
    return install_models(monkeypatch)


@pytest.fixture
def program_path(tmp_path):
    return write_program(tmp_path / "program.wav", ("fr", 16), (OTHER, 12), ("ar", 3))


def finish_jobs(recording):
    with Worker() as worker:
        for job in recording.jobs.filter(status=JobStatus.QUEUED):
            assert worker.complete_job(job.pk, lambda fraction: None).error == ""
    return Recording.objects.get(pk=recording.pk)


def ingest_program(path, **options):
    return finish_jobs(ingest_source(Source(path), IngestOptions(**options)).recording)


def list_passage_languages(recording):
    return set(recording.passages.values_list("language", flat=True))


def test_a_mixed_program_is_described_and_found_by_its_languages(program_path, engine):
    save_vocabulary_entry("fr", "Tadjourah")
    recording = ingest_program(program_path)
    update_index()

    assert (recording.language, recording.other_languages) == ("fr", ["so"])
    assert list_passage_languages(recording) == {"fr", "so", "ar"}
    assert engine.requests[0][:2] == ("fr", ("Tadjourah",))
    assert "whisper" in recording.model_name
    for query in ("journaux", "اخبار"):
        assert search_archive(SearchRequest(query), OPERATOR).count == 1


def test_decoding_or_ingesting_again_keeps_detecting(program_path):
    recording = ingest_program(program_path)
    decode_again([recording], None)
    finish_jobs(recording)

    assert list_passage_languages(ingest_program(program_path)) == {"fr", "so", "ar"}


def test_a_language_that_is_given_later_replaces_the_detected_ones(program_path):
    ingest_program(program_path)
    recording = ingest_program(program_path, language="fr")

    assert list_passage_languages(recording) == {"fr"} and not recording.detects_language


def test_confirming_the_only_detected_language_decodes_nothing(tmp_path):
    path = write_program(tmp_path / "tape.wav", (OTHER, 5))
    passage_ids = list(ingest_program(path).passages.values_list("pk"))
    recording = ingest_program(path, language="so")

    assert list(recording.passages.values_list("pk")) == passage_ids and not recording.detects_language


def test_detection_can_be_turned_on_again(program_path):
    recording = ingest_program(program_path, language="so")
    apply_metadata(recording, Metadata(language="und"), None)

    assert finish_jobs(recording).language == "fr"


@pytest.mark.parametrize(("language", "expected"), [(None, {"aa"}), ("so", {"so"})])
def test_a_collections_language_wins_unless_the_recording_has_one(
    program_path, librarian_client, language, expected
):
    librarian_client.post(
        reverse("staff:heading_new", args=["collection"]), {"name": "Qafar", "language": "aa"}
    )
    assert Collection.objects.get().language == "aa"

    assert (
        list_passage_languages(ingest_program(program_path, collection="Qafar", language=language))
        == expected
    )


@pytest.mark.parametrize(("language", "expected"), [(None, {"fr", "so", "ar"}), ("so", {"so"})])
def test_a_catalog_record_is_detected_unless_it_states_a_language(program_path, language, expected):
    (recording,) = create_recordings([Metadata(title="Tape", language=language)], None)
    ingest_group(SourceGroup("tape", (Source(program_path),)), IngestOptions(), recording=recording)

    assert list_passage_languages(finish_jobs(recording)) == expected


def test_speech_of_an_uncertain_language_is_queued_for_review(tmp_path, engine, librarian_client):
    ingest_program(write_program(tmp_path / "certain.wav", ("fr", 3)))
    assert "Language uncertain" not in librarian_client.get(reverse("staff:review")).text

    engine.detect_languages = lambda encoding: {"fr": 0.3, "ar": 0.0}
    ingest_program(write_program(tmp_path / "doubtful.wav", ("fr", 4)))

    page = librarian_client.get(reverse("staff:review")).text
    assert page.index("doubtful") < page.index("Language uncertain") < page.index("<bdi>certain")
