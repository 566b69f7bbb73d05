"""Recordings of several files: naming, ordering, and adding a side later."""

import numpy as np
import pytest

from asr.audio import read_waveform
from ingest.administration.deletion import delete_recordings
from ingest.audio.audio_stream import build_audio_stream
from ingest.batch import Batch
from ingest.description.cataloging import create_recordings
from ingest.description.metadata import Metadata
from ingest.discovery import discover_sources
from ingest.jobs.worker import Worker
from ingest.models import Access, Job, PassageState, Recording, TranscriptStatus, User
from ingest.pipeline import IngestOptions
from ingest.reporting import Reporter
from ingest.sides import Side, parse_side
from ingest.transcription import decode_again
from ingest.transcripts.corrections import SegmentEdit, save_correction
from ingest.transcripts.passages import load_complete_transcript, load_transcript
from ingest.transcripts.redactions import add_redaction
from tests.ingest.factories import build_segment
from tests.ingest.media import list_media_files, write_speech, write_transcribed_speech, write_vtt

pytestmark = pytest.mark.usefixtures("tiny_model")


def store_paths(*paths, recording=None, **options):
    reporter = Reporter()
    recordings = Batch(paths, IngestOptions(language="so", **options), reporter, (), recording).store_groups()
    assert reporter.errors == []
    return recordings


def run_jobs(on_progress=lambda fraction: None):
    with Worker() as worker:
        for pk in Job.objects.order_by("pk").values_list("pk", flat=True):
            assert worker.complete_job(pk, on_progress).error == ""


def list_spans(recording):
    return [(segment.text, round(segment.start, 2)) for segment in load_complete_transcript(recording)]


@pytest.mark.parametrize(
    ("stem", "expected_side"),
    [
        ("K7-0412_A", Side("K7-0412", 1, False)),
        ("K7-0412B", Side("K7-0412", 2, False)),
        ("k7 0412 - b", Side("k7 0412", 2, False)),
        ("Gabay side 2", Side("Gabay", 2, True)),
        ("Gabay (Face B)", Side("Gabay", 2, True)),
        ("GabaySideA", Side("Gabay", 1, True)),
        ("tape12_side_01", Side("tape12", 1, True)),
        ("شريط 4 الوجه ب", Side("شريط 4", 2, True)),
        ("Side A", Side("", 1, True)),
        *(
            (stem, None)
            for stem in ("speaker_A", "a", "Warka_2", "Sheeko part 2", "Seaside 1", "faced", "3f2a")
        ),
    ],
)
def test_a_side_is_read_from_a_name_only_where_it_is_unambiguous(stem, expected_side):
    assert parse_side(stem) == expected_side


@pytest.mark.parametrize(
    "expected_groups",
    [
        [["K7_A.wav", "k7_B.WAV"], ["K8_A.wav"]],
        [["T side 2.wav", "T side 10.wav"]],
        [["1977_A.wav"], ["1977_B.wav"], ["1977_C.wav"]],
        [["K7_A.mp3", "K7_B.mp3"], ["K7_A.wav", "K7_B.wav"]],
        [["K7 side A.wav"], ["K7_A.wav"]],
        [["x/K7_A.wav"], ["y/K7_B.wav"]],
    ],
    ids=["sides", "numeric order", "three letters", "two formats", "repeated side", "two directories"],
)
def test_files_are_grouped_into_recordings(tmp_path, expected_groups):
    for name in (name for group in expected_groups for name in group):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()

    groups = discover_sources([tmp_path], tmp_path / "home").groups

    names = [[source.path.relative_to(tmp_path).as_posix() for source in group.sources] for group in groups]
    assert names == expected_groups


def test_a_supplied_side_and_a_decoded_side_share_one_timeline(archive, tmp_path):
    write_speech(tmp_path / "in" / "K7_A.wav", 3)
    write_transcribed_speech(tmp_path / "in" / "K7_B.wav", "kalluun", seed=1)

    (recording,) = store_paths(tmp_path / "in")
    run_jobs()

    recording.refresh_from_db()
    second_start = recording.masters.last().start
    decoded, supplied = load_transcript(recording)
    assert (recording.title, recording.transcript_status) == ("K7", TranscriptStatus.MACHINE)
    assert second_start == pytest.approx(3.05, abs=0.05)
    assert recording.duration == second_start + 2
    assert decoded.words and decoded.end <= 3
    assert (supplied.text, supplied.words[0].start) == ("kalluun", second_start)


def test_a_transcript_of_the_whole_tape_covers_both_sides(archive, tmp_path):
    write_speech(tmp_path / "in" / "K7_A.wav")
    write_speech(tmp_path / "in" / "K7_B.wav", seed=1)
    write_vtt(tmp_path / "in" / "K7.vtt", build_segment("roob"), build_segment("bad", 3.0))

    (recording,) = store_paths(tmp_path / "in")

    assert (list_spans(recording), Job.objects.count()) == ([("roob", 0), ("bad", 3)], 0)


