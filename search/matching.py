"""Evaluates a query in one recording: which leaves occur where, and whether the tree is satisfied."""

from bisect import bisect_left
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache, partial
from typing import NamedTuple

from rapidfuzz.distance import Prefix

from search.concordance import TIME_UNITS_PER_SECOND, Concordance, Layout
from search.documents import Judgment
from search.evidence import Evidence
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

Thresholds = Sequence[float]  # By the rank of the match type.
NO_THRESHOLDS = (0.0,) * len(MatchType)


class Grade(NamedTuple):
    """The quality of a match. The smaller of two grades is the better one."""

    rank: int
    negated_confidence: float


class Occurrence(NamedTuple):
    """A match in the passages: inclusive positions for a text match, or a spot. Better ones sort first."""

    rank: int
    negated_confidence: float
    first: int
    last: int
    query_key: str
    spot: Spot | None = None


class RecordingMatch(NamedTuple):
    """`occurrences` has one sorted list per leaf that contributed to the match."""

    grade: Grade
    occurrences: list[list[Occurrence]]


def match_recording(
    query: AnalyzedQuery,
    concordance: Concordance,
    evidence: Mapping[Leaf, Evidence],
    thresholds: Thresholds,
) -> RecordingMatch | None:
    """Return the match, or None when the tree fails without the matches that are unlikely or rejected."""

    def match_node(node: Node) -> RecordingMatch | None:
        match node:
            case Leaf():
                return _match_leaf(node, query, concordance, evidence.get(node), thresholds)
            case Not(leaf):
                is_present = _match_leaf(leaf, query, concordance, None, NO_THRESHOLDS)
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
    evidence: Evidence | None,
    thresholds: Thresholds,
) -> RecordingMatch | None:
    grades = []
    for pattern in query.patterns[leaf]:
        field = get_field_name(leaf.scope or Scope.METADATA, pattern.level)
        if concordance.has_metadata_text(field, pattern.terms[0]):
            grade = Grade(MATCH_RANKS[pattern.match_type], -LEVEL_CONFIDENCES.get(pattern.level, 1.0))
            find_terms = partial(concordance.find_metadata_terms, field)
            if -grade.negated_confidence >= thresholds[grade.rank] and _find_spans(pattern, find_terms):
                grades.append(grade)
    occurrences = []
    if concordance.has_content and not leaf.scope:
        query_key = query.keys[leaf]
        occurrences = _find_occurrences(query.speech_patterns[leaf], concordance, query_key)
        if evidence:
            occurrences = _apply_evidence(occurrences, evidence, concordance.layout, query_key)
    occurrences = sorted([item for item in occurrences if -item[1] >= thresholds[item[0]]])
    grades += [Grade(*occurrence[:2]) for occurrence in occurrences[:1]]
    return RecordingMatch(min(grades), [occurrences]) if grades else None


def _find_occurrences(patterns: list[Pattern], concordance: Concordance, query_key: str) -> list[Occurrence]:
    """Return the text matches in the passages. Where patterns overlap, the first one keeps the words."""
    occurrences, claimed, layout = [], set(), concordance.layout
    confidences, first_sources, extents = layout.confidences, layout.first_sources, layout.extents
    for pattern in patterns:
        spans = _find_spans(pattern, partial(concordance.find_speech_terms, pattern.level))
        if not spans:
            continue
        if pattern.level not in (Level.WRITTEN, Level.NAME):
            spans = [(first_sources[first], first_sources[last] + extents[last]) for first, last in spans]
        rank, scale = MATCH_RANKS[pattern.match_type], -LEVEL_CONFIDENCES.get(pattern.level, 1.0)
        is_stem = pattern.match_type == MatchType.STEM
        for first, last in spans:
            if first in claimed or last in claimed or last >= len(confidences):
                continue
            if first == last:
                claimed.add(first)
                confidence = confidences[first] / 100
                if is_stem and confidence < 1:
                    word = concordance.get_word(first)
                    confidence *= _weigh_inflection(patterns[0].terms[-1], pattern.terms[-1], word)
            else:
                claimed.update(range(first, last + 1))
                confidence = sum(confidences[first : last + 1]) / (last + 1 - first) / 100
            occurrences.append(Occurrence(rank, confidence * scale, first, last, query_key))
    return occurrences


@lru_cache(4096)
def _weigh_inflection(query_word: str, stem_term: str, word: str) -> float:
    """Short stems arise by chance in recognizer output, so the letters shared with the query count."""
    query_key, key = fold_sounds(query_word), fold_sounds(word)
    if key.startswith(query_key) or stem_term.endswith(f":{query_word}"):  # The query is the base form.
        return 1.0
    return SHARED_LETTER_WEIGHTS[min(Prefix.similarity(query_key, key), len(SHARED_LETTER_WEIGHTS) - 1)]


def _find_spans(
    pattern: Pattern, find_terms: Callable[[Sequence[str], bool], list[int]]
) -> list[tuple[int, int]]:
    """Return the first and last index of each match of `pattern` in the sequence that `find_terms` reads."""
    if not pattern.slop:
        extent = len(pattern.terms) - 1
        return [(start, start + extent) for start in find_terms(pattern.terms, pattern.is_prefix)]
    # As in Lucene, each term is shifted by its offset in the phrase, and the slop bounds their spread.
    shifted = [
        [index - offset for index in find_terms([term], False)] for offset, term in enumerate(pattern.terms)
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


def _apply_evidence(
    occurrences: list[Occurrence], evidence: Evidence, layout: Layout, query_key: str
) -> list[Occurrence]:
    """A spot or a confirmation corroborates the matches that it overlaps, or else is a phonetic occurrence.

    A rejection removes the matches that it overlaps.
    """
    merged = list(occurrences)
    for spot in evidence.list_supporting_spots(layout):
        overlaps = [index for index, item in enumerate(merged) if _has_overlap(item, spot, layout)]
        for index in overlaps:
            confidence = max(-merged[index].negated_confidence, spot.confidence)
            merged[index] = merged[index]._replace(negated_confidence=-confidence)
        if not overlaps:
            merged.append(Occurrence(PHONETIC_RANK, -spot.confidence, -1, -1, query_key, spot))
    rejections = [judgment for judgment in evidence.judgments if not judgment.is_correct]
    return [item for item in merged if not any(_has_overlap(item, other, layout) for other in rejections)]


def _has_overlap(occurrence: Occurrence, other: Spot | Judgment, layout: Layout) -> bool:
    """Compare with the middles of the occurrence's words. Only words of the speech have times."""
    if occurrence.spot:
        start = end = (occurrence.spot.start + occurrence.spot.end) / 2
    elif occurrence.last < len(layout.times):
        start = (layout.times[occurrence.first] - 0.5) / TIME_UNITS_PER_SECOND
        end = (layout.times[occurrence.last] + 0.5) / TIME_UNITS_PER_SECOND
    else:
        return False
    return other.start <= end and start <= other.end
