"""The query syntax and the text match types, on every backend."""

import pytest

from asr.transcript import Segment
from search.errors import QueryError
from tests.ingest.factories import build_segment, create_recording
from tests.search.factories import find_hits, find_titles, search

pytestmark = pytest.mark.usefixtures("backend")


def test_hit_has_times_text_and_context():
    create_recording("subax wanaagsan", "Maanta Roob, ayaa yimid")
    (result,) = search("roob").results
    (hit,) = result.hits
    assert (hit.start, hit.end, hit.match_type, hit.confidence) == (10.5, 11.0, "exact", 1.0)
    assert (hit.before, hit.text, hit.after) == ("Maanta ", "Roob", ", ayaa yimid")


def test_match_types_rank_in_order():
    for title, text in [("stem", "magaalo"), ("variant", "magaa lada"), ("exact", "magaalada")]:
        create_recording(f"{text} {text} weyn" if title != "exact" else f"{text} weyn", title=title)
    results = search("magaalada").results
    assert [(result.recording.title, result.match_type) for result in results] == [
        (name, name) for name in ("exact", "variant", "stem")
    ]


def test_variants_cover_spelling_compounds_and_numbers():
    create_recording(
        "hadii uu yimaado", "kadib", "sanadkii kun sagaal boqol iyo toddoba iyo toddobaatankii", "waa 25 nin"
    )
    assert find_hits("haddii") == [("hadii", "variant")]
    assert find_hits('"ka dib"') == [("kadib", "variant")]
    assert find_hits("ka dib")[0] == ("kadib", "variant")
    assert find_hits("1977") == [("kun sagaal boqol iyo toddoba iyo toddobaatankii", "variant")]
    assert find_hits('"shan iyo labaatan"') == [("25", "variant")]


def test_year_finds_its_usual_spellings():
    endings = [
        "iyo toddoba iyo toddobaatankii",
        "iyo todoba iyo todobaatankii",
        "toddobo iyo toddobaatan",
        "todobo iyo todobaatanka",
        "iyo toddobaatan iyo toddobadii",
        "todobaatan iyo todoba",
        "iyo toddoba iyo toddabaatankii",
    ]
    texts = [f"kun sagaal boqol {ending}" for ending in endings]
    texts.append("kun iyo sagaal boqol iyo toddoba iyo toddobaatankii")
    create_recording(*texts, "kun sagaal boqol iyo lix iyo toddobaatankii")
    assert find_hits("1977") == [(text, "variant") for text in texts]


def test_vowel_length_distinguishes_words():
    create_recording("waa baad")
    assert find_hits("bad") == []


def test_arabic_and_french_match_by_stem_and_root():
    create_recording("ذهب إلى المدرسة والمكتبة", language="ar")
    create_recording("l'indépendance des pêcheurs", language="fr")
    assert find_hits("مدرسة") == [("المدرسة", "stem")]
    assert find_hits("كاتب") == [("والمكتبة", "stem")]
    assert find_hits("independance") == [("indépendance", "variant")]
    assert find_hits("pêcheur") == [("pêcheurs", "stem")]


def test_names_match_across_scripts():
    create_recording("madaxweyne xasan guuleed ayaa yimid", title="so")
    create_recording("le président Hassan Gouled", title="fr", language="fr")
    create_recording("الرئيس حسن جوليد", title="ar", language="ar")
    for title, query in [("so", "xasan guuleed"), ("fr", '"Hassan Gouled"'), ("ar", "حسن جوليد")]:
        match_types = {result.recording.title: result.match_type for result in search(query).results}
        assert match_types == {"so": "variant", "fr": "variant", "ar": "variant", title: "exact"}


def test_boolean_operators_apply_to_the_whole_recording():
    create_recording("roob badan", "geel", title="both")
    create_recording("roob yar", title="rain")
    create_recording("geel badan", title="camels")
    assert find_titles("roob geel") == find_titles("roob AND geel") == ["both"]
    assert sorted(find_titles("roob OR geel")) == ["both", "camels", "rain"]
    assert sorted(find_titles("badan yar OR geel")) == ["both", "camels"]
    assert find_titles("roob -geel") == ["rain"]
    assert find_titles('roob -"roob yar"') == ["both"]
    assert find_titles("-roob") == ["camels"]
    assert find_titles("roob kalluun") == []
    assert sorted(find_titles("roob kalluun -yar", require_all_terms=False)) == ["both"]


