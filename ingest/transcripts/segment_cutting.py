"""Removes time ranges from segments: to make room for other segments, or to redact them."""

from collections.abc import Sequence
from dataclasses import replace

from asr.alignment.hypotheses import clear_hypotheses, copy_hypotheses, remove_hypotheses
from asr.spans import Span, get_midpoint, get_span, has_overlap, subtract_spans
from asr.transcript import Segment, Word
from ingest.formats.word_times import estimate_word_times

TIME_TOLERANCE = 0.003  # Seconds. Stored times are rounded to milliseconds.
# Seconds around a withheld word in which its first or last letter may have been emitted.
WORD_MARGIN = 0.04


def has_word_times(segment: Segment) -> bool:
    """Return False if the words are untimed, or only spread over the segment by their lengths."""
    estimates = estimate_word_times(segment.text, segment.start, segment.end)
    if not segment.words or len(estimates) != len(segment.words):
        return bool(segment.words)
    return any(
        max(abs(word.start - estimate.start), abs(word.end - estimate.end)) > TIME_TOLERANCE
        for word, estimate in zip(segment.words, estimates, strict=True)
    )


def cut_segment(segment: Segment, removed_spans: Sequence[Span]) -> list[Segment]:
    """Return the parts of `segment` outside `removed_spans`. A word belongs where its midpoint lies."""
    if not has_overlap(segment, removed_spans):
        return [segment]
    all_words = segment.words or estimate_word_times(segment.text, segment.start, segment.end)
    parts = []
    for start, end in subtract_spans(get_span(segment), removed_spans):
        words = tuple(clamp_word(word, start, end) for word in all_words if start <= get_midpoint(word) < end)
        text = " ".join(word.text for word in words)
        if not has_word_times(segment):
            estimates = estimate_word_times(text, start, end)
            words = tuple(
                replace(word, start=estimate.start, end=estimate.end)
                for word, estimate in zip(words, estimates, strict=False)
            )
        if words:
            part = replace(segment, start=start, end=end, text=text, words=words)
            parts.append(copy_hypotheses(part, [segment]))
    return parts


def redact_segment(segment: Segment, spans: Sequence[Span], *, is_speech: bool) -> Segment:
    """Return `segment` without anything that may have been said within `spans`.

    Text whose words are not timed against the audio is withheld whole, as is a translation or a chapter.
    """
    withheld_words = [word for word in segment.words if has_overlap(word, spans)]
    if not withheld_words and not has_overlap(segment, spans):
        return segment
    words = tuple(word for word in segment.words if word not in withheld_words)
    if not (words and is_speech and has_word_times(segment)):
        return clear_hypotheses(replace(segment, text="", words=(), speaker=None))
    text = " ".join(word.text for word in words) if withheld_words else segment.text
    word_spans = [(word.start - WORD_MARGIN, word.end + WORD_MARGIN) for word in withheld_words]
    return remove_hypotheses(replace(segment, text=text, words=words), [*spans, *word_spans])


def clamp_word(word: Word, start: float, end: float) -> Word:
    return replace(word, start=max(word.start, start), end=min(word.end, end))
