"""Validates imported times, and estimates word times for text that is timed only as a whole."""

from itertools import accumulate

from asr.transcript import Word
from ingest.errors import TranscriptError

MAX_TIME = 1000 * 3600.0


def validate_span(start: float, end: float, location: str) -> None:
    if not (0 <= start <= MAX_TIME and 0 <= end <= MAX_TIME):
        raise TranscriptError(f"{location}: start={start} and end={end} must be 0 to {MAX_TIME:.0f} seconds")
    if end < start:
        raise TranscriptError(f"{location}: end={end} is before start={start}")


def estimate_word_times(text: str, start: float, end: float) -> tuple[Word, ...]:
    """Divide the span among the whitespace-separated words of `text` in proportion to their lengths."""
    texts = text.split()
    if not texts:
        return ()
    offsets = list(accumulate((len(word) + 1 for word in texts), initial=0))
    times = [round(start + (end - start) * offset / offsets[-1], 3) for offset in offsets]
    return tuple(Word(times[index], times[index + 1], word) for index, word in enumerate(texts))