def test_phrase_highlights_only_the_phrase_and_keeps_stop_words():
    create_recording("roob iyo dabayl iyo roob", "roob ama dabayl", title="phrase")
    create_recording("dabayl iyo roob", title="reversed")
    (result,) = search('"roob iyo dabayl"').results
    assert [hit.text for hit in result.hits] == ["roob iyo dabayl"]
    assert result.hit_count == 1


def test_phrase_crosses_passages():
    create_recording("waxaa yimid roob", "badan oo", "xoog leh")
    (hit,) = search('"roob badan oo xoog"').results[0].hits
    assert (hit.start, hit.end, hit.text, hit.after) == (1.0, 20.5, "roob badan oo xoog", " leh")


def test_slop_bounds_the_distance_between_words():
    create_recording("roob aad u badan")
    assert find_hits('"roob badan"~1') == []
    assert find_hits('"roob badan"~2') == [("roob aad u badan", "exact")]
    assert find_hits('"badan roob"~3') == []
    assert find_hits('"badan roob"~4') == [("roob aad u badan", "exact")]


def test_prefix_matches_the_start_of_words():
    create_recording("soomaaliya iyo soomaali", "af-soomaaliga", "masoomaal", "su'aal")
    assert [text for text, _ in find_hits("soomaal*")] == ["soomaaliya", "soomaali", "soomaaliga"]
    assert find_hits("su'a*") == [("su'aal", "exact")]


def test_metadata_is_searched_with_speech_and_by_field():
    segment = build_segment("roob badan", speaker="Aamina Warsame")
    create_recording(segment, title="Fête du théâtre", collection="Raadiyo Jabuuti", subjects=["gabay"])
    create_recording("aamina iyo jabuuti", title="other", description="sheeko")
    for query in ("roob gabay", "title:theatre", "speaker:aamina", 'collection:"raadiyo jabuuti"'):
        assert find_titles(query) == ["Fête du théâtre"]
    assert find_titles("title:roob") == find_titles('"théâtre raadiyo"') == []
    assert [(result.hits, result.match_type) for result in search("sheeko").results] == [((), "exact")]


def test_malformed_syntax_is_searched_as_text():
    create_recording("roob badan or not")
    for query in (
        '"roob badan',
        "(roob",
        "roob OR",
        "OR roob",
        "roob~",
        "*roob",
        "roob:badan",
        "roob -",
        "roob\0",
    ):
        assert search(query).count == 1, query
    for query in ("*", '""', "-", "\\", "🙂", "x" * 1000):
        assert search(query).count == 0, query


def test_query_limits():
    words = [f"erey{first}{second}" for first in "bcdfghjk" for second in "lmnqrstw"]
    create_recording(" ".join(words))
    assert search(" ".join(words)).count == search(" OR ".join(words[:60])).count == 1
    assert search(" ".join(f"1977-{index}" for index in range(1981, 1987))).count == 0
    with pytest.raises(QueryError, match="65 terms"):
        search(" ".join([*words, "roob"]))
    with pytest.raises(QueryError, match="1,001 characters"):
        search("x" * 1001)


def test_segment_without_word_times_gives_the_segment_times():
    create_recording(
        Segment(3.0, 7.0, "roob badan", "so"), Segment(7.0, 8.0, "", "so"), Segment(8.0, 9.0, "%", "so")
    )
    (hit,) = search("badan").results[0].hits
    assert (hit.start, hit.end, hit.text) == (3.0, 7.0, "badan")


def test_hit_limit_keeps_every_term_and_the_total():
    create_recording(*["roob badan"] * 30, "geel")
    (result,) = search("roob geel", hit_limit=4).results
    assert sorted(hit.text for hit in result.hits) == ["geel", "roob", "roob", "roob"]
    assert result.hit_count == 31
