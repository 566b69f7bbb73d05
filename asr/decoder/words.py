"""Timed words with confidences, from the beam search's trace."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from asr.alphabet import Alphabet
from asr.decoder.beam_search import SearchOptions, search_words
from asr.decoder.language_model import SPECIAL_WORDS, UNKNOWN_WORD, LanguageModel
from asr.decoder.lexicon import build_trie
from asr.viterbi import align_labels


@dataclass(frozen=True, slots=True)
class WordHypothesis:
    text: str
    start_frame: int
    end_frame: int
    confidence: float


class WordDecoder:
    """Thread-safe: the search releases the interpreter lock and shares read-only tables."""

    def __init__(self, language_model: LanguageModel, alphabet: Alphabet, options: SearchOptions) -> None:
        self.options = options
        self.lexicon = frozenset(language_model.words[len(SPECIAL_WORDS) :])
        self._alphabet = alphabet
        self._words = language_model.words
        self._trie = build_trie(language_model, alphabet)
        self._table = language_model.build_table()

    def decode_words(self, log_probs: NDArray[np.float32]) -> Iterator[WordHypothesis]:
        spelling = ""
        for symbol, start, end in search_words(log_probs, self._trie, self._table, self.options):
            if symbol < 0:
                spelling += self._alphabet.get_letter(-symbol)
                continue
            text = spelling if symbol == UNKNOWN_WORD else self._words[symbol]
            yield WordHypothesis(text, start, end, self._compute_confidence(text, log_probs[start:end]))
            spelling = ""

    def _compute_confidence(self, text: str, log_probs: NDArray[np.float32]) -> float:
        labels = np.array(self._alphabet.encode_word(text), np.int32)
        frame_ranges = align_labels(log_probs, labels)
        peaks = [
            log_probs[start:end, label].max()
            for label, (start, end) in zip(labels, frame_ranges, strict=True)
        ]
        return float(np.exp(peaks).mean())
