import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from asr.decoder.language_model import (
    WORD_BITS,
    extend_context,
    read_language_model,
    score_word,
    write_language_model,
)
from asr.training.kneser_ney import estimate_language_model
from tests.asr.tiny_model import SENTENCES


@settings(derandomize=True, deadline=None, max_examples=30)
@given(
    st.lists(st.lists(st.sampled_from("abcx"), min_size=1, max_size=8), min_size=1, max_size=30),
    st.integers(1, 3),
)
def test_probabilities_sum_to_one_after_any_context(sentences, min_trigram_count):
    model = estimate_language_model(sentences, "abcd", min_trigram_count)
    table = model.build_table()
    word_ids = range(1, len(model.words))

    for first, second in ((first, second) for first in (0, *word_ids) for second in word_ids):
        log_probs = [score_word(table, first << WORD_BITS | second, word) for word in word_ids]
        assert np.exp(log_probs).sum() == pytest.approx(1, abs=1e-4)
        short_context = extend_context(table, first, second)
        assert [score_word(table, short_context, word) for word in word_ids] == log_probs


def test_a_word_with_many_predecessors_beats_a_more_frequent_one_with_a_single_predecessor():
    sentences = [["addis", "ababa"]] * 10 + [[word, "roob"] for word in "abcd"]
    model = estimate_language_model(sentences, {word for words in sentences for word in words})
    log_probs = dict(zip(model.words, model.get_unigram_log_probs(), strict=True))

    assert log_probs["roob"] > log_probs["ababa"]


def test_the_file_keeps_ngrams_exactly_and_scores_to_a_twentieth_of_a_nat(tmp_path):
    model = estimate_language_model(SENTENCES, {word for words in SENTENCES for word in words})
    write_language_model(model, tmp_path / "trigram.npz")
    stored = read_language_model(tmp_path / "trigram.npz")

    assert (stored.words, stored.keys.tolist()) == (model.words, model.keys.tolist())
    np.testing.assert_allclose(stored.log_probs[2:], model.log_probs[2:], atol=0.051)
    np.testing.assert_allclose(stored.backoffs, model.backoffs, atol=0.051)
