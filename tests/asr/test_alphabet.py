from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from asr.training.somali_labels import SOMALI_ALPHABET


def respell_word(word):
    return [SOMALI_ALPHABET.get_letter(label) for label in SOMALI_ALPHABET.encode_word(word)]


@pytest.mark.parametrize(
    ("word", "expected"),
    [
        ("Dhaqan", "dh a q a n"),
        ("haddii", "h a d i"),
        ("la'aan", "l a ' a n"),
        ("pizza", "b i s a"),
        ("café", "c a f e"),
        ("٣😀", ""),
    ],
)
def test_words_become_letters_with_digraphs_whole_and_doubling_collapsed(word, expected):
    assert respell_word(word) == expected.split()


@settings(derandomize=True)
@given(st.text())
def test_any_text_gives_only_letters_and_never_a_repeated_one(text):
    letters = respell_word(text)

    assert set(letters) <= set(SOMALI_ALPHABET.letters)
    assert all(first != second for first, second in pairwise(letters))
