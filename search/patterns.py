"""Analyzes the leaves of a query into term patterns, under each language of the archive."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import NamedTuple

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
from search.query import And, Leaf, Node, Or, Scope, compute_query_key, iterate_leaves, split_words
from search.results import MATCH_RANKS, MatchType
from search.schema import Level

# Longer queries get no compound patterns and simpler scoring, to stay under Lucene's 1,024 clauses.
MAX_EXPANDED_LEAF_COUNT = 6
MAX_PATTERN_COUNT = 384
MAX_READING_COUNT = 8
COMPOUND_LENGTHS = range(6, 21)
MIN_COMPOUND_PART_LENGTH = 2
MAX_NAME_WORD_COUNT = 5  # Of a vocabulary entry within a longer query.
MAX_VARIANT_COUNT = 16

Variants = Mapping[str, Sequence[str]]  # The vocabulary's other spellings, by query key.

LEVEL_MATCH_TYPES = {
    Level.WRITTEN: MatchType.EXACT,
    Level.NORMALIZED: MatchType.VARIANT,
    Level.NAME: MatchType.VARIANT,
    Level.STEM: MatchType.STEM,
    Level.ROOT: MatchType.STEM,
}


class Pattern(NamedTuple):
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
    keys: dict[Leaf, str]

    def get_patterns(self, leaf: Leaf, scope: Scope) -> list[Pattern]:
        return (self.speech_patterns if scope == Scope.SPEECH else self.patterns)[leaf]

    @property
    def is_long(self) -> bool:
        return len(self.patterns) > MAX_EXPANDED_LEAF_COUNT


def list_vocabulary_keys(tree: Node) -> set[str]:
    """Return the keys under which the vocabulary may list a part of the query."""
    leaf_keys = [compute_query_key(leaf.text) for leaf in iterate_leaves(tree, include_excluded=True)]
    words = " ".join(leaf_keys).split()
    return {*leaf_keys, *(" ".join(words[run]) for run in _list_runs(len(words)))}


def analyze_query(tree: Node, speech_languages: Sequence[Language], variants: Variants) -> AnalyzedQuery:
    # Metadata may be in a language that no recording is in.
    languages = list(dict.fromkeys([*speech_languages, *list_languages()]))
    is_long = len(list(iterate_leaves(tree, include_excluded=True))) > MAX_EXPANDED_LEAF_COUNT
    sources = [_iterate_patterns] if is_long else [_iterate_patterns, _iterate_readings, _iterate_compounds]
    if not is_long:
        tree = _add_phrases(tree, speech_languages, variants)
    leaves = list(iterate_leaves(tree, include_excluded=True))
    query = AnalyzedQuery(tree, {}, {}, {leaf: compute_query_key(leaf.text) for leaf in leaves})
    for leaf in leaves:
        is_spoken: dict[Pattern, bool] = {}
        for source, language in product(sources, languages):
            for pattern in source(leaf, language):
                is_spoken.setdefault(pattern, language in speech_languages)
        for spelling, language in product(_list_spellings(leaf, variants), languages):
            for pattern in _iterate_variant_patterns(replace(leaf, text=spelling), language):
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


def _list_spellings(leaf: Leaf, variants: Variants) -> list[str]:
    """Return the leaf's text with the whole of it, or one run of its words, replaced by a variant."""
    if leaf.is_prefix or not variants:
        return []
    words = split_words(leaf.text)
    spellings = [
        " ".join([*words[: run.start], variant, *words[run.stop :]])
        for run in [slice(0, len(words)), *_list_runs(len(words))]
        for variant in variants.get(" ".join(words[run]), ())
    ]
    return list(dict.fromkeys(spellings))[:MAX_VARIANT_COUNT]


def _iterate_variant_patterns(leaf: Leaf, language: Language) -> Iterator[Pattern]:
    for pattern in _iterate_patterns(leaf, language):
        if pattern.level != Level.NAME:
            is_exact = pattern.match_type == MatchType.EXACT
            yield pattern._replace(match_type=MatchType.VARIANT) if is_exact else pattern


def _list_runs(item_count: int) -> list[slice]:
    return [
        slice(start, end)
        for start in range(item_count)
        for end in range(start + 1, min(start + MAX_NAME_WORD_COUNT, item_count) + 1)
    ]


def _add_phrases(tree: Node, languages: Sequence[Language], variants: Variants) -> Node:
    """Let adjacent unquoted words match the compound that they form, or the name that they spell."""
    if not isinstance(tree, And):
        return tree
    children = list(tree.children)
    for run in _list_runs(len(children)):
        nodes = tree.children[run]
        words = [node.text for node in nodes if isinstance(node, Leaf) and node == Leaf(node.text)]
        if len(nodes) < 2 or len(words) < len(nodes):
            continue
        phrase = Leaf(" ".join(words), is_quoted=True)
        if compute_query_key(phrase.text) in variants or (
            len(words) == 2 and any(len(language.normalize_text(phrase.text)) == 1 for language in languages)
        ):
            children[run] = [Or((child, phrase)) for child in children[run]]
    return And(tuple(children))
