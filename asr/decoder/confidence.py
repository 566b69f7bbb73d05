"""Estimates the probability that each word of a hypothesis was said."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from asr.alphabet import BLANK, SEPARATOR, Alphabet
from asr.decoder.language_model import UNKNOWN_WORD, NgramTable, extend_context, score_word
from asr.viterbi import run_viterbi

MAX_LABEL_COST = 8.0
MIN_WORD_LOG_PROB = -16.0  # Also the score of a word outside the lexicon.
# Logistic regression over `compute_features`, from `python -m benchmarks.search.calibration`.
WEIGHTS = np.array([6.29, 0.24, 0.26, -0.12, 0.45, -0.77])

WordSpan = tuple[str, int, int]  # The text, the first frame and the end frame.


class ConfidenceEstimator:
    def __init__(self, word_ids: Mapping[str, int], table: NgramTable, alphabet: Alphabet) -> None:
        self._word_ids = word_ids
        self._table, self._alphabet = table, alphabet

    def estimate_confidences(self, words: Sequence[WordSpan], log_probs: NDArray[np.float32]) -> list[float]:
        if not words:
            return []
        return (0.5 + 0.5 * np.tanh(self.compute_features(words, log_probs) @ WEIGHTS / 2)).tolist()

    def compute_features(
        self, words: Sequence[WordSpan], log_probs: NDArray[np.float32]
    ) -> NDArray[np.float64]:
        """Return per word: 1, trigram score, length, acoustic cost, and the segment's mean score and cost.

        The means reveal music and other languages, which are decoded to words too.
        """
        scores = np.maximum(log_probs - log_probs.max(axis=1, keepdims=True), -MAX_LABEL_COST)
        scores[:, BLANK] = np.maximum(scores[:, BLANK], scores[:, SEPARATOR])
        no_steps = np.empty((0, 0), np.int8)
        rows, context = [], 0
        for text, start_frame, end_frame in words:
            word_id = self._word_ids.get(text, UNKNOWN_WORD)
            log_prob = -np.inf if word_id == UNKNOWN_WORD else score_word(self._table, context, word_id)
            context = extend_context(self._table, context, word_id)
            labels = np.array(self._alphabet.encode_word(text), np.int32)
            end_scores, _ = run_viterbi(scores[start_frame:end_frame], labels, True, no_steps)
            cost = min(-end_scores.max(initial=-np.inf), MAX_LABEL_COST * len(labels))
            rows.append((1.0, max(log_prob, MIN_WORD_LOG_PROB), len(labels), cost))
        features = np.array(rows)
        return np.column_stack([features, np.tile(features[:, [1, 3]].mean(axis=0), (len(rows), 1))])
