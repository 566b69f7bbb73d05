"""The worked examples of Lhioui, Zouaghi and Zrigui, except those that are garbled in the pre-print."""

import pytest

from languages.arabic.segmentation.clitics import list_analyses
from languages.arabic.segmentation.dialogue import Span, UnitType
from languages.arabic.segmentation.json_output import list_parts
from languages.arabic.segmentation.model_files import load_segmenter


def segment_text(text):
    return load_segmenter().segment_text(text)


def get_cut(text, word_index=0):
    return "+".join(morpheme.text for morpheme in segment_text(text).turns[0].words[word_index].morphemes)


def test_one_word_is_a_whole_proposition():
    (word,) = segment_text("أستزوروننا").turns[0].words
    assert [morpheme[:2] for morpheme in word.morphemes] == [
        ("أ", "PART"),
        ("س", "PART"),
        ("تزورون", "VERB"),
        ("نا", "PRON"),
    ]
    assert list_parts(word.morphemes) == [
        ("أ", "proclitic"),
        ("س", "proclitic"),
        ("ت", "prefix"),
        ("زور", "base"),
        ("ون", "suffix"),
        ("نا", "enclitic"),
    ]


@pytest.mark.parametrize(
    ("word", "expected"),
    [
        ("سَأَقْضِي", "سَ+أَقْضِي"),
        ("سبَّح", "سبَّح"),
        ("وُجِدَ", "وُجِدَ"),
        ("حَجَزُوا", "حَجَزُوا"),
        ("يـحـبـو", "يـحـبـو"),
        ("أكل", "أكل"),
        ("فَقَبْل", "فَ+قَبْل"),
    ],
)
def test_clitics_are_told_from_radicals(word, expected):
    assert get_cut(word) == expected


def test_ambiguous_word_has_several_analyses_and_one_is_chosen():
    assert {analysis.keys for analysis in list_analyses("المهم")} >= {("المهم",), ("الم", "هم")}
    assert get_cut("هذا هو الأمر المهم", 3) == "المهم"


def test_self_correction_leaves_the_repair_with_its_verb():
    dialogue = segment_text("أريد معرفة توقيت القطار بل ثمن تذكرة القطار")
    fluent_words = [word.text for word in dialogue.turns[0].words if not word.disfluency]
    assert " ".join(fluent_words) == "أريد معرفة ثمن تذكرة القطار"
    assert [unit.spans for unit in dialogue.units] == [(Span(0, 0, 8),)]


def test_elliptical_turn_continues_the_request():
    dialogue = segment_text("(User) - أريد السفر إلى سوسة\n(System) - نعم، وماذا أيضا\n(User) - وإلى قريص")
    assert dialogue.units[0][:2] == (UnitType.DISPERSED, (Span(0, 2, 6), Span(2, 2, 4)))


def test_dates_are_dispersed_over_two_turns():
    dialogue = segment_text("أريد حجز نزل ليلة 17 من ديسمبر\nوماذا أيضا؟\n18 و 19 ديسمبر")
    assert [unit[:2] for unit in dialogue.units] == [
        (UnitType.DISPERSED, (Span(0, 0, 7), Span(2, 0, 4))),
        (UnitType.SIMPLE, (Span(1, 0, 2),)),
    ]


@pytest.mark.parametrize("text", ["هناك سمكة في البحر", "هناك في البحر سمكة", "أسافر", "أتمنى لك سعيدا عاما"])
def test_word_order_does_not_split_a_proposition(text):
    assert len(segment_text(text).units) == 1
