"""Split Unicode text into lower-cased words that keep their character offsets."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache
from itertools import accumulate, chain, compress, count, repeat
from operator import not_
from typing import NamedTuple

# Maps a written word to any number of words, separated by spaces.
WordMapper = Callable[[str], str]

APOSTROPHES = "'’‘ʼʻʾʿ`´′＇ꞌ"
# Soft hyphen, zero-width joiners, direction marks and the byte order mark: invisible inside a word.
_FORMAT_CHARACTERS = "\u00ad\u200c\u200d\u200e\u200f\u2060\ufeff"
_VARIATION_SELECTORS = "".join(map(chr, range(0xFE00, 0xFE10))) + "\u20e3"
_TATWEEL = "\u0640"
# Han and Hiragana are written without spaces, so each character is a word, as in Unicode Standard Annex 29.
_UNSPACED = "\u3041-\u3096\u3400-\u4dbf\u4e00-\u9fff"
_FOLDING = {
    **dict.fromkeys(map(ord, APOSTROPHES + "Ꞌ"), "'"),
    **str.maketrans("", "", _FORMAT_CHARACTERS + _VARIATION_SELECTORS + _TATWEEL),
    **str.maketrans("٠١٢٣٤٥٦٧٨٩۰۱۲۳۴۵۶۷۸۹", "0123456789" * 2),
}
# Latin-1 and Arabic letters that folding only lower-cases.
_PLAIN_LETTERS = re.compile("[a-zA-ZÀ-ÖØ-öø-ÿ\u0621-\u063a\u0641-\u064a]*")


class Token(NamedTuple):
    """A word and the half-open range of input characters that it came from."""

    text: str
    start: int
    end: int


class Tokenizer:
    """Finds words: letters, digits and combining marks, with apostrophes between them.

    `final_apostrophe` and `elision` are zero-width patterns, tested just before an apostrophe. Where
    either matches, the apostrophe ends the word instead of being a quotation mark; `elision` applies
    even when a letter follows.
    """

    def __init__(self, final_apostrophe: str = "(?!)", elision: str = "(?!)") -> None:
        letter = f"[^\\W_{APOSTROPHES}{_UNSPACED}]"
        apostrophe = f"[{APOSTROPHES}]"
        # The lookahead spares ASCII punctuation a scan of the several hundred ranges of marks.
        mark = f"(?=[^\\x00-\\xac])[{_build_mark_ranges()}{_FORMAT_CHARACTERS}]"
        self._pattern = re.compile(
            f"({letter}++(?:{mark}{letter}*+|(?={apostrophe})(?!(?i:{elision})).{letter}++)*+"
            f"(?:(?={apostrophe})(?i:{final_apostrophe}|{elision}).)?|[{_UNSPACED}])"
        )

    def find_tokens(self, text: str, start: int, end: int, map_word: WordMapper) -> list[Token]:
        """Return what `map_word` makes of each written word of `text[start:end]`, with its offsets."""
        # Every per-word step is a built-in iterator. A Python loop over matches takes twice as long.
        parts = self._pattern.split(text[start:end])
        offsets = list(accumulate(map(len, parts), initial=start))
        words = list(map(map_word, parts[1::2]))
        fields = zip(words, offsets[1::2], offsets[2::2], strict=False)
        tokens: list[Token] = list(map(tuple.__new__, repeat(Token), fields))
        if all(words) and " " not in "".join(words):
            return tokens
        result: list[Token] = []
        position = 0
        for index in compress(count(), map(not_, map(str.isalpha, words))):
            spoken, token_start, token_end = tokens[index]
            result += tokens[position:index]
            result += [Token(word, token_start, token_end) for word in spoken.split()]
            position = index + 1
        return result + tokens[position:]

    def fold_word(self, word: str) -> str:
        """Return the folded form of a written word. A ligature such as U+FDFA gives several words."""
        folded = fold_text(word)
        return folded if folded == word or word.isascii() else " ".join(self._pattern.findall(folded))


def fold_text(text: str) -> str:
    """Return `text` in lower-case NFKC with one apostrophe form and no invisible characters."""
    if text.isascii():
        return text.lower().replace("`", "'")
    if _PLAIN_LETTERS.fullmatch(text):
        return text.lower()
    lowered = unicodedata.normalize("NFKC", text.translate(_FOLDING)).lower()
    return unicodedata.normalize("NFKC", lowered.translate(_FOLDING))


def strip_accents(word: str) -> str:
    """Return `word` without the combining accents of the Latin, Greek and Cyrillic scripts."""
    if word.isascii():
        return word
    return unicodedata.normalize("NFC", re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", word)))


@cache
def _build_mark_ranges() -> str:
    """Return the body of a character class for Unicode category M, which `re` has no name for."""
    # Only the blocks of living scripts that have marks are scanned, to keep start-up short.
    codes = chain(
        range(0x300, 0x3400),
        range(0xA600, 0xAC00),
        range(0xFB00, 0x12000),
        range(0x16A00, 0x17000),
        range(0x1E000, 0x1EA00),
    )
    marks = (chr(code) for code in codes if unicodedata.category(chr(code))[0] == "M")
    return "".join(marks)
