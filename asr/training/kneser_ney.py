"""Estimation of a pruned trigram model with interpolated modified Kneser-Ney smoothing."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from asr.decoder.language_model import (
    SENTENCE_END,
    SENTENCE_START,
    SPECIAL_WORDS,
    UNKNOWN_WORD,
    WORD_BITS,
    WORD_MASK,
    LanguageModel,
)

BIGRAM_MASK = (1 << 2 * WORD_BITS) - 1


def estimate_language_model(
    sentences: Iterable[Sequence[str]], vocabulary: Iterable[str], min_trigram_count: int = 1
) -> LanguageModel:
    """Count words outside `vocabulary` as <unk>. Pruned trigrams leave their mass to the back-off."""
    words = (*SPECIAL_WORDS, *sorted(vocabulary))
    if len(words) > WORD_MASK:
        raise ValueError(f"vocabulary has {len(words)} words; the limit is {WORD_MASK}")
    word_ids = {word: index for index, word in enumerate(words)}
    token_list = []
    for sentence in sentences:
        token_list += [SENTENCE_START, *(word_ids.get(word, UNKNOWN_WORD) for word in sentence), SENTENCE_END]
    tokens = np.array(token_list, np.int64)

    all_bigrams = tokens[:-1] << WORD_BITS | tokens[1:]
    all_trigrams = all_bigrams[:-1] << WORD_BITS | tokens[2:]
    is_within_sentence = (tokens[:-2] != SENTENCE_END) & (tokens[1:-1] != SENTENCE_END)
    trigrams, trigram_counts = np.unique(all_trigrams[is_within_sentence], return_counts=True)
    # Lower orders count distinct predecessors, except after <s>, which has none.
    initial_bigrams = all_bigrams[tokens[:-1] == SENTENCE_START]
    bigrams, bigram_counts = np.unique(np.append(trigrams & BIGRAM_MASK, initial_bigrams), return_counts=True)
    unigram_counts = np.bincount(bigrams & WORD_MASK, minlength=len(words))

    unigram_probs = np.maximum(unigram_counts, 0.5)
    unigram_probs[[0, SENTENCE_START]] = 1e-10
    unigram_probs /= unigram_probs.sum()
    bigram_probs, unigram_backoffs = _interpolate_order(
        _discount_counts(bigram_counts),
        bigram_counts,
        bigrams >> WORD_BITS,
        unigram_probs[bigrams & WORD_MASK],
        len(words),
    )
    is_kept = trigram_counts >= min_trigram_count
    trigram_probs, bigram_backoffs = _interpolate_order(
        _discount_counts(trigram_counts) * is_kept,
        trigram_counts,
        np.searchsorted(bigrams, trigrams >> WORD_BITS),
        bigram_probs[np.searchsorted(bigrams, trigrams & BIGRAM_MASK)],
        len(bigrams),
    )
    probs = np.concatenate([unigram_probs[1:], bigram_probs, trigram_probs[is_kept]])
    backoffs = np.concatenate([unigram_backoffs[1:], bigram_backoffs, np.ones(is_kept.sum())])
    keys = np.concatenate([np.arange(1, len(words)), bigrams, trigrams[is_kept]])
    return LanguageModel(words, keys, np.log(probs).astype(np.float32), np.log(backoffs).astype(np.float32))


def _discount_counts(counts: NDArray[np.int64]) -> NDArray[np.float64]:
    """Subtract Chen and Goodman's three discounts, for counts of 1, 2 and more."""
    frequencies = np.bincount(counts, minlength=5)[1:5] + 1
    ratio = frequencies[0] / (frequencies[0] + 2 * frequencies[1])
    orders = np.arange(1, 4)
    discounts = np.clip(
        orders - (orders + 1) * ratio * frequencies[1:] / frequencies[:-1], 0.1, orders - 0.05
    )
    return counts - discounts[np.minimum(counts, 3) - 1]


def _interpolate_order(
    discounted_counts: NDArray[np.float64],
    counts: NDArray[np.int64],
    contexts: NDArray[np.int64],
    lower_order_probs: NDArray[np.float64],
    context_count: int,
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Return each n-gram's probability and each context's back-off weight."""
    totals = np.maximum(np.bincount(contexts, counts, context_count), 1)
    backoffs = 1 - np.bincount(contexts, discounted_counts, context_count) / totals
    return discounted_counts / totals[contexts] + backoffs[contexts] * lower_order_probs, backoffs
