"""Builds a timed segment from the text that a person typed and the segments that it replaces."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from asr.alignment.hypotheses import copy_hypotheses
from asr.alignment.spelling import Speller
from asr.decoder.letters import extract_text_roots
from asr.spans import Span, get_midpoint, get_span, has_overlap
from asr.transcript import Segment, Word
from ingest.formats.word_times import attach_word_times, estimate_word_times
from ingest.transcripts.segment_cutting import clamp_word, has_word_times
from languages import get_language


def build_corrected_segment(
    typed: Segment, sources: Sequence[Segment], redacted_spans: Sequence[Span], *, is_reviewed: bool
) -> Segment:
    """Time the words of `typed`. Unless `is_reviewed`, an unchanged word keeps its confidence."""
    sources = [source for source in sources if has_overlap(source, [get_span(typed)])]
    previous_words = [
        clamp_word(word, typed.start, typed.end)
        for source in sources
        for word in source.words
        if typed.start <= get_midpoint(word) <= typed.end
    ]
    segment, _used_indexes = attach_word_times(copy_hypotheses(typed, sources), previous_words)
    times: Sequence[Word] = segment.words
    if not all(has_word_times(source) for source in sources if source.text):
        # Estimates stay recognizable as such, so that a redaction withholds the whole segment.
        times = estimate_word_times(segment.text, segment.start, segment.end)
    elif [word.text for word in segment.words] != [word.text for word in previous_words]:
        times = _realign_words(segment) or _widen_estimates(segment.words, previous_words, redacted_spans)
    language = get_language(segment.language)
    words = tuple(
        Word(
            time.start,
            max(time.start, time.end),
            word.text,
            1.0 if is_reviewed else word.confidence,
            extract_text_roots(word.text, language),
        )
        for word, time in zip(segment.words, times, strict=True)
    )
    return replace(segment, words=words)


def _widen_estimates(
    words: Sequence[Word], timed_words: Sequence[Word], redacted_spans: Sequence[Span]
) -> list[Word]:
    """Any word of a run with estimated times may be the redacted one, so each gets the whole run's span."""
    timed_spans = set(map(get_span, timed_words))
    widened_words: list[Word] = []
    for is_timed, group in groupby(words, lambda word: get_span(word) in timed_spans):
        run = list(group)
        if not is_timed and any(has_overlap(word, redacted_spans) for word in run):
            run = [replace(word, start=run[0].start, end=run[-1].end) for word in run]
        widened_words += run
    return widened_words


def _realign_words(segment: Segment) -> Sequence[Word] | None:
    if segment.posteriors is None:
        return None
    # Imported here because Numba is slow to import and most processes correct nothing.
    from asr.alignment.realignment import realign_words
    from asr.model import has_letter_model

    language = get_language(segment.language)
    return realign_words(
        segment, Speller(language, segment.posteriors.alphabet, has_letter_model(language.code))
    )
