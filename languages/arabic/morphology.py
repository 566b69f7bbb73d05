"""Find the stem and consonantal root of an Arabic word.

A word is proclitics + stem + suffix, and a stem is a root in a pattern. Each part has a cost that grows
with its rarity, and the cheapest analysis wins. Hamza, tāʾ marbūṭa and alif maqṣūra help where they are
written, and are not required.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache
from itertools import chain, product
from operator import itemgetter
from typing import NamedTuple

from languages.arabic.affixes import ANY_CLASS, NOUN, PARTICLE, PREFIXES, SUFFIXES, VERB
from languages.arabic.letters import normalize_letters, unify_hamza
from languages.tables import read_word_list, read_word_rows
from languages.word_cache import cache_by_word

_UNLISTED_ROOT_COST = 9.0
_MISSING_HAMZA_COST = 1.0
# Forms VII, VIII and X begin with a bare alif, on which a hamza is a misspelling.
_CONNECTING_ALIF = re.compile("أ(?:ن1|1ت|ست|ت2)")
_MISPLACED_HAMZA_COST = 2.0
# A stem with no analysis costs this much per letter, so only the cheapest affixes are stripped from it.
_UNANALYZED_LETTER_COST = 1.2
_UNANALYZED_COST = 6.0
_MAX_WORD_LENGTH = 20
_MAX_PREFIX_LENGTH = max(map(len, PREFIXES))
_MAX_SUFFIX_LENGTH = max(map(len, SUFFIXES))
_WEAK_LETTERS = frozenset("اويىةأ")
# Masking the letters that no pattern has, in its first three letters or after them, lets many stems
# share one list of matching patterns.
_HEAD_MASK = str.maketrans(dict.fromkeys("بثجحخذرشظعغفقكله", "*"))
_TAIL_MASK = _HEAD_MASK | str.maketrans(dict.fromkeys("دزسصضطم", "*"))
_get_cost = itemgetter(0)

LetterGetter = Callable[[str], tuple[str, ...]]
RootIndex = dict[tuple[str, ...], tuple[float, str]]


class Analysis(NamedTuple):
    """The stem's range in the word, and the root, which is empty for a name or a loanword."""

    stem_start: int
    stem_end: int
    root: str


class _Pattern(NamedTuple):
    cost: float
    word_classes: int
    get_radicals: LetterGetter
    roots: RootIndex
    is_sound: bool


PatternsByLetters = dict[tuple[str, ...], list[_Pattern]]


def analyze_word(word: str) -> Analysis:
    """Return the cheapest analysis of `word`, which has been through `unify_hamza`."""
    length = len(word)
    best_cost, best = float("inf"), (0, length, "")
    if length > _MAX_WORD_LENGTH:
        return Analysis(*best)
    suffixes = _list_suffixes(word[-_MAX_SUFFIX_LENGTH:])
    for start, prefix_cost, prefix_classes in _list_prefixes(word[:_MAX_PREFIX_LENGTH]):
        for suffix_length, suffix_cost, suffix_classes in suffixes:
            end, word_classes = length - suffix_length, prefix_classes & suffix_classes
            if word_classes and end - start >= 2:
                for stem_cost, stem_classes, root in _list_stem_roots(word[start:end]):
                    if stem_classes & word_classes:
                        if prefix_cost + stem_cost + suffix_cost < best_cost:
                            best_cost, best = prefix_cost + stem_cost + suffix_cost, (start, end, root)
                        break
    return Analysis(*best)


@cache_by_word
def _list_prefixes(beginning: str) -> list[tuple[int, float, int]]:
    sizes = range(len(beginning) + 1)
    return [(size, *PREFIXES[beginning[:size]]) for size in sizes if beginning[:size] in PREFIXES]


@cache_by_word
def _list_suffixes(ending: str) -> list[tuple[int, float, int]]:
    suffixes = (ending[index:] for index in range(len(ending), -1, -1))
    return [(len(suffix), *SUFFIXES[suffix]) for suffix in suffixes if suffix in SUFFIXES]


@cache_by_word
def _list_stem_roots(stem: str) -> tuple[tuple[float, int, str], ...]:
    """Return the cost, word classes and root of each way to derive `stem`, cheapest first."""
    candidates = []
    if len(stem) > 2:
        candidates.append((_UNANALYZED_COST + _UNANALYZED_LETTER_COST * len(stem), ANY_CLASS, ""))
    if listed_stem := _load_listed_stems().get(stem):
        candidates.append(listed_stem)
    masked_stem = stem[:3].translate(_HEAD_MASK) + stem[3:].translate(_TAIL_MASK)
    for cost, word_classes, get_radicals, roots, is_sound in _list_patterns(masked_stem):
        radicals = get_radicals(stem)
        if entry := roots.get(radicals):
            candidates.append((cost + entry[0], word_classes, entry[1]))
        elif is_sound and _WEAK_LETTERS.isdisjoint(radicals):
            candidates.append((cost + _UNLISTED_ROOT_COST, word_classes, "".join(radicals)))
    return tuple(sorted(candidates, key=_get_cost))


@cache_by_word
def _list_patterns(masked_stem: str) -> list[_Pattern]:
    """Return the patterns whose fixed letters `masked_stem` has, cheapest first."""
    patterns: list[_Pattern] = []
    for get_fixed_letters, patterns_by_letters in _load_patterns().get(len(masked_stem), ()):
        patterns += patterns_by_letters.get(get_fixed_letters(masked_stem), ())
    return sorted(patterns, key=_get_cost)


@cache
def _load_patterns() -> dict[int, list[tuple[LetterGetter, PatternsByLetters]]]:
    """Index the patterns by length, then by the indexes of their fixed letters, then by those letters."""
    index: dict[tuple[int, tuple[int, ...]], PatternsByLetters] = defaultdict(lambda: defaultdict(list))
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


def _build_getter(indexes: tuple[int, ...]) -> LetterGetter:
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
def _load_listed_stems() -> dict[str, tuple[float, int, str]]:
    """Map each irregular stem, particle and loanword to its cost, word classes and root."""
    entries = dict.fromkeys(read_word_list(__file__, "loanwords.txt"), (-0.5, NOUN, ""))
    for word in read_word_list(__file__, "particles.txt"):
        entries[word] = (-0.5, PARTICLE, normalize_letters(word))
    for root, *stems in read_word_rows(__file__, "irregular.txt"):
        # Two letters are often found by chance inside a longer word.
        entries.update({stem: (1.9 if len(stem) == 2 else 0.5, NOUN | VERB, root) for stem in stems})
    return {
        unify_hamza(spell(stem)): entry
        for spell in (normalize_letters, str)
        for stem, entry in entries.items()
    }
