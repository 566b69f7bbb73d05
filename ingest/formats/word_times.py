"""Validates imported times, and estimates word times for text that is timed only as a whole."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate

from rapidfuzz.distance import LCSseq

from asr.transcript import Segment, Word
from ingest.errors import TranscriptError

MAX_TIME = 1000 * 3600.0


def parse_seconds(text: str | None, location: str) -> float:
    try:
        return float((text or "").replace(",", "."))
    except ValueError:
        raise TranscriptError(f"{location}: {(text or '')[:40]!r} is not a time") from None


def round_span(span: Segment | Word) -> tuple[int, int]:
    """Return the span in milliseconds. It lasts at least one: interval formats have no empty interval."""
    start = round(span.start * 1000)
    return start, max(round(span.end * 1000), start + 1)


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


def fill_word_times(items: Sequence[Word | str], start: float, end: float) -> tuple[Word, ...]:
    """Time each run of strings in `items` between the words around it."""
    words: list[Word] = []
    untimed_texts: list[str] = []
    for item in items:
        if isinstance(item, str):
            untimed_texts.append(item)
            continue
        words += [*estimate_word_times(" ".join(untimed_texts), min(start, item.start), item.start), item]
        untimed_texts, start = [], item.end
    return (*words, *estimate_word_times(" ".join(untimed_texts), start, max(start, end)))


def attach_word_times(segment: Segment, timed_words: Sequence[Word]) -> tuple[Segment, set[int]]:
    """Give the segment's words the times of equal `timed_words`. Also return the indexes that were used."""
    texts = segment.text.split()
    items: list[Word | str] = list(texts)
    used_indexes = set()
    operations = LCSseq.editops(
        [_fold_word(text) for text in texts], [_fold_word(word.text) for word in timed_words]
    )
    for block in operations.as_matching_blocks():
        for offset in range(block.size):
            items[block.a + offset] = replace(timed_words[block.b + offset], text=texts[block.a + offset])
            used_indexes.add(block.b + offset)
    return replace(segment, words=fill_word_times(items, segment.start, segment.end)), used_indexes


def _fold_word(text: str) -> str:
    return re.sub(r"\W", "", text).casefold() or text
