"""A bounded memo for functions of one word."""

from collections.abc import Callable
from typing import TypeVar

WORD_CACHE_SIZE = 1 << 18
# Longer strings are noise that never recurs; leaving them out bounds the cache in bytes too.
_MAX_CACHED_LENGTH = 64

Result = TypeVar("Result")


class _WordCache(dict[str, Result]):
    def __init__(self, function: Callable[[str], Result]) -> None:
        self._function = function

    def __missing__(self, word: str) -> Result:
        result = self._function(word)
        if len(word) <= _MAX_CACHED_LENGTH:
            if len(self) >= WORD_CACHE_SIZE:
                self.clear()
            self[word] = result
        return result


def cache_by_word(function: Callable[[str], Result]) -> Callable[[str], Result]:
    """Memoize `function`. A hit is one dict lookup, a third of the cost of `functools.lru_cache`."""
    return _WordCache(function).__getitem__
