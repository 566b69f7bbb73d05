"""Find the stem and consonantal root of an Arabic word.

A word is proclitics + stem + suffix, and a stem is a root in a pattern. Each part has a cost that grows
with its rarity, and the cheapest analysis wins. Hamza, tāʾ marbūṭa and alif maqṣūra help where they are
written, and are not required.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from itertools import chain, product
from operator import itemgetter
from typing import NamedTuple

from languages.arabic.affixes import ANY_CLASS, NOUN, PARTICLE, PREFIXES, SUFFIXES, VERB
from languages.arabic.letters import normalize_letters, unify_hamza
from languages.tables import read_word_list, read_word_rows

_UNLISTED_ROOT_COST = 9.0
_MISSING_HAMZA_COST = 1.0
# Forms VII, VIII and X begin with a bare alif, on which a hamza is a misspelling.
_CONNECTING_ALIF = re.compile("أ(?:ن1|1ت|ست|ت2)")
_MISPLACED_HAMZA_COST = 2.0
# A stem with no analysis costs this much per letter, so only the cheapest affixes are stripped from it.
_UNANALYZED_LETTER_COST = 1.2
_UNANALYZED_COST = 6.0
_MAX_WORD_LENGTH = 20
_WEAK_LETTERS = frozenset("اويىةأ")
# Only these letters occur in patterns. Masking the others lets stems share their list of matching patterns.
_MASK = str.maketrans(dict.fromkeys("بثجحخذرشظعغفقكله", "*"))

RootIndex = dict[tuple[str, ...], tuple[float, str]]


class Analysis(NamedTuple):
    """The stem's range in the word, and the root, which is empty for a particle, a name or a loanword."""

    stem_start: int
    stem_end: int
    root: str


class _Pattern(NamedTuple):
    cost: float
    word_classes: int
    get_radicals: Callable[[str], tuple[str, ...]]
    roots: RootIndex
    is_sound: bool


def analyze_word(word: str) -> Analysis:
    """Return the cheapest analysis of `word`, which has been through `unify_hamza`."""
    length = len(word)
    best_cost, best = float("inf"), (0, length, "")
    if length > _MAX_WORD_LENGTH:
        return Analysis(*best)
    listed_stems = _load_listed_stems()
    suffixes = [
        (end, *SUFFIXES[word[end:]])
        for end in range(length, max(1, length - 6), -1)
        if word[end:] in SUFFIXES
    ]
    for start, prefix_cost, prefix_classes in _list_prefixes(word[:4]):
        for end, suffix_cost, suffix_classes in suffixes:
            affix_cost = prefix_cost + suffix_cost
            word_classes = prefix_classes & suffix_classes
            if end - start < 2 or not word_classes or affix_cost >= best_cost:
                continue
            stem = word[start:end]
            if stem in listed_stems:
                cost, root, listed_classes = listed_stems[stem]
                if listed_classes & word_classes and affix_cost + cost < best_cost:
                    best_cost, best = affix_cost + cost, (start, end, root)
            if end - start > 2 or end - start == length:
                cost = affix_cost + _UNANALYZED_COST + _UNANALYZED_LETTER_COST * (end - start)
                if cost < best_cost:
                    best_cost, best = cost, (start, end, "")
            for pattern_cost, pattern_classes, get_radicals, roots, is_sound in _list_patterns(
                stem.translate(_MASK)
            ):
                cost = affix_cost + pattern_cost
                if cost >= best_cost:
                    break
                if pattern_classes & word_classes:
                    radicals = get_radicals(stem)
                    if radicals in roots:
                        root_cost, root = roots[radicals]
                        if cost + root_cost < best_cost:
                            best_cost, best = cost + root_cost, (start, end, root)
                    elif (
                        is_sound
                        and cost + _UNLISTED_ROOT_COST < best_cost
                        and _WEAK_LETTERS.isdisjoint(radicals)
                    ):
                        best_cost, best = cost + _UNLISTED_ROOT_COST, (start, end, "".join(radicals))
    return Analysis(*best)


@lru_cache(1 << 15)
def _list_prefixes(beginning: str) -> list[tuple[int, float, int]]:
    sizes = range(len(beginning) + 1)
    return [(size, *PREFIXES[beginning[:size]]) for size in sizes if beginning[:size] in PREFIXES]


