"""Sound keys: spellings reduced to what a recognizer distinguishes, for the retrieval of near matches."""

import re
from collections.abc import Iterable, Sequence
from operator import concat, itemgetter

from languages.tokens import strip_accents
from languages.word_cache import cache_by_word
from search.schema import MAX_NGRAM_LENGTH, MIN_NGRAM_LENGTH

MAX_KEY_LENGTH = 24
PAIR_LENGTHS = range(5, 17)
VOWELS = "aeiou"
LATIN_LETTERS = "abcdefghijklmnoqrstuwxy"
# Consonants with the same place or manner of articulation, in Somali spelling.
SIMILAR_LETTERS = (VOWELS, "bfmw", "dtr", "kgq", "hxc", "lrn", "mn", "sj", "iy", "uow", "aqc")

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
    return [pair for pair in map(concat, keys, continuations[1:]) if len(pair) in PAIR_LENGTHS]


def list_ngrams(key: str) -> list[str]:
    lengths = range(MIN_NGRAM_LENGTH, MAX_NGRAM_LENGTH + 1)
    return [key[start : start + length] for length in lengths for start in range(len(key) - length + 1)]


def list_neighbors(key: str) -> dict[str, float]:
    """Return `key` and the keys one edit away, each with the relative likelihood of that misrecognition."""
    letters = LATIN_LETTERS if key.isascii() else "".join(sorted(set(key)))
    edits = [(key, 100.0)]
    for index in range(len(key) + 1):
        head, tail = key[:index], key[index:]
        edits += [(head + letter + tail, 1.0 if letter in "aeiouhy" else 0.3) for letter in letters]
        if tail:
            similar = "".join(group for group in SIMILAR_LETTERS if tail[0] in group)
            edits += [(head + letter + tail[1:], 4.0 if letter in similar else 0.3) for letter in letters]
            edits.append((head + tail[1:], 10.0))
    edits.sort(key=lambda edit: edit[1])
    keys = _REPEATS.sub("", " ".join(edit for edit, _ in edits)).split(" ")
    return dict(zip(keys, (likelihood for _, likelihood in edits), strict=False))
