"""Analyzes the leaves of a query into term patterns, under each language of the archive."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise, product

from languages import Language, list_languages
from languages.names import is_known_name
from search.analysis import (
    MAX_TERM_LENGTH,
    PLACEHOLDER,
    analyze_text,
    build_name_term,
    is_arabic_script,
    stem_words,
)
from search.parser import split_words
from search.query import And, Leaf, Node, Or, Scope, iterate_leaves
from search.results import MATCH_RANKS, MatchType
from search.schema import Level

# Longer queries get no compound patterns and simpler scoring, to stay under Lucene's 1,024 clauses.
MAX_EXPANDED_LEAF_COUNT = 6
MAX_PATTERN_COUNT = 384
MAX_READING_COUNT = 8
COMPOUND_LENGTHS = range(6, 21)
MIN_COMPOUND_PART_LENGTH = 2

LEVEL_MATCH_TYPES = {
    Level.WRITTEN: MatchType.EXACT,
    Level.NORMALIZED: MatchType.VARIANT,
    Level.NAME: MatchType.VARIANT,
    Level.STEM: MatchType.STEM,
    Level.ROOT: MatchType.STEM,
}


@dataclass(frozen=True, slots=True)
class Pattern:
    """Consecutive terms of one level."""

    level: Level
    terms: tuple[str, ...]
    match_type: MatchType
    slop: int = 0
    is_prefix: bool = False


@dataclass(frozen=True, slots=True)
class AnalyzedQuery:
    """Each leaf's patterns. `speech_patterns` has those of the spoken languages only, in order of rank."""

    tree: Node
    patterns: dict[Leaf, list[Pattern]]
    speech_patterns: dict[Leaf, list[Pattern]]

    def get_patterns(self, leaf: Leaf, scope: Scope) -> list[Pattern]:
        return (self.speech_patterns if scope == Scope.SPEECH else self.patterns)[leaf]

    @property
    def is_long(self) -> bool:
        return len(self.patterns) > MAX_EXPANDED_LEAF_COUNT


def analyze_query(tree: Node, speech_languages: Sequence[Language]) -> AnalyzedQuery:
    # Metadata may be in a language that no recording is in.
    languages = list(dict.fromkeys([*speech_languages, *list_languages()]))
    is_long = len(list(iterate_leaves(tree, include_excluded=True))) > MAX_EXPANDED_LEAF_COUNT
    sources = [_iterate_patterns] if is_long else [_iterate_patterns, _iterate_readings, _iterate_compounds]
    if not is_long:
        tree = _add_compound_phrases(tree, speech_languages)
    leaves = list(iterate_leaves(tree, include_excluded=True))
    query = AnalyzedQuery(tree, {}, {})
    for leaf in leaves:
        is_spoken: dict[Pattern, bool] = {}
        for source, language in product(sources, languages):
            for pattern in source(leaf, language):
                is_spoken.setdefault(pattern, language in speech_languages)
        ranked = sorted(
            is_spoken, key=lambda pattern: (not is_spoken[pattern], MATCH_RANKS[pattern.match_type])
        )
        query.patterns[leaf] = ranked[: MAX_PATTERN_COUNT // len(leaves)]
        query.speech_patterns[leaf] = [pattern for pattern in query.patterns[leaf] if is_spoken[pattern]]
    return query


def _iterate_patterns(leaf: Leaf, language: Language) -> Iterator[Pattern]:
    analysis = analyze_text(leaf.text, language)
    terms = analysis.terms
    written = terms[Level.WRITTEN]
    if leaf.is_prefix and len(written) == 1:
        normalized = language.normalize_word(written[0]) or written[0]
        yield Pattern(Level.WRITTEN, (written[0],), MatchType.EXACT, is_prefix=True)
        yield Pattern(Level.NORMALIZED, (normalized,), MatchType.VARIANT, is_prefix=True)
        return
    terms[Level.NAME] = [
        build_name_term(word, language, None)
        if _may_be_foreign_name(word, leaf.text[token.start].isupper(), language)
        else PLACEHOLDER
        for word, token in zip(written, analysis.written_tokens, strict=True)
    ]
    for level, sequence in terms.items():
        if sequence and PLACEHOLDER not in sequence:
            slop = leaf.slop if len(sequence) > 1 else 0
            yield Pattern(level, tuple(sequence), LEVEL_MATCH_TYPES[level], slop)


def _may_be_foreign_name(word: str, is_capitalized: bool, language: Language) -> bool:
    """Return whether a text in `language` could spell this query word as a name in another way."""
    if is_arabic_script(word) != (language.code == "ar") or is_known_name(word):
        return True
    return is_capitalized and not is_known_name(word, language.code)


def _iterate_readings(leaf: Leaf, language: Language) -> Iterator[Pattern]:
    """Yield the ways of saying the leaf's numbers, by stem because a spoken year is inflected."""
    if leaf.is_prefix or not any(map(str.isdigit, leaf.text)):
        return
    for tokens in language.list_readings(leaf.text)[:MAX_READING_COUNT]:
        if stems := stem_words([token.text[:MAX_TERM_LENGTH] for token in tokens], language):
            match_type = MatchType.VARIANT if len(split_words(leaf.text)) == 1 else MatchType.STEM
            yield Pattern(Level.STEM, tuple(stems), match_type, leaf.slop if len(stems) > 1 else 0)


def _iterate_compounds(leaf: Leaf, language: Language) -> Iterator[Pattern]:
    """Yield a pair of words joined, or one word split at each letter."""
    words = [token.text for token in language.tokenize_text(leaf.text)]
    joined = "".join(words)
    if leaf.is_prefix or len(joined) not in COMPOUND_LENGTHS or not joined.isalpha():
        return
    if len(words) == 2:
        yield Pattern(Level.WRITTEN, (joined,), MatchType.VARIANT)
    elif len(words) == 1:
        for index in range(MIN_COMPOUND_PART_LENGTH, len(joined) - MIN_COMPOUND_PART_LENGTH + 1):
            yield Pattern(Level.WRITTEN, (joined[:index], joined[index:]), MatchType.VARIANT)


def _add_compound_phrases(tree: Node, languages: Sequence[Language]) -> Node:
    """Let two adjacent unquoted words match the compound that a language joins them into."""
    if not isinstance(tree, And):
        return tree
    children = list(tree.children)
    for index, (left, right) in enumerate(pairwise(tree.children)):
        if not (isinstance(left, Leaf) and isinstance(right, Leaf)):
            continue
        phrase = Leaf(f"{left.text} {right.text}", is_quoted=True)
        is_plain = (left, right) == (Leaf(left.text), Leaf(right.text))
        if is_plain and any(len(language.normalize_text(phrase.text)) == 1 for language in languages):
            children[index : index + 2] = [Or((child, phrase)) for child in children[index : index + 2]]
    return And(tuple(children))