def test_an_earlier_side_moves_passages_corrections_and_redactions_with_their_audio(archive, tmp_path):
    second_path = write_speech(tmp_path / "K7_B.wav", 6)
    write_vtt(tmp_path / "K7_B.vtt", build_segment("roob"), build_segment("sir", 4.0))
    (recording,) = store_paths(second_path)
    user = User.objects.create(username="librarian")
    save_correction(
        recording, [recording.passages.get(text="roob").pk], [SegmentEdit(0, 0.5, "rooble")], user
    )
    add_redaction(recording, 4.0, 5.0, "", user)

    (recording,) = store_paths(write_transcribed_speech(tmp_path / "K7_A.wav", "bad", seed=1))
    store_paths(second_path)

    offset = recording.masters.get(original_name="K7_B.wav").start
    assert (Recording.objects.count(), recording.title, round(offset)) == (1, "K7", 2)
    assert list_spans(recording) == [("bad", 0), ("rooble", round(offset, 2)), ("sir", round(offset + 4, 2))]
    assert [segment.text for segment in load_transcript(recording)] == ["bad", "rooble"]
    stream = build_audio_stream(recording)
    (tmp_path / "stream.mp3").write_bytes(stream.read_bytes(0, stream.size))
    magnitudes = np.abs(read_waveform(tmp_path / "stream.mp3")[round(offset * 16000) :])
    assert magnitudes[4 * 16000 : 5 * 16000].max() < 0.001 < magnitudes[2 * 16000 : 3 * 16000].max()


def test_a_side_inserted_during_a_decode_misplaces_nothing(archive, tmp_path, monkeypatch):
    monkeypatch.setattr("ingest.decoding.CHUNK_DURATION", 1.0)
    (recording,) = store_paths(write_speech(tmp_path / "K7_B.wav", 25))
    first_path = write_speech(tmp_path / "K7_A.wav", 5, seed=1)

    def insert_side(fraction):
        if recording.passages.exists() and recording.masters.count() == 1:
            store_paths(first_path)

    run_jobs(insert_side)
    spans = list_spans(recording)
    decode_again([recording], None)
    run_jobs()

    assert recording.masters.count() == 2
    assert len(spans) > 3
    assert spans == list_spans(recording)


def test_decoding_again_keeps_old_words_until_replaced_and_never_a_correction(archive, tmp_path):
    (recording,) = store_paths(write_speech(tmp_path / "tape.wav", 25))
    run_jobs()
    first = recording.passages.earliest("start")
    user = User.objects.create(username="librarian")
    save_correction(recording, [first.pk], [SegmentEdit(first.start, first.end, "rooble")], user)
    spans, output = list_spans(recording), recording.passages.filter(state=PassageState.OUTPUT)
    old_ids = set(output.values_list("pk", flat=True))

    assert decode_again([recording], user) == 1
    assert (list_spans(recording), Recording.objects.get().transcript_status) == (spans, "machine")
    run_jobs()

    assert (list_spans(recording), spans[0][0]) == (spans, "rooble")
    assert old_ids and not output.filter(pk__in=old_ids).exists()


def test_audio_joins_its_catalog_record_without_becoming_public(archive, tmp_path):
    (record,) = create_recordings([Metadata(identifier="K7-0412", title="Gabay")], None)
    Recording.objects.update(access=Access.PUBLIC)

    for seed, name in enumerate(["k7-0412_B.wav", "other/K7-0412_A.wav"]):
        (recording,) = store_paths(write_transcribed_speech(tmp_path / name, seed=seed))

    assert (recording, recording.title, recording.access) == (record, "Gabay", Access.CATALOG_ONLY)
    assert [master.side_number for master in recording.masters.all()] == [1, 2]
    assert recording.transcript_status == TranscriptStatus.IMPORTED


def test_sides_of_the_same_name_from_another_directory_stay_apart(archive, tmp_path):
    store_paths(write_speech(tmp_path / "1977" / "tape1_A.wav"))
    store_paths(write_speech(tmp_path / "1978" / "tape1_B.wav", seed=1))

    assert Recording.objects.count() == 2


def test_a_file_is_appended_to_a_chosen_recording_unless_another_has_it(archive, tmp_path):
    paths = [write_speech(tmp_path / f"{name}.wav", seed=seed) for seed, name in enumerate("xyz")]
    first, second = store_paths(*paths[:2])
    reporter = Reporter()

    Batch(paths[1:], IngestOptions(), reporter, recording=first).store_groups()

    assert [master.original_name for master in first.masters.all()] == ["x.wav", "z.wav"]
    assert f"y.wav is already in the archive as {second.public_id}" in reporter.errors[0]


def test_a_deleted_recording_is_neither_duplicated_nor_published_again(archive, tmp_path):
    path = write_speech(tmp_path / "tape.wav")
    delete_recordings(store_paths(path), None)

    assert store_paths(path, publish=True) == []

    assert Recording.objects.get().deleted_at
    assert Recording.objects.get().access == Access.PRIVATE
    with Worker() as worker:
        assert worker.claim_job(Job.objects.all()) is None


def test_a_damaged_side_is_named_and_the_other_goes_in(archive, tmp_path):
    write_speech(tmp_path / "in" / "K7_B.wav")
    (tmp_path / "in" / "K7_A.wav").write_bytes(b"RIFF")
    reporter = Reporter()

    (recording,) = Batch([tmp_path / "in"], IngestOptions(language="so"), reporter).store_groups()

    assert recording.masters.get().side_number == 2
    assert "K7_A.wav" in reporter.errors[0]


def test_a_full_disk_on_the_second_side_leaves_nothing_of_the_first(archive, tmp_path, monkeypatch):
    paths = [write_speech(tmp_path / f"K7_{side}.wav", seed=seed) for seed, side in enumerate("AB")]

    def copy_until_full(source, destination):
        if source == paths[1]:
            raise OSError(28, "No space left on device")
        destination.write_bytes(source.read_bytes())

    monkeypatch.setattr("shutil.copyfile", copy_until_full)
    reporter = Reporter()

    Batch(paths, IngestOptions(), reporter).store_groups()

    assert "No space left" in reporter.errors[0]
    assert (Recording.objects.count(), list_media_files(archive)) == (0, [])
