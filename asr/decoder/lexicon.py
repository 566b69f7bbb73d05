"""The lexicon as a trie of labels, and the letter model that scores words outside it."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from asr.alphabet import SEPARATOR, Alphabet
from asr.decoder.language_model import SPECIAL_WORDS, UNKNOWN_WORD, LanguageModel

ROOT = 0


class Trie(NamedTuple):
    """Words that differ only in letter doubling end at the same node, in a linked list."""

    children: NDArray[np.int32]  # [node, label] -> node, or ROOT if no word continues so.
    labels: NDArray[np.int32]  # [node] -> the label that leads to it.
    lookahead: NDArray[np.float32]  # [node] -> the best unigram score at or below it; 0 at ROOT.
    first_word: NDArray[np.int32]  # [node] -> word id, or 0.
    next_word: NDArray[np.int32]  # [word id] -> word id, or 0.
    letter_log_probs: NDArray[np.float32]  # [label, label, label]: a trigram over the lexicon's spellings.
    unknown_lookahead: float  # The unigram score of a word outside the lexicon.


def build_trie(language_model: LanguageModel, alphabet: Alphabet) -> Trie:
    spellings = [alphabet.encode_word(word) for word in language_model.words[len(SPECIAL_WORDS) :]]
    labels = _join_spellings(spellings)
    log_probs = language_model.get_unigram_log_probs()
    arrays = _insert_words(labels, log_probs, len(SPECIAL_WORDS), alphabet.label_count)
    return Trie(*arrays, _estimate_letter_model(labels, alphabet.label_count), float(log_probs[UNKNOWN_WORD]))


def _join_spellings(spellings: Sequence[tuple[int, ...]]) -> NDArray[np.int32]:
    return np.fromiter(chain.from_iterable((*spelling, SEPARATOR) for spelling in spellings), np.int32)


def _estimate_letter_model(labels: NDArray[np.int32], label_count: int) -> NDArray[np.float32]:
    previous = np.append(SEPARATOR, labels[:-1])
    before_previous = np.where(previous == SEPARATOR, SEPARATOR, np.roll(previous, 1))
    indexes = (before_previous * label_count + previous) * label_count + labels
    counts = np.bincount(indexes, minlength=label_count**3).reshape(-1, label_count, label_count) + 0.1
    return np.log(counts / counts.sum(axis=2, keepdims=True)).astype(np.float32)


@njit(cache=True, nogil=True)
def _insert_words(
    labels: NDArray[np.int32], log_probs: NDArray[np.float32], first_id: int, label_count: int
) -> tuple[NDArray[np.int32], NDArray[np.int32], NDArray[np.float32], NDArray[np.int32], NDArray[np.int32]]:
    # Sorted words share prefixes, so most rows of the upper bound are never touched or paged in.
    children = np.empty((len(labels) + 1, label_count), np.int32)
    children[ROOT] = ROOT
    node_labels = np.full(len(children), SEPARATOR, np.int32)
    lookahead = np.full(len(children), -np.inf, np.float32)
    first_word = np.zeros(len(children), np.int32)
    next_word = np.zeros(len(log_probs), np.int32)
    node_count, node, word = 1, ROOT, first_id
    for label in labels:
        if label == SEPARATOR:
            if node != ROOT:
                next_word[word] = first_word[node]
                first_word[node] = word
            node, word = ROOT, word + 1
            continue
        if children[node, label] == ROOT:
            children[node, label] = node_count
            children[node_count] = ROOT
            node_labels[node_count] = label
            node_count += 1
        node = children[node, label]
        lookahead[node] = max(lookahead[node], log_probs[word])
    lookahead[ROOT] = 0.0
    return children[:node_count], node_labels, lookahead, first_word, next_word
