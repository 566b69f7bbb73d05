"""Learn a spelling table: find the variants in a corpus and map each to its most frequent form.

A language's SpellingRules propose pairs of forms. Spelling alone cannot tell a variant from another word,
so doubtful pairs are also judged by whether the two forms occur in the same contexts.
"""

import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise

from languages.errors import LanguageError
from languages.language import Language
from languages.spelling import SpellingRow, SpellingRules
from languages.word_contexts import WordContexts

_BOUNDARY = "."
# A rarer word with no variant gets no row of its own.
_MIN_LISTED_COUNT = 3
# With fewer distinct contexts than this, a form's context fit is noise.
_MIN_CONTEXT_COUNT = 5
_SEPARATION_FIT = -1.0
_CONFIRMATION_FIT = 0.5
# From this length on, two forms rarely coincide by accident, and merge without evidence from contexts.
_LONG_FORM_LENGTH = 7
_MIN_COUNT_RATIO = 20
_MIN_CAPITALIZED_SHARE = 0.7


class _VariantGroups:
    """A partition of forms into groups of variants, each headed by its most frequent form."""

    def __init__(self, counts: Counter[str], base_rows: Sequence[SpellingRow]) -> None:
        self._counts = counts
        self._base_ranks = {form: rank for rank, form in enumerate(form for row in base_rows for form in row)}
        self._groups: dict[str, list[str]] = {}
        for row in base_rows:
            for form in row:
                self.merge_forms(row[0], form)

    def is_in_base(self, form: str) -> bool:
        return form in self._base_ranks

    def merge_forms(self, first: str, second: str) -> None:
        group = sorted({*self._get_group(first), *self._get_group(second)}, key=self.get_rank)
        self._groups.update(dict.fromkeys(group, group))

    def get_head(self, form: str) -> str:
        return self._get_group(form)[0]

    def get_rank(self, form: str) -> tuple[int, int, str]:
        """Return a sort key: more frequent first, then in the order of the base table."""
        return -self._counts[form], self._base_ranks.get(form, len(self._base_ranks)), form

    def list_candidates(
        self, words: Iterable[str], compute_key: Callable[[str], str]
    ) -> list[tuple[str, str]]:
        """Pair each word with the first of `words` that has its key, unless the base table lists both."""
        words_by_key = defaultdict(list)
        for word in words:
            words_by_key[compute_key(word)].append(word)
        return [
            (variant, head)
            for head, *variants in words_by_key.values()
            for variant in variants
            if not (self.is_in_base(variant) and self.is_in_base(head))
        ]

    def list_rows(self) -> list[SpellingRow]:
        forms = {
            form for form, count in self._counts.items() if count >= _MIN_LISTED_COUNT and " " not in form
        }
        heads = set(map(self.get_head, forms | self._groups.keys()))
        return [self._get_group(head) for head in sorted(heads, key=self.get_rank)]

    def _get_group(self, form: str) -> list[str]:
        return self._groups.get(form) or [form]


def learn_spelling_rows(
    lines: Iterable[str], language: Language, base_rows: Sequence[SpellingRow] = ()
) -> list[SpellingRow]:
    """Return the rows of a table for the text in `lines`. No group of variants in `base_rows` is divided."""
    words, capitalized_counts = _read_words(lines, language)
    counts = Counter(words)
    del counts[_BOUNDARY]
    if not counts:
        raise LanguageError(f"found no words of language {language.code!r} to learn from")
    rules = language.spelling_rules
    groups = _VariantGroups(counts, base_rows)
    base_words = {form for row in base_rows for form in row if " " not in form}
    vocabulary = sorted((counts.keys() | base_words) - rules.distinct_words, key=groups.get_rank)
    _merge_spellings(words, vocabulary, groups, rules)

    names = [word for word in vocabulary if capitalized_counts[word] > _MIN_CAPITALIZED_SHARE * counts[word]]
    for candidates, compute_key in ((vocabulary, rules.compute_loose_key), (names, rules.compute_name_key)):
        words = list(map(groups.get_head, words))
        heads = [word for word in candidates if groups.get_head(word) == word]
        pairs = groups.list_candidates(heads, compute_key)
        contexts = WordContexts(words, {word for pair in pairs for word in pair})
        for variant, head in pairs:
            if contexts.count_contexts(variant) >= _MIN_CONTEXT_COUNT:
                is_variant = contexts.compute_fit(variant, head) >= _CONFIRMATION_FIT
            else:
                is_long = len(variant) >= _LONG_FORM_LENGTH
                is_variant = is_long and counts[head] >= _MIN_COUNT_RATIO * counts[variant]
            if is_variant:
                groups.merge_forms(head, variant)

    _merge_compounds(list(map(groups.get_head, words)), counts, groups, rules)
    return groups.list_rows()


