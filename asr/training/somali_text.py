"""Selecting the Somali sentences and vocabulary that the language model is estimated on."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from languages import get_language
from languages.corpus import read_corpus_lines

TEXT_FILENAMES = ("wikipedia.jsonl", "hornmt.txt", "ntrex.txt", "tico19.txt")
SENTENCE_BOUNDARY = re.compile(r"(?<=\w{3})[.!?;:]+\s+")
_CONSONANT = r"(?:dh|kh|sh|[btjxdrscgfqklmnwhy'])"
_VOWEL = r"(?:aa?|ee?|ii?|oo?|uu?)"
# Somali syllables are (C)V(C), where a diphthong's glide may precede the final consonant.
NATIVE_WORD = re.compile(rf"{_CONSONANT}?{_VOWEL}(?:[wy]?{_CONSONANT}{{1,2}}{_VOWEL})*[wy]?{_CONSONANT}?")
LATIN_WORD = re.compile(r"[a-z][a-z']{0,29}")
MIN_SENTENCE_LENGTH = 3
MIN_NATIVE_SHARE = 0.7
MIN_NATIVE_COUNT = 1
MIN_FOREIGN_COUNT = 4


def read_sentences(paths: Iterable[Path]) -> list[tuple[str, ...]]:
    """Return the distinct sentences that are mostly Somali, with numbers written as words."""
    return list(dict.fromkeys(words for words in _split_sentences(paths) if _is_somali(words)))


def select_vocabulary(sentences: Iterable[tuple[str, ...]]) -> set[str]:
    """Foreign spellings say little about their sound, so they need more occurrences than native ones."""
    counts = Counter(word for words in sentences for word in words)
    return {
        word
        for word, count in counts.items()
        if LATIN_WORD.fullmatch(word)
        and re.search("[aeiou]", word)
        and count >= (MIN_NATIVE_COUNT if is_native_word(word) else MIN_FOREIGN_COUNT)
    }


def is_native_word(word: str) -> bool:
    return len(word) <= 30 and NATIVE_WORD.fullmatch(word) is not None


def _split_sentences(paths: Iterable[Path]) -> Iterator[tuple[str, ...]]:
    somali = get_language("so")
    for line in read_corpus_lines(paths):
        for sentence in SENTENCE_BOUNDARY.split(line):
            yield tuple(token.text for token in somali.expand_text(sentence))


def _is_somali(words: tuple[str, ...]) -> bool:
    return len(words) >= MIN_SENTENCE_LENGTH and sum(map(is_native_word, words)) >= MIN_NATIVE_SHARE * len(
        words
    )
