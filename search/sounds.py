"""Sound keys: spellings reduced to what a recognizer distinguishes, for the retrieval of near matches."""

import re
from collections.abc import Iterable, Sequence
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from languages.tokens import strip_accents
from languages.word_cache import cache_by_word
from search.schema import MAX_NGRAM_LENGTH, MIN_NGRAM_LENGTH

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
    lengths = range(MIN_NGRAM_LENGTH, MAX_NGRAM_LENGTH + 1)
    return [key[start : start + length] for length in lengths for start in range(len(key) - length + 1)]


def list_neighbors(key: str) -> dict[str, float]:
    """Return `key` and the keys one edit away, each with the relative likelihood of that misrecognition."""
    edits = _list_edits(key)[::-1]
    keys = _collapse_keys([key[:start] + text + key[end:] for _, start, end, text in edits])
    return {**dict(zip(keys, (edit.likelihood for edit in edits), strict=True)), key: IDENTITY_LIKELIHOOD}


def list_second_neighbors(key: str, limit: int) -> list[str]:
    """Return the keys that the `limit` likeliest pairs of edits give."""
    edits = _list_edits(key)
    likelihoods, starts, ends = np.array([edit[:3] for edit in edits]).T
    products = np.outer(likelihoods, likelihoods) * (ends[:, None] <= starts)
    count = min(limit, int(np.count_nonzero(products)))
    pairs = np.divmod(np.argpartition(-products, count - 1, axis=None)[:count], len(edits))
    heads = [key[:start] + text for _, start, _, text in edits]
    tails = [text + key[end:] for _, _, end, text in edits]
    return _collapse_keys(
        [
            heads[first] + key[edits[first][2] : edits[second][1]] + tails[second]
            for first, second in zip(*(indexes.tolist() for indexes in pairs), strict=True)
        ]
    )


class _Edit(NamedTuple):
    """Replaces `key[start:end]` with `text`."""

    likelihood: float
    start: int
    end: int
    text: str


def _list_edits(key: str) -> list[_Edit]:
    """Return the single edits of `key`, the likeliest first."""
    letters = LATIN_LETTERS if key.isascii() else sorted(set(key))
    edits = []
    for index in range(len(key) + 1):
        neighbors = key[max(index - 1, 0) : index + 1]
        edits += [
            _Edit(
                INSERTION_LIKELIHOOD if letter in WEAK_LETTERS else RARE_LIKELIHOOD / 2, index, index, letter
            )
            for letter in letters
            if letter not in neighbors
        ]
    for index, original in enumerate(key):
        similar = "".join(group for group in SIMILAR_LETTERS if original in group)
        edits.append(_Edit(DELETION_LIKELIHOOD, index, index + 1, ""))
        edits += [
            _Edit(SIMILAR_LIKELIHOOD if letter in similar else RARE_LIKELIHOOD, index, index + 1, letter)
            for letter in letters
            if letter != original
        ]
    return sorted(edits, reverse=True)


def _collapse_keys(keys: list[str]) -> list[str]:
    return _REPEATS.sub("", "\n".join(keys)).split("\n")
