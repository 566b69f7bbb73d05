"""Phonetic matching and confidence thresholds, on every backend."""

import pytest

from search import candidates, engine
from search.request import Filters
from tests.ingest.factories import build_segment, create_recording
from tests.search.factories import build_decoded_segment, find_hits, find_titles, search

pytestmark = pytest.mark.usefixtures("backend")


def test_word_missing_from_the_transcript_is_found_in_the_posteriors():
    segment = build_decoded_segment("bisha lamatan ayaa", "bisha ramadan ayaa", start=60.0)
    create_recording(segment)
    response = search("ramadaan")
    (hit,) = response.results[0].hits
    assert (hit.before, hit.text, hit.after, hit.match_type) == ("bisha ", "lamatan", " ayaa", "phonetic")
    assert 61.0 <= hit.start < 61.1 and 61.7 < hit.end <= 62.0
    assert (response.count, response.text_count, response.phonetic_count) == (1, 0, 1)
    assert response.facets["language"] == []
    assert search("isbitaalka").count == 0


def test_word_split_by_the_recognizer_is_found():
    create_recording(build_decoded_segment("waa mus limita adduunka", "waa mus limita adduunka"))
    assert find_hits("muslimiinta") == [("mus limita", "phonetic")]


def test_text_match_is_not_repeated_as_a_phonetic_hit():
    create_recording(build_decoded_segment("ramadaan iyo lamatan", "ramadaan iyo ramadan"))
    assert find_hits("ramadaan") == [("ramadaan", "exact"), ("lamatan", "phonetic")]


def test_phonetic_hits_rank_last_and_by_confidence():
    for title, cost in [("weak", 1.5), ("strong", 0.2)]:
        create_recording(build_decoded_segment("lamatan", "ramadan", alternative_cost=cost), title=title)
    create_recording(build_decoded_segment("ramadaanka", confidence=0.5), title="stem")
    assert find_titles("ramadaan") == ["stem", "strong", "weak"]


def test_phonetic_leaf_combines_with_boolean_logic_and_filters():
    create_recording(
        build_decoded_segment("bisha lamatan", "bisha ramadan"), "roob", title="rain", collection="A"
    )
    create_recording(build_decoded_segment("lamatan", "ramadan"), title="dry", collection="B")
    assert find_titles("ramadaan roob") == find_titles('"bisha ramadaan"') == ["rain"]
    assert (
        find_titles("ramadaan -roob")
        == find_titles("ramadaan", filters=Filters(collection=("B",)))
        == ["dry"]
    )


def test_min_confidence_applies_to_hits_and_counts():
    create_recording(build_decoded_segment("lamatan", "ramadan", alternative_cost=5.0), title="faint")
    create_recording(build_decoded_segment("roob", confidence=0.4), title="unsure")
    assert find_titles("ramadaan") == []
    assert find_titles("ramadaan", min_confidence=0.0) == ["faint"]
    assert find_titles("roob") == ["unsure"]
    response = search("roob", min_confidence=0.99)
    assert (response.count, response.results, response.facets["language"]) == (0, (), [])


def test_default_threshold_rises_with_the_searched_duration():
    recording = create_recording(build_decoded_segment("lamatan", "ramadan"))
    low_threshold = search("ramadaan").min_confidence
    create_recording("roob", duration=1000 * 3600.0)
    response = search("ramadaan")
    assert response.min_confidence > low_threshold
    assert response.count == 0
    assert search("ramadaan", filters=Filters(recording=(recording.public_id,))).count == 1


def test_unlikely_words_of_the_transcript_are_hidden_in_a_large_archive():
    create_recording(build_decoded_segment("buurta", confidence=0.95), title="inflected")
    create_recording(build_segment("kalluun", confidence=0.05), title="unsure")
    create_recording(build_segment("dabayl", confidence=0.25), title="shown")
    create_recording("dhulka", title="supplied")
    queries = ("buuraha", "buur", "kalluun", "dhulal")
    assert [find_titles(query) for query in queries] == [
        ["inflected"],
        ["inflected"],
        ["unsure"],
        ["supplied"],
    ]
    create_recording("roob", duration=100 * 3600.0)
    assert [find_titles(query) for query in queries] == [[], ["inflected"], [], ["supplied"]]
    assert find_titles("dabayl") == ["shown"]
    assert find_titles("buuraha", min_confidence=0.3) == ["inflected"]


def test_counted_recording_with_only_unlikely_hits_shows_its_best_one(monkeypatch):
    monkeypatch.setattr(engine, "MAX_VERIFIED_COUNT", 0)
    unlikely = build_segment("roob roob", confidence=0.05)
    create_recording(unlikely, "roob", "roob", duration=100 * 3600.0)
    create_recording(unlikely)
    confidences = [[hit.confidence for hit in result.hits] for result in search("roob").results]
    assert confidences == [[1.0, 1.0], [0.05]]


def test_imported_text_is_matched_by_near_spelling():
    create_recording("waxaa yimid Muslamiinta adduunka", "isbi taal ka weyn")
    assert find_hits("muslimiinta") == [("Muslamiinta", "phonetic")]
    assert find_hits("isbitaalka") == [("isbi taal ka", "phonetic")]


def test_candidates_are_retrieved_when_the_archive_exceeds_the_budget(monkeypatch):
    monkeypatch.setattr(candidates, "FULL_BUDGET", candidates.FULL_BUDGET._replace(passage_count=6))
    create_recording(
        *[build_decoded_segment("geel weyn soo galay", start=5.0 * index) for index in range(40)]
    )
    create_recording(build_decoded_segment("bisha lamatan", "bisha ramadan"))
    create_recording(build_decoded_segment("dal ka mus limita"))
    assert find_hits("ramadaan") == [("lamatan", "phonetic")]
    assert find_hits("muslimiinta") == [("mus limita", "phonetic")]


def test_large_archive_finds_long_words_with_one_or_two_errors():
    create_recording(*["geel weyn"] * 3, duration=1000 * 3600.0)
    for letters in ("dimukradiyada", "timukradiyada"):
        create_recording(build_decoded_segment(letters, "dimuqradiyada"))
    assert len(find_hits("dimuqraadiyadda")) == 2
