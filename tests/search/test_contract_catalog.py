"""Catalog metadata, translations and chapters, on every backend."""

import datetime

import pytest

from asr.transcript import Segment
from ingest.description.terms import set_terms
from ingest.models import TermKind, Tier, TranscriptStatus
from ingest.transcripts.passages import append_passages
from search.request import Filters
from tests.ingest.factories import build_segment, create_recording
from tests.search.factories import find_hits, find_titles, search

pytestmark = pytest.mark.usefixtures("backend")


def test_every_catalog_value_of_a_record_without_audio_is_searched():
    create_recording(
        title="Heesaha",
        identifier="K7-1977/03",
        other_titles={"fr": "Chants du désert", "ar": "أغاني"},
        rights="Domaine public",
        source_carrier="Bande magnétique",
        extra_fields={"Technicien": "Ismaaciil"},
        date="1978~",
        transcript_status=TranscriptStatus.NOT_DIGITIZED,
    )
    create_recording("roob", title="other", identifier="K7-1977/04")
    for query in ("k7-1977/03", "title:desert", "أغاني", "domaine", "magnetique", "ismaaciil", "1978"):
        assert find_titles(query) == ["Heesaha"], query
    assert find_titles("technicien") == []
    assert find_titles("", filters=Filters(date_from=datetime.date(1978, 1, 1))) == ["Heesaha"]


def test_each_kind_of_term_is_searched_filtered_and_counted():
    names = dict(zip(TermKind.values, ["Warbixin", "Hadraawi", "Gabay", "Abaar", "Tajuura"], strict=True))
    recording = create_recording("roob", title="described")
    create_recording("roob", title="other")
    for kind, name in names.items():
        set_terms(recording, kind, [name])
    for kind, name in names.items():
        assert find_titles(name) == find_titles("roob", filters=Filters(**{kind: (name,)})) == ["described"]
        assert search("roob").facets[kind] == [(name, 1)]


def create_annotated_recording():
    recording = create_recording("waxaa yimid roob")
    append_passages(recording, [Segment(0.0, 1.5, "Pluies sur la ville", "fr")], Tier.TRANSLATION)
    chapters = [Segment(0.0, 60.0, "Cimilada", "so"), Segment(60.0, 90.0, "Roob badan", "so")]
    append_passages(recording, chapters, Tier.CHAPTER)
    return recording


def test_translations_and_chapters_have_timed_hits_with_their_tier():
    create_annotated_recording()
    hits = [hit for query in ("roob", "pluie") for hit in search(query).results[0].hits]
    assert [(hit.tier, hit.start, hit.text, hit.match_type) for hit in hits] == [
        ("speech", 1.0, "roob", "exact"),
        ("chapter", 60.0, "Roob", "exact"),
        ("translation", 0.0, "Pluies", "stem"),
    ]


def test_phrase_does_not_run_across_tiers_or_chapters():
    create_annotated_recording()
    for query in ('"roob pluies"', '"roob pluies"~100', '"ville cimilada"~100', '"cimilada roob"'):
        assert search(query).count == 0, query
    assert find_hits('"la ville"') == [("la ville", "exact")]


def test_other_tiers_change_neither_the_language_facet_nor_the_threshold():
    create_recording("roob")
    threshold = search("roob").min_confidence
    untranscribed = create_recording(duration=1000 * 3600.0)
    append_passages(untranscribed, [build_segment("pluie", language="fr", speaker="Anne")], Tier.TRANSLATION)
    response = search("roob OR pluie")
    assert (response.facets["language"], response.facets["speaker"]) == ([("so", 2)], [])
    assert response.min_confidence == threshold
