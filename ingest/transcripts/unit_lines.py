"""Recuts the Arabic segments of a transcript at discursive units, for reading and for captions."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

from asr.transcript import Segment
from languages import get_language

CAPTION_FORMATS = ("vtt", "srt", "txt")
# A supplied line of up to this many words, such as a verse, was cut on purpose and stays whole.
MAX_LINE_WORD_COUNT = 16
_MIN_LINE_WORD_COUNT = 3
# Seconds. No line continues across a longer silence.
_MAX_PAUSE = 1.0


def cut_lines_at_units(segments: Sequence[Segment], *, is_machine_output: bool) -> list[Segment]:
    """Return `segments` with the Arabic ones cut at unit boundaries. Words and their times do not change.

    A recognizer's segments end wherever its window did, so adjacent ones of one speaker are joined first.
    Supplied segments are never joined. Recut segments have no posteriors, so they are not for storing.
    """
    runs = group_runs(segments, is_machine_output=is_machine_output)
    run_words = {
        index: tuple(word for segment in run for word in segment.text.split())
        for index, run in enumerate(runs)
        if _is_divisible(run[0]) and (is_machine_output or len(run[0].words) > MAX_LINE_WORD_COUNT)
    }
    if not run_words:
        return list(segments)
    unit_starts = dict(zip(run_words, _find_unit_starts(tuple(run_words.values())), strict=True))
    lines: list[Segment] = []
    for index, run in enumerate(runs):
        lines += _cut_run(run, run_words[index], unit_starts[index]) if index in run_words else run
    return lines


def group_runs(segments: Sequence[Segment], *, is_machine_output: bool) -> list[list[Segment]]:
    """Group the Arabic segments that are one stretch of a speaker's speech. Any other is a run by itself."""
    runs: list[list[Segment]] = []
    for segment in segments:
        if is_machine_output and runs and _is_continuation(runs[-1][-1], segment):
            runs[-1].append(segment)
        else:
            runs.append([segment])
    return runs


def is_arabic(segment: Segment) -> bool:
    return bool(segment.language) and get_language(segment.language).code == "ar"


def _is_divisible(segment: Segment) -> bool:
    return is_arabic(segment) and 0 < len(segment.words) == len(segment.text.split())


def _is_continuation(previous: Segment, segment: Segment) -> bool:
    if previous.speaker != segment.speaker or not (_is_divisible(previous) and _is_divisible(segment)):
        return False
    return segment.words[0].start - previous.words[-1].end <= _MAX_PAUSE and segment.start >= previous.end


@lru_cache(16)
def _find_unit_starts(turn_words: tuple[tuple[str, ...], ...]) -> list[list[int]]:
    """Return the first word index of each span of each turn. A page is usually requested more than once."""
    from languages.arabic.segmentation.model_files import load_segmenter
    from languages.arabic.segmentation.options import DEFAULT_METHOD
    from languages.arabic.segmentation.text_output import index_spans
    from languages.arabic.segmentation.tokenization import WrittenTurn

    turns = [WrittenTurn(list(words), [0] * len(words)) for words in turn_words]
    (dialogue,) = load_segmenter().segment_turns(turns, [DEFAULT_METHOD])
    return [[span.start_index for span, _ in spans] for spans in index_spans(dialogue)]


def _cut_run(run: list[Segment], texts: Sequence[str], unit_starts: list[int]) -> Iterator[Segment]:
    words = [word for segment in run for word in segment.words]
    cuts = [0]
    for start in unit_starts:
        if cuts[-1] + _MIN_LINE_WORD_COUNT <= start <= len(words) - _MIN_LINE_WORD_COUNT:
            cuts.append(start)
    pauses = [0.0, *(following.start - word.end for word, following in pairwise(words))]
    for unit_start, unit_end in pairwise([*cuts, len(words)]):
        for start, end in _split_at_pauses(unit_start, unit_end, pauses):
            start_time = words[start].start if start else run[0].start
            end_time = words[end - 1].end if end < len(words) else run[-1].end
            text = " ".join(texts[start:end])
            yield Segment(
                start_time, end_time, text, run[0].language, tuple(words[start:end]), run[0].speaker
            )


def _split_at_pauses(start: int, end: int, pauses: list[float]) -> Iterator[tuple[int, int]]:
    """Divide a unit that is too long for one line. `pauses` has the silence before each word."""
    while end - start > MAX_LINE_WORD_COUNT:
        last = min(start + MAX_LINE_WORD_COUNT, end - _MIN_LINE_WORD_COUNT)
        middle = min((start + end) // 2, last)
        candidates = range(start + MAX_LINE_WORD_COUNT // 3, last + 1)
        cut = max(candidates, key=lambda index: (round(pauses[index], 1), -abs(index - middle)))
        yield start, cut
        start = cut
    yield start, end
