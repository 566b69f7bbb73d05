import pytest
from django.urls import reverse

from ingest.access import VISITOR
from ingest.retrieval.indexing import drain_outbox
from ingest.retrieval.searching import search_archive
from ingest.transcripts.redactions import add_redaction
from portal.staff.editor.requests import ClockTimeField, format_precise_time
from search.request import SearchRequest
from tests.ingest.decoded import build_decoded_segment, correct_passage, list_passages, list_texts
from tests.ingest.factories import create_recording


def get_url(name, recording):
    return reverse(f"staff:{name}", args=[recording.public_id])


def post_text(client, passage, text):
    body = {
        "replaced_ids": [passage.pk],
        "segments": [{"start": passage.start, "end": passage.end, "text": text}],
    }
    return client.post(get_url("editor_save", passage.recording), body, "application/json")


def count_results(query):
    drain_outbox()
    return search_archive(SearchRequest(query), VISITOR).count


def test_a_saved_correction_has_an_author_and_replaces_the_word_in_search(archive, librarian_client):
    recording = create_recording(build_decoded_segment("kalluumaysi badan"))
    assert post_text(librarian_client, list_passages(recording)[0], "geeljire badan").status_code == 200

    assert (count_results("geeljire"), count_results("kalluumaysi")) == (1, 0)
    assert recording.revisions.get().author == librarian_client.user


def test_a_conflict_returns_the_current_text_and_its_author(archive, librarian_client, administrator_client):
    [passage] = list_passages(create_recording("kow"))
    post_text(administrator_client, passage, "laba")
    response = post_text(librarian_client, passage, "saddex")

    assert response.status_code == 409
    assert response.json()["segments"][0]["text"] == "laba"
    assert response.json()["authors"] == [administrator_client.user.username]


@pytest.mark.parametrize(
    "body", ["", "[]", "{}", '{"replaced_ids": [], "segments": []}', "[" * 100_000], ids=len
)
def test_a_malformed_change_is_refused_with_a_message(db, librarian_client, body):
    response = librarian_client.post(
        get_url("editor_save", create_recording("kow")), body, "application/json"
    )

    assert response.status_code == 400
    assert response.json()["error"]


def test_a_transcriber_sees_redacted_words_of_assigned_recordings_only(db, transcriber_client):
    recording = create_recording("kow faadumo")
    add_redaction(recording, 0.5, 1)
    assert transcriber_client.get(get_url("editor_segments", recording)).status_code == 404

    transcriber_client.user.assigned_recordings.add(recording)
    content = transcriber_client.get(get_url("editor_segments", recording)).json()
    assert (content["segments"][0]["text"], content["redactions"]) == ("kow faadumo", [[0.5, 1]])
    assert transcriber_client.post(get_url("editor_redactions", recording), {"remove": 1}).status_code == 403


def test_polling_returns_only_newer_segments(db, librarian_client):
    recording = create_recording("kow", "laba")
    first, last = list_passages(recording)
    correct_passage(first, "koow")
    content = librarian_client.get(get_url("editor_segments", recording), {"after": last.pk}).json()

    assert [segment["text"] for segment in content["segments"]] == ["koow"]
    assert sorted(content["ids"]) == [last.pk, content["segments"][0]["id"]]


def test_alternatives_come_from_the_stored_posteriors(db, librarian_client, tiny_model):
    segment = build_decoded_segment("bisha ramadaan ayaa", decoded="bisha magaalada ayaa")
    url = get_url("editor_alternatives", create_recording(segment))
    alternatives = librarian_client.get(url, {"time": segment.words[1].start + 0.2}).json()["alternatives"]

    assert alternatives[0] == "ramadaan"
    assert "magaalada" not in alternatives
    assert librarian_client.get(url, {"time": "nan"}).status_code == 400


def test_history_shows_the_difference_as_text_and_restores_it(db, librarian_client):
    recording = create_recording("kow laba")
    revision = correct_passage(list_passages(recording)[0], "kow <b>", speaker="Cali")
    url = get_url("editor_history", recording)
    assert "kow <del>laba</del> <ins>&lt;b&gt;</ins>" in librarian_client.get(url).text

    librarian_client.post(url, {"restore": revision.pk})
    assert list_texts(recording) == ["kow laba"]


def test_a_chapter_makes_a_recording_without_a_transcript_searchable(archive, librarian_client):
    recording = create_recording(duration=600)
    url = get_url("editor_chapters", recording)
    librarian_client.post(
        url, {"start": "1:05", "title": "Gabay", "summary": "Abaartii", "keywords": "geel; ari"}
    )
    chapter = recording.chapters.get()
    assert (chapter.start, chapter.keywords) == (65, ["geel", "ari"])
    assert [count_results(query) for query in ("gabay", "abaartii", "geel")] == [1, 1, 1]

    librarian_client.post(url, {"chapter": chapter.pk, "delete": 1})
    assert count_results("gabay") == 0


@pytest.mark.parametrize(("start", "end", "message"), [("5", "2", "before the end"), ("x", "2", "such as")])
def test_an_invalid_redaction_is_explained(db, librarian_client, start, end, message):
    recording = create_recording(duration=60)

    assert (
        message
        in librarian_client.post(get_url("editor_redactions", recording), {"start": start, "end": end}).text
    )
    assert not recording.redactions.exists()


def test_clock_times_round_trip():
    for hundredths in range(0, 2_000_000, 9973):
        assert ClockTimeField().clean(format_precise_time(hundredths / 100)) == hundredths / 100
    assert [ClockTimeField().clean(text) for text in ("75", " 1:15,5", "١:١٥٫٥")] == [75, 75.5, 75.5]
