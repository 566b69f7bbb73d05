"""Autocomplete and "did you mean", from the words of the recordings that the viewer may see."""

import re
from collections import Counter
from dataclasses import replace

from rapidfuzz import process
from rapidfuzz.distance import OSA

from search.backends.base import Backend
from search.clauses import All, Clause, Fuzzy
from search.parser import check_query_limits, split_words
from search.patterns import AnalyzedQuery
from search.planning import build_match_clause
from search.query import Leaf, Scope, iterate_leaves
from search.schema import Level, get_field_name

MIN_PREFIX_LENGTH = 2
COMPLETION_LIMIT = 8
MIN_CORRECTED_LENGTH = 4
MAX_CORRECTED_WORD_COUNT = 4
SAMPLE_RECORDING_COUNT = 5


def complete_text(text: str, backend: Backend, restriction: Clause) -> list[str]:
    """Return `text` with its last word completed, the most widespread word first."""
    check_query_limits(text)
    match = re.search(r"""[^\s"“«:-]+\Z""", text)
    words = split_words(match[0]) if match else []
    if not match or len(words) != 1 or len(words[0]) < MIN_PREFIX_LENGTH:
        return []
    head = text[: match.start()]
    return [head + term for term in backend.complete_prefix(words[0], restriction, COMPLETION_LIMIT)]


def correct_spelling(text: str, query: AnalyzedQuery, backend: Backend, restriction: Clause) -> str | None:
    """Return `text` with each word that matches no recording replaced by the nearest word that does."""
    corrected_text = text
    leaves = [leaf for leaf in dict.fromkeys(iterate_leaves(query.tree)) if not leaf.is_prefix]
    for leaf in leaves[:MAX_CORRECTED_WORD_COUNT]:
        words = split_words(leaf.text)
        if (
            len(words) != 1
            or len(words[0]) < MIN_CORRECTED_LENGTH
            or _has_match(leaf, query, backend, restriction)
        ):
            continue
        if correction := _find_nearest_word(words[0], backend, restriction):
            corrected_text = re.sub(rf"(?<!\w){re.escape(leaf.text)}(?!\w)", correction, corrected_text)
    return corrected_text if corrected_text != text else None


def _has_match(leaf: Leaf, query: AnalyzedQuery, backend: Backend, restriction: Clause) -> bool:
    clause = build_match_clause(replace(query, tree=leaf))
    return backend.search_recordings(All(filters=(clause, restriction)), 1).total_count > 0


def _find_nearest_word(word: str, backend: Backend, restriction: Clause) -> str | None:
    fields = [get_field_name(scope, Level.WRITTEN) for scope in (Scope.SPEECH, Scope.METADATA)]
    for distance in (1, 2) if len(word) >= 6 else (1,):
        clause = All(filters=(Fuzzy("vocabulary", word, distance), restriction))
        concordances = backend.load_concordances(
            backend.search_recordings(clause, SAMPLE_RECORDING_COUNT).ids
        )
        counts = Counter(
            term
            for concordance in concordances.values()
            for field in fields
            for term in concordance.list_terms(field)
        )
        matches = process.extract(word, list(counts), scorer=OSA.distance, score_cutoff=distance, limit=None)
        if matches:
            return min(matches, key=lambda match: (match[1], -counts[match[0]], match[0]))[0]
    return None
