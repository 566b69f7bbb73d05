from collections import Counter

import pytest

from languages import LanguageError, get_language
from languages.names.learner import learn_names
from languages.spelling import parse_spelling_rows, read_spelling_rows
from languages.spelling_learner import learn_spelling_rows

somali = get_language("so")


def learn_variants(counts, base_rows=()):
    rows = learn_spelling_rows(Counter(counts).elements(), somali, base_rows)
    return [list(row) for row in rows if len(row) > 1]


@pytest.mark.parametrize(("dhaw_count", "expected"), [(11, ["dhaw", "dhow"]), (3, ["dhow", "dhaw"])])
def test_most_frequent_form_is_canonical(dhaw_count, expected):
    assert learn_variants({"dhaw": dhaw_count, "dhow": 7}) == [expected]


def test_contrasts_are_not_merged():
    assert learn_variants({"bad": 9, "baad": 5, "carab": 9, "carrab": 2, "fal": 4, "fall": 3}) == []


@pytest.mark.parametrize(
    ("split_count", "expected"), [(2, ["waxbarasho", "wax barasho"]), (20, ["wax barasho", "waxbarasho"])]
)
def test_compound_takes_its_most_frequent_form(split_count, expected):
    assert learn_variants({"waxbarasho": 9, "wax barasho": split_count}) == [expected]


def test_noun_and_preposition_are_not_a_compound():
    assert learn_variants({"wasiirka": 20, "wasiir ka": 2}) == []


@pytest.mark.parametrize(("shares_contexts", "expected"), [(True, [["wabiga", "webiga"]]), (False, [])])
def test_vowel_variant_needs_matching_contexts(shares_contexts, expected):
    neighbors = [f"{consonant}{vowel}" for consonant in "bdfg" for vowel in "aiu"]
    counts = {f"oo wabiga {neighbor}": 2 for neighbor in neighbors}
    template = "oo webiga {}" if shares_contexts else "iyo webiga {}x"
    counts |= {template.format(neighbor): 1 for neighbor in neighbors}
    assert learn_variants(counts) == expected


def test_base_groups_survive_and_follow_the_new_counts():
    base_rows = [["jabuuti", "jibuuti"], ["haddii", "hadii"], ["beri"], ["berri"], ["ila"], ["illa"]]
    rows = learn_variants({"jibuuti": 3, "jibbuuti": 1, "ila": 5, "illa": 4}, base_rows)
    assert rows == [["jibuuti", "jibbuuti", "jabuuti"], ["haddii", "hadii"]]


def test_table_as_an_editor_saves_it_is_read(tmp_path):
    path = tmp_path / "so.tsv"
    path.write_bytes("\ufeff# Comment\r\nHaddíi\thadii\t\r\n\r\nsu’aal\tsuaal\r\nka  dib\tkadib".encode())
    assert read_spelling_rows(path, somali.normalize_letters) == [
        ["haddii", "hadii"],
        ["su'aal", "suaal"],
        ["ka dib", "kadib"],
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("haddii,hadii", "line 1: expected forms"),
        ("a\nka mid ah\tkamidah", "line 2: expected forms"),
        ("a\tb\nc\tb", "line 2: 'b' is also on line 1"),
        ("haddii hadii", "line 1: .* tab"),
    ],
)
def test_malformed_table_is_refused(content, message):
    with pytest.raises(LanguageError, match=message):
        parse_spelling_rows(content, "so.tsv")


def test_names_are_words_capitalized_in_mid_sentence():
    assert learn_names(["Maanta ayaa loo tagay Dikhil iyo magaalada"] * 3, somali) == ["dikhil"]
