"""Evaluates a query in one recording: which leaves occur where, and whether the tree is satisfied."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz.distance import Prefix

from search.concordance import Concordance
from search.patterns import AnalyzedQuery, Pattern
from search.phonetic import Spot
from search.query import And, Leaf, Node, Not, Or, Scope
from search.results import MATCH_RANKS, MatchType
from search.schema import Level, get_field_name
from search.sounds import fold_sounds

PHONETIC_RANK = MATCH_RANKS[MatchType.PHONETIC]
# Name keys and consonantal roots also join words that are unrelated.
LEVEL_CONFIDENCES = {Level.NAME: 0.8, Level.ROOT: 0.7}
SHARED_LETTER_WEIGHTS = (0.3, 0.3, 0.3, 0.45, 0.75, 1.0)  # By the number of shared initial letters.

Thresholds = Mapping[MatchType, float]


class Grade(NamedTuple):
    """The quality of a match. The smaller of two grades is the better one."""

    rank: int
    negated_confidence: float


class Occurrence(NamedTuple):
    """A match in speech: inclusive positions for a text match, or a spot. Better ones sort first."""

    rank: int
    negated_confidence: float
    first: int
    last: int
    spot: Spot | None = None


@dataclass(frozen=True, slots=True)
class RecordingMatch:
    """`occurrences` has one sorted list per leaf that contributed to the match."""

    grade: Grade
    occurrences: list[list[Occurrence]]


def match_recording(
    query: AnalyzedQuery,
    concordance: Concordance,
    spots: Mapping[Leaf, Sequence[Spot]],
    thresholds: Thresholds,
) -> RecordingMatch | None:
    """Return the match, or None when the tree fails without the text matches below their threshold."""

    def match_node(node: Node) -> RecordingMatch | None:
        match node:
            case Leaf():
                return _match_leaf(node, query, concordance, spots.get(node, ()), thresholds)
            case Not(leaf):
                is_present = _match_leaf(leaf, query, concordance, (), {})
                return None if is_present else RecordingMatch(Grade(0, -1.0), [])
            case And(children) | Or(children):
                matches = [match for child in children if (match := match_node(child))]
                grades = [match.grade for match in matches]
                occurrences = [group for match in matches for group in match.occurrences]
                if isinstance(node, Or):
                    return RecordingMatch(min(grades), occurrences) if matches else None
                if len(matches) < len(children):
                    return None
                ranks, confidences = zip(Grade(0, -1.0), *grades, strict=True)
                return RecordingMatch(Grade(max(ranks), max(confidences)), occurrences)

    return match_node(query.tree)


def _match_leaf(
    leaf: Leaf,
    query: AnalyzedQuery,
    concordance: Concordance,
    spots: Sequence[Spot],
    thresholds: Thresholds,
) -> RecordingMatch | None:
    grades = [
        Grade(MATCH_RANKS[pattern.match_type], -confidence)
        for scope in leaf.scopes
        if scope != Scope.SPEECH
        for pattern in query.patterns[leaf]
        if (confidence := LEVEL_CONFIDENCES.get(pattern.level, 1.0))
        >= thresholds.get(pattern.match_type, 0.0)
        and _find_spans(pattern, get_field_name(scope, pattern.level), concordance)
    ]
    occurrences = (
        list(_find_occurrences(query.speech_patterns[leaf], concordance))
        if Scope.SPEECH in leaf.scopes
        else []
    )
    if spots:
        occurrences = _merge_spots(occurrences, spots, concordance)
    minimums = [thresholds.get(match_type, 0.0) for match_type in MatchType]
    occurrences = sorted(item for item in occurrences if -item.negated_confidence >= minimums[item.rank])
    grades += [Grade(*occurrence[:2]) for occurrence in occurrences[:1]]
    return RecordingMatch(min(grades), [occurrences]) if grades else None


def _find_occurrences(patterns: list[Pattern], concordance: Concordance) -> Iterator[Occurrence]:
    """Yield the text matches in speech. Where patterns overlap, the first one keeps the words."""
    claimed: set[int] = set()
    for pattern in patterns:
        spans = _find_spans(pattern, get_field_name(Scope.SPEECH, pattern.level), concordance)
        if not spans:
            continue
        layout = concordance.layout
        confidences, scale = layout.confidences.data, LEVEL_CONFIDENCES.get(pattern.level, 1.0)
        first_sources, last_sources = layout.first_sources.data, layout.last_sources.data
        rank, is_written = MATCH_RANKS[pattern.match_type], pattern.level in (Level.WRITTEN, Level.NAME)
        for first, last in spans:
            if not is_written:
                first, last = first_sources[first], last_sources[last]
            if first in claimed or last in claimed or last >= len(confidences):
                continue
            claimed.update(range(first, last + 1))
            confidence = sum(confidences[first : last + 1]) / (last + 1 - first) / 100
            if confidence < 1 and first == last and pattern.match_type == MatchType.STEM:
                confidence *= _weigh_inflection(
                    patterns[0].terms[-1], pattern.terms[-1], concordance.words[first]
                )
            yield Occurrence(rank, -confidence * scale, first, last)


@lru_cache(4096)
def _weigh_inflection(query_word: str, stem_term: str, word: str) -> float:
    """Short stems arise by chance in recognizer output, so the letters shared with the query count."""
    query_key, key = fold_sounds(query_word), fold_sounds(word)
    if key.startswith(query_key) or stem_term.endswith(f":{query_word}"):  # The query is the base form.
        return 1.0
    return SHARED_LETTER_WEIGHTS[min(Prefix.similarity(query_key, key), len(SHARED_LETTER_WEIGHTS) - 1)]


def _find_spans(pattern: Pattern, field: str, concordance: Concordance) -> list[tuple[int, int]]:
    """Return the first and last index in `field` of each match of `pattern`."""
    if not pattern.slop:
        starts = concordance.find_terms(field, " ".join(pattern.terms), is_prefix=pattern.is_prefix)
        return [(start, start + len(pattern.terms) - 1) for start in starts]
    # As in Lucene, each term is shifted by its offset in the phrase, and the slop bounds their spread.
    shifted = [
        [index - offset for index in concordance.find_terms(field, term)]
        for offset, term in enumerate(pattern.terms)
    ]
    spans = set()
    for lowest in {index for indexes in shifted for index in indexes} if all(shifted) else ():
        chosen: list[int] = []
        for offset, indexes in enumerate(shifted):
            window = indexes[bisect_left(indexes, lowest) : bisect_left(indexes, lowest + pattern.slop + 1)]
            chosen += [index + offset for index in window if index + offset not in chosen][:1]
        if len(chosen) == len(shifted):
            spans.add((min(chosen), max(chosen)))
    return sorted(spans, key=lambda span: (span[1] - span[0], span))


def _merge_spots(
    occurrences: list[Occurrence], spots: Sequence[Spot], concordance: Concordance
) -> list[Occurrence]:
    """A spot on a text match corroborates it; any other spot is a phonetic occurrence."""
    times = concordance.layout.times.data if occurrences else ()
    merged = list(occurrences)
    for spot in spots:
        overlaps = [
            index
            for index, item in enumerate(occurrences)
            if spot.start <= times[item.last] and times[item.first] <= spot.end
        ]
        for index in overlaps:
            confidence = max(-merged[index].negated_confidence, spot.confidence)
            merged[index] = merged[index]._replace(negated_confidence=-confidence)
        if not overlaps:
            merged.append(Occurrence(PHONETIC_RANK, -spot.confidence, -1, -1, spot))
    return merged
