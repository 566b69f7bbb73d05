"""Filters, facets, sorting, pagination, suggestions and visibility, on every backend."""

import datetime

import pytest

from ingest.access import OPERATOR, VISITOR
from ingest.models import Access, OutboxEntry, Recording
from ingest.retrieval.indexing import drain_outbox
from ingest.retrieval.searching import complete_query, search_archive
from ingest.transcripts.passages import replace_passages
from search.request import Filters, SearchRequest, SortOrder
from tests.ingest.factories import build_segment, create_recording
from tests.search.factories import build_decoded_segment, find_titles, search

pytestmark = pytest.mark.usefixtures("backend")


def test_filters_and_facets(ranking_mode):
    first = create_recording(
        build_segment("roob", speaker="Cali"),
        title="a",
        collection="Warar",
        date="1977-06-27",
        subjects=["cimilo"],
    )
    create_recording("roob", title="b", collection="Warar", date="1991", transcript_status="machine")
    create_recording("roob", title="c", collection="Heeso", language="aa")
    create_recording("geel", title="d", collection="Heeso", date="1977")
    assert search("roob").facets == {
        "collection": [("Warar", 2), ("Heeso", 1)],
        "language": [("so", 2), ("aa", 1)],
        "speaker": [("Cali", 1)],
        "series": [],
        "person": [],
        "genre": [],
        "subject": [("cimilo", 1)],
        "place": [],
        "transcript_status": [("imported", 2), ("machine", 1)],
        "year": [("1977", 1), ("1991", 1)],
    }
    for filters, expected in [
        (Filters(collection=("Warar", "Heeso")), "abc"),
        (Filters(collection=("Warar",), language=("aa",)), ""),
        (Filters(language=("som",)), "ab"),
        (Filters(speaker=("Cali",)), "a"),
        (Filters(subject=("cimilo",)), "a"),
        (Filters(transcript_status=("machine",)), "b"),
        (Filters(recording=(first.public_id,)), "a"),
        (Filters(date_to=datetime.date(1977, 6, 27)), "a"),
        (Filters(date_from=datetime.date(1977, 6, 28)), "b"),
    ]:
        assert sorted(find_titles("roob", filters=filters)) == list(expected), filters
    assert sorted(find_titles("", filters=Filters(collection=("Heeso",)))) == ["c", "d"]


def test_sorting_and_pagination(ranking_mode):
    create_recording("ramadaanka", title="stem", date="1990")
    create_recording(build_decoded_segment("lamatan", "ramadan"), title="phonetic", date="1980")
    create_recording("rama daan", title="variant")
    create_recording(build_decoded_segment("ramadaan ramadaan", confidence=0.5), title="unsure", date="2000")
    create_recording("bisha ramadaan", title="exact", date="1970")
    for sort, expected in [
        (SortOrder.RELEVANCE, ["exact", "unsure", "variant", "stem", "phonetic"]),
        (SortOrder.NEWEST, ["unsure", "stem", "phonetic", "exact", "variant"]),
        (SortOrder.OLDEST, ["exact", "phonetic", "stem", "unsure", "variant"]),
    ]:
        pages = [search("ramadaan", sort=sort, offset=offset, limit=2) for offset in (0, 2, 4, 6)]
        assert [result.recording.title for page in pages for result in page.results] == expected
        assert {(page.text_count, page.phonetic_count) for page in pages} == {(4, 1)}


def test_bm25_ranks_equal_matches(ranking_mode):
    create_recording("roob iyo dabayl iyo daad", title="once")
    create_recording("roob roob roob iyo daad", title="often")
    assert find_titles("roob") == ["often", "once"]


def test_autocomplete_and_did_you_mean():
    create_recording("dabayl iyo dabaal", title="Dabshid")
    create_recording("dabaal", build_decoded_segment("dabqaad", confidence=0.1, start=5.0))
    drain_outbox()
    assert complete_query("roob Dab", VISITOR) == ["roob dabaal", "roob dabayl", "roob dabshid"]
    assert (
        complete_query("d", VISITOR) == complete_query("dab ", VISITOR) == complete_query(".*", VISITOR) == []
    )
    assert search("iyo dabsihd").did_you_mean == "iyo dabshid"
    assert search("dabayl").did_you_mean is search("kalluun").did_you_mean is None


def assert_nothing_leaks():
    for query in ("qarsoodi", "qarsoodo", "qarsoo*", "ramadaan", "title:sir", ""):
        response = search_archive(SearchRequest(query), VISITOR)
        assert (response.count, response.results, response.did_you_mean) == (0, (), None), query
        assert not any(response.facets.values())
    assert complete_query("qar", VISITOR) == []


def test_private_recording_is_visible_to_the_operator_only(ranking_mode):
    create_recording(
        build_decoded_segment("qarsoodi lamatan", "qarsoodi ramadan"), title="sir", access=Access.PRIVATE
    )
    assert search("qarsoodi", OPERATOR).count == search("ramadaan", OPERATOR).count == 1
    assert_nothing_leaks()


@pytest.mark.parametrize("change", ["unpublish", "delete"])
def test_stale_index_does_not_leak(change, ranking_mode):
    create_recording(build_decoded_segment("qarsoodi lamatan", "qarsoodi ramadan"), title="sir")
    assert search("qarsoodi").count == 1
    if change == "delete":
        Recording.objects.all().delete()
    else:
        Recording.objects.update(access=Access.PRIVATE)
    assert_nothing_leaks()
    # The database check holds even if the outbox entries were lost.
    OutboxEntry.objects.all().delete()
    for query in ("qarsoodi", "ramadaan"):
        assert search_archive(SearchRequest(query), VISITOR).results == ()


def test_replaced_transcript_gives_no_stale_hit():
    recording = create_recording("qarsoodi weyn")
    drain_outbox()
    replace_passages(recording, [build_segment("roob badan")])
    assert search_archive(SearchRequest("qarsoodi"), VISITOR).results == ()
    assert (search("qarsoodi").count, search("roob").count) == (0, 1)
