"""Turns the occurrences of a recording into hits, with times and text read from the database."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from itertools import zip_longest

from asr.transcript import Segment
from languages import get_language
from search.concordance import Concordance
from search.matching import Occurrence, RecordingMatch
from search.phonetic import Spot
from search.records import find_token_words, get_words, join_words
from search.results import Hit, MatchType

CONTEXT_LENGTH = 80  # Characters on each side of a hit.
MATCH_TYPES = tuple(MatchType)


def select_occurrences(match: RecordingMatch, limit: int) -> tuple[list[Occurrence], int]:
    """Return the best `limit` occurrences and their total count. Leaves take turns, so each is shown."""
    if len(match.occurrences) == 1:
        return match.occurrences[0][:limit], len(match.occurrences[0])
    distinct: dict[object, Occurrence] = {}
    for occurrences in zip_longest(*match.occurrences):
        for item in filter(None, occurrences):
            key = item.spot[:4] if item.spot else (item.first, item.last)
            distinct[key] = min(item, distinct.get(key, item))
    return sorted(list(distinct.values())[:limit]), len(distinct)


class HitBuilder:
    def __init__(self, concordance: Concordance, occurrences: Sequence[Occurrence]) -> None:
        self._concordance = concordance
        self._occurrences = occurrences
        has_text_match = any(not occurrence.spot for occurrence in occurrences)
        self._passage_ids = concordance.layout.passage_ids.tolist() if has_text_match else []
        self._passage_starts = concordance.layout.passage_starts.tolist() if has_text_match else []

    def list_passage_ids(self) -> list[int]:
        return [
            passage_id
            for item in self._occurrences
            for passage_id in ([item.spot.passage_id] if item.spot else self._locate_passages(item)[1])
        ]

    def build_hits(self, segments: Mapping[int, Segment]) -> list[Hit]:
        """Return a hit per occurrence, except where the passage changed after it was indexed."""
        hits = [
            _build_spot_hit(item.spot, segments) if item.spot else self._build_text_hit(item, segments)
            for item in self._occurrences
        ]
        return [hit for hit in hits if hit]

    def _locate_passages(self, occurrence: Occurrence) -> tuple[int, list[int]]:
        """Return the position at which the occurrence's passages start, and their ids."""
        first_index = bisect_right(self._passage_starts, occurrence.first) - 1
        end_index = bisect_right(self._passage_starts, occurrence.last)
        return self._passage_starts[first_index], self._passage_ids[first_index:end_index]

    def _build_text_hit(self, occurrence: Occurrence, segments: Mapping[int, Segment]) -> Hit | None:
        start_position, passage_ids = self._locate_passages(occurrence)
        if not all(passage_id in segments for passage_id in passage_ids):
            return None
        passages = [segments[passage_id] for passage_id in passage_ids]
        texts = [join_words(segment) for segment in passages]
        tokens = [
            get_language(segment.language).tokenize_text(text)
            for segment, text in zip(passages, texts, strict=True)
        ]
        first_index = occurrence.first - start_position
        last_index = occurrence.last - start_position - sum(map(len, tokens[:-1]))
        if not (first_index < len(tokens[0]) and 0 <= last_index < len(tokens[-1])):
            return None
        first_token, last_token = tokens[0][first_index], tokens[-1][last_index]
        text = " ".join(texts)
        return _build_hit(
            passages[0],
            text,
            (first_token.start, len(text) - len(texts[-1]) + last_token.end),
            (
                find_token_words(passages[0], [first_token])[0].start,
                find_token_words(passages[-1], [last_token])[0].end,
            ),
            MATCH_TYPES[occurrence.rank],
            -occurrence.negated_confidence,
        )


def _build_spot_hit(spot: Spot, segments: Mapping[int, Segment]) -> Hit | None:
    """Highlight the words that the transcript has in place of the query."""
    segment = segments.get(spot.passage_id)
    if segment is None:
        return None
    words = get_words(segment)
    indexes = [
        index for index, word in enumerate(words) if spot.start <= (word.start + word.end) / 2 <= spot.end
    ]
    if not indexes:
        distances = [max(word.start - spot.end, spot.start - word.end) for word in words]
        indexes = [distances.index(min(distances))]
    text_start = sum(len(word.text) + 1 for word in words[: indexes[0]])
    text_end = sum(len(word.text) + 1 for word in words[: indexes[-1] + 1]) - 1
    span, times = (text_start, text_end), (spot.start, spot.end)
    return _build_hit(segment, join_words(segment), span, times, MatchType.PHONETIC, spot.confidence)


def _build_hit(
    segment: Segment,
    text: str,
    span: tuple[int, int],
    times: tuple[float, float],
    match_type: MatchType,
    confidence: float,
) -> Hit:
    before, after = text[: span[0]], text[span[1] :]
    if len(before) > CONTEXT_LENGTH:
        before = before[-CONTEXT_LENGTH:].split(" ", 1)[-1]
    if len(after) > CONTEXT_LENGTH:
        after = after[:CONTEXT_LENGTH].rsplit(" ", 1)[0]
    matched_text = text[span[0] : span[1]]
    return Hit(*times, matched_text, match_type, confidence, before, after, segment.speaker, segment.language)
