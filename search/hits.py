"""Turns the occurrences of a recording into hits, with times and text read from the database."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import zip_longest

from languages import get_language
from search.concordance import Concordance
from search.documents import PassageText
from search.matching import Occurrence, RecordingMatch
from search.phonetic import Spot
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
        self._get_language = cache(get_language)  # Each call checks the spelling table's modification time.
        has_text_match = any(not occurrence.spot for occurrence in occurrences)
        self._passage_ids = concordance.layout.passage_ids.tolist() if has_text_match else []
        self._passage_starts = concordance.layout.passage_starts.tolist() if has_text_match else []

    def list_passage_ids(self) -> list[int]:
        return [
            passage_id
            for item in self._occurrences
            for passage_id in ([item.spot.passage_id] if item.spot else self._locate_passages(item)[1])
        ]

    def build_hits(self, passages: Mapping[int, PassageText]) -> list[Hit]:
        """Return a hit per occurrence, except where the passage changed after it was indexed."""
        hits = [
            _build_spot_hit(item, item.spot, passages) if item.spot else self._build_text_hit(item, passages)
            for item in self._occurrences
        ]
        return [hit for hit in hits if hit]

    def _locate_passages(self, occurrence: Occurrence) -> tuple[int, list[int]]:
        """Return the position at which the occurrence's passages start, and their ids."""
        first_index = bisect_right(self._passage_starts, occurrence.first) - 1
        end_index = bisect_right(self._passage_starts, occurrence.last)
        return self._passage_starts[first_index], self._passage_ids[first_index:end_index]

    def _build_text_hit(self, occurrence: Occurrence, passages: Mapping[int, PassageText]) -> Hit | None:
        start_position, passage_ids = self._locate_passages(occurrence)
        if not all(passage_id in passages for passage_id in passage_ids):
            return None
        spanned = [passages[passage_id] for passage_id in passage_ids]
        tokens = [self._get_language(passage.language).tokenize_text(passage.text) for passage in spanned]
        first_index = occurrence.first - start_position
        last_index = occurrence.last - start_position - sum(map(len, tokens[:-1]))
        if not (first_index < len(tokens[0]) and 0 <= last_index < len(tokens[-1])):
            return None
        first_token, last_token = tokens[0][first_index], tokens[-1][last_index]
        start, end = spanned[0].get_times(first_token.start, last_token.start if len(spanned) == 1 else 0)
        if len(spanned) > 1:
            _, end = spanned[-1].get_times(0, last_token.start)
        text = " ".join([passage.text for passage in spanned])
        span = (first_token.start, len(text) - len(spanned[-1].text) + last_token.end)
        return _build_hit(spanned[0], text, span, (start, end), occurrence)


def _build_spot_hit(occurrence: Occurrence, spot: Spot, passages: Mapping[int, PassageText]) -> Hit | None:
    """Highlight the words that the transcript has in place of the query, or else the nearest word."""
    passage = passages.get(spot.passage_id)
    if passage is None:
        return None
    times = [(start / 1000, end / 1000) for start, end in zip(passage.starts, passage.ends, strict=True)]
    indexes = [
        index for index, (start, end) in enumerate(times) if spot.start <= (start + end) / 2 <= spot.end
    ]
    if not indexes:
        distances = [max(start - spot.end, spot.start - end) for start, end in times]
        indexes = [distances.index(min(distances))]
    text_start = sum(len(word) + 1 for word in passage.words[: indexes[0]])
    text_end = sum(len(word) + 1 for word in passage.words[: indexes[-1] + 1]) - 1
    return _build_hit(passage, passage.text, (text_start, text_end), (spot.start, spot.end), occurrence)


def _build_hit(
    passage: PassageText, text: str, span: tuple[int, int], times: tuple[float, float], occurrence: Occurrence
) -> Hit:
    before, after = text[: span[0]], text[span[1] :]
    if len(before) > CONTEXT_LENGTH:
        before = before[-CONTEXT_LENGTH:].split(" ", 1)[-1]
    if len(after) > CONTEXT_LENGTH:
        after = after[:CONTEXT_LENGTH].rsplit(" ", 1)[0]
    match_type, confidence = MATCH_TYPES[occurrence.rank], -occurrence.negated_confidence
    speaker = passage.speaker or None
    return Hit(
        *times, text[span[0] : span[1]], match_type, confidence, before, after, speaker, passage.language
    )
