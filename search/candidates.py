"""The first pass of phonetic search: retrieves the passages in which a misrecognized query may be."""

import math
from collections.abc import Sequence
from typing import TypeVar

from languages import Language
from search.backends.base import Backend
from search.clauses import All, Clause, Constant, Fuzzy, Sum, Term, TermSet
from search.sounds import MAX_KEY_LENGTH, list_neighbors, list_ngrams, list_second_neighbors

# Each query takes its most telling terms first, until their postings reach a budget that bounds its cost.
NEIGHBOR_POSTING_BUDGET = 20_000
NGRAM_POSTING_BUDGET = 60_000
MAX_NGRAM_COUNT = 60
MAX_NEIGHBOR_COUNT = 400
TWO_EDIT_LENGTHS = range(6, 14)  # In longer keys, enough n-grams survive two errors.
MAX_PASSAGE_COUNT_FOR_FUZZY = 600_000  # About 1,500 hours.
ROOT_WEIGHT = 0.3
TWO_EDIT_SCORE = 100.0
SECOND_NEIGHBOR_COUNT = 1500
NEIGHBOR_SHARE = 0.6  # Of the candidates.

T = TypeVar("T")


def retrieve_candidates(
    backend: Backend, key: str, languages: Sequence[Language], restriction: Clause, limit: int
) -> list[int]:
    """Return at most `limit` ids of passages that pass `restriction`, for the sound key `key`."""

    def search_passages(clauses: Sequence[Clause], excluded: tuple[Clause, ...], count: int) -> list[int]:
        clause = All(required=(Sum(tuple(clauses)),), filters=(restriction,), excluded=excluded)
        return backend.search_passages(clause, count) if clauses and count else []

    neighbor_clauses, neighbors = _build_neighbor_clauses(backend, key)
    passage_ids = search_passages(neighbor_clauses, (), round(limit * NEIGHBOR_SHARE))
    clauses = _build_fragment_clauses(backend, key, languages)
    if len(key) in TWO_EDIT_LENGTHS:
        clauses.append(Constant(_build_two_edit_clause(backend, key), TWO_EDIT_SCORE))
    passage_ids += search_passages(clauses, (TermSet("sounds", neighbors),), limit - len(passage_ids))
    if len(passage_ids) < limit:
        # A small archive, or one recording, is scored exhaustively.
        passage_ids += backend.search_passages(restriction, limit)
    return list(dict.fromkeys(passage_ids))[:limit]


def _build_neighbor_clauses(backend: Backend, key: str) -> tuple[list[Clause], tuple[str, ...]]:
    """Rank each neighbor by its odds of being the query: a likely error that is otherwise rare."""
    likelihoods = list_neighbors(key) if len(key) <= MAX_KEY_LENGTH else {}
    terms = sorted(likelihoods, key=lambda term: -likelihoods[term])[:MAX_NEIGHBOR_COUNT]
    counts = dict(zip(terms, backend.count_terms("sounds", terms), strict=True))
    odds = {term: likelihoods[term] / count for term, count in counts.items() if count}
    selected = _select_terms(odds, counts, NEIGHBOR_POSTING_BUDGET)
    return [Constant(Term("sounds", term), odds[term]) for term in selected], tuple(odds)


def _build_two_edit_clause(backend: Backend, key: str) -> Clause:
    """A fuzzy query scans much of each term dictionary, so a large index gets the likeliest edits only."""
    if backend.count_passages() <= MAX_PASSAGE_COUNT_FOR_FUZZY:
        return Fuzzy("sounds", key, 2)
    return TermSet("sounds", tuple(list_second_neighbors(key, SECOND_NEIGHBOR_COUNT)))


def _build_fragment_clauses(backend: Backend, key: str, languages: Sequence[Language]) -> list[Clause]:
    """Weigh the key's n-grams and roots by their inverse document frequency."""
    rules = [language.root_rule for language in languages if language.root_rule]
    fragments = {
        ("ngrams", 1.0): list_ngrams(key)[-MAX_NGRAM_COUNT:],
        ("roots", ROOT_WEIGHT): [root for rule in rules for root in rule.split_roots(key)][:MAX_NGRAM_COUNT],
    }
    counts, scores = {}, {}
    for (field, weight), texts in fragments.items():
        for text, count in zip(texts, backend.count_terms(field, texts), strict=True):
            if count:
                counts[Term(field, text)] = count
                scores[Term(field, text)] = weight * math.log(1 + NGRAM_POSTING_BUDGET / count)
    return [Constant(term, scores[term]) for term in _select_terms(scores, counts, NGRAM_POSTING_BUDGET)]


def _select_terms(scores: dict[T, float], counts: dict[T, int], budget: int) -> list[T]:
    selected = []
    for term in sorted(scores, key=lambda term: -scores[term]):
        if counts[term] <= budget:
            selected.append(term)
            budget -= counts[term]
    return selected
