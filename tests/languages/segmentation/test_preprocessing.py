import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from languages.arabic.numbers import NUMBER_GRAMMARS
from languages.arabic.segmentation.model_files import load_segmenter
from languages.arabic.segmentation.tokenization import split_turns


def analyze_turn(text):
    return load_segmenter().segment_text(text).turns[0]


@pytest.mark.parametrize(
    ("text", "expected_words", "expected_type"),
    [
        ("آه أريد إمممم غرفة", "آه إمممم", "hesitation"),
        ("أريد أريد غرفة", "أريد", "repetition"),
        ("أسكن في المدينة في المدينة القديمة", "في المدينة", "repetition"),
        ("أريد معر معرفة السعر", "معر", "false_start"),
        ("أين ال الفندق", "ال", "false_start"),
        ("أصل يوم الخميس بل الجمعة", "الخميس بل", "self_correction"),
        ("أسافر إلى سوسة لا بل إلى تونس", "إلى سوسة لا بل", "self_correction"),
        ("نحن خمسة عشر أقصد ستة عشر", "خمسة عشر أقصد", "self_correction"),
    ],
)
def test_disfluencies_are_marked(text, expected_words, expected_type):
    marked = [(word.text, word.disfluency) for word in analyze_turn(text).words if word.disfluency]
    assert marked == [(word, expected_type) for word in expected_words.split()]


@pytest.mark.parametrize(
    "text",
    [
        "لا أريد غرفة بل جناحا",
        "الفندق جميل جدا جدا",
        "رقمي خمسة خمسة ستة",
        "بني سنة 1920 م في تونس",
        "سيدي عفوا أين المصعد",
        "جاء و وصل",
        "ذهبت إلى السوق. السوق بعيد",
    ],
)
def test_fluent_speech_is_not_marked(text):
    assert not any(word.disfluency for word in analyze_turn(text).words)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("بمئة وخمسة وعشرين دينارا", [(0, 3, 125)]),
        ("مئة و عشرون", [(0, 3, 120)]),
        ("يوم السابع عشر من ديسمبر", [(1, 3, 17)]),
        ("بين أربعة وخمسة", [(1, 2, 4), (2, 3, 5)]),
        ("خمسة آلاف وتسعمية", [(0, 3, 5900)]),
        ("جاء أحد الضيوف يوم الاثنين", []),
    ],
)
def test_numbers_in_words_are_converted(text, expected):
    assert analyze_turn(text).numbers == expected


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.integers(0, 10**9), st.sampled_from(NUMBER_GRAMMARS))
def test_spelled_number_is_read_back(value, grammar):
    assert [number.value for number in analyze_turn(grammar.spell_cardinal(value)).numbers] == [value]


def test_canonical_forms_drop_clitics_and_use_digits():
    words = analyze_turn("وغرفتنا بالفندق لخمسة عشر").words
    assert [word.canonical for word in words] == ["غرفة", "فندق", "15", ""]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("A: نعم", [("A", 1)]),
        ("الزبون : نعم", [("الزبون", 2)]),
        ("(User) - نعم", [("User", 2)]),
        ("ليلى بن عمر: نعم\nسامي: لا", [("ليلى بن عمر", 3), ("سامي", 1)]),
        ("قال الوزير: نعم", [(None, 0)]),
        ("الساعة 10:30 صباحا", [(None, 0)]),
        ("(يضحك) نعم\r\n\r\nلا\n", [(None, 0)] * 3),
    ],
)
def test_speaker_labels_are_told_from_speech(text, expected):
    assert [(turn.speaker, turn.label_length) for turn in split_turns(text)] == expected
