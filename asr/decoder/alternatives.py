"""Decodes one word of a stored segment again, to list what else it could have been."""

import numpy as np

from asr.decoder.words import WordDecoder
from asr.posteriors import expand_posteriors
from asr.transcript import Segment
from languages import get_language

ALTERNATIVE_COUNT = 5
PRUNED_LOG_PROB = -7.0  # Stands in for the labels that pruning dropped.
MAX_MARGIN = 0.3  # Seconds of the pause on each side that may hold letters which the word missed.
MAX_WORD_DURATION = 5.0


def list_word_alternatives(segment: Segment, word_index: int, decoder: WordDecoder) -> list[str]:
    """Return other texts for `segment.words[word_index]`, best first. One may have several words."""
    posteriors = segment.posteriors
    if posteriors is None or posteriors.alphabet != decoder.alphabet:
        return []
    word = segment.words[word_index]
    previous_words, next_words = segment.words[:word_index][-2:], segment.words[word_index + 1 :][:1]
    start = max(word.start - MAX_MARGIN, previous_words[-1].end if previous_words else segment.start)
    end = min(word.end + MAX_MARGIN, next_words[0].start if next_words else segment.end)
    first_frame, end_frame = (
        max(round((time - segment.start) / posteriors.frame_duration), 0)
        for time in (start, min(end, start + MAX_WORD_DURATION))
    )
    log_probs = np.maximum(expand_posteriors(posteriors, end_frame)[first_frame:end_frame], PRUNED_LOG_PROB)

    def fold_text(text: str) -> str:
        return " ".join(token.text for token in get_language(segment.language).tokenize_text(text))

    texts = decoder.list_alternatives(
        log_probs,
        [fold_text(previous.text) for previous in previous_words],
        fold_text(next_words[0].text) if next_words else None,
    )
    own_text = fold_text(word.text)
    return [text for text in texts if text != own_text][:ALTERNATIVE_COUNT]
