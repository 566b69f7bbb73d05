"""Offers the decoder's alternatives for a word of a transcript."""

from functools import lru_cache
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING

from asr.model import find_model, has_letter_model
from asr.spans import get_midpoint
from ingest.models import Recording
from ingest.review.vocabulary import list_decoder_phrases
from ingest.transcripts.corrections import load_overlapping_passages

if TYPE_CHECKING:
    from asr.decoder.words import WordDecoder

_decoder_lock = Lock()  # Concurrent first requests load one decoder.


def find_alternatives(recording: Recording, time: float) -> list[str]:
    """Return other texts for the word at `time` seconds. It needs stored posteriors, and no encoder."""
    # Imported here because Numba is slow to import.
    from asr.decoder.alternatives import list_word_alternatives

    for passage in load_overlapping_passages(recording, [(time, time)]):
        segment = passage.segment
        if segment.posteriors and segment.words and has_letter_model(segment.language):
            distances = [abs(get_midpoint(word) - time) for word in segment.words]
            with _decoder_lock:
                decoder = _load_decoder(find_model(segment.language), list_decoder_phrases(segment.language))
            return list_word_alternatives(segment, distances.index(min(distances)), decoder)
    return []


@lru_cache(1)
def _load_decoder(model_directory: Path, phrases: tuple[str, ...]) -> "WordDecoder":
    from asr.decoder.words import load_word_decoder

    return load_word_decoder(model_directory, phrases)
