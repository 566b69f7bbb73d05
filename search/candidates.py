"""The first pass of phonetic search: retrieves the passages in which a misrecognized query may be."""

import math
from collections.abc import Sequence
from typing import NamedTuple, TypeVar

from languages import Language
from search.backends.base import Backend
from search.clauses import All, Clause, Constant, Fuzzy, Sum, Term, TermSet
from search.sounds import MAX_KEY_LENGTH, list_neighbors, list_ngrams

MAX_NGRAM_COUNT = 60
MAX_NEIGHBOR_COUNT = 400
TWO_EDIT_LENGTHS = range(6, 14)  # In longer keys, enough n-grams survive two errors.
ROOT_WEIGHT = 0.3
TWO_EDIT_SCORE = 100.0
NEIGHBOR_SHARE = 0.6  # Of the candidates.
# From this threshold on, only a close match passes, and close matches rank high among the candidates.
STRICT_THRESHOLD = 0.95
# A strict search whose cost limit is lower rarely accepts two wrong letters.
MIN_TWO_EDIT_COST = 5.0

T = TypeVar("T")


class Budget(NamedTuple):
    """Bounds the work for one key. The most telling terms are taken until their postings reach a count."""

    passage_count: int
    neighbor_posting_count: int
    ngram_posting_count: int
    has_two_edits: bool = True  # A fuzzy query reads much of the term dictionary.
    fills_list: bool = False  # Whether unrelated passages take the room that is left.


FULL_BUDGET = Budget(1000, 20_000, 60_000, fills_list=True)
STRICT_BUDGET = Budget(150, 5000, 6000)
SUPPLEMENTARY_BUDGET = Budget(60, 2000, 3000, has_two_edits=False)


def choose_budget(threshold: float, max_cost: float, is_supplementary: bool) -> Budget:
    """`max_cost` is the highest cost that reaches `threshold`. A supplement adds to text matches."""
    if threshold < STRICT_THRESHOLD:
        return FULL_BUDGET
    if is_supplementary:
        return SUPPLEMENTARY_BUDGET
    return STRICT_BUDGET._replace(has_two_edits=max_cost >= MIN_TWO_EDIT_COST)


def retrieve_candidates(
    backend: Backend, key: str, languages: Sequence[Language], restriction: Clause, budget: Budget
) -> list[int]:
    """Return the ids of passages that pass `restriction` and may hold the sound key `key`."""

    def search_passages(clauses: Sequence[Clause], excluded: tuple[Clause, ...], count: int) -> list[int]:
        clause = All(required=(Sum(tuple(clauses)),), filters=(restriction,), excluded=excluded)
        return backend.search_passages(clause, count) if clauses and count else []

    limit = budget.passage_count
    neighbor_clauses, neighbors = _build_neighbor_clauses(backend, key, budget.neighbor_posting_count)
    passage_ids = search_passages(neighbor_clauses, (), round(limit * NEIGHBOR_SHARE))
    clauses = _build_fragment_clauses(backend, key, languages, budget.ngram_posting_count)
    if budget.has_two_edits and len(key) in TWO_EDIT_LENGTHS:
        clauses.append(Constant(Fuzzy("sounds", key, 2), TWO_EDIT_SCORE))
    passage_ids += search_passages(clauses, (TermSet("sounds", neighbors),), limit - len(passage_ids))
    if budget.fills_list and len(passage_ids) < limit:
        # A small archive, or one recording, is scored exhaustively.
        passage_ids += backend.search_passages(restriction, limit)
    return list(dict.fromkeys(passage_ids))[:limit]


def _build_neighbor_clauses(
    backend: Backend, key: str, max_posting_count: int
) -> tuple[list[Clause], tuple[str, ...]]:
    """Rank each neighbor by its odds of being the query: a likely error that is otherwise rare."""
    likelihoods = list_neighbors(key) if len(key) <= MAX_KEY_LENGTH else {}
    terms = sorted(likelihoods, key=likelihoods.__getitem__, reverse=True)[:MAX_NEIGHBOR_COUNT]
    counts = dict(zip(terms, backend.count_terms("sounds", terms), strict=True))
    odds = {term: likelihoods[term] / count for term, count in counts.items() if count}
    selected = _select_terms(odds, counts, max_posting_count)
    return [Constant(Term("sounds", term), odds[term]) for term in selected], tuple(odds)


def _build_fragment_clauses(
    backend: Backend, key: str, languages: Sequence[Language], max_posting_count: int
) -> list[Clause]:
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
                scores[Term(field, text)] = weight * math.log(1 + FULL_BUDGET.ngram_posting_count / count)
    return [Constant(term, scores[term]) for term in _select_terms(scores, counts, max_posting_count)]


def _select_terms(scores: dict[T, float], counts: dict[T, int], budget: int) -> list[T]:
    selected = []
    for term in sorted(scores, key=lambda term: -scores[term]):
        if counts[term] <= budget:
            selected.append(term)
            budget -= counts[term]
    return selected
