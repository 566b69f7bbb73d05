"""The first pass of phonetic search: retrieves the passages in which a misrecognized query may be."""

import math
from collections.abc import Sequence

from languages import Language
from search.backends.base import Backend
from search.clauses import All, Clause, Constant, Sum, Term
from search.sounds import list_ngrams

# Rare terms are selected first, until their postings reach this count. It bounds the cost of a query.
POSTING_BUDGET = 150_000
MAX_NGRAM_COUNT = 90
MAX_NEIGHBOR_COUNT = 250
MIN_TWO_EDIT_LENGTH = 7
ROOT_WEIGHT = 0.3


def retrieve_candidates(
    backend: Backend, key: str, languages: Sequence[Language], restriction: Clause, limit: int
) -> list[int]:
    """Return at most `limit` passage ids for the sound key `key`, the most promising first."""
    ngrams = dict.fromkeys(list_ngrams(key)[-MAX_NGRAM_COUNT:], 1.0)
    rules = [language.root_rule for language in languages if language.root_rule]
    roots = {root: ROOT_WEIGHT for rule in rules for root in rule.split_roots(key)}
    clauses = _weigh_terms(backend, "ngrams", ngrams) + _weigh_terms(backend, "roots", roots)
    return backend.search_passages(All(required=(Sum(tuple(clauses)),), filters=(restriction,)), limit)


def _weigh_terms(backend: Backend, field: str, weights: dict[str, float]) -> list[Clause]:
    counts = backend.count_passages(field, list(weights))
    return [Constant(Term(field, t), weights[t] * math.log(1e7 / c)) for t, c in zip(weights, counts) if c]
