import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from asr.transcript import Word
from asr.whisper.hallucinations import remove_collapsed_words
from asr.whisper.words import Piece, distribute_words, join_pieces, trim_pauses


def create_pieces(texts):
    return [Piece(index, index + 1, text, 0.5) for index, text in enumerate(texts)]


def test_punctuation_joins_a_word_without_adding_its_time_or_probability():
    words = join_pieces(create_pieces([" Il", " dit", " :", " «", " l", "'", "eau", " !", " »"]))

    assert words == [Word(0, 1, "Il", 0.5), Word(1, 2, "dit:", 0.5), Word(4, 7, "«l'eau!»", 0.25)]


def test_a_word_loses_the_pause_that_the_alignment_gave_it():
    is_speech = np.array([1] + [0] * 10 + [1] * 4 + [0] * 5, bool)

    assert trim_pauses(Word(0, 2.5, "feu"), is_speech, 0.125) == Word(1.375, 1.875, "feu")
    assert trim_pauses(Word(0.25, 1, "sung"), is_speech, 0.125) == Word(0.25, 1, "sung")


def test_only_a_long_run_of_words_without_duration_is_dropped():
    words = [Word(0, 0, "à"), Word(0, 1, "demain"), *[Word(1, 1, "merci")] * 4]

    assert remove_collapsed_words(words) == words[:2]


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.lists(
        st.sampled_from([" a", "b", " !", ".", " «", "'", " ", " مر", "حبا", "\ufffd", " 5"]), max_size=20
    ),
    st.lists(st.floats(0.2, 10), min_size=1, max_size=4),
)
def test_every_letter_ends_in_one_word_inside_one_window(texts, durations):
    window_words = distribute_words(join_pieces(create_pieces(texts)), durations)

    letters = [character for words in window_words for word in words for character in word.text]
    assert list(filter(str.isalnum, letters)) == list(filter(str.isalnum, "".join(texts)))
    for words, duration in zip(window_words, durations, strict=True):
        assert all(0 <= word.start <= word.end <= duration and " " not in word.text for word in words)
