"""Sound keys: spellings reduced to what a recognizer distinguishes, for the retrieval of near matches."""

import re
from collections.abc import Iterable, Sequence
from operator import itemgetter

from languages.tokens import strip_accents
from languages.word_cache import cache_by_word
from search.schema import NGRAM_LENGTH

MAX_KEY_LENGTH = 18
PAIR_LENGTHS = range(5, 17)
VOWELS = "aeiou"
LATIN_LETTERS = "abcdefghijklmnoqrstuwxy"
# Consonants with the same place or manner of articulation, in Somali spelling.
SIMILAR_LETTERS = (VOWELS, "bfmw", "dtr", "kgq", "hxc", "lrn", "mn", "sj", "iy", "uow", "aqc")
WEAK_LETTERS = "aeiouhy"
# The relative likelihoods of recognition errors: a phonetic prior that holds for any model.
IDENTITY_LIKELIHOOD = 100.0
DELETION_LIKELIHOOD = 12.0
SIMILAR_LIKELIHOOD = 4.0
INSERTION_LIKELIHOOD = 1.0  # Of a weak letter.
RARE_LIKELIHOOD = 0.4

_FOLDING = str.maketrans("pvz", "bfs", "'")
_REPEATS = re.compile(r"(.)(?=\1)")


def fold_sounds(text: str) -> str:
    """Return lower-case `text` without accents, apostrophes and repeated letters; p, v, z become b, f, s."""
    return _REPEATS.sub("", strip_accents(text).translate(_FOLDING))


fold_word_sounds = cache_by_word(fold_sounds)


def join_sounds(words: Iterable[str]) -> str:
    """Return the key of consecutive words, which ignores the boundaries between them."""
    return fold_sounds("".join(words))


def list_continuations(keys: Sequence[str]) -> list[str]:
    """Return what each non-empty key adds to the previous one: they concatenate to `join_sounds(keys)`."""
    return list(map(str.removeprefix, keys, ["", *map(itemgetter(-1), keys)]))


def list_pair_keys(keys: Sequence[str], continuations: Sequence[str]) -> list[str]:
    """Return the key of each adjacent pair of words, in case the recognizer split a word."""
    return [pair for pair in map(str.__add__, keys, continuations[1:]) if len(pair) in PAIR_LENGTHS]


def list_ngrams(key: str) -> list[str]:
    return [key[start : start + NGRAM_LENGTH] for start in range(len(key) - NGRAM_LENGTH + 1)]


def list_neighbors(key: str) -> dict[str, float]:
    """Return `key` and the keys one edit away, each with the relative likelihood of that misrecognition."""
    letters = LATIN_LETTERS if key.isascii() else sorted(set(key))
    weak_letters = [letter for letter in letters if letter in WEAK_LETTERS]
    gaps = [(key[:index], key[index:]) for index in range(len(key) + 1)]
    slots = [(head, tail[0], tail[1:]) for head, tail in gaps[:-1]]
    # In ascending order of likelihood, so that a key which several edits give keeps the highest.
    edits = [
        (RARE_LIKELIHOOD / 2, [head + letter + tail for head, tail in gaps for letter in letters]),
        (RARE_LIKELIHOOD, [head + letter + tail for head, _, tail in slots for letter in letters]),
        (INSERTION_LIKELIHOOD, [head + letter + tail for head, tail in gaps for letter in weak_letters]),
        (
            SIMILAR_LIKELIHOOD,
            [head + letter + tail for head, old, tail in slots for letter in _list_similar_letters(old)],
        ),
        (DELETION_LIKELIHOOD, [head + tail for head, _, tail in slots]),
        (IDENTITY_LIKELIHOOD, [key]),
    ]
    likelihoods: dict[str, float] = {}
    for likelihood, keys in edits:
        likelihoods.update(dict.fromkeys(_REPEATS.sub("", " ".join(keys)).split(), likelihood))
    return likelihoods


def _list_similar_letters(letter: str) -> str:
    return "".join(group for group in SIMILAR_LETTERS if letter in group)
