"""Turns the occurrences of a recording into hits, with times and text read from the database."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from itertools import zip_longest

from languages import get_language
from search.analysis import MAX_TERM_LENGTH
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
        starts, self._passage_ids = concordance.layout.passage_starts, concordance.layout.passage_ids
        # The indexes of the passages that each text match spans.
        self._spans = [
            range(bisect_right(starts, item.first) - 1, bisect_right(starts, item.last))
            for item in occurrences
        ]

    def list_passage_ids(self) -> list[int]:
        spot_ids = [item.spot.passage_id for item in self._occurrences if item.spot]
        return spot_ids + [self._passage_ids[index] for span in self._spans for index in span if index >= 0]

    def build_hits(self, passages: Mapping[int, PassageText]) -> list[Hit]:
        """Return a hit per occurrence, except where the passage changed after it was indexed."""
        hits = [
            _build_spot_hit(item, item.spot, passages)
            if item.spot
            else self._build_word_hit(item, span, passages) or self._build_token_hit(item, span, passages)
            for item, span in zip(self._occurrences, self._spans, strict=True)
        ]
        return [hit for hit in hits if hit]

    def _build_word_hit(
        self, occurrence: Occurrence, span: range, passages: Mapping[int, PassageText]
    ) -> Hit | None:
        """Skip tokenization in the usual case: one passage, whose words are its tokens."""
        passage, index = passages.get(self._passage_ids[span.start]), span.start
        starts = self._concordance.layout.passage_starts
        if not passage or len(span) != 1 or index + 1 == len(starts):
            return None
        words, first, last = passage.words, occurrence.first - starts[index], occurrence.last - starts[index]
        if len(words) != starts[index + 1] - starts[index] or not words[last].isalnum():
            return None
        if words[first].lower() != self._concordance.get_word(occurrence.first):
            return None
        times = (passage.starts[first] / 1000, passage.ends[last] / 1000)
        return _build_hit(passage, _split_words(words, first, last), times, occurrence)

    def _build_token_hit(
        self, occurrence: Occurrence, span: range, passages: Mapping[int, PassageText]
    ) -> Hit | None:
        spanned = [passage for index in span if (passage := passages.get(self._passage_ids[index]))]
        if len(spanned) < len(span):
            return None
        tokens = [get_language(passage.language).tokenize_text(passage.text) for passage in spanned]
        start_position = self._concordance.layout.passage_starts[span.start]
        first_index = occurrence.first - start_position
        last_index = occurrence.last - start_position - sum(map(len, tokens[:-1]))
        if not (first_index < len(tokens[0]) and 0 <= last_index < len(tokens[-1])):
            return None
        first_token, last_token = tokens[0][first_index], tokens[-1][last_index]
        if first_token.text[:MAX_TERM_LENGTH] != self._concordance.get_word(occurrence.first):
            return None
        start, end = spanned[0].get_times(first_token.start, last_token.start if len(spanned) == 1 else 0)
        if len(spanned) > 1:
            _, end = spanned[-1].get_times(0, last_token.start)
        text = " ".join([passage.text for passage in spanned])
        text_end = len(text) - len(spanned[-1].text) + last_token.end
        parts = (text[: first_token.start], text[first_token.start : text_end], text[text_end:])
        return _build_hit(spanned[0], parts, (start, end), occurrence)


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
    parts = _split_words(passage.words, indexes[0], indexes[-1])
    return _build_hit(passage, parts, (spot.start, spot.end), occurrence)


def _split_words(words: Sequence[str], first: int, last: int) -> tuple[str, str, str]:
    """Return the text before the words `first` to `last`, their own text, and the text after them."""
    return (
        " ".join([*words[:first], ""]),
        " ".join(words[first : last + 1]),
        " ".join(["", *words[last + 1 :]]),
    )


def _build_hit(
    passage: PassageText, parts: tuple[str, str, str], times: tuple[float, float], occurrence: Occurrence
) -> Hit:
    before, text, after = parts
    if len(before) > CONTEXT_LENGTH:
        before = before[-CONTEXT_LENGTH:].split(" ", 1)[-1]
    if len(after) > CONTEXT_LENGTH:
        after = after[:CONTEXT_LENGTH].rsplit(" ", 1)[0]
    return Hit(
        *times,
        text,
        MATCH_TYPES[occurrence.rank],
        -occurrence.negated_confidence,
        before,
        after,
        passage.speaker or None,
        passage.language,
        passage.tier,
        occurrence.query_key,
    )
