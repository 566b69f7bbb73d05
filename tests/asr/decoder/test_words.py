import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from asr.decoder.beam_search import SearchOptions
from asr.decoder.words import WordDecoder
from asr.training.kneser_ney import estimate_language_model
from asr.training.somali_labels import SOMALI_ALPHABET
from tests.asr.decoder.posteriors import spell_log_probs
from tests.asr.tiny_model import SENTENCES

CORPUS = [*SENTENCES, *[["bad", "weyn"], ["lacag", "baad", "ah"]] * 3, ["mid", "aan", "erey", "ahayn"]]


@pytest.fixture(scope="module")
def decoder():
    vocabulary = {word for words in CORPUS for word in words} - {"erey"}
    return WordDecoder(estimate_language_model(CORPUS, vocabulary), SOMALI_ALPHABET, SearchOptions())


def decode_text(decoder, log_probs):
    return " ".join(word.text for word in decoder.decode_words(log_probs))


def test_words_span_their_own_letters(decoder):
    words = list(decoder.decode_words(spell_log_probs("roob ayaa")))

    assert [(word.text, word.start_frame, word.end_frame) for word in words] == [
        ("roob", 0, 7),
        ("ayaa", 12, 19),
    ]


@pytest.mark.parametrize("text", ["bad weyn", "lacag baad ah"])
def test_context_chooses_between_words_that_differ_in_vowel_length(decoder, text):
    assert decode_text(decoder, spell_log_probs(text)) == text


@pytest.mark.parametrize("heard", ["bisha ramatan ayaa", "bisharamadaan ayaa", "bisha rama dan ayaa"])
def test_the_lexicon_corrects_a_letter_or_a_word_boundary(decoder, heard):
    assert decode_text(decoder, spell_log_probs(heard)) == "bisha ramadaan ayaa"


def test_a_corrected_word_has_lower_confidence(decoder):
    [clear] = decoder.decode_words(spell_log_probs("magaalada"))
    [corrected] = decoder.decode_words(spell_log_probs("makaalada"))

    assert clear.text == corrected.text
    assert corrected.confidence < clear.confidence


def test_a_clearly_spoken_unknown_word_is_spelled_out(decoder):
    assert decode_text(decoder, spell_log_probs("roob tajura ayaa", margin=25)) == "roob tajura ayaa"


def test_a_word_does_not_reach_across_a_pause_for_a_faint_letter(decoder):
    word = spell_log_probs("magaalada")[:-3]
    pause = np.repeat(word[-1:], 50, axis=0)
    [hypothesis] = decoder.decode_words(np.concatenate([word, pause, spell_log_probs("a", margin=2)[:1]]))

    assert (hypothesis.text, hypothesis.end_frame) == ("magaalada", len(word) - 2)


def test_blank_frames_give_no_words(decoder):
    assert decode_text(decoder, np.repeat(spell_log_probs("roob")[-1:], 50, axis=0)) == ""
    assert decode_text(decoder, spell_log_probs("")) == ""


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.integers(0, 1000), st.floats(0, 12))
def test_any_posteriors_give_ordered_words_inside_the_window(decoder, seed, noise):
    log_probs = spell_log_probs("geel iyo ari ayaa ceelka", noise=noise, seed=seed)
    words = list(decoder.decode_words(log_probs))

    frames = [0, *(frame for word in words for frame in (word.start_frame, word.end_frame)), len(log_probs)]
    assert frames == sorted(frames)
    assert all(word.text and 0 <= word.confidence <= 1 for word in words)
