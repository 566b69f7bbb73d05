"""Compiles an analyzed query and its filters to backend clauses."""

import datetime
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import fields

from languages import resolve_language_code
from search.clauses import All, Best, Clause, Constant, Phrase, Prefix, Range, Sum, Term, TermSet
from search.documents import Visibility
from search.patterns import AnalyzedQuery, Pattern
from search.query import And, Leaf, Node, Not, Or, Scope, iterate_leaves
from search.request import Filters
from search.results import MatchType
from search.schema import Level, format_catalog_access, get_field_name

# The steps exceed any BM25 sum, so that the match type ranks first and then a confident recognition.
MATCH_SCORES = {MatchType.EXACT: 4000.0, MatchType.VARIANT: 3000.0, MatchType.STEM: 500.0}
CONFIDENT_SCORE = 200.0
MAX_BM25_CLAUSE_COUNT = 128
BM25_BOOSTS = {
    (Scope.SPEECH, Level.WRITTEN): 1.0,
    (Scope.SPEECH, Level.STEM): 0.5,
    (Scope.SPEECH, Level.NORMALIZED): 0.5,
    (Scope.TITLE, Level.STEM): 0.5,
}


def build_filter_clause(visibility: Visibility, filters: Filters = Filters()) -> All:  # noqa: B008
    """Return the clause that every backend query is restricted by. It applies to both indexes."""
    clauses: list[Clause] = [_build_access_clause(visibility)]
    for field in fields(filters):
        values = getattr(filters, field.name)
        if field.name == "language":
            values = tuple(map(resolve_language_code, values))
        if isinstance(values, tuple) and values:
            clauses.append(TermSet(field.name, values))
    if filters.date_from or filters.date_to:
        first_date, last_date = filters.date_from or datetime.date.min, filters.date_to or datetime.date.max
        clauses.append(Range("day", first_date.toordinal(), last_date.toordinal()))
    excluded: list[Clause] = [select_recordings(visibility.hidden_ids)] if visibility.hidden_ids else []
    if visibility.withheld_ids:
        full_documents = TermSet("access", visibility.access_levels)
        excluded.append(All(filters=(select_recordings(visibility.withheld_ids), full_documents)))
    return All(filters=tuple(clauses), excluded=tuple(excluded))


def _build_access_clause(visibility: Visibility) -> Clause:
    """Select one document per visible recording: the full one, or else its catalog copy."""
    catalog_levels = [level for level in visibility.access_levels if level not in visibility.content_levels]
    content_levels = [level for level in visibility.access_levels if level in visibility.content_levels]
    clause = TermSet("access", (*content_levels, *map(format_catalog_access, catalog_levels)))
    if not visibility.granted_ids:
        return clause
    granted = select_recordings(visibility.granted_ids)
    full_documents = TermSet("access", visibility.access_levels)
    return Sum((All(filters=(clause,), excluded=(granted,)), All(filters=(granted, full_documents))))


def select_recordings(recording_ids: Iterable[int]) -> TermSet:
    return TermSet("recording_id", tuple(recording_ids))


def build_match_clause(
    query: AnalyzedQuery, extra_ids: Mapping[Leaf, Collection[int]] | None = None
) -> Clause:
    """Return the unscored text query. A leaf also matches the recordings that `extra_ids` lists for it."""

    def build_leaf(leaf: Leaf) -> Clause:
        recording_ids = (extra_ids or {}).get(leaf)
        clauses = _list_pattern_clauses(leaf, query)
        return Sum((*clauses, select_recordings(recording_ids)) if recording_ids else clauses)

    return _build_tree(query.tree, query, build_leaf)


def build_ranking_clause(query: AnalyzedQuery) -> Clause:
    """Return the text query, scored by match type, then by recognition confidence, then by BM25."""

    def build_leaf(leaf: Leaf) -> Clause:
        return Best(
            tuple(
                Constant(Sum(_list_pattern_clauses(leaf, query, match_type)), score)
                for match_type, score in MATCH_SCORES.items()
            )
        )

    leaves = list(dict.fromkeys(iterate_leaves(query.tree)))
    leaf_limit = MAX_BM25_CLAUSE_COUNT // max(len(leaves), 1)
    relevance = [clause for leaf in leaves for clause in _list_bm25_clauses(leaf, query)[:leaf_limit]]
    if query.is_long:
        return All(filters=(build_match_clause(query),), optional=tuple(relevance))
    confidence = _build_tree(query.tree, query, lambda leaf: _build_confidence_clause(query.patterns[leaf]))
    required = _build_tree(query.tree, query, build_leaf)
    return All(required=(required,), optional=(Constant(confidence, CONFIDENT_SCORE), *relevance))


def _build_tree(node: Node, query: AnalyzedQuery, build_leaf: Callable[[Leaf], Clause]) -> Clause:
    match node:
        case Leaf():
            return build_leaf(node)
        case Not(leaf):
            return All(excluded=_list_pattern_clauses(leaf, query))
        case And(children):
            return All(required=tuple(_build_tree(child, query, build_leaf) for child in children))
        case Or(children):
            return Best(tuple(_build_tree(child, query, build_leaf) for child in children))


def _list_pattern_clauses(
    leaf: Leaf, query: AnalyzedQuery, match_type: MatchType | None = None
) -> tuple[Clause, ...]:
    clauses: list[Clause] = []
    single_terms = defaultdict(list)
    for scope in leaf.scopes:
        for pattern in query.get_patterns(leaf, scope):
            if match_type not in (None, pattern.match_type):
                continue
            field = get_field_name(scope, pattern.level)
            if pattern.is_prefix:
                clauses.append(Prefix(field, pattern.terms[0]))
            elif len(pattern.terms) > 1:
                clauses.append(Phrase(field, pattern.terms, pattern.slop))
            else:
                single_terms[field].append(pattern.terms[0])
    return (*clauses, *(TermSet(field, tuple(terms)) for field, terms in single_terms.items()))


def _build_confidence_clause(patterns: list[Pattern]) -> Clause:
    if not patterns or patterns[0].is_prefix:
        return All()
    return All(filters=tuple(Term("vocabulary", term) for term in patterns[0].terms))


def _list_bm25_clauses(leaf: Leaf, query: AnalyzedQuery) -> list[Clause]:
    boosts = {(leaf.scope, Level.STEM): 1.0} if leaf.scope else BM25_BOOSTS
    return [
        Term(get_field_name(scope, level), term, boost)
        for (scope, level), boost in boosts.items()
        for pattern in query.get_patterns(leaf, scope)
        if pattern.level == level and not pattern.is_prefix
        # The parts of a split compound are no terms of the query.
        if level != Level.WRITTEN or pattern.match_type == MatchType.EXACT
        for term in pattern.terms
    ]