def _merge_spellings(
    words: list[str], vocabulary: list[str], groups: _VariantGroups, rules: SpellingRules
) -> None:
    """Merge the words that share a key, except short ones whose contexts disagree."""
    pairs = groups.list_candidates(vocabulary, rules.compute_key)
    contexts = WordContexts(words, {word for pair in pairs for word in pair})
    for variant, head in pairs:
        # Forms of equal length differ by a substitution, such as ay and ey, that never changes meaning.
        is_doubtful = len(variant) != len(head) and len(variant) < _LONG_FORM_LENGTH
        has_evidence = contexts.count_contexts(variant) >= _MIN_CONTEXT_COUNT
        if not (is_doubtful and has_evidence and contexts.compute_fit(variant, head) < _SEPARATION_FIT):
            groups.merge_forms(head, variant)


def _merge_compounds(
    words: list[str], counts: Counter[str], groups: _VariantGroups, rules: SpellingRules
) -> None:
    """Merge each word with its most frequent split spelling, and add the count of that to `counts`."""
    word_counts = Counter(words)
    splits: dict[str, tuple[str, int]] = {}
    for (first, second), count in Counter(pairwise(words)).most_common():
        if first + second in counts and second not in rules.suffix_homographs:
            splits.setdefault(groups.get_head(first + second), (f"{first} {second}", count))
    contexts = WordContexts(words, {*splits, *(split for split, _ in splits.values())})
    for joined, (split, split_count) in splits.items():
        counts[split] = split_count
        if joined in rules.distinct_words or " " in joined or groups.is_in_base(split):
            continue
        variant, head = (split, joined) if split_count <= word_counts[joined] else (joined, split)
        if contexts.count_contexts(variant) >= _MIN_CONTEXT_COUNT:
            is_variant = contexts.compute_fit(variant, head) >= _CONFIRMATION_FIT
        else:
            is_long = len(joined) >= _LONG_FORM_LENGTH and len(split.partition(" ")[2]) >= 4
            is_variant = is_long and max(split_count, word_counts[joined]) >= _MIN_CONTEXT_COUNT
        if is_variant:
            groups.merge_forms(joined, split)


def _read_words(lines: Iterable[str], language: Language) -> tuple[list[str], Counter[str]]:
    """Return the words of `lines`, and how often each is capitalized.

    A boundary stands for each line end, punctuation mark, number and word outside the alphabet.
    """
    words = [_BOUNDARY]
    capitalized_counts: Counter[str] = Counter()
    alphabet = set(language.root_rule.letters) if language.root_rule else None
    for line in lines:
        position = 0
        for token in language.tokenize_text(line):
            if line[position : token.start].strip(" -"):
                words.append(_BOUNDARY)
            position = token.end
            word = sys.intern(language.normalize_letters(token.text))
            is_word = alphabet.issuperset(word) if alphabet else not any(map(str.isdigit, word))
            words.append(word if word and is_word else _BOUNDARY)
            capitalized_counts[word] += line[token.start].isupper()
        words.append(_BOUNDARY)
    return words, capitalized_counts
