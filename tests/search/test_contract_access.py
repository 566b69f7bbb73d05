"""What a search reveals of catalog-only, corrected, redacted and deleted recordings, on every backend."""

from dataclasses import replace

import pytest
from django.utils import timezone

from ingest.access import OPERATOR, VISITOR
from ingest.models import Access, OutboxEntry, Recording, Tier
from ingest.retrieval.indexing import drain_outbox
from ingest.retrieval.searching import complete_query, search_archive
from ingest.review.judgments import judge_hit
from ingest.transcripts.passages import append_passages, replace_passages
from ingest.transcripts.redactions import add_redaction
from search.request import Filters, SearchRequest
from tests.ingest.factories import build_segment, create_recording
from tests.search.factories import build_decoded_segment, find_titles, search

pytestmark = pytest.mark.usefixtures("backend", "ranking_mode")

CONTENT_QUERIES = ("qarsoodi", "qarsoodo", "qarsoo*", "ramadaan", "speaker:faarax", "faarax", "confidentiel")
METADATA_QUERIES = ("", "wareysi", "wareysi -qarsoodi", "wareysi OR qarsoodi", "wareysi qarsoodi")


def create_interview(**fields):
    segment = replace(build_decoded_segment("qarsoodi lamatan", "qarsoodi ramadan"), speaker="Faarax")
    segments = [segment, build_segment("wareysi", 5.0, "aa")]
    recording = create_recording(*segments, title="Wareysi", duration=1e5, **fields)
    append_passages(recording, [build_segment("confidentiel", language="fr")], Tier.TRANSLATION)
    return recording


def collect_responses():
    requests = [
        *map(SearchRequest, CONTENT_QUERIES + METADATA_QUERIES),
        SearchRequest("", Filters(speaker=("Faarax",))),
        SearchRequest("", Filters(language=("aa",))),
    ]
    return [search_archive(request, VISITOR) for request in requests], complete_query("qar", VISITOR)


def assert_content_is_hidden(queries=CONTENT_QUERIES):
    for query in queries:
        response = search_archive(SearchRequest(query), VISITOR)
        assert (response.count, response.results, response.did_you_mean) == (0, (), None), query
        assert not any(response.facets.values()), query
    assert complete_query("qar", VISITOR) == []


def test_catalog_only_recording_answers_as_if_it_had_no_transcript():
    recording = create_interview(access=Access.CATALOG_ONLY)
    judge_hit(recording, "ramadaan", 1.0, 2.0, True)
    assert find_titles("wareysi") == find_titles("wareysi -qarsoodi") == ["Wareysi"]
    assert_content_is_hidden()
    responses = collect_responses()
    recording.hit_judgments.all().delete()
    recording.passages.all().delete()
    recording.save()
    drain_outbox()
    assert collect_responses() == responses


def test_operator_and_grant_holder_search_the_content_once():
    granted = create_interview(access=Access.CATALOG_ONLY)
    create_interview(access=Access.CATALOG_ONLY)
    private = create_interview(access=Access.PRIVATE)
    viewer = replace(VISITOR, granted_ids=(granted.pk, private.pk))
    for query in ("qarsoodi", "qarsoo*", "speaker:faarax", "confidentiel"):
        assert [result.recording.id for result in search(query, viewer).results] == [granted.pk]
        assert search(query, OPERATOR).count == 3
    assert search("ramadaan", viewer, min_confidence=0.3).count == 1
    assert (search("wareysi", viewer).count, search("wareysi", OPERATOR).count) == (2, 3)
    assert complete_query("qar", viewer) == ["qarsoodi"]


@pytest.mark.parametrize("values", [{"access": Access.CATALOG_ONLY}, {"deleted_at": timezone.now()}])
def test_stale_index_does_not_leak_restricted_content(values):
    create_interview()
    assert search("qarsoodi").count == 1
    Recording.objects.update(**values)
    assert_content_is_hidden()
    # The database check holds even if the outbox entries were lost.
    OutboxEntry.objects.all().delete()
    assert search_archive(SearchRequest("qarsoodi"), VISITOR).results == ()


@pytest.mark.parametrize("change", ["redaction", "correction"])
def test_stale_index_does_not_leak_removed_words(change):
    recording = create_recording(build_decoded_segment("roob qarsoodi lamatan", "roob qarsoodi ramadan"))
    assert search("qarsoodi").count == search("ramadaan").count == 1
    if change == "redaction":
        add_redaction(recording, 1.0, 3.0, "", None)
    else:
        replace_passages(recording, [build_segment("roob")])
    assert_content_is_hidden()
    drain_outbox()
    assert_content_is_hidden()
    assert search("roob").count == 1


def test_pending_metadata_change_leaves_the_content_searchable():
    recording = create_recording("roob")
    drain_outbox()
    recording.title = "Cimilada"
    recording.save()
    (result,) = search_archive(SearchRequest("roob"), VISITOR).results
    assert (result.recording.title, len(result.hits)) == ("Cimilada", 1)
