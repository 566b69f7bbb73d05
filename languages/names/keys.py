"""Compute a name's key: its consonant skeleton, refined by a gazetteer where common names share one."""

import re
from collections import defaultdict
from collections.abc import Callable
from functools import cache, lru_cache, partial
from typing import NamedTuple

from languages.arabic.letters import is_arabic_word, normalize_letters
from languages.names.transliteration import transliterate_name
from languages.registry import get_language
from languages.tables import read_word_rows
from languages.tokens import fold_text, strip_accents
from languages.word_cache import WORD_CACHE_SIZE, cache_by_word

_VOWELS_AND_GLIDES = str.maketrans("", "", "aeiouwy'")
# The article after "Abd" is written or not: Abdoulkader, Cabdiqaadir.
_ARTICLE_AFTER_ABD = re.compile(r"\Aabtl(?=[^ah]|h[^a])")
# Words that form one name with the next word.
_BOUND_WORDS = frozenset(("عبد", "abd", "abdel", "abdul", "abdoul", "cabdul"))
# Normalization makes it equal to the name علي.
_PREPOSITION_ALA = "على"
_ARTICLES = frozenset(("al", "el"))


class _Gazetteer(NamedTuple):
    keys_by_spelling: dict[str, str]
    # For each skeleton, the sounds of the listed spellings that have it, and their keys.
    keys_by_skeleton: dict[str, dict[str, str]]


def compute_name_key(word: str, language_code: str | None = None) -> str:
    """Return a key that the spellings of a name share, or "" if `word` has no letters.

    A full name gives the keys of its words, separated by spaces. Afar needs its `language_code`, because
    it gives c, q and x other sounds than Somali does.
    """
    return _get_key_function(language_code or "und")(word)


@cache_by_word
def _get_key_function(language_code: str) -> Callable[[str], str]:
    return cache_by_word(partial(_compute_full_key, language_code=get_language(language_code).code))


def _compute_full_key(word: str, language_code: str) -> str:
    word = fold_text(word)
    if word.isalpha():
        return _compute_word_key(word, language_code)
    words: list[str] = []
    for token in get_language("und").tokenize_text(word):
        if words and words[-1] in _BOUND_WORDS and token.text not in _ARTICLES:
            words[-1] += token.text
        elif token.text not in _ARTICLES and token.text[0].isalpha():
            words.append(token.text)
    return " ".join(_compute_word_key(word, language_code) for word in words)


@lru_cache(WORD_CACHE_SIZE)
def is_known_name(word: str, language_code: str | None = None) -> bool:
    """Return whether `word` is a name even when it is not capitalized, as in decoded speech."""
    if word == _PREPOSITION_ALA:
        return False
    if _fold_spelling(fold_text(word)) in _load_gazetteer().keys_by_spelling:
        return True
    language = get_language(language_code or "und")
    return language.is_name(language.normalize_word(word))


def compute_skeleton(sounds: str) -> str:
    """Return the consonants of `sounds`, with "a" for a vowel at either end.

    Arabic leaves short vowels out and writes long ones as glides, so nothing else is common to all scripts.
    A final h counts as a vowel, because French adds one to mark a vowel (Guelleh, Geelle), and a
    final m as n, because Somali allows no other (Ibrahim, Ibraahin).
    """
    beginning = "a" if sounds[:1] in "aeiou'" else sounds[0] if sounds[0] in "wy" else ""
    if sounds.endswith("m"):
        sounds = f"{sounds[:-1]}n"
    is_open = sounds[-1:] in "aeiouwy'h"
    consonants = (sounds[:-1] if is_open else sounds).translate(_VOWELS_AND_GLIDES)
    return _ARTICLE_AFTER_ABD.sub("abt", beginning + consonants + ("a" if is_open else ""))


def _compute_word_key(word: str, language_code: str | None) -> str:
    gazetteer = _load_gazetteer()
    if key := gazetteer.keys_by_spelling.get(_fold_spelling(word)):
        return key
    sounds = transliterate_name(word, language_code)
    skeleton = compute_skeleton(sounds)
    listed_keys = gazetteer.keys_by_skeleton.get(skeleton)
    if not listed_keys:
        return skeleton
    if len(set(listed_keys.values())) == 1:
        return next(iter(listed_keys.values()))
    from rapidfuzz.distance import Levenshtein  # Here, because importing it takes longer than this package.

    return listed_keys[min(listed_keys, key=lambda listed: Levenshtein.distance(sounds, listed))]


def _fold_spelling(word: str) -> str:
    return (
        word if word.isascii() else normalize_letters(word) if is_arabic_word(word) else strip_accents(word)
    )


@cache
def _load_gazetteer() -> _Gazetteer:
    gazetteer = _Gazetteer({}, defaultdict(dict))
    for row in read_word_rows(__file__, "gazetteer.txt"):
        key = row[0].capitalize()
        row_sounds = []
        for entry in row:
            spelling, _, language_code = entry.partition("/")
            gazetteer.keys_by_spelling[_fold_spelling(spelling)] = key
            row_sounds.append(transliterate_name(spelling, language_code))
        skeletons = list(map(compute_skeleton, row_sounds))
        for sounds, skeleton in zip(row_sounds, skeletons, strict=True):
            # An isolated exonym, such as Égypte, must not attract unrelated names.
            if skeleton == skeletons[0] or skeletons.count(skeleton) > 1:
                gazetteer.keys_by_skeleton[skeleton].setdefault(sounds, key)
    return gazetteer
