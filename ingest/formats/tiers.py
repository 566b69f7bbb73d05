"""Maps segments to and from tiers of non-overlapping intervals, the model of ELAN and Praat."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from asr.transcript import Segment, Word
from ingest.formats.document import clean_name, clean_text
from ingest.formats.word_times import attach_word_times, estimate_word_times, round_span

DEFAULT_TIER_NAME = "default"  # ELAN's name for a tier without a speaker.
WORD_TIER_SUFFIX = " - words"
OVERLAP_TIER_SUFFIX = re.compile(r" \(overlap \d+\)\Z")


class Interval(NamedTuple):
    start: int  # Milliseconds.
    end: int
    text: str


@dataclass(slots=True)
class Tier:
    name: str
    speaker: str
    intervals: list[Interval] = field(default_factory=list)
    word_intervals: list[Interval] = field(default_factory=list)


def build_tiers(segments: Sequence[Segment]) -> list[Tier]:
    """Return a tier per speaker, and further tiers where a speaker's segments overlap."""
    tiers_by_name: dict[str, list[Tier]] = defaultdict(list)
    for segment in sorted(segments, key=lambda segment: segment.start):
        interval = Interval(*round_span(segment), clean_text(segment.text))
        speaker = clean_name(segment.speaker)
        name = speaker or DEFAULT_TIER_NAME
        tiers = tiers_by_name[name]
        tier = next((tier for tier in tiers if tier.intervals[-1].end <= interval.start), None)
        if tier is None:
            tier = Tier(f"{name} (overlap {len(tiers)})" if tiers else name, speaker)
            tiers.append(tier)
        tier.intervals.append(interval)
        # Estimated word times would pass for measured ones in an editor.
        if segment.words != estimate_word_times(segment.text, segment.start, segment.end):
            tier.word_intervals += _build_word_intervals(segment.words, interval)
    return [tier for tiers in tiers_by_name.values() for tier in tiers]


def get_tier_speaker(tier_name: str) -> str:
    name = OVERLAP_TIER_SUFFIX.sub("", tier_name)
    return "" if name == DEFAULT_TIER_NAME else name


def flatten_tiers(tiers: Sequence[tuple[str, list[Segment]]]) -> list[Segment]:
    """Return the segments of named tiers. The tier "X - words" gives word times to the tier "X"."""
    segments_by_name = dict(tiers)
    word_tier_names = {name + WORD_TIER_SUFFIX for name in segments_by_name}
    segments = []
    for name, tier_segments in tiers:
        if name not in word_tier_names:
            word_segments = segments_by_name.get(name + WORD_TIER_SUFFIX, [])
            segments += absorb_word_segments(tier_segments, word_segments)[0]
    return segments


def absorb_word_segments(
    segments: Sequence[Segment], word_segments: Sequence[Segment]
) -> tuple[list[Segment], list[Segment]]:
    """Return `segments` with the times of the `word_segments` that they repeat, and the other ones."""
    word_segments = sorted(word_segments, key=lambda word: word.start + word.end)
    midpoints = [(word.start + word.end) / 2 for word in word_segments]
    timed_segments = []
    absorbed_indexes: set[int] = set()
    for segment in segments:
        first, last = bisect_left(midpoints, segment.start), bisect_left(midpoints, segment.end)
        if first < last:
            words = [Word(word.start, word.end, word.text) for word in word_segments[first:last]]
            segment, used_indexes = attach_word_times(segment, words)
            absorbed_indexes.update(first + index for index in used_indexes)
        timed_segments.append(segment)
    return timed_segments, [word for index, word in enumerate(word_segments) if index not in absorbed_indexes]


def _build_word_intervals(words: Sequence[Word], parent: Interval) -> list[Interval]:
    intervals = []
    previous_end = parent.start
    for word in words:
        start, end = max(round(word.start * 1000), previous_end), min(round(word.end * 1000), parent.end)
        if start < end:
            intervals.append(Interval(start, end, clean_text(word.text)))
            previous_end = end
    return intervals
