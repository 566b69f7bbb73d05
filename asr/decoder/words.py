"""Timed words with confidences, from the beam search's trace."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from asr.alphabet import Alphabet
from asr.decoder.beam_search import SearchOptions, TraceEntry, read_trace, search_beam, search_words
from asr.decoder.confidence import ConfidenceEstimator, WordSpan
from asr.decoder.language_model import (
    SPECIAL_WORDS,
    UNKNOWN_WORD,
    LanguageModel,
    extend_context,
    read_language_model,
    score_word,
)
from asr.decoder.lexicon import ROOT, build_trie
from asr.decoder.vocabulary import extend_language_model
from asr.model import LANGUAGE_MODEL_FILENAME, ModelConfiguration, read_configuration
from languages import get_language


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
        self.alphabet = alphabet
        self._words = language_model.words
        self._trie = build_trie(language_model, alphabet)
        self._table = language_model.build_table()
        self._word_ids = {word: index for index, word in enumerate(self._words)}
        self.confidence_estimator = ConfidenceEstimator(self._word_ids, self._table, alphabet)

    def decode_words(self, log_probs: NDArray[np.float32]) -> Iterator[WordHypothesis]:
        spans = self._spell_entries(search_words(log_probs, self._trie, self._table, self.options))
        confidences = self.confidence_estimator.estimate_confidences(spans, log_probs)
        for span, confidence in zip(spans, confidences, strict=True):
            yield WordHypothesis(*span, confidence)

    def list_alternatives(
        self, log_probs: NDArray[np.float32], previous_words: Sequence[str], next_word: str | None
    ) -> list[str]:
        """Return the texts that fit `log_probs` between these words, best first."""
        context = 0
        for word in previous_words:
            context = extend_context(self._table, context, self._word_ids.get(word, UNKNOWN_WORD))
        beam, trace = search_beam(log_probs, self._trie, self._table, self.options, context)
        scored_texts = []
        for score, end_context, index in beam[beam["node"] == ROOT][["score", "context", "trace"]].tolist():
            if next_word in self._word_ids:
                next_log_prob = score_word(self._table, end_context, self._word_ids[next_word])
                score += self.options.language_model_weight * next_log_prob
            spans = self._spell_entries(read_trace(trace, index))
            scored_texts.append((-score, " ".join(text for text, _start, _end in spans)))
        return list(dict.fromkeys(text for _cost, text in sorted(scored_texts) if text))

    def _spell_entries(self, entries: Sequence[TraceEntry]) -> list[WordSpan]:
        spans, spelling = [], ""
        for symbol, start, end in entries:
            if symbol < 0:
                spelling += self.alphabet.get_letter(-symbol)
                continue
            spans.append((spelling if symbol == UNKNOWN_WORD else self._words[symbol], start, end))
            spelling = ""
        return spans


def load_word_decoder(model_directory: Path, phrases: Sequence[str] = ()) -> WordDecoder:
    """Build the model's decoder, with `phrases` added to its lexicon and language model."""
    configuration = read_configuration(model_directory)
    return build_word_decoder(configuration, model_directory / LANGUAGE_MODEL_FILENAME, phrases)


def build_word_decoder(
    configuration: ModelConfiguration, language_model_path: Path, phrases: Sequence[str]
) -> WordDecoder:
    language, alphabet = get_language(configuration.language), configuration.alphabet
    spoken_phrases = (
        [token.text for token in language.expand_text(phrase) if alphabet.encode_word(token.text)]
        for phrase in phrases
    )
    language_model = read_language_model(language_model_path)
    options = SearchOptions(**configuration.search_options)
    return WordDecoder(extend_language_model(language_model, spoken_phrases), alphabet, options)
