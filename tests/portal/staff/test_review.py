import pytest
from django.urls import reverse

from ingest.access import VISITOR
from ingest.errors import CurationError
from ingest.models import HitJudgment, PlayStatistic, QueryStatistic, SuggestionStatus, VocabularyEntry
from ingest.retrieval.indexing import drain_outbox
from ingest.retrieval.searching import search_archive
from ingest.review.suggestions import create_suggestion
from ingest.review.vocabulary import list_decoder_phrases
from ingest.transcripts.passages import load_complete_transcript
from ingest.transcripts.redactions import add_redaction
from search.request import SearchRequest
from tests.ingest.decoded import build_decoded_segment, correct_passage, list_passages, list_texts
from tests.ingest.factories import build_segment, create_recording


def count_results(query):
    drain_outbox()
    return search_archive(SearchRequest(query), VISITOR).count


def record_searches(text, search_count):
    QueryStatistic.objects.create(
        text=text, search_count=search_count, result_count=1, last_search_date="2020-01-01"
    )


def list_queued_texts(client):
    drain_outbox()
    return [item.segment.text for item in client.get(reverse("staff:review")).context["page"]]


def test_the_queue_is_ordered_by_errors_plays_and_searches(archive, librarian_client):
    confidences = {"geeljire": 0.8, "kalluun": 0.7, "dugsiga": 0.6, "certain": 1.0}
    searched, played, doubtful, _ = (
        create_recording(build_segment(text, confidence=confidence))
        for text, confidence in confidences.items()
    )
    assert list_queued_texts(librarian_client) == ["dugsiga", "kalluun", "geeljire"]

    PlayStatistic.objects.create(recording=played, play_count=3)
    record_searches("geeljire", 20)
    assert list_queued_texts(librarian_client) == ["geeljire", "kalluun", "dugsiga"]

    for recording in (searched, doubtful):
        correct_passage(list_passages(recording)[0], "sax")
    assert list_queued_texts(librarian_client) == ["kalluun"]


def test_a_rejected_hit_leaves_search_and_the_queue_until_it_is_undone(archive, librarian_client):
    recording = create_recording(build_decoded_segment("ari", decoded="geeljire", confidence=0.7))
    record_searches("geeljire", 5)
    drain_outbox()
    [item] = librarian_client.get(reverse("staff:review_hits")).context["page"]
    values = {"query": item.hit.query_key, "start": item.hit.start, "end": item.hit.end, "verdict": "reject"}
    url = reverse("staff:judge_hit", args=[recording.public_id])

    assert librarian_client.post(url, {**values, "next": "//example.org/"}).url == reverse(
        "staff:review_hits"
    )
    assert count_results("geeljire") == 0
    assert not librarian_client.get(reverse("staff:review_hits")).context["page"]
    librarian_client.post(reverse("staff:undo_judgment", args=[HitJudgment.objects.get().pk]))
    assert count_results("geeljire") == 1


def decide_suggestion(client, suggestion, verdict):
    client.post(reverse("staff:decide_suggestion", args=[suggestion.pk]), {"verdict": verdict})
    suggestion.refresh_from_db()
    return suggestion.status


def test_suggestions_are_accepted_or_rejected(db, librarian_client):
    recording = create_recording("kow laba", "afar")
    accepted, rejected = create_suggestion(recording, 0, "kow labo"), create_suggestion(recording, 10, "shan")
    assert "<del>laba</del> <ins>labo</ins>" in librarian_client.get(reverse("staff:review_suggestions")).text

    assert decide_suggestion(librarian_client, accepted, "accept") == SuggestionStatus.ACCEPTED
    assert decide_suggestion(librarian_client, rejected, "reject") == SuggestionStatus.REJECTED
    assert list_texts(recording) == ["kow labo", "afar"]


def test_a_suggestion_overwrites_neither_a_later_edit_nor_redacted_words(db, librarian_client):
    recording = create_recording("kow laba", "afar faadumo")
    add_redaction(recording, 10.5, 11)
    suggestions = [create_suggestion(recording, start, "shan") for start in (0, 10)]
    correct_passage(list_passages(recording)[0], "kow labo")

    assert [decide_suggestion(librarian_client, item, "accept") for item in suggestions] == ["pending"] * 2
    assert [segment.text for segment in load_complete_transcript(recording)] == ["kow labo", "afar faadumo"]


@pytest.mark.parametrize(("start", "text"), [(5, "laba"), (0, " kow "), (0, ""), (float("nan"), "laba")])
def test_a_suggestion_needs_a_segment_and_a_change(db, start, text):
    with pytest.raises(CurationError):
        create_suggestion(create_recording("kow"), start, text)


def test_vocabulary_reaches_queries_at_once_and_the_decoder(archive, librarian_client):
    create_recording("magaalada Xamar")
    assert count_results("Benadir") == 0

    for variants in ("Benadir", "benadir; Muqdisho,"):
        librarian_client.post(
            reverse("staff:vocabulary"), {"text": "Xamar", "variants": variants, "language": "so"}
        )
    assert count_results("Benadir") == 1
    assert list_decoder_phrases("so") == ("Xamar", "Benadir", "Muqdisho")
    assert list_decoder_phrases("fr") == ()
    assert len(librarian_client.get(reverse("staff:vocabulary"), {"q": "MUQ"}).context["page"]) == 1

    librarian_client.post(reverse("staff:vocabulary_delete", args=[VocabularyEntry.objects.get().pk]))
    assert count_results("Benadir") == 0


@pytest.mark.parametrize(("query", "status_code", "judgment_count"), [("kow", 204, 1), ("?", 400, 0)])
def test_a_script_gets_a_status_for_its_verdict(db, librarian_client, query, status_code, judgment_count):
    url = reverse("staff:judge_hit", args=[create_recording("kow").public_id])
    values = {"query": query, "start": 0, "end": 0.5, "verdict": "confirm"}

    assert librarian_client.post(url, values, headers={"Accept": "text/plain"}).status_code == status_code
    assert HitJudgment.objects.count() == judgment_count
