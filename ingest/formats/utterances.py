"""Turns word-level annotations into utterances, so that each word occurs once and phrases stay together."""

import re
from collections.abc import Sequence
from dataclasses import replace

from asr.transcript import Segment
from ingest.formats.tiers import absorb_word_segments

MAX_PAUSE_DURATION = 1.0
MAX_UTTERANCE_DURATION = 12.0
PHONE_TIER_NAME = re.compile(r"\bphon(e|eme|ème)s?\b", re.IGNORECASE)
WORD_TIER_NAME = re.compile(r"[\s-]*\b(word|mot)s?\b[\s-]*", re.IGNORECASE)


def build_utterances(segments: Sequence[Segment]) -> list[Segment]:
    """Drop phone tiers, take word times from word tiers, and join the remaining single words."""
    segments = [segment for segment in segments if not PHONE_TIER_NAME.search(segment.speaker or "")]
    utterances, word_segments = absorb_word_segments(
        [segment for segment in segments if _count_words(segment) > 1],
        [segment for segment in segments if _count_words(segment) <= 1],
    )
    return sorted(utterances + _join_words(word_segments), key=lambda segment: segment.start)


def _count_words(segment: Segment) -> int:
    """Detached punctuation is not a word."""
    return sum(any(map(str.isalnum, word.text)) for word in segment.words)


def _join_words(word_segments: Sequence[Segment]) -> list[Segment]:
    groups: list[list[Segment]] = []
    open_groups: dict[str | None, list[Segment]] = {}
    seen_words = set()
    for segment in sorted(word_segments, key=lambda segment: segment.start):
        # A one-word utterance is on its own tier and on the word tier.
        if (key := (segment.start, segment.end, segment.text.casefold())) in seen_words:
            continue
        seen_words.add(key)
        group = open_groups.get(segment.speaker)
        if (
            group is None
            or segment.start - group[-1].end > MAX_PAUSE_DURATION
            or segment.end - group[0].start > MAX_UTTERANCE_DURATION
        ):
            group = open_groups[segment.speaker] = []
            groups.append(group)
        group.append(segment)
    return [
        replace(
            group[0],
            end=max(segment.end for segment in group),
            text=" ".join(segment.text for segment in group),
            words=tuple(word for segment in group for word in segment.words),
            speaker=WORD_TIER_NAME.sub("", group[0].speaker or "") or None,
        )
        for group in groups
    ]
