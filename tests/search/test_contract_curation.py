"""Librarians' vocabulary and hit judgments, on every backend."""

import pytest

from ingest.review.judgments import judge_hit
from ingest.review.vocabulary import save_vocabulary_entry
from tests.ingest.factories import build_segment, create_recording
from tests.search.factories import build_decoded_segment, find_hits, find_titles, search

pytestmark = pytest.mark.usefixtures("backend", "ranking_mode")


def test_vocabulary_variants_apply_without_reindexing():
    create_recording("waxaa yimid hadraawi", "magaalada xamar")
    assert find_hits("muqdisho") == find_hits("Maxamed Warsame") == []
    save_vocabulary_entry("so", "Muqdisho", ["Xamar"])
    save_vocabulary_entry("so", "Maxamed Warsame", ["Hadraawi"])
    assert find_hits("muqdisho") == [("xamar", "variant")]
    assert find_hits('"magaalada muqdisho"') == [("magaalada xamar", "variant")]
    assert find_hits("Maxamed Warsame") == find_hits('"maxamed warsame"') == [("hadraawi", "variant")]
    assert find_hits("xamar") == [("xamar", "exact")]
    assert find_hits("maxamed") == find_hits("yimid -muqdisho") == []


def judge_first_hit(recording, query, is_correct, **options):
    (result,) = [item for item in search(query, **options).results if item.recording.id == recording.pk]
    hit = result.hits[0]
    judge_hit(recording, hit.query_key, hit.start, hit.end, is_correct)


def test_rejected_hit_disappears_from_results_counts_and_facets():
    recording = create_recording("Roob roob geel", title="judged", collection="A")
    create_recording("roob", title="other", collection="B")
    judge_first_hit(recording, "ROOB", False)
    assert [result.hit_count for result in search("roob").results] == [1, 1]
    judge_first_hit(recording, "roob", False)
    response = search("roob")
    assert (response.count, response.facets["collection"]) == (1, [("B", 1)])
    assert find_titles("roob geel") == []
    assert sorted(find_titles("roob OR geel")) == ["judged", "other"]


def test_rejected_phonetic_hit_disappears():
    recording = create_recording(build_decoded_segment("lamatan", "ramadan"))
    judge_first_hit(recording, "ramadaan", False)
    assert search("ramadaan").count == 0
    assert search("lamatan").count == 1


def test_confirmed_hit_has_confidence_1_and_passes_any_threshold():
    faint = build_decoded_segment("bisha lamatan", "bisha ramadan", start=10.0, alternative_cost=5.0)
    recordings = [
        create_recording("subax", faint, "galab"),
        create_recording(build_segment("ramadaan", confidence=0.2)),
    ]
    for recording in recordings:
        judge_first_hit(recording, "ramadaan", True, min_confidence=0.0)
    response = search("ramadaan", min_confidence=1.0)
    assert [(hit.text, hit.confidence) for result in response.results for hit in result.hits] == [
        ("ramadaan", 1.0),
        ("lamatan", 1.0),
    ]
    assert (response.text_count, response.phonetic_count) == (1, 1)