@lru_cache(1 << 16)
def _list_patterns(masked_stem: str) -> list[_Pattern]:
    """Return the patterns whose fixed letters `masked_stem` has, cheapest first."""
    patterns: list[_Pattern] = []
    for get_fixed_letters, patterns_by_letters in _load_patterns().get(len(masked_stem), ()):
        patterns += patterns_by_letters.get(get_fixed_letters(masked_stem), ())
    return sorted(patterns, key=itemgetter(0))


@cache
def _load_patterns() -> dict[int, list[tuple[Callable[[str], object], dict[object, list[_Pattern]]]]]:
    """Index the patterns by length, then by the indexes of their fixed letters, then by those letters."""
    index: dict[tuple[int, tuple[int, ...]], dict[object, list[_Pattern]]] = defaultdict(
        lambda: defaultdict(list)
    )
    for shape, class_letters, cost, *templates in read_word_rows(__file__, "patterns.txt"):
        word_classes = (NOUN if "n" in class_letters else 0) | (VERB if "v" in class_letters else 0)
        for template in chain.from_iterable(map(_list_spellings, templates)):
            radical_indexes = [template.index(digit) for digit in "1234" if digit in template]
            fixed_indexes = tuple(index for index, letter in enumerate(template) if not letter.isdigit())
            get_radicals = _build_getter(tuple(radical_indexes))
            roots = _index_roots(shape, template[0].isdigit())
            extra_cost = _MISPLACED_HAMZA_COST if _CONNECTING_ALIF.match(template) else 0
            pattern = _Pattern(float(cost) + extra_cost, word_classes, get_radicals, roots, shape == "123")
            index[len(template), fixed_indexes][_build_getter(fixed_indexes)(template)].append(pattern)
    patterns_by_length = defaultdict(list)
    for (length, fixed_indexes), patterns_by_letters in index.items():
        patterns_by_length[length].append((_build_getter(fixed_indexes), patterns_by_letters))
    return patterns_by_length


def _build_getter(indexes: tuple[int, ...]) -> Callable[[str], tuple[str, ...]]:
    return itemgetter(*indexes) if len(indexes) > 1 else lambda text: tuple(text[index] for index in indexes)


def _list_spellings(template: str) -> Iterator[str]:
    """Yield `template` as it looks in careful and in normalized spelling."""
    choices = [
        {"ى": "ىي", "أ": "أيو" if index else "أ"}.get(letter, letter) for index, letter in enumerate(template)
    ]
    if template[0] == "ا":
        choices[0] = "اأ"
    return map("".join, product(*choices))


@cache
def _index_roots(shape: str, starts_with_radical: bool) -> RootIndex:
    """Map the radicals that a pattern shows to the cheapest root of `shape`."""
    shape_pattern = ""
    for symbol in shape:
        if symbol.isdigit():
            shape_pattern += f"(?P=r{symbol})" if f"<r{symbol}>" in shape_pattern else rf"(?P<r{symbol}>\w)"
        else:
            shape_pattern += "[وي]" if symbol == "W" else symbol
    roots: RootIndex = {}
    for match in re.finditer(rf"(?m)^{shape_pattern} \d$", _load_roots()):
        root, cost = match[0].split()
        spellings = [match.groups()]
        if "أ" in root:
            # Normalized spelling shows a hamza as its seat, which at the start of a word is alif.
            seats = ["أاوي" if radical == "أ" else radical for radical in match.groups()]
            if starts_with_radical:
                seats[0] = seats[0][:2]
            spellings = list(product(*seats))
        for radicals in spellings:
            entry = (float(cost) + _MISSING_HAMZA_COST * (radicals != spellings[0]), root)
            if radicals not in roots or entry < roots[radicals]:
                roots[radicals] = entry
    return roots


@cache
def _load_roots() -> str:
    """Return one "root cost" line per root, for matching against root shapes."""
    return "".join(
        f"{root} {cost}\n" for cost, *roots in read_word_rows(__file__, "roots.txt") for root in roots
    )


@cache
def _load_listed_stems() -> dict[str, tuple[float, str, int]]:
    """Map each irregular or underived stem to its cost, its root (empty if none) and its word classes."""
    entries = {
        word: (-0.5, "", PARTICLE if len(word) <= 3 else ANY_CLASS)
        for word in read_word_list(__file__, "underived.txt")
    }
    for root, *stems in read_word_rows(__file__, "irregular.txt"):
        # Two letters are often found by chance inside a longer word.
        entries.update({stem: (1.9 if len(stem) == 2 else 0.5, root, NOUN | VERB) for stem in stems})
    return {
        unify_hamza(spell(stem)): entry
        for spell in (normalize_letters, str)
        for stem, entry in entries.items()
    }
