"""Autocomplete and "did you mean", from the words of the recordings that the viewer may see."""

import re
from collections import Counter
from dataclasses import replace

from rapidfuzz import process
from rapidfuzz.distance import OSA

from search.backends.base import Backend
from search.clauses import All, Clause, Fuzzy
from search.parser import check_query_limits
from search.patterns import AnalyzedQuery
from search.planning import build_match_clause
from search.query import Leaf, Scope, iterate_leaves, split_words
from search.schema import Level, get_field_name

MIN_PREFIX_LENGTH = 2
COMPLETION_LIMIT = 8
MIN_CORRECTED_LENGTH = 4
MAX_CORRECTED_WORD_COUNT = 4
SAMPLE_RECORDING_COUNT = 5
MAX_CHARACTER_SIZE = 4  # Bytes of UTF-8.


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
    metadata_field, length = get_field_name(Scope.METADATA, Level.WRITTEN), len(word.encode())
    for distance in (1, 2) if len(word) >= 6 else (1,):
        clause = All(filters=(Fuzzy("vocabulary", word, distance), restriction))
        margin = distance * (1 if word.isascii() else MAX_CHARACTER_SIZE)
        counts: Counter[str] = Counter()
        for concordance in backend.load_concordances(clause, SAMPLE_RECORDING_COUNT).values():
            words = concordance.count_words(range(length - margin, length + 2 * margin + 1), metadata_field)
            near = process.extract(word, list(words), scorer=OSA.distance, score_cutoff=distance, limit=None)
            counts.update({match[0]: words[match[0]] for match in near})
        if counts:
            return min(counts, key=lambda other: (OSA.distance(word, other), -counts[other], other))
    return None
